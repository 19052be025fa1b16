/* An echo with feedback. A new time is reached by a crossfade, so that no pitch bends. */
#ifndef SSA_ECHO_H
#define SSA_ECHO_H

#include "dsp/format.h"
#include "dsp/ramp.h"

enum { LONGEST_ECHO = 2 }; /* seconds */

/* All zeros is at rest. */
typedef struct ssa_echo {
    float *rings;    /* for each channel, ssa_echo_frames; null until the echo is first used */
    uint32_t at;     /* where the next quantum is written */
    uint32_t filled; /* frames before that; any older count as silence */
    uint32_t quiet;  /* frames of those that are too faint to hear */
    uint32_t delay, last_delay;
    ssa_ramp last_share; /* of `last_delay`, in a crossfade */
    float feedback, mix;
    float feed; /* rises when it is turned on, so that it does not repeat that edge */
} ssa_echo;

static inline uint32_t ssa_echo_frames(const ssa_format *format) {
    return (ssa_frames(format, LONGEST_ECHO) / QUANTUM + 2) * QUANTUM;
}

static inline bool ssa_echo_rings(const ssa_echo *echo) { return echo->filled > 0; }

/* Glides to these settings over the quantum. `time` is no shorter than one. */
void ssa_echo_process(ssa_echo *echo, const ssa_format *format, float time, float feedback,
                      float mix, ssa_row *rows);

#endif
