/* A feedback delay network (Jot and Chaigne) of 16 lines, behind four all-passes.
 *
 * Its decay is right at 1 kHz, and 8 kHz dies away in about half that time. An impulse comes back
 * with half of its energy in each output, whatever the decay, and the outputs have little in
 * common.
 */
#ifndef SSA_REVERB_H
#define SSA_REVERB_H

#include "dsp/arena.h"
#include "dsp/format.h"

enum { REVERB_DIFFUSERS = 4 };

/* A ring whose start is repeated past its end, so that a quantum is read in one piece. */
typedef struct ssa_reverb_line {
    float *ring;
    uint32_t size, at, delay;
} ssa_reverb_line;

typedef struct ssa_network {
    ssa_reverb_line lines[REVERB_LINES + REVERB_DIFFUSERS];
    ssa_feedback feedback;
    float decay, input_gain, diffusion[REVERB_DIFFUSERS];
} ssa_network;

/* Control side. */
void ssa_network_init(ssa_network *network, const ssa_format *format, ssa_arena *arena);

/* Empties it, and gives it the size of a space with this decay. */
void ssa_network_reset(ssa_network *network, const ssa_format *format, float decay);

/* Runs a quantum. `in` is used up. Its size stays when its decay changes. */
void ssa_network_process(ssa_network *network, const ssa_format *format, float decay, float *in,
                         ssa_row out[REVERB_OUTPUTS]);

#endif
