/* The recent past of one channel, in one contiguous span. */
#ifndef SSA_DELAY_H
#define SSA_DELAY_H

#include <string.h>

#include "dsp/arena.h"
#include "kernels/kernels.h"

/* Sliding back is a copy, so there is room to go a long way between slides. */
enum { DELAY_SLACK = 16 * QUANTUM };

typedef struct ssa_delay {
    float *samples;
    uint32_t longest, written;
} ssa_delay;

static inline ssa_delay ssa_delay_make(uint32_t longest, ssa_arena *arena) {
    return (ssa_delay){ssa_arena_take(arena, longest + DELAY_SLACK, sizeof(float)), longest, 0};
}

static inline void ssa_delay_clear(ssa_delay *delay) {
    memset(delay->samples, 0, delay->longest * sizeof(float));
    delay->written = 0;
}

/* Gives the copy of `row`, before which `longest` frames can be read. */
static inline const float *ssa_delay_push(ssa_delay *delay, const float *row) {
    if (delay->written == DELAY_SLACK) {
        memmove(delay->samples, delay->samples + DELAY_SLACK, delay->longest * sizeof(float));
        delay->written = 0;
    }
    float *newest = delay->samples + delay->longest + delay->written;
    delay->written += QUANTUM;
    return memcpy(newest, row, sizeof(ssa_row));
}

#endif
