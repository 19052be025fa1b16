#include "dsp/convolver.h"

#include <string.h>

#include "dsp/fft.h"

/* A tail partition's result is 7 quanta late for being gathered, and 7 more for being worked on.
 * The head covers that time. */
enum { TAIL_PHASES = 8, HEAD_FRAMES = 2 * (TAIL_PHASES - 1) * QUANTUM };

static void init_partitions(ssa_partitions *parts, const ssa_format *format, uint32_t phases,
                            const float *response, size_t frames, ssa_arena *arena) {
    size_t size = (size_t)phases * QUANTUM, spectrum = 2 * size * sizeof(float);
    *parts = (ssa_partitions){.phases = phases, .count = (uint32_t)((frames + size - 1) / size)};
    ssa_fft_init(&parts->fft, (uint32_t)size, arena);
    parts->response = ssa_arena_take(arena, parts->count, spectrum);
    parts->history = ssa_arena_take(arena, parts->count, spectrum);
    parts->sum = ssa_arena_take(arena, 1, spectrum);
    parts->input = ssa_arena_take(arena, size, sizeof(float));
    parts->output = ssa_arena_take(arena, size, sizeof(float));
    parts->overlap = ssa_arena_take(arena, size, sizeof(float));
    if (arena->failed) return;
    for (size_t begin = 0; begin < frames; begin += size) {
        float *partition = parts->response + 2 * begin;
        for (size_t i = 0; i < size && begin + i < frames; i++)
            partition[i] = response[begin + i] / (float)size;
        format->kernels->forward_fft(&parts->fft, partition);
    }
}

void ssa_convolver_init(ssa_convolver *convolver, const ssa_format *format, const float *response,
                        uint32_t frames, bool staggered, ssa_arena *arena) {
    uint32_t head = frames < HEAD_FRAMES ? frames : HEAD_FRAMES;
    init_partitions(&convolver->head, format, 1, response, head, arena);
    init_partitions(&convolver->tail, format, TAIL_PHASES, response + head, frames - head, arena);
    convolver->tail.phase = staggered ? TAIL_PHASES / 2 : 0;
}

static void take_input(ssa_partitions *parts, const ssa_kernels *kernels) {
    size_t size = parts->fft.size;
    parts->newest = (parts->newest + parts->count - 1) % parts->count;
    float *spectrum = parts->history + 2 * size * parts->newest;
    memcpy(spectrum, parts->input, size * sizeof(float));
    memset(spectrum + size, 0, size * sizeof(float));
    kernels->forward_fft(&parts->fft, spectrum);
}

/* Each partition of the response meets the input from as many partitions ago. */
static void multiply(ssa_partitions *parts, const ssa_kernels *kernels, uint32_t begin,
                     uint32_t end) {
    size_t spectrum = (size_t)2 * parts->fft.size;
    while (begin < end) {
        uint32_t input = (parts->newest + begin) % parts->count;
        uint32_t run = end - begin < parts->count - input ? end - begin : parts->count - input;
        kernels->multiply_spectra(parts->response + begin * spectrum,
                                  parts->history + input * spectrum, run, parts->fft.size,
                                  parts->sum);
        begin += run;
    }
}

static void give_output(ssa_partitions *parts, const ssa_kernels *kernels) {
    size_t size = parts->fft.size;
    kernels->inverse_fft(&parts->fft, parts->sum);
    for (size_t i = 0; i < size; i++) parts->output[i] = parts->sum[i] + parts->overlap[i];
    memcpy(parts->overlap, parts->sum + size, size * sizeof(float));
    memset(parts->sum, 0, 2 * size * sizeof(float));
}

static void process_partitions(ssa_partitions *parts, const ssa_kernels *kernels, const float *in,
                               float *out) {
    if (parts->count == 0) return;
    memcpy(parts->input + (size_t)parts->phase * QUANTUM, in, sizeof(ssa_row));
    uint32_t phase = parts->phase = (parts->phase + 1) % parts->phases;
    uint32_t next_phase = (phase + 1) % parts->phases;

    if (phase == 0) take_input(parts, kernels);
    multiply(parts, kernels, parts->count * phase / parts->phases,
             parts->count * (phase + 1) / parts->phases);
    if (next_phase == 0) give_output(parts, kernels);
    kernels->mix(parts->output + (size_t)next_phase * QUANTUM, (ssa_slope){1, 1}, out);
}

void ssa_convolver_process(ssa_convolver *convolver, const ssa_format *format, const float *in,
                           float *out) {
    process_partitions(&convolver->head, format->kernels, in, out);
    process_partitions(&convolver->tail, format->kernels, in, out);
}

uint32_t ssa_convolver_memory(const ssa_convolver *convolver) {
    return convolver->head.count + (convolver->tail.count + 4) * TAIL_PHASES;
}
