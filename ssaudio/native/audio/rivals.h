/* Voices that are weighed against others of their kind: those under one cap, or copies of a clip.
 */
#ifndef SSA_RIVALS_H
#define SSA_RIVALS_H

#include "audio/playback.h"

typedef struct ssa_rival {
    uint64_t kind, weight;
    uint32_t precedence; /* among equal weights, the higher comes first */
    uint16_t slot;
} ssa_rival;

/* Brings those of each kind together, the weightiest first. */
void ssa_sort_rivals(ssa_rival *rivals, uint32_t count);

/* The gain by a plain voice's or a layer's loudest send, at the most that it is known to be coming
 * to. `least` is added to the send. */
float ssa_coming_gain(const ssa_playback *voice, const ssa_stage *stage, float least);

/* A positive float's bits sort as its value does. */
static inline uint32_t ssa_weight_of(float loudness) {
    uint32_t bits;
    memcpy(&bits, &loudness, sizeof bits);
    return bits;
}

#endif
