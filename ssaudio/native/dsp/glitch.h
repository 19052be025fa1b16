/* The resynthesizer's sound: a degrader, a flanger, a stutter and beeps, all stepped by one
 * sample-and-hold clock. Every channel takes the same steps, each at its own level. */
#ifndef SSA_GLITCH_H
#define SSA_GLITCH_H

#include "dsp/delay.h"
#include "dsp/format.h"

#define SSA_LONGEST_FLANGE 0.02f
#define SSA_LONGEST_STUTTER 0.1f

typedef struct ssa_glitch_channel {
    float envelope, held;
    ssa_delay flanger;
    float *slice; /* the start of this step, for the stutter to repeat */
} ssa_glitch_channel;

/* What the clock draws. */
typedef struct ssa_glitch_step {
    float levels;    /* of the degrader, between zero and the envelope */
    float hold_rate; /* the share of frames on which it takes a new sample */
    uint32_t flange_frames;
    uint32_t slice_frames; /* 0 for no stutter */
    float beep_turn;       /* radians a frame; 0 for no beep */
} ssa_glitch_step;

typedef struct ssa_glitch {
    uint64_t random;
    float progress;  /* through the step, 0 to 1 */
    uint32_t frames; /* since it began */
    float hold_phase, beep_phase;
    ssa_glitch_step step;
    uint32_t previous_flange_frames;
    /* Where the last quantum left each stage's share of the output: */
    float degrade, flange, stutter, beep;
    bool running;
    ssa_glitch_channel channels[SSA_MAX_CHANNELS];
} ssa_glitch;

void ssa_glitch_init(ssa_glitch *glitch, const ssa_format *format, uint64_t seed, ssa_arena *arena);

/* `params` is indexed by ssa_param. With a severity of 0 it fades out, and then costs nothing. */
void ssa_glitch_process(ssa_glitch *glitch, const ssa_format *format, const float *params,
                        float severity, ssa_row *rows);

#endif
