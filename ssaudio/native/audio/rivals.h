/* Voices that are weighed against others of their kind: those under one cap, or copies of a clip.
 */
#ifndef SSA_RIVALS_H
#define SSA_RIVALS_H

#include "audio/playback.h"

typedef struct ssa_rival {
    uint64_t kind, weight;
    uint64_t precedence; /* among equal weights, the higher comes first */
    uint16_t slot;
} ssa_rival;

static inline bool ssa_comes_before(const ssa_rival *a, const ssa_rival *b) {
    if (a->kind != b->kind) return a->kind < b->kind;
    return a->weight != b->weight ? a->weight > b->weight : a->precedence > b->precedence;
}

/* The best rivals so far. Once it is full they are a heap, with the worst of them first. */
typedef struct ssa_shortlist {
    ssa_rival *rivals;
    uint32_t count, places;
} ssa_shortlist;

/* Whether a rival is as good as the worst that has a place, or there is one to spare. */
static inline bool ssa_makes_shortlist(const ssa_shortlist *list, const ssa_rival *rival) {
    return list->count < list->places || !ssa_comes_before(list->rivals, rival);
}

void ssa_add_to_shortlist(ssa_shortlist *list, ssa_rival rival);

/* Brings those of each kind together, the weightiest first. */
void ssa_sort_rivals(ssa_rival *rivals, uint32_t count);

/* The gain by a plain voice's or a layer's loudest send, at the most that it is known to be coming
 * to. `least` is added to the send. */
float ssa_coming_gain(const ssa_playback *voice, const ssa_stage *stage, float least);

/* The part of that which is its own and its group's, and not its send's. */
float ssa_own_coming_gain(const ssa_playback *voice);

/* A positive float's bits sort as its value does. */
static inline uint32_t ssa_weight_of(float loudness) {
    uint32_t bits;
    memcpy(&bits, &loudness, sizeof bits);
    return bits;
}

#endif
