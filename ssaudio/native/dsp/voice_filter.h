/* A voice's low-pass: a two-pole Butterworth, as a bus has. That one is swept sample by sample;
 * this one changes once a quantum, and so takes a tenth of the time. */
#ifndef SSA_VOICE_FILTER_H
#define SSA_VOICE_FILTER_H

#include "dsp/format.h"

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

/* Filters a quantum in place. A new cutoff is reached by its end. */
void ssa_voice_filter_process(ssa_voice_filter *filter, const ssa_format *format, float cutoff,
                              ssa_row *rows, uint32_t channels);

#endif
