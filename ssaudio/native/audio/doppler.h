/* A pitch shift from distances that arrive a tick at a time, and not evenly.
 *
 * A critically damped follower trails the distance, and its speed is the source's. At 60 ticks a
 * second, the ripple is under 1% of the shift. */
#ifndef SSA_DOPPLER_H
#define SSA_DOPPLER_H

#include "dsp/maths.h"

typedef struct ssa_doppler {
    float lag, speed; /* the follower's */
    float last_move, believed_move, seconds_since_move;
} ssa_doppler;

/* A move far out of line with the one before is a teleport, and the old speed carries on. */
static inline void ssa_doppler_move(ssa_doppler *doppler, float move, float speed_of_sound) {
    if (move == 0) return;
    if (doppler->seconds_since_move > 0.25f) doppler->last_move = doppler->believed_move = 0;
    float fastest = speed_of_sound * greater(doppler->seconds_since_move, 1.0f / 30);
    if (fabsf(move) <= lesser(fastest, 4 * fabsf(doppler->last_move) + 0.05f))
        doppler->believed_move = move;
    doppler->lag += doppler->believed_move;
    doppler->last_move = move;
    doppler->seconds_since_move = 0;
}

/* Gives the factor for the rate, which stays within an octave either way. */
static inline float ssa_doppler_next(ssa_doppler *doppler, float amount, float speed_of_sound,
                                     float seconds) {
    const float stiffness = 20; /* radians a second */
    doppler->speed += stiffness * (stiffness * doppler->lag - 2 * doppler->speed) * seconds;
    doppler->lag -= doppler->speed * seconds;
    doppler->seconds_since_move += seconds;
    return 1 / clamp(1 + amount * doppler->speed / speed_of_sound, 0.5f, 2);
}

#endif
