/* What the core's tests share. They use nothing but the public header. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <math.h>
#include <stddef.h>
#include <string.h>

#include "ssaudio.h"

#define PI 3.14159265358979323846
#define COUNT(array) (sizeof(array) / sizeof *(array))

_Noreturn void fail(const char *file, int line, const char *what, double got);
void check_near(const char *file, int line, const char *what, double got, double wanted,
                double limit);
void check_result(const char *file, int line, const char *call, ssa_result got, ssa_result wanted);

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition, 0))
#define NEAR(got, wanted, limit) check_near(__FILE__, __LINE__, #got, got, wanted, limit)
#define GIVES(wanted, call) check_result(__FILE__, __LINE__, #call, call, wanted)
#define OK(call) GIVES(SSA_OK, call)

/* Defines a test, which main.c runs once for each instruction set that the CPU has. */
#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); }           \
    static void name(void)

void add_test(const char *name, void (*run)(void));
extern ssa_instruction_set instructions_under_test;

enum { RATE = 48000 };

/* Colourless, with every volume at 1 and no ceiling. */
ssa_mix plain_mix(void);
ssa_config test_config(const ssa_mix *mix);
ssa_engine *create_engine(ssa_config config);
ssa_engine *plain_engine(void);

/* Plays mono samples, and keeps no hold on the clip. */
ssa_voice play_samples(ssa_engine *engine, const float *samples, size_t frames,
                       uint32_t sample_rate, ssa_play_params params);

/* A mono sound in memory, for a decoder to read in short pieces. */
typedef struct recording {
    const float *samples;
    uint32_t frames, sample_rate;
    bool tells_length;
} recording;

/* The recording must outlast the stream's voice. */
ssa_stream *open_recording(const recording *sound, uint32_t capacity);

/* A looping sine of a whole number of hertz. */
ssa_voice play_tone(ssa_engine *engine, int hz, double level, uint32_t sample_rate,
                    ssa_play_params params);

/* ssa_render, which must not allocate or free. */
void render(ssa_engine *engine, float *out, uint32_t frames);

/* Commits and renders. The samples last until the next call. */
const float *hear(ssa_engine *engine, uint32_t frames);

/* Stops every voice, and checks that none is left. */
void drain(ssa_engine *engine, uint32_t sample_rate);

uint32_t draw(uint64_t *seed, uint32_t choices);
void fill_with_noise(float *samples, size_t count, uint64_t seed);
bool same_samples(const float *a, const float *b, size_t count);

/* Allocations can be watched only where the linker wraps them, which is on Linux. */
long live_allocations(void);
void fail_allocation(long successes_first); /* negative for never */

/* Makes the calls that any bytes stand for, and checks what must hold whatever they are. */
void run_script(const uint8_t *bytes, size_t size);

#endif
