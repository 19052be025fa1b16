/* A bus's two-pole filters, as one state-variable filter (Simper), which stays clean while swept.
 * At rest they equal the bilinear Butterworths, and the peaking filter of Bristow-Johnson. */
#ifndef SSA_TONE_H
#define SSA_TONE_H

#include "dsp/format.h"

typedef struct ssa_tone_shape {
    float keep, cross, feed; /* how its states move */
    float dry, band, low; /* how much of each is added to the signal; with none, it is bypassed */
} ssa_tone_shape;

/* All zeros is a filter at rest. */
typedef struct ssa_tone {
    ssa_tone_shape shape;
    float band[SSA_MAX_CHANNELS], low[SSA_MAX_CHANNELS];
} ssa_tone;

/* `share` of the output is filtered. */
ssa_tone_shape ssa_lowpass_shape(const ssa_format *format, float hz, float share);

/* It fades out over its lowest octave, so that a sweep can take it away. */
ssa_tone_shape ssa_highpass_shape(const ssa_format *format, float hz);
ssa_tone_shape ssa_band_shape(const ssa_format *format, float hz, float gain_db, float q);

/* Sweeps to a shape over this quantum. Works on pairs of rows, so a lone row needs a spare. */
void ssa_tone_process(ssa_tone *filter, ssa_tone_shape to, ssa_row *rows, uint32_t channels);

#endif
