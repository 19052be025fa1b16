/* Distortion: the curve x / sqrt(1 + x^2), run at four times the rate and averaged from each sample
 * to the next (Parker, Zavalishin and Le Bivic), so that its harmonics do not fold back. */
#ifndef SSA_DRIVE_H
#define SSA_DRIVE_H

#include "dsp/format.h"

enum { HALF_BAND_SECTIONS = 6, DRIVE_PAIR = 2 };

typedef struct ssa_half_band {
    float in[HALF_BAND_SECTIONS / 2][2 * DRIVE_PAIR], out[HALF_BAND_SECTIONS / 2][2 * DRIVE_PAIR];
} ssa_half_band;

/* All zeros is at rest. */
typedef struct ssa_drive {
    float amount, share; /* the second is how much of the output is distorted */
    struct ssa_drive_pair {
        ssa_half_band up[2], down[2];
        float last[DRIVE_PAIR];
    } pairs[SSA_MAX_CHANNELS / DRIVE_PAIR];
} ssa_drive;

/* Takes an amount at once, and forgets the signal so far. */
void ssa_drive_reset(ssa_drive *drive, float amount);

/* Glides to an amount from 0 to 1, which drives the curve up to 30 dB. A peak of -12 dBFS keeps its
 * level throughout. */
void ssa_drive_process(ssa_drive *drive, const ssa_format *format, float amount, ssa_row *rows);

#endif
