/* A pitch shift from distances that arrive a tick at a time, and not evenly.
 *
 * A critically damped follower trails the distance, and so finds its speed. At 60 ticks a
 * second, the ripple is under 1% of the shift. */
#ifndef SSA_DOPPLER_H
#define SSA_DOPPLER_H

#include "dsp/maths.h"

typedef struct ssa_follower {
    float lag, speed;
    float last_move, believed_move, seconds_since_move;
} ssa_follower;

typedef struct ssa_doppler {
    ssa_follower distance, retreat; /* the second is the listener's share of the first */
    ssa_point listener;             /* where it was last */
} ssa_doppler;

/* A move far out of line with the one before is a teleport, and the old speed carries on. */
static inline void ssa_follower_move(ssa_follower *follower, float move, float speed_of_sound) {
    if (move == 0) return;
    if (follower->seconds_since_move > 0.25f) follower->last_move = follower->believed_move = 0;
    float fastest = speed_of_sound * greater(follower->seconds_since_move, 1.0f / 30);
    if (fabsf(move) <= lesser(fastest, 4 * fabsf(follower->last_move) + 0.05f))
        follower->believed_move = move;
    follower->lag += follower->believed_move;
    follower->last_move = move;
    follower->seconds_since_move = 0;
}

static inline float ssa_follower_next(ssa_follower *follower, float seconds) {
    const float stiffness = 20; /* radians a second */
    follower->speed += stiffness * (stiffness * follower->lag - 2 * follower->speed) * seconds;
    follower->lag -= follower->speed * seconds;
    follower->seconds_since_move += seconds;
    return follower->speed;
}

/* Gives the factor for the rate, which stays within an octave either way. With both speeds away
 * from the other, that is (c - the listener's) / (c + the source's). */
static inline float ssa_doppler_next(ssa_doppler *doppler, float amount, float speed_of_sound,
                                     float seconds) {
    float parting = amount * ssa_follower_next(&doppler->distance, seconds);
    float retreat = amount * ssa_follower_next(&doppler->retreat, seconds);
    float past_listener = greater(speed_of_sound - retreat, speed_of_sound / 8);
    return 1 / clamp(1 + parting / past_listener, 0.5f, 2);
}

#endif
