#include "support.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

ssa_instruction_set instructions_under_test;

void fail(const char *file, int line, const char *what, double got) {
    fprintf(stderr, "%s:%d: failed: %s (got %.9g)\n", file, line, what, got);
    fflush(stderr);
    abort();
}

void check_near(const char *file, int line, const char *what, double got, double wanted,
                double limit) {
    if (!(fabs(got - wanted) <= limit)) fail(file, line, what, got);
}

void check_result(const char *file, int line, const char *call, ssa_result got, ssa_result wanted) {
    if (got != wanted) fail(file, line, call, got);
}

static _Thread_local bool rendering;

#ifdef __linux__
static atomic_long live;
static long until_failure = -1;

long live_allocations(void) { return live; }
void fail_allocation(long successes_first) {
    until_failure = successes_first < 0 ? -1 : successes_first + 1;
}

void *__real_malloc(size_t size);
void __real_free(void *memory);

/* New memory starts as NaNs, so that a read of what was never written is heard. */
void *__wrap_malloc(size_t size) {
    enum { POISONED_BYTES = 1 << 17 };
    CHECK(!rendering);
    if (until_failure >= 0) until_failure--;
    if (until_failure == 0) return NULL;
    void *memory = __real_malloc(size);
    CHECK(memory);
    live++;
    return memset(memory, 0xFF, size < POISONED_BYTES ? size : POISONED_BYTES);
}

void *__wrap_calloc(size_t count, size_t size) {
    void *memory = __wrap_malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void __wrap_free(void *memory) {
    CHECK(!rendering);
    live -= memory != NULL;
    __real_free(memory);
}
#endif

void render(ssa_engine *engine, float *out, uint32_t frames) {
    rendering = true;
    OK(ssa_render(engine, out, frames));
    rendering = false;
}

const float *hear(ssa_engine *engine, uint32_t frames) {
    static float heard[2 * RATE * SSA_MAX_CHANNELS];
    CHECK(frames <= 2 * RATE);
    OK(ssa_commit(engine));
    render(engine, heard, frames);
    return heard;
}

void drain(ssa_engine *engine, uint32_t sample_rate) {
    OK(ssa_bus_stop(engine, SSA_BUS_LIMITER, 0));
    hear(engine, sample_rate / 25);
    ssa_stats stats;
    OK(ssa_get_stats(engine, &stats));
    CHECK(stats.voices == 0 && stats.virtual_voices == 0);
}

ssa_mix plain_mix(void) {
    ssa_mix mix;
    OK(ssa_flat_mix(&mix));
    mix.tuning.master_volume = mix.tuning.sfx_volume = mix.tuning.music_volume = 1;
    mix.ceiling = false;
    return mix;
}

ssa_config test_config(const ssa_mix *mix) {
    ssa_config config = ssa_default_config();
    config.instruction_set = (int32_t)instructions_under_test;
    config.mix = mix;
    return config;
}

ssa_engine *create_engine(ssa_config config) {
    ssa_engine *engine = NULL;
    OK(ssa_engine_create(&config, &engine));
    return engine;
}

ssa_engine *plain_engine(void) {
    ssa_mix mix = plain_mix();
    return create_engine(test_config(&mix));
}

ssa_voice play_samples(ssa_engine *engine, const float *samples, size_t frames,
                       uint32_t sample_rate, ssa_play_params params) {
    ssa_clip *clip = NULL;
    ssa_voice voice = 0;
    OK(ssa_clip_create(samples, frames, 1, sample_rate, &clip));
    OK(ssa_play(engine, clip, &params, &voice));
    ssa_clip_release(clip);
    return voice;
}

static int64_t read_recording(void *state, uint64_t frame, float *samples, uint32_t frames) {
    const recording *sound = state;
    uint32_t count = 0;
    for (; count < frames && count < 700 && frame + count < sound->frames; count++)
        samples[count] = sound->samples[frame + count];
    return count;
}

ssa_stream *open_recording(const recording *sound, uint32_t capacity) {
    ssa_decoder decoder = {.read = read_recording,
                           .state = (void *)sound,
                           .frames = sound->tells_length ? sound->frames : 0,
                           .channels = 1,
                           .sample_rate = sound->sample_rate};
    ssa_stream *stream = NULL;
    OK(ssa_stream_open(&decoder, capacity, &stream));
    return stream;
}

ssa_voice play_tone(ssa_engine *engine, int hz, double level, uint32_t sample_rate,
                    ssa_play_params params) {
    static float second[SSA_MAX_SOURCE_RATE];
    for (uint32_t i = 0; i < sample_rate; i++)
        second[i] = (float)(level * sin(2 * PI * hz * i / sample_rate));
    params.loop = true;
    return play_samples(engine, second, sample_rate, sample_rate, params);
}

uint32_t draw(uint64_t *seed, uint32_t choices) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * choices >> 32);
}

void fill_with_noise(float *samples, size_t count, uint64_t seed) {
    for (size_t i = 0; i < count; i++) samples[i] = (float)draw(&seed, 65536) / 65536 - 0.5f;
}

bool same_samples(const float *a, const float *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i]) return false;
    return true;
}
