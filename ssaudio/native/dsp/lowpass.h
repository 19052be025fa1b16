/* A two-pole Butterworth low-pass, which can be swept, and costs nothing once it is open. */
#ifndef SSA_LOWPASS_H
#define SSA_LOWPASS_H

#include "dsp/tone.h"

/* All zeros is a filter at rest. */
typedef struct ssa_lowpass {
    float cutoff, share; /* the second is how much of the output is filtered */
    ssa_tone tone;
} ssa_lowpass;

/* Takes the settings at once, and forgets the signal so far. */
void ssa_lowpass_reset(ssa_lowpass *filter, const ssa_format *format, float cutoff, float share);

/* Sweeps to the settings over this quantum. Works on pairs of rows, so a lone row needs a spare. */
void ssa_lowpass_process(ssa_lowpass *filter, const ssa_format *format, float cutoff, float share,
                         ssa_row *rows, uint32_t channels);

#endif
