/* Turns a script's bytes into arguments: mostly ordinary, often at a limit, sometimes past one. */
#ifndef CHOICES_H
#define CHOICES_H

#include "support.h"

typedef struct choices {
    const uint8_t *next, *end;
} choices;

/* Below `count`, which is at most 256. Always 0 once the bytes have run out. */
static inline uint32_t pick(choices *from, size_t count) {
    return from->next < from->end ? (uint32_t)(*from->next++ % count) : 0;
}

static inline bool one_in(choices *from, uint32_t count) { return pick(from, count) == count - 1; }

static inline float valid_number(choices *from, float usual, float lowest, float highest) {
    uint32_t kind = pick(from, 8);
    if (kind < 3) return usual;
    if (kind < 5) return kind == 3 ? lowest : highest;
    float share = (float)pick(from, 256) / 256;
    if (kind == 5) share = powf(share, 16);
    return lowest + (highest - lowest) * share;
}

static inline float number(choices *from, float usual, float lowest, float highest) {
    static const float WILD[] = {NAN, INFINITY, -INFINITY, -1, -0.0f, 1e-42f, 1e-20f, 3e38f};
    if (one_in(from, 128)) return WILD[pick(from, COUNT(WILD))];
    return valid_number(from, usual, lowest, highest);
}

static inline float share(choices *from) { return number(from, 1, 0, 1); }
static inline float gain(choices *from) { return number(from, 1, 0, SSA_MAX_GAIN); }
static inline float rate(choices *from) {
    return number(from, 1, 1.0f / SSA_MAX_SLOWDOWN, one_in(from, 2) ? SSA_MAX_RATE : 1.4f);
}

/* A script lasts a fraction of a second, so most times must too. */
static inline float seconds(choices *from) {
    return number(from, 0, 0, one_in(from, 8) ? (float)SSA_MAX_SECONDS : 0.05f);
}

static inline ssa_vec3 place(choices *from) {
    float far = one_in(from, 8) ? 1e15f : 20, axes[3];
    for (int i = 0; i < 3; i++) axes[i] = number(from, 0, -far, far);
    return (ssa_vec3){axes[0], axes[1], axes[2]};
}

static inline ssa_bus bus(choices *from) {
    return (ssa_bus)pick(from, one_in(from, 8) ? SSA_MAX_BUSES + 4 : SSA_BUILTIN_BUSES + 3) - 1;
}

static inline uint32_t source_rate(choices *from) {
    static const uint32_t RATES[] = {48000, 44100, 8000, 22050, 96000, 192000, 384000};
    return RATES[pick(from, COUNT(RATES))];
}

static inline float param_value(choices *from, ssa_param param, float usual) {
    float lowest = 0, highest = 1;
    ssa_param_range(param, &lowest, &highest);
    return valid_number(from, usual, lowest, highest);
}

static inline void vary_bus(choices *from, ssa_bus_config *config) {
    config->lookahead = valid_number(from, config->lookahead, 0, 0.02f);
    config->slider = (int32_t)pick(from, 4);
    for (uint32_t left = pick(from, 8); left > 0; left--) {
        ssa_param param = (ssa_param)pick(from, SSA_PARAM_CAPACITY);
        config->params[param] = param_value(from, param, config->params[param]);
    }
}

/* Tries numbers on the tuning, which is all floats, and keeps those that the core accepts. */
static inline void vary_tuning(choices *from, ssa_tuning *tuning) {
    static const float VALUES[] = {0,  0.001f, 0.01f, 0.025f, 0.0625f, 0.99f, 1,
                                   10, 60,     1000,  20000,  1e9f,    1e15f};
    for (uint32_t left = pick(from, 16); left > 0; left--) {
        ssa_tuning tried = *tuning;
        size_t field = pick(from, offsetof(ssa_tuning, reserved) / sizeof(float));
        memcpy((char *)&tried + field * sizeof(float), &VALUES[pick(from, COUNT(VALUES))],
               sizeof(float));
        if (!ssa_tuning_fault(&tried)) *tuning = tried;
    }
}

static inline ssa_falloff falloff(choices *from) {
    ssa_falloff made = ssa_default_play_params().falloff;
    made.min_distance = number(from, 2, 1e-9f, 50);
    made.max_distance = one_in(from, 4) ? INFINITY : number(from, 100, made.min_distance, 1e15f);
    made.rolloff = number(from, 1, 0, 10);
    made.doppler = number(from, 0, 0, 10);
    return made;
}

static inline ssa_cone cone(choices *from) {
    ssa_cone made = {.direction = place(from)};
    made.inner = number(from, 90, 0, 360);
    made.outer = number(from, 360, made.inner, 360);
    made.outer_gain = share(from);
    return made;
}

static inline ssa_way way(choices *from) {
    ssa_way made = ssa_default_way();
    ssa_vec3 toward = place(from);
    made.toward = (ssa_point){(double)toward.x, (double)toward.y, (double)toward.z};
    made.length = number(from, 0, 0, one_in(from, 8) ? 1e15f : 20);
    made.gain = share(from);
    made.occlusion = number(from, 0, 0, 10);
    made.spread = 1 - share(from);
    made.reverb = pick(from, 7);
    return made;
}

/* Noise, a constant, a square wave at half the sample rate, or one click. */
static inline void fill(choices *from, float *samples, size_t count) {
    static const float LEVELS[] = {1, 1e6f, 0.01f, 1e-20f, 1e-39f, 0, 1e6f};
    float level = one_in(from, 64) ? NAN : LEVELS[pick(from, COUNT(LEVELS))];
    uint32_t shape = pick(from, 4);
    fill_with_noise(samples, count, count);
    for (size_t i = 0; i < count; i++) {
        const float shapes[] = {samples[i], 1, i % 2 ? 1.0f : -1.0f, i == 0 ? 1.0f : 0.0f};
        samples[i] = level * shapes[shape];
    }
}

#endif
