/* What every part of an engine needs to know, and which never changes. */
#ifndef SSA_FORMAT_H
#define SSA_FORMAT_H

#include "kernels/kernels.h"

typedef struct ssa_format {
    const ssa_kernels *kernels;
    uint32_t channels;
    float sample_rate;
    float quantum_seconds;
    uint32_t glide;   /* quanta for a change of gain: about a game's tick, so that ticks join up */
    uint32_t declick; /* quanta to stop, pause or seek */
} ssa_format;

static inline uint32_t ssa_quanta(const ssa_format *format, float seconds, uint32_t at_least) {
    float quanta = seconds / format->quantum_seconds + 0.5f;
    if (quanta > 4e9f) return UINT32_MAX;
    return quanta < (float)at_least ? at_least : (uint32_t)quanta;
}

static inline uint32_t ssa_frames(const ssa_format *format, float seconds) {
    return (uint32_t)(seconds * format->sample_rate + 0.5f);
}

#endif
