/* The peak that a converter would reach between the samples, by eight times oversampling. */
#ifndef SSA_TRUE_PEAK_H
#define SSA_TRUE_PEAK_H

#include "dsp/delay.h"
#include "dsp/format.h"

enum { PEAK_TAPS = 32, PEAK_PHASES = 8, TRUE_PEAK_DELAY = QUANTUM + PEAK_TAPS / 2 };

typedef struct ssa_true_peak {
    float sincs[PEAK_PHASES][PEAK_TAPS];
    ssa_delay lines[SSA_MAX_CHANNELS];
} ssa_true_peak;

/* Control side. Null if memory is short. */
ssa_true_peak *ssa_true_peak_create(const ssa_format *format, ssa_arena *arena);

/* Takes in the rows, and gives the peak of the quantum that ends PEAK_TAPS / 2 frames before them.
 * With `delay`, the rows become the quantum before that one. */
float ssa_true_peak_next(ssa_true_peak *meter, const ssa_format *format, ssa_row *rows, bool delay);

#endif
