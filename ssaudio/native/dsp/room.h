/* The impulse response of a small room. Responses here are planar stereo. */
#ifndef SSA_ROOM_H
#define SSA_ROOM_H

#include "dsp/format.h"

static inline uint32_t ssa_room_frames(const ssa_format *format) {
    return ssa_frames(format, 0.6f);
}

/* Five early reflections and a noisy tail, drawn apart for each channel. Needs zeroed memory. */
void ssa_room_generate(const ssa_format *format, uint64_t seed, float *left, float *right);

/* Scales any response to the loudness that Web Audio's ConvolverNode gives it. */
void ssa_room_normalise(const ssa_format *format, float *left, float *right, uint32_t frames);

#endif
