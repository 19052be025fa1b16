/* A loudness meter by ITU-R BS.1770-4. The audio thread feeds it, and the control side reads it. */
#ifndef SSA_LOUDNESS_H
#define SSA_LOUDNESS_H

#include <stdatomic.h>

#include "dsp/true_peak.h"

/* A step is 0.1 s. The gate sorts blocks into bins of 0.01 LU, up from -70 LUFS. */
enum { MOMENTARY_STEPS = 4, SHORT_TERM_STEPS = 30, GATE_BINS = 10000 };

typedef struct ssa_biquad {
    double b0, b1, b2, a1, a2;
} ssa_biquad;

/* All that a fresh start clears. */
typedef struct ssa_loudness_run {
    double filters[SSA_MAX_CHANNELS][2][2];
    double sum; /* of this step so far */
    uint32_t frames;
    uint64_t steps;
    double powers[SHORT_TERM_STEPS]; /* these two are rings, by step */
    float peaks[MOMENTARY_STEPS], peak, highest_peak;
    double bin_sums[GATE_BINS], gated_sum;
    uint32_t bin_counts[GATE_BINS];
    uint64_t gated_count;
    int top_bin;
} ssa_loudness_run;

typedef struct ssa_loudness_meter {
    ssa_biquad weighting[2];
    uint32_t step_frames;
    ssa_true_peak *true_peak;
    ssa_loudness_run run;
    _Atomic uint32_t start; /* the number of the start that the readings are from */
    _Atomic float momentary, short_term, integrated, highest_peak, momentary_peak; /* not in dB */
} ssa_loudness_meter;

/* Control side. Null if memory is short. */
ssa_loudness_meter *ssa_loudness_create(const ssa_format *format, ssa_arena *arena);

/* Takes in a quantum. A new `start` begins afresh. */
void ssa_loudness_process(ssa_loudness_meter *meter, const ssa_format *format, uint32_t start,
                          ssa_row *rows);

/* Control side. Gives silence until the audio thread has made that start. */
ssa_loudness ssa_loudness_read(const ssa_loudness_meter *meter, uint32_t start);

#endif
