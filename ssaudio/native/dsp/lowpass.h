/* A two-pole Butterworth low-pass. At rest it equals the bilinear biquad; as a state-variable
 * filter (Simper, "Linear trapezoidal integrated SVF") it also stays clean while swept. */
#ifndef SSA_LOWPASS_H
#define SSA_LOWPASS_H

#include "dsp/format.h"

typedef struct ssa_lowpass_shape {
    float keep, cross, feed; /* the coefficients */
    float share;             /* of the output that is filtered */
} ssa_lowpass_shape;

/* All zeros is a filter at rest. */
typedef struct ssa_lowpass {
    float cutoff;
    ssa_lowpass_shape shape;
    float band[SSA_MAX_CHANNELS], low[SSA_MAX_CHANNELS];
} ssa_lowpass;

/* Takes the settings at once, and forgets the signal so far. */
void ssa_lowpass_reset(ssa_lowpass *filter, const ssa_format *format, float cutoff, float share);

/* Sweeps to the settings over this quantum. Works on pairs of rows, so a lone row needs a spare. */
void ssa_lowpass_process(ssa_lowpass *filter, const ssa_format *format, float cutoff, float share,
                         ssa_row *rows, uint32_t channels);

#endif
