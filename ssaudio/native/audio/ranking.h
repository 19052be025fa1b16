/* Which voices are mixed, when there are more than max_voices or than a cap allows. */
#ifndef SSA_RANKING_H
#define SSA_RANKING_H

#include "audio/rivals.h"

typedef struct ssa_ranking {
    uint32_t max_voices;
    bool has_caps;            /* whether any started voice may be under one */
    uint64_t *keys, *sorting; /* these three have one for each live voice */
    ssa_rival *rivals;
} ssa_ranking;

/* Marks the least important of the voices in `slots`, which are oldest first, as virtual.
 * Gives how many are. */
uint32_t ssa_rank_voices(ssa_ranking *ranking, const ssa_stage *stage, ssa_playback *voices,
                         const uint16_t *slots, uint32_t count);

#endif
