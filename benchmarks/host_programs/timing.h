/* Each program takes a number of voices and of rounds, and prints four numbers a round: the seconds
 * of one call and of one tick, and as read back after that tick, the voices and the last one's y.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <ssaudio.h>

enum { RATE = 48000, TICK_FRAMES = 800 };

static float hum[RATE], out[2 * TICK_FRAMES];

static inline double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static inline void place(ssa_vec3 *positions, int count, int round) {
    for (int i = 0; i < count; i++)
        positions[i] = (ssa_vec3){(float)(i % 40), (float)(round % 2), (float)(i / 40 % 40)};
}

#define CHECK(call) ((call) ? (fputs(#call " failed\n", stderr), exit(1)) : (void)0)
