/* Which voices are mixed, when there are more than max_voices. */
#ifndef SSA_RANKING_H
#define SSA_RANKING_H

#include "audio/playback.h"

typedef struct ssa_ranking {
    uint32_t max_voices;
    uint64_t *keys, *sorting; /* one for each live voice */
} ssa_ranking;

/* Marks the least important of the voices in `slots`, which are oldest first, as virtual.
 * Gives how many are. */
uint32_t ssa_rank_voices(const ssa_ranking *ranking, const ssa_stage *stage, ssa_playback *voices,
                         const uint16_t *slots, uint32_t count);

#endif
