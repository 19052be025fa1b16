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
static uint64_t weight(const ssa_playback *voice, const ssa_stage *stage) {
    float loudness = ssa_coming_gain(voice, stage, 0);
    if (!voice->is_virtual) loudness *= 1.1f; /* so that near equals do not keep swapping */
    if (loudness == 0) return SILENT;
    return (uint64_t)((uint32_t)voice->settings.priority ^ 0x80000000U) << 32 |
           ssa_weight_of(loudness);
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
        uint32_t precedence = settings->cap_keeps_oldest ? count - i : count + i;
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

/* The key that would be at `place` if they were sorted largest first (Hoare's selection). */
static uint64_t select_key(uint64_t *keys, int32_t count, int32_t place) {
    uint64_t random = 0;
    for (int32_t first = 0, last = count - 1; first < last;) {
        uint64_t pivot =
            keys[first + (int32_t)(random_bits(&random) % (uint32_t)(last - first + 1))];
        int32_t up = first, down = last;
        while (up <= down) {
            while (keys[up] > pivot) up++;
            while (keys[down] < pivot) down--;
            if (up > down) break;
            uint64_t swapped = keys[up];
            keys[up++] = keys[down];
            keys[down--] = swapped;
        }
        if (down < place) first = up;
        if (place < up) last = down;
    }
    return keys[place];
}

uint32_t ssa_rank_voices(ssa_ranking *ranking, const ssa_stage *stage, ssa_playback *voices,
                         const uint16_t *slots, uint32_t count) {
    if (ranking->has_caps) apply_caps(ranking, stage, voices, slots, count);
    uint64_t *keys = ranking->keys, lowest_mixed = NEEDS_NO_PLACE;
    for (uint32_t i = 0; i < count; i++) keys[i] = importance(&voices[slots[i]], stage);
    if (count > ranking->max_voices) {
        memcpy(ranking->sorting, keys, count * sizeof *keys);
        lowest_mixed =
            select_key(ranking->sorting, (int32_t)count, (int32_t)ranking->max_voices - 1);
    }
    uint32_t places_for_ties = ranking->max_voices;
    for (uint32_t i = 0; i < count; i++) places_for_ties -= keys[i] > lowest_mixed;

    uint32_t virtual_voices = 0, steals = 0;
    for (uint32_t i = count; i-- > 0;) { /* among equals, the newest are heard */
        ssa_playback *voice = &voices[slots[i]];
        bool mixed = keys[i] > lowest_mixed || keys[i] == NEVER_DROPPED;
        if (keys[i] == NEEDS_NO_PLACE) {
            mixed = !voice->is_virtual && !is_kept_out_by_cap(voice);
        } else if (keys[i] == lowest_mixed && places_for_ties > 0) {
            mixed = true;
            places_for_ties--;
        }
        virtual_voices += !mixed;
        if (voice->is_virtual != mixed) continue;
        voice->is_virtual = !mixed;
        steals += !mixed;
        ssa_playback_wake(voice, stage);
    }
    atomic_fetch_add_explicit(&stage->mailbox->steals, steals, memory_order_relaxed);
    return virtual_voices;
}
