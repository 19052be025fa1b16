/* Two delays that one slow sine moves in opposite directions. */
#ifndef SSA_CHORUS_H
#define SSA_CHORUS_H

#include "dsp/delay.h"
#include "dsp/format.h"

typedef struct ssa_chorus {
    ssa_delay delays[2];
    float centre[2], swing[2]; /* frames */
    double cycles_per_frame;
} ssa_chorus;

void ssa_chorus_init(ssa_chorus *chorus, const ssa_format *format, const ssa_tuning *tuning,
                     ssa_arena *arena);

/* Adds stereo `in` to `out`. The sine follows the engine's clock, so silence can be skipped. */
void ssa_chorus_process(ssa_chorus *chorus, int64_t frame, ssa_row *in, ssa_row *out);

#endif
