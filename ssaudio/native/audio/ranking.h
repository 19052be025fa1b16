/* Which voices are mixed, when there are more than max_voices or than a cap allows. */
#ifndef SSA_RANKING_H
#define SSA_RANKING_H

#include "audio/parking.h"

typedef struct ssa_ranking {
    uint32_t max_voices;
    bool has_caps;  /* whether any started voice may be under one */
    uint64_t *keys; /* these two have one for each live voice */
    ssa_rival *rivals;
} ssa_ranking;

/* Marks the least important of the started voices as virtual, having unparked any that could be
 * among the rest or is due. Gives by how many the virtual voices have grown, modulo 2^32. */
uint32_t ssa_rank_voices(ssa_ranking *ranking, const ssa_stage *stage, ssa_parking *parking);

#endif
