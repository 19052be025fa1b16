#include "audio/copies.h"

enum { MOST_PLACES = 64 };          /* for one clip, the loudest first; this bounds the work */
static const float UNHEARD = 1e-9f; /* so that copies which start in silence go by their gains */

static bool is_starting_one_shot(const ssa_playback *voice) {
    const ssa_voice_settings *settings = &voice->settings;
    bool starting = voice->fresh || voice->reader.head.frame <= voice->reader.timeline.begin;
    return starting && !voice->bus_paused && settings->source && !settings->is_tail &&
           (settings->loop.start == SSA_NEVER || settings->times > 0);
}

/* A hash of what copies have in common. */
static uint64_t kind_of(const ssa_playback *voice) {
    const uint64_t parts[] = {(uintptr_t)voice->settings.source, voice->reader.step,
                              (uint64_t)voice->settings.bus, (uint64_t)voice->reader.head.frame};
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        hash = (hash ^ parts[i]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return hash;
}

static bool is_near(const ssa_playback *loudest, const ssa_playback *other) {
    const ssa_placement *a = &loudest->settings.placement, *b = &other->settings.placement;
    if (a->positioned != b->positioned) return false;
    if (!a->positioned) return fabsf(a->pan - b->pan) <= 0.5f;
    const ssa_playback *whole = loudest->group ? loudest->group : loudest;
    ssa_vec3 apart = ssa_offset(whole->position, (other->group ? other->group : other)->position);
    float near = greater(a->min_distance, whole->distance / 4);
    return dot(apart, apart) <= near * near;
}

/* Turns down those that are near the first. Moves the rest to the front, and gives their count. */
static uint32_t share_out_place(ssa_rival *copies, uint32_t count, const ssa_stage *stage,
                                ssa_playback *voices) {
    const ssa_playback *loudest = &voices[copies[0].slot];
    float room = ssa_coming_gain(loudest, stage, UNHEARD), sum = 0;
    for (uint32_t i = 1; i < count; i++)
        if (is_near(loudest, &voices[copies[i].slot]))
            sum += ssa_coming_gain(&voices[copies[i].slot], stage, UNHEARD);
    uint32_t left = 0;
    for (uint32_t i = 1; i < count; i++) {
        ssa_playback *voice = &voices[copies[i].slot];
        if (!is_near(loudest, voice))
            copies[left++] = copies[i];
        else if (sum > room)
            voice->share *= room / sum;
    }
    return left;
}

void ssa_share_out_copies(ssa_rival *rivals, const ssa_stage *stage, ssa_playback *voices,
                          const uint16_t *slots, uint32_t count) {
    uint32_t shots = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ssa_playback *voice = &voices[slots[i]];
        if (!is_starting_one_shot(voice)) continue;
        uint32_t weight = ssa_weight_of(ssa_coming_gain(voice, stage, UNHEARD));
        rivals[shots++] = (ssa_rival){kind_of(voice), weight, i, slots[i]};
    }
    ssa_sort_rivals(rivals, shots);
    for (uint32_t first = 0, end = 0; first < shots; first = end) {
        while (end < shots && rivals[end].kind == rivals[first].kind) end++;
        for (uint32_t left = end - first, places = 0; left > 2 && places < MOST_PLACES; places++)
            left = share_out_place(rivals + first, left, stage, voices);
    }
}
