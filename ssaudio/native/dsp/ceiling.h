/* The last guard before the output: a ceiling with no delay or, at the price of one, a limit on the
 * true peak, which a converter would reach between the samples. Both turn an overload down. */
#ifndef SSA_CEILING_H
#define SSA_CEILING_H

#include "dsp/true_peak.h"

typedef struct ssa_ceiling {
    float limit; /* infinite for none */
    float gain, recovery;
    float peaks[2]; /* in this window and the last, which hold the gain over a low note's cycle */
    uint32_t window, window_left;
    uint32_t quanta_held;     /* in the true peak's lines */
    ssa_true_peak *true_peak; /* or null */
} ssa_ceiling;

void ssa_ceiling_init(ssa_ceiling *ceiling, const ssa_format *format, const ssa_mix *mix,
                      ssa_arena *arena);

/* Gives false, having done nothing, if there is no input and it holds none back. */
bool ssa_ceiling_process(ssa_ceiling *ceiling, const ssa_format *format, bool has_input,
                         ssa_row *rows);

#endif
