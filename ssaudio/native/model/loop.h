/* Unrolls a loop: from a frame on a voice's timeline to the frame in its sound. */
#ifndef SSA_LOOP_H
#define SSA_LOOP_H

#include <stdint.h>

/* A frame that is never reached, with room left to add to it. */
#define SSA_NEVER (INT64_MAX / 2)

typedef struct ssa_loop {
    int64_t start, end;
} ssa_loop;

#define SSA_NO_LOOP ((ssa_loop){SSA_NEVER, SSA_NEVER})

/* Cuts a loop to a sound's length. While that is SSA_NEVER, a loop to its end has no end yet. */
static inline ssa_loop ssa_loop_within(ssa_loop loop, int64_t length) {
    if (loop.start >= length) return SSA_NO_LOOP;
    return (ssa_loop){loop.start, loop.end < length ? loop.end : length};
}

static inline int64_t ssa_frame_in_sound(ssa_loop loop, int64_t frame) {
    int64_t pass = loop.end - loop.start;
    return frame < loop.end || pass == 0 ? frame : loop.start + (frame - loop.start) % pass;
}

/* The frame on the timeline at which the pass that holds `frame` ends. */
static inline int64_t ssa_end_of_pass(ssa_loop loop, int64_t frame) {
    return frame - ssa_frame_in_sound(loop, frame) + loop.end;
}

/* The frame on the timeline at which so many passes have been played. */
static inline int64_t ssa_end_of_passes(ssa_loop loop, uint32_t passes) {
    int64_t length = loop.end - loop.start;
    if (loop.end == SSA_NEVER || length > (SSA_NEVER - loop.start) / passes) return SSA_NEVER;
    return loop.start + passes * length;
}

#endif
