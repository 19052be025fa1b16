/* Runs the most audible of the host's reverbs, and returns each by its way, as a voice is. */
#ifndef SSA_REVERBS_H
#define SSA_REVERBS_H

#include "audio/sends.h"
#include "dsp/reverb.h"

typedef struct ssa_running_reverb {
    uint32_t number; /* 0 while it is free */
    ssa_ramp presence;
    float decay;
    ssa_voice_settings settings;
    ssa_sends sends;
    ssa_shaping shaping;
    ssa_pan_gain behind; /* the share that goes to the back speakers */
    ssa_network network;
} ssa_running_reverb;

typedef struct ssa_reverbs {
    ssa_reverb_input inputs[SSA_MAX_REVERBS];
    ssa_reverb listed[SSA_MAX_REVERBS];
    float tails[SSA_MAX_REVERBS];    /* how loud each would be ringing now */
    float falls[SSA_MAX_REVERBS];    /* what a quantum leaves of that */
    float carrying[SSA_MAX_REVERBS]; /* what its way leaves of it */
    uint32_t count;
    ssa_running_reverb running[SSA_RUNNING_REVERBS];
} ssa_reverbs;

/* Control side. Null if memory is short. */
ssa_reverbs *ssa_reverbs_create(const ssa_format *format, ssa_arena *arena);

/* Takes the stage's new list, if `listed` is not null, and aims the returns again. */
void ssa_reverbs_apply(ssa_reverbs *reverbs, ssa_stage *stage, const ssa_reverb *listed);

/* After the voices. */
void ssa_reverbs_render(ssa_reverbs *reverbs, const ssa_stage *stage);

#endif
