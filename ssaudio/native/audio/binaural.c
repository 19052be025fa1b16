#include "audio/binaural.h"

#include <string.h>

#include "dsp/fft.h"

ssa_binaural *ssa_binaural_create(const ssa_format *format, const ssa_head *head,
                                  uint32_t max_voices, ssa_arena *arena) {
    ssa_binaural *binaural = ssa_arena_take(arena, 1, sizeof *binaural);
    if (!binaural || !ssa_head_table_init(&binaural->head, head, format, arena)) return NULL;
    ssa_fft_init(&binaural->fft, QUANTUM, arena);
    size_t partitions = binaural->head.partitions;
    size_t count = (size_t)2 * max_voices + 16; /* as many again may be fading out */
    ssa_ears *pool = ssa_arena_take(arena, count, sizeof *pool);
    ssa_response(*spectra)[2] = ssa_arena_take(arena, count * partitions, sizeof *spectra);
    ssa_ear_sum(*sums)[2] = ssa_arena_take(arena, SSA_MAX_BUSES * partitions, sizeof *sums);
    if (arena->failed) return NULL;

    format->kernels->lay_out_row_fft(&binaural->fft, &binaural->row_fft);
    for (size_t bus = 0; bus < SSA_MAX_BUSES; bus++)
        binaural->buses[bus].sums = sums + bus * partitions;
    for (size_t i = count; i-- > 0;) {
        pool[i].spectra = spectra + i * partitions;
        ssa_return_ears(binaural, &pool[i]);
    }
    return binaural;
}

ssa_ears *ssa_take_ears(ssa_binaural *binaural) {
    ssa_ears *ears = binaural->free_ears;
    if (ears) binaural->free_ears = ears->next_free;
    return ears;
}

void ssa_return_ears(ssa_binaural *binaural, ssa_ears *ears) {
    *ears = (ssa_ears){.spectra = ears->spectra, .next_free = binaural->free_ears};
    binaural->free_ears = ears;
}

void ssa_ears_aim(ssa_ears *ears, const ssa_binaural *binaural, const ssa_kernels *kernels,
                  uint32_t quanta) {
    _Alignas(64) float taps[2][LONGEST_RESPONSE];
    ssa_head_respond(&binaural->head, kernels, ears->direction, &ears->triangle, taps);
    for (size_t partition = 0; partition < binaural->head.partitions; partition++)
        for (int ear = 0; ear < 2; ear++) {
            const float *part = taps[ear] + partition * QUANTUM;
            ssa_response *response = &ears->spectra[partition][ear];
            if (quanta)
                kernels->aim_response(&binaural->row_fft, part, (float)ears->steps,
                                      1 / (float)quanta, response);
            else
                kernels->set_response(&binaural->row_fft, part, response);
        }
    ears->steps = 0;
    ears->steps_left = quanta;
    ears->aimed = true;
}

static void invert_right_ear(ssa_binaural *binaural, ssa_bus bus) {
    for (uint32_t partition = 0; partition < binaural->head.partitions; partition++) {
        ssa_ear_sum *sum = &binaural->buses[bus].sums[partition][1];
        for (int i = 0; i < 2 * QUANTUM; i++) {
            sum->from[i] = -sum->from[i];
            sum->step[i] = -sum->step[i];
        }
    }
}

void ssa_binaural_mix_side(ssa_binaural *binaural, const ssa_format *format, const ssa_ears *ears,
                           const float *row, ssa_slope gain, ssa_bus bus) {
    invert_right_ear(binaural, bus);
    ssa_binaural_mix(binaural, format, ears, row, gain, bus);
    invert_right_ear(binaural, bus);
}

/* Writes two quanta of samples, and empties the sum. */
static void take_samples(const ssa_binaural *binaural, const ssa_kernels *kernels, float *sum,
                         float *samples) {
    for (int i = 0; i < QUANTUM; i++) {
        samples[binaural->row_fft.bins[i]] = sum[i];
        samples[binaural->row_fft.bins[i] + QUANTUM] = sum[i + QUANTUM];
    }
    memset(sum, 0, 2 * sizeof(ssa_row));
    kernels->inverse_fft(&binaural->fft, samples);
}

void ssa_binaural_finish(ssa_binaural *binaural, const ssa_format *format, ssa_strip *const *strips,
                         uint32_t bus_count) {
    const ssa_kernels *kernels = format->kernels;
    const ssa_slope whole = {1, 1};
    for (uint32_t index = 0; index < bus_count; index++) {
        if (binaural->quanta_left[index] == 0) continue;
        binaural->quanta_left[index]--;
        ssa_binaural_bus *bus = &binaural->buses[index];
        for (int ear = 0; ear < 2; ear++) {
            _Alignas(64) ssa_ear_sum heard;
            take_samples(binaural, kernels, bus->sums[binaural->turn][ear].from, heard.from);
            take_samples(binaural, kernels, bus->sums[binaural->turn][ear].step, heard.step);
            float *out = strips[index]->rows[ear], *tail = bus->tails[ear];
            kernels->mix(tail, whole, out);
            kernels->mix(heard.from, whole, out);
            kernels->mix(heard.step, (ssa_slope){0, 1}, out);
            kernels->copy(heard.from + QUANTUM, whole, tail);
            kernels->mix(heard.step + QUANTUM, (ssa_slope){1, 2}, tail);
        }
        strips[index]->has_input = true;
    }
    binaural->turn = (binaural->turn + 1) % binaural->head.partitions;
}
