/* Keeps copies of a one-shot, which add in phase, from being much louder than one. */
#ifndef SSA_COPIES_H
#define SSA_COPIES_H

#include "audio/rivals.h"

/* Among the voices in `slots` that have yet to sound, finds those of one clip, rate and bus at
 * about one place. The loudest is left alone, and the rest together get no louder than it. */
void ssa_share_out_copies(ssa_rival *rivals, const ssa_stage *stage, ssa_playback *voices,
                          const uint16_t *slots, uint32_t count);

#endif
