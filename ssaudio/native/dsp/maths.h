/* Small arithmetic that the whole core shares. */
#ifndef SSA_MATHS_H
#define SSA_MATHS_H

#include <math.h>
#include <stdint.h>

#include "ssaudio.h"

#define SSA_PI 3.14159265358979323846
#define SSA_HALF_PI_F 1.57079632679f

/* These compile to one instruction; fminf and fmaxf, which must order NaN, become calls. */
static inline float lesser(float a, float b) { return a < b ? a : b; }
static inline float greater(float a, float b) { return a > b ? a : b; }
static inline int64_t earlier(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t later(int64_t a, int64_t b) { return a > b ? a : b; }

static inline float clamp(float x, float low, float high) { return lesser(greater(x, low), high); }
static inline float between(float a, float b, float share) { return a + (b - a) * share; }
static inline float smoothstep(float x) { return x * x * (3 - 2 * x); }

static inline float dot(ssa_vec3 a, ssa_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline ssa_vec3 cross(ssa_vec3 a, ssa_vec3 b) {
    return (ssa_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The curve of an equal-power fade. */
static inline float quarter_sine(float x) { return x >= 1 ? 1 : sinf(x * SSA_HALF_PI_F); }

/* A sinc under a raised cosine, which ends at `reach`. */
static inline float windowed_sinc(double x, double reach) {
    if (fabs(x) < 1e-9) return 1;
    if (fabs(x) >= reach) return 0;
    return (float)(sin(SSA_PI * x) / (SSA_PI * x) * (0.54 + 0.46 * cos(SSA_PI * x / reach)));
}

/* Moves by at most `limit`, and lands exactly. */
static inline float towards(float value, float target, float limit) {
    return clamp(target, value - limit, value + limit);
}

/* SplitMix64 (Steele, Lea and Flood). */
static inline uint64_t random_bits(uint64_t *state) {
    uint64_t z = *state += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

/* From 0 up to 1. */
static inline float random_share(uint64_t *state) {
    return (float)(int32_t)(random_bits(state) >> 40) / (1 << 24);
}

#endif
