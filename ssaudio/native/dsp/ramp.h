/* A control value on its way to a target. It moves once a quantum, and the kernels draw a straight
 * line between; as the quantum is fixed, the size of a render cannot change it. */
#ifndef SSA_RAMP_H
#define SSA_RAMP_H

#include <stdint.h>

typedef struct ssa_ramp {
    float value, target;
    uint32_t quanta_left;
} ssa_ramp;

static inline ssa_ramp ssa_ramp_at(float value) { return (ssa_ramp){value, value, 0}; }

/* With 0 quanta it jumps. */
static inline void ssa_ramp_start(ssa_ramp *ramp, float target, uint32_t quanta) {
    *ramp = (ssa_ramp){quanta ? ramp->value : target, target, quanta};
}

/* The same, but a ramp that is already heading there is left alone. */
static inline void ssa_ramp_follow(ssa_ramp *ramp, float target, uint32_t quanta) {
    if (target != ramp->target || quanta == 0) ssa_ramp_start(ramp, target, quanta);
}

/* Lands exactly on the target. */
static inline float ssa_ramp_next(ssa_ramp *ramp) {
    if (ramp->quanta_left > 0) {
        ramp->value += (ramp->target - ramp->value) / (float)ramp->quanta_left;
        if (--ramp->quanta_left == 0) ramp->value = ramp->target;
    }
    return ramp->value;
}

/* A ramp that can take a second leg, once the first has landed. */
typedef struct ssa_fader {
    ssa_ramp ramp;
    float last_target;
    uint32_t last_quanta;
} ssa_fader;

static inline void ssa_fader_start(ssa_fader *fader, float target, uint32_t quanta) {
    ssa_ramp_start(&fader->ramp, target, quanta);
    fader->last_quanta = 0;
}

/* Follows the line from `origin` to `target`, which it reaches from where it is in `joining`. */
static inline void ssa_fader_start_from(ssa_fader *fader, float origin, float target,
                                        uint32_t quanta, uint32_t joining) {
    float share = (float)joining / (float)quanta;
    ssa_ramp_start(&fader->ramp, share < 1 ? origin + (target - origin) * share : target, joining);
    fader->last_target = target;
    fader->last_quanta = quanta - joining;
}

static inline float ssa_fader_next(ssa_fader *fader) {
    float value = ssa_ramp_next(&fader->ramp);
    if (fader->ramp.quanta_left == 0 && fader->last_quanta > 0)
        ssa_fader_start(fader, fader->last_target, fader->last_quanta);
    return value;
}

#endif
