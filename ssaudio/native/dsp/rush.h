/* The rush of air while pressure changes: noise that is loudest midway, and duller in thin air. */
#ifndef SSA_RUSH_H
#define SSA_RUSH_H

#include "dsp/lowpass.h"

typedef struct ssa_rush {
    uint64_t random;
    float flow, level;
    float means[2];
    ssa_lowpass filter;
} ssa_rush;

/* Gives the flow to play, from this quantum's. A game that eases its pressure moves it in a burst
 * at each tick, so those are averaged, unless the change has long enough to go. */
float ssa_rush_follow(ssa_rush *rush, const ssa_format *format, float flow, float seconds_left);

/* Adds to the first two rows, or to one in mono. `flow` is 1 while pressure changes at full speed.
 * Gives whether there was anything to add. */
bool ssa_rush_process(ssa_rush *rush, const ssa_format *format, float pressure, float flow,
                      float gain, ssa_row *out);

#endif
