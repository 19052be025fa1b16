/* When a waiting voice starts. */
#ifndef SSA_CUE_H
#define SSA_CUE_H

#include "audio/playback.h"

/* Starts the voice if this quantum holds any of it, by putting its head before its first frame by
 * just the right distance. `awaited` is the voice that it waits for, or null if that has ended. */
void ssa_cue_voice(ssa_playback *voice, const ssa_playback *awaited, const ssa_stage *stage);

#endif
