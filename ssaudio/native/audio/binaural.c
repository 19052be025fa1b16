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
    ssa_row *rows = ssa_arena_take(arena, count, sizeof *rows);
    ssa_ear_sum(*sums)[2] = ssa_arena_take(arena, SSA_MAX_BUSES * partitions, sizeof *sums);
    if (arena->failed) return NULL;

    format->kernels->lay_out_row_fft(&binaural->fft, &binaural->row_fft);
    for (size_t bus = 0; bus < SSA_MAX_BUSES; bus++)
        binaural->buses[bus].sums = sums + bus * partitions;
    for (size_t i = count; i-- > 0;) {
        pool[i] = (ssa_ears){.spectra = spectra + i * partitions, .sum = rows[i], .users = 1};
        ssa_return_ears(binaural, &pool[i]);
    }
    return binaural;
}

void ssa_return_ears(ssa_binaural *binaural, ssa_ears *ears) {
    if (!ears || --ears->users > 0) return;
    ears->next = binaural->free_ears;
    binaural->free_ears = ears;
}

static uint32_t steps_taken(const ssa_ears *ears, const ssa_binaural *binaural) {
    return (uint32_t)earlier(binaural->now - ears->aimed_at, ears->quanta);
}

/* The direction that they have reached. */
static ssa_vec3 whereabouts(const ssa_ears *ears, const ssa_binaural *binaural) {
    uint32_t left = ears->quanta - steps_taken(ears, binaural);
    float share = left ? (float)left / (float)ears->quanta : 0;
    ssa_vec3 to = ears->direction, from = ears->origin;
    return (ssa_vec3){between(to.x, from.x, share), between(to.y, from.y, share),
                      between(to.z, from.z, share)};
}

/* Paths that are alike mostly have the same. */
static uint32_t hash_of(ssa_vec3 from, ssa_vec3 to, ssa_bus bus) {
    const ssa_vec3 askew = {0.5377f / SSA_ALIKE, 0.7193f / SSA_ALIKE, 0.4399f / SSA_ALIKE};
    uint32_t path = (uint32_t)(int32_t)dot(from, askew) << 16 ^ (uint32_t)(int32_t)dot(to, askew);
    return (path + bus) * 0x9E3779B1U;
}

static bool can_be_shared(const ssa_ears *ears, const ssa_binaural *binaural, ssa_vec3 from,
                          ssa_vec3 to, ssa_bus bus) {
    return ssa_ears_suit(ears, binaural, to) && ears->users > 0 && ears->bus == bus &&
           ssa_are_alike(whereabouts(ears, binaural), from);
}

/* Sends `ears` to a direction from where `old` are, which may be the same. With none they jump. */
static void aim(ssa_ears *ears, const ssa_ears *old, const ssa_binaural *binaural,
                const ssa_format *format, ssa_vec3 direction) {
    _Alignas(64) float taps[2][LONGEST_RESPONSE];
    uint32_t triangle = (old ? old : ears)->triangle;
    ssa_head_respond(&binaural->head, format->kernels, direction, &triangle, taps);
    for (size_t partition = 0; partition < binaural->head.partitions; partition++)
        for (int ear = 0; ear < 2; ear++) {
            const float *part = taps[ear] + partition * QUANTUM;
            ssa_response *response = &ears->spectra[partition][ear];
            if (old)
                format->kernels->aim_response(
                    &binaural->row_fft, part, &old->spectra[partition][ear],
                    (float)steps_taken(old, binaural), 1 / (float)format->glide, response);
            else
                format->kernels->set_response(&binaural->row_fft, part, response);
        }
    ears->triangle = (uint16_t)triangle;
    ears->direction = direction;
    ears->aimed_at = binaural->now;
    ears->quanta = old ? format->glide : 0;
}

ssa_ears *ssa_turn_ears(ssa_binaural *binaural, const ssa_format *format, ssa_ears *old,
                        ssa_vec3 direction, ssa_bus bus) {
    bool is_shared = old && old->users > 1;
    bool turns =
        old && !ssa_are_alike(direction, old->direction) && (!is_shared || binaural->free_ears);
    if (old && !turns) direction = old->direction; /* they only have to stop, once they are there */
    if (ssa_ears_suit(old, binaural, direction)) return old;

    ssa_vec3 from = old ? whereabouts(old, binaural) : direction;
    uint32_t hash = hash_of(from, direction, bus);
    ssa_known_ears *known = &binaural->known[hash >> (32 - KNOWN_EARS_BITS)];
    ssa_ears *ears = known->ears;
    if (known->hash != hash || !can_be_shared(ears, binaural, from, direction, bus)) {
        ears = !old || (is_shared && turns) ? binaural->free_ears : old;
        if (!ears) return NULL;
        if (ears != old) binaural->free_ears = ears->next;
        aim(ears, turns ? old : NULL, binaural, format, direction);
        ears->origin = from;
        ears->bus = (uint8_t)bus;
        *known = (ssa_known_ears){ears, hash};
    }
    ears->users++;
    ssa_return_ears(binaural, old);
    return ears;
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
    ssa_ears_convolve(ears, binaural, format->kernels, row, gain, bus);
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
    for (ssa_ears *ears; (ears = binaural->summed_ears);) {
        binaural->summed_ears = ears->next;
        ssa_ears_convolve(ears, binaural, kernels, ears->sum, whole, ears->bus);
        ears->has_sum = false;
        ssa_return_ears(binaural, ears);
    }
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
    binaural->now++;
    binaural->turn = (binaural->turn + 1) % binaural->head.partitions;
}
