/* A voice's low-pass: a two-pole Butterworth, as a bus has. That one is swept sample by sample;
 * this one changes once a quantum, and so takes a tenth of the time. */
#ifndef SSA_VOICE_FILTER_H
#define SSA_VOICE_FILTER_H

#include "dsp/format.h"

/* A quantum of a voice, with a gain that is yet to be applied. */
typedef struct ssa_signal {
    const float *rows[2];
    uint32_t channels;
    float gain;
} ssa_signal;

/* All zeros is a filter that has heard nothing. */
typedef struct ssa_voice_filter {
    float cutoff; /* in its last quantum, or 0 if it has heard nothing since it was last quiet */
    ssa_two_pole_state states[2];
    ssa_two_poles design;
} ssa_voice_filter;

static inline bool ssa_voice_filter_is_in(const ssa_voice_filter *filter) {
    return filter->cutoff > 0 && filter->cutoff < SSA_CUTOFF_OPEN;
}

/* Whether it has more to say if its input stops. */
bool ssa_voice_filter_rings(const ssa_voice_filter *filter);

void ssa_voice_filter_run(ssa_voice_filter *filter, const ssa_format *format, float cutoff,
                          const ssa_signal *in, ssa_row *out);

/* Filters a signal into `out`, or leaves it alone while open, which a cutoff of 0 is too. A new
 * cutoff is reached by the quantum's end. */
static inline void ssa_voice_filter_process(ssa_voice_filter *filter, const ssa_format *format,
                                            float cutoff, ssa_signal *signal, ssa_row *out) {
    if (cutoff == 0) cutoff = SSA_CUTOFF_OPEN;
    if (cutoff == SSA_CUTOFF_OPEN && !ssa_voice_filter_is_in(filter)) {
        filter->cutoff = SSA_CUTOFF_OPEN;
        return;
    }
    ssa_voice_filter_run(filter, format, cutoff, signal, out);
    signal->rows[0] = out[0];
    signal->rows[1] = out[1];
    signal->gain = 1;
}

#endif
