#include "callback.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
static double seconds_now(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER ticks_per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&ticks_per_second);
    return (double)ticks.QuadPart / (double)ticks_per_second.QuadPart;
}
#else
#include <time.h>
static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
#endif

struct timed_engine {
    ssa_engine *engine;
    double sample_rate;
    double spent, rendered; /* seconds; both forget the past at the same pace */
    _Atomic float load;
};

static _Atomic uint32_t user_data_offset;

timed_engine *timed_engine_create(ssa_engine *engine, uint32_t sample_rate) {
    timed_engine *timed = calloc(1, sizeof *timed);
    if (!timed) return NULL;
    timed->engine = engine;
    timed->sample_rate = sample_rate;
    return timed;
}

void timed_engine_destroy(timed_engine *timed) { free(timed); }

void timed_engine_render(timed_engine *timed, float *out, uint32_t frames) {
    if (frames == 0) return;
    double begin = seconds_now();
    ssa_render(timed->engine, out, frames);
    double length = frames / timed->sample_rate;
    double kept = 0.5 / (0.5 + length);
    timed->spent = timed->spent * kept + seconds_now() - begin;
    timed->rendered = timed->rendered * kept + length;
    atomic_store(&timed->load, (float)(timed->spent / timed->rendered));
}

float timed_engine_load(const timed_engine *timed) { return atomic_load(&timed->load); }

void device_set_user_data_offset(uint32_t offset) { atomic_store(&user_data_offset, offset); }

void device_callback(void *device, void *out, const void *in, uint32_t frames) {
    (void)in;
    void *timed;
    memcpy((void *)&timed, (char *)device + atomic_load(&user_data_offset), sizeof timed);
    if (timed) timed_engine_render(timed, out, frames);
}
