/* The last guard before the output. It has no memory and no delay. */
#ifndef SSA_CEILING_H
#define SSA_CEILING_H

#include "dsp/format.h"
#include "dsp/maths.h"

/* Leaves what is under -1 dBFS as it is, and bends the rest smoothly towards 1. */
static inline void ssa_ceiling_process(const ssa_format *format, ssa_row *rows) {
    const float knee = 0.891251f, headroom = 1 - knee;
    if (format->kernels->peak(rows, format->channels) <= knee) return;
    for (uint32_t channel = 0; channel < format->channels; channel++)
        for (int i = 0; i < QUANTUM; i++) {
            float x = rows[channel][i], over = greater(fabsf(x) - knee, 0);
            float bent = lesser(fabsf(x), knee) + headroom * over / (headroom + over);
            rows[channel][i] = copysignf(lesser(bent, 1), x);
        }
}

#endif
