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

/* The most that its gain will be, as far as can be told. */
static float coming_gain(const ssa_playback *voice) {
    float gain = greater(voice->gain.ramp.value, voice->settings.gain.target);
    return voice->fading_out ? gain * voice->fade.value : gain;
}

/* Priority, then audibility: a positive float's bits sort as its value does. */
static uint64_t importance(const ssa_playback *voice, const ssa_stage *stage) {
    if (needs_no_place(voice, stage)) return NEEDS_NO_PLACE;
    if (stage->routes[voice->settings.bus].is_music) return NEVER_DROPPED;

    const ssa_sends *sends = voice->shares_sends ? &voice->group->sends : &voice->sends;
    float audibility = ssa_sends_audibility(sends, stage) * coming_gain(voice);
    if (voice->group) audibility *= coming_gain(voice->group);
    if (!voice->is_virtual) audibility *= 1.1f; /* so that near equals do not keep swapping */
    if (audibility == 0) return SILENT;
    uint32_t bits;
    memcpy(&bits, &audibility, sizeof bits);
    return (uint64_t)((uint32_t)voice->settings.priority ^ 0x80000000U) << 32 | bits;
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

uint32_t ssa_rank_voices(const ssa_ranking *ranking, const ssa_stage *stage, ssa_playback *voices,
                         const uint16_t *slots, uint32_t count) {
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
            mixed = !voice->is_virtual;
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
