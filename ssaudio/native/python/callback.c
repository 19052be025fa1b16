#include "callback.h"

#include <math.h>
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

/* The clock takes about this long to make up for a callback that came late. */
static const double CATCH_UP_SECONDS = 2;

struct timed_engine {
    ssa_engine *engine;
    double sample_rate;
    double spent, rendered; /* seconds; both forget the past at the same pace */
    _Atomic float load;
    _Atomic double epoch;             /* when the clock read 0, had it always run evenly */
    _Atomic(device_port *) rendering; /* the port that is using the engine now */
};

struct device_port {
    timed_engine *timed;
    converter *conversion;
    _Atomic double delay, seconds_asked;
    _Atomic bool muted, closed;
};

static _Atomic uint32_t user_data_offset;

static double seconds_rendered(const timed_engine *timed) {
    return (double)ssa_frames_rendered(timed->engine) / timed->sample_rate;
}

static void free_the_clock(timed_engine *timed) { atomic_store(&timed->epoch, -HUGE_VAL); }

/* The clock goes by the latest of the recent callbacks, so that it seldom has to wait for one. */
static void pace_the_clock(timed_engine *timed, double now, double length, double longest_lag) {
    double epoch = now - seconds_rendered(timed), lag = atomic_load(&timed->epoch) - epoch;
    if (lag > longest_lag) lag = longest_lag;
    if (lag > 0) epoch += lag * CATCH_UP_SECONDS / (CATCH_UP_SECONDS + length);
    atomic_store(&timed->epoch, epoch);
}

static void count_load(timed_engine *timed, double began, double length) {
    double kept = 0.5 / (0.5 + length);
    timed->spent = timed->spent * kept + seconds_now() - began;
    timed->rendered = timed->rendered * kept + length;
    if (length > 0) atomic_store(&timed->load, (float)(timed->spent / timed->rendered));
}

timed_engine *timed_engine_create(ssa_engine *engine, uint32_t sample_rate) {
    timed_engine *timed = calloc(1, sizeof *timed);
    if (!timed) return NULL;
    timed->engine = engine;
    timed->sample_rate = sample_rate;
    free_the_clock(timed);
    return timed;
}

void timed_engine_destroy(timed_engine *timed) { free(timed); }

void timed_engine_render(timed_engine *timed, float *out, uint32_t frames) {
    double began = seconds_now();
    ssa_render(timed->engine, out, frames);
    count_load(timed, began, frames / timed->sample_rate);
}

float timed_engine_load(const timed_engine *timed) { return atomic_load(&timed->load); }

double timed_engine_clock(const timed_engine *timed) {
    /* In this order, a callback that comes between the readings cannot turn the clock back. */
    double rendered = seconds_rendered(timed);
    double epoch = atomic_load(&timed->epoch);
    double even = seconds_now() - epoch;
    return even < rendered ? even : rendered;
}

double timed_engine_mixed(const timed_engine *timed) {
    if (atomic_load(&timed->rendering)) return -1;
    if (isinf(atomic_load(&timed->epoch))) return seconds_rendered(timed);
    uint64_t quanta = (ssa_frames_rendered(timed->engine) + SSA_QUANTUM - 1) / SSA_QUANTUM;
    return (double)(quanta * SSA_QUANTUM) / timed->sample_rate;
}

device_port *port_create(timed_engine *timed) {
    device_port *port = calloc(1, sizeof *port);
    if (port) port->timed = timed;
    return port;
}

void port_destroy(device_port *port) { free(port); }

void port_prepare(device_port *port, converter *conversion, double delay) {
    port->conversion = conversion;
    atomic_store(&port->seconds_asked, 0);
    atomic_store(&port->delay, delay);
}

double port_progress(const device_port *port) {
    double beyond_queue = atomic_load(&port->seconds_asked) - 2 * atomic_load(&port->delay);
    return beyond_queue > 0 ? beyond_queue : 0;
}

void port_mute(device_port *port, bool muted) { atomic_store(&port->muted, muted); }

bool port_close(device_port *port) {
    atomic_store(&port->closed, true);
    if (atomic_load(&port->timed->rendering) == port) return false;
    free_the_clock(port->timed);
    return true;
}

void device_set_user_data_offset(uint32_t offset) { atomic_store(&user_data_offset, offset); }

static void render_port(device_port *port, float *out, uint32_t frames, double length) {
    timed_engine *timed = port->timed;
    double began = seconds_now();
    /* A play that is set for a buffer's length after the clock must not have been passed. */
    double longest_lag = atomic_load(&port->delay) - length - SSA_QUANTUM / timed->sample_rate;
    pace_the_clock(timed, began, length, port_progress(port) > 0 ? longest_lag : 0);
    if (port->conversion)
        converter_render(port->conversion, timed->engine, out, frames);
    else
        ssa_render(timed->engine, out, frames);
    count_load(timed, began, length);
}

/* miniaudio has filled `out` with silence. */
void device_callback(void *device, void *out, const void *in, uint32_t frames) {
    (void)in;
    device_port *port, *nobody = NULL;
    memcpy((void *)&port, (char *)device + atomic_load(&user_data_offset), sizeof(void *));
    timed_engine *timed = port->timed;
    double length = frames / (port->conversion ? port->conversion->rate_out : timed->sample_rate);
    atomic_store(&port->seconds_asked, atomic_load(&port->seconds_asked) + length);
    if (atomic_load(&port->muted) || atomic_load(&port->closed)) return;
    if (!atomic_compare_exchange_strong(&timed->rendering, &nobody, port)) return;
    /* Again, now that port_close is sure to see us. */
    if (!atomic_load(&port->closed)) render_port(port, out, frames, length);
    atomic_store(&timed->rendering, NULL);
}
