#include "audio/ranking.h"

#include "audio/group.h"

static const uint64_t NEEDS_NO_PLACE = 0, SILENT = 1, NEVER_DROPPED = UINT64_MAX;

static bool needs_no_place(const ssa_playback *voice, const ssa_stage *stage) {
    if (voice->kind == VOICE_GROUP || ssa_playback_is_leaving(voice, stage) ||
        ssa_playback_is_held(voice))
        return true;
    const ssa_playback *group = voice->group;
    if (!group) return voice->kind == VOICE_LAYER;
    return ssa_layer_is_idle(voice) || group->settings.paused ||
           ssa_playback_is_leaving(group, stage);
}

/* Priority, then loudness. */
static uint64_t weight_from(int32_t priority, float loudness) {
    if (loudness == 0) return SILENT;
    return (uint64_t)((uint32_t)priority ^ 0x80000000U) << 32 | ssa_weight_of(loudness);
}

static uint64_t weight(const ssa_playback *voice, const ssa_stage *stage) {
    float loudness = ssa_coming_gain(voice, stage, 0);
    if (!voice->is_virtual) loudness *= 1.1f; /* so that near equals do not keep swapping */
    return weight_from(voice->settings.priority, loudness);
}

/* ---- Caps ---- */

static bool shares_cap(const ssa_playback *a, const ssa_playback *b) {
    return a->settings.cap_count > 0 && a->settings.cap == b->settings.cap;
}

/* Whether a layer counts with `rival`: its group, or a layer of that under the same cap. */
static bool counts_with(const ssa_playback *layer, const ssa_playback *rival) {
    return rival->kind == VOICE_GROUP || shares_cap(layer, rival);
}

static uint64_t weight_under_cap(const ssa_playback *voice, const ssa_stage *stage) {
    const ssa_playback *group = voice->kind == VOICE_GROUP ? voice : voice->group;
    if (voice->fading_out || (group && group->fading_out)) return NEEDS_NO_PLACE;
    if (!group) return needs_no_place(voice, stage) ? NEEDS_NO_PLACE : weight(voice, stage);
    if (group->settings.paused || (group != voice && group->past_cap)) return NEEDS_NO_PLACE;
    uint64_t most = NEEDS_NO_PLACE;
    EACH_LAYER (layer, group) {
        if (!counts_with(layer, voice) || layer->fading_out || layer->bus_paused) continue;
        uint64_t own = ssa_reader_is_past(&layer->reader, layer->end) ? 0 : weight(layer, stage);
        if (own > most) most = own;
    }
    return most;
}

/* The first in its group's list of the layers that are under a layer's cap, or the voice itself. */
static const ssa_playback *first_under_cap(const ssa_playback *voice) {
    if (voice->group)
        EACH_LAYER (layer, voice->group)
            if (shares_cap(layer, voice) && !layer->fading_out) return layer;
    return voice;
}

/* Sets `past_cap`. One that is paused or stopping takes no place, and stays as it was. */
static void apply_caps(ssa_ranking *ranking, const ssa_stage *stage, ssa_playback *voices,
                       const uint16_t *slots, uint32_t count) {
    ssa_rival *rivals = ranking->rivals;
    uint32_t capped = 0;
    ranking->has_caps = false;
    for (uint32_t i = 0; i < count; i++) {
        ssa_playback *voice = &voices[slots[i]];
        const ssa_voice_settings *settings = &voice->settings;
        voice->past_cap &= settings->cap_count > 0;
        if (settings->cap_count == 0) continue;
        ranking->has_caps = true;
        uint64_t key = first_under_cap(voice) == voice ? weight_under_cap(voice, stage) : 0;
        uint64_t precedence =
            settings->cap_keeps_oldest ? INT64_MAX - voice->age : INT64_MAX + voice->age;
        if (key) rivals[capped++] = (ssa_rival){settings->cap, key, precedence, slots[i]};
    }
    ssa_sort_rivals(rivals, capped);
    for (uint32_t i = 0, first = 0; i < capped; i++) {
        if (rivals[i].kind != rivals[first].kind) first = i;
        ssa_playback *voice = &voices[rivals[i].slot];
        voice->past_cap = i - first >= voice->settings.cap_count;
        if (voice->group)
            EACH_LAYER (layer, voice->group)
                if (shares_cap(layer, voice) && !layer->fading_out)
                    layer->past_cap = voice->past_cap;
    }
}

static bool is_kept_out_by_cap(const ssa_playback *voice) {
    return voice->kind != VOICE_GROUP &&
           (voice->past_cap || (voice->group && voice->group->past_cap));
}

/* ---- max_voices ---- */

static uint64_t importance(const ssa_playback *voice, const ssa_stage *stage) {
    if (needs_no_place(voice, stage) || is_kept_out_by_cap(voice)) return NEEDS_NO_PLACE;
    return stage->routes[voice->settings.bus].is_music ? NEVER_DROPPED : weight(voice, stage);
}

/* Among equals, the newest are heard. */
static ssa_rival as_rival(uint64_t key, uint64_t age) { return (ssa_rival){0, key, age, 0}; }

/* Weighs the started voices from `first` on. The newest go first, so that few ties are let in. */
static void weigh_started(ssa_ranking *ranking, const ssa_stage *stage, const ssa_parking *parking,
                          uint32_t first, ssa_shortlist *best) {
    for (uint32_t i = parking->started->count; i-- > first;) {
        const ssa_playback *voice = &parking->voices[parking->started->slots[i]];
        ssa_rival rival = as_rival(ranking->keys[i] = importance(voice, stage), voice->age);
        if (rival.weight != NEEDS_NO_PLACE && ssa_makes_shortlist(best, &rival))
            ssa_add_to_shortlist(best, rival);
    }
}

static bool could_be_mixed(const ssa_parking *parking, const ssa_stage *stage,
                           const ssa_parked *parked, const ssa_shortlist *best) {
    if (!parked->is_virtual) return false;
    uint64_t most = weight_from(parked->priority, ssa_parked_gain(parking, stage, parked));
    ssa_rival rival = as_rival(most, parked->age);
    return ssa_makes_shortlist(best, &rival);
}

static void weigh_parked(ssa_ranking *ranking, const ssa_stage *stage, ssa_parking *parking,
                         ssa_shortlist *best) {
    EACH_PARKED(parked, parking)
    if (ssa_is_due(parked->due, stage) || could_be_mixed(parking, stage, parked, best)) {
        uint32_t first = parking->started->count;
        ssa_unpark(parking, stage, parked->slot);
        weigh_started(ranking, stage, parking, first, best);
    }
}

uint32_t ssa_rank_voices(ssa_ranking *ranking, const ssa_stage *stage, ssa_parking *parking) {
    const ssa_slot_list *started = parking->started;
    if (ranking->has_caps)
        apply_caps(ranking, stage, parking->voices, started->slots, started->count);
    ssa_shortlist best = {ranking->rivals, 0, ranking->max_voices};
    weigh_started(ranking, stage, parking, 0, &best);
    weigh_parked(ranking, stage, parking, &best);

    uint32_t steals = 0, returns = 0;
    for (uint32_t i = 0; i < started->count; i++) {
        ssa_playback *voice = &parking->voices[started->slots[i]];
        ssa_rival rival = as_rival(ranking->keys[i], voice->age);
        bool mixed = rival.weight == NEVER_DROPPED || ssa_makes_shortlist(&best, &rival);
        if (rival.weight == NEEDS_NO_PLACE)
            mixed = !voice->is_virtual && !is_kept_out_by_cap(voice);
        if (voice->is_virtual != mixed) continue;
        voice->is_virtual = !mixed;
        steals += !mixed;
        returns += mixed;
        ssa_playback_wake(voice, stage);
    }
    atomic_fetch_add_explicit(&stage->mailbox->steals, steals, memory_order_relaxed);
    return steals - returns;
}
