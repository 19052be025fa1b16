/* What a voice does only if its source is a stream. */
#ifndef SSA_STREAMING_H
#define SSA_STREAMING_H

#include "audio/playback.h"

/* The frame up to which its ring may be read. */
int64_t ssa_streaming_readable(const ssa_playback *voice);

/* A ring can be skipped ahead in. For anywhere else, a decoder writes on from where the old place
 * will have faded out. Gives the first frame from `frame` on that the ring will hold. */
int64_t ssa_streaming_skip(ssa_playback *voice, const ssa_stage *stage, int64_t frame);

/* Tells the decoder whether it is needed, and offline runs it. */
void ssa_streaming_steer_decoder(ssa_playback *voice, const ssa_stage *stage);

/* A stream starts to fade while it still has enough left to fade with. */
void ssa_streaming_check(ssa_playback *voice, const ssa_stage *stage, int64_t readable);

#endif
