#include "dsp/head.h"

#include <string.h>

#include "dsp/maths.h"

enum { RESAMPLING_REACH = 8, PIECE = 2 * MAX_LANES };
enum { SINC_LEAD = DELAY_TAPS / 2 - 1 }; /* both ears are this late, so that a sinc has room */
static const float LONGEST_DELAY = 0.002f;

static float volume_of(const ssa_head *head, const uint16_t *corners) {
    const ssa_vec3 *at = head->directions;
    return dot(at[corners[0]], cross(at[corners[1]], at[corners[2]]));
}

bool ssa_head_is_valid(const ssa_head *head) {
    if (!head->directions || !head->responses || !head->delays || !head->triangles) return false;
    size_t count = head->direction_count;
    bool valid = count >= 4 && count <= SSA_MAX_HEAD_DIRECTIONS && head->triangle_count >= 4 &&
                 head->triangle_count <= 2 * count && head->taps >= 1 &&
                 head->taps <= SSA_MAX_HEAD_TAPS && head->sample_rate >= SSA_MIN_ENGINE_RATE &&
                 head->sample_rate <= SSA_MAX_ENGINE_RATE;
    for (size_t i = 0; valid && i < count; i++)
        valid = fabsf(dot(head->directions[i], head->directions[i]) - 1) < 0.01f &&
                fabsf(head->delays[i]) <= LONGEST_DELAY;
    for (size_t i = 0; valid && i < count * 2 * head->taps; i++)
        valid = fabsf(head->responses[i]) <= SSA_MAX_GAIN;
    for (size_t i = 0; valid && i < (size_t)6 * head->triangle_count; i++)
        valid = head->triangles[i] < (i % 6 < 3 ? count : head->triangle_count);
    for (size_t i = 0; valid && i < head->triangle_count; i++)
        valid = volume_of(head, head->triangles + 6 * i) > 1e-12f;
    return valid;
}

/* Each of the head's taps adds one row of weights to a response. */
static void resample(ssa_head_table *table, const ssa_head *head, const ssa_format *format,
                     float *weights) {
    double ratio = (double)format->sample_rate / head->sample_rate, band = fmin(1 / ratio, 1);
    const float *rows[SSA_MAX_HEAD_TAPS];
    for (size_t from = 0; from < head->taps; from++) {
        float *row = weights + from * table->taps;
        for (size_t to = 0; to < table->taps; to++) {
            double apart = ((double)to - table->onset - (double)from * ratio) * band;
            row[to] = windowed_sinc(apart, RESAMPLING_REACH) * (float)(band / QUANTUM);
        }
        rows[from] = row;
    }
    for (size_t i = 0; i < (size_t)2 * head->direction_count; i++)
        format->kernels->weigh_rows(rows, head->responses + i * head->taps, head->taps, table->taps,
                                    table->responses + i * table->taps);
}

static void lay_out_triangles(ssa_head_table *table, const ssa_head *head) {
    for (size_t i = 0; i < head->triangle_count; i++) {
        const uint16_t *given = head->triangles + 6 * i;
        ssa_head_triangle *triangle = &table->triangles[i];
        for (int corner = 0; corner < 3; corner++) {
            triangle->normals[corner] = cross(head->directions[given[(corner + 1) % 3]],
                                              head->directions[given[(corner + 2) % 3]]);
            triangle->corners[corner] = given[corner];
            triangle->opposite[corner] = given[3 + corner];
        }
    }
}

static void make_sincs(ssa_head_table *table) {
    for (int fraction = 0; fraction < DELAY_FRACTIONS; fraction++) {
        float *sinc = table->sincs[fraction], sum = 0;
        for (int tap = 0; tap < DELAY_TAPS; tap++) {
            double apart = tap - SINC_LEAD - (double)fraction / DELAY_FRACTIONS;
            sum += sinc[tap] = windowed_sinc(apart, DELAY_TAPS / 2.0 + 0.5);
        }
        for (int tap = 0; tap < DELAY_TAPS; tap++) sinc[tap] /= sum;
    }
}

bool ssa_head_table_init(ssa_head_table *table, const ssa_head *head, const ssa_format *format,
                         ssa_arena *arena) {
    float ratio = format->sample_rate / (float)head->sample_rate;
    table->partitions = (uint32_t)ceilf(format->sample_rate / 48000);
    table->onset = ratio == 1 ? 0 : (uint32_t)ceilf((RESAMPLING_REACH - 1) * greater(ratio, 1));
    uint32_t taps = (uint32_t)ceilf((float)head->taps * ratio) + table->onset;
    table->taps =
        (uint32_t)earlier(taps + PIECE - 1, (int64_t)table->partitions * QUANTUM) / PIECE * PIECE;
    table->triangle_count = head->triangle_count;
    table->responses =
        ssa_arena_take(arena, head->direction_count, sizeof(float) * 2 * table->taps);
    table->delays = ssa_arena_take(arena, head->direction_count, sizeof(float));
    table->triangles = ssa_arena_take(arena, head->triangle_count, sizeof(ssa_head_triangle));
    float *weights = ssa_arena_take(arena, head->taps, sizeof(float) * table->taps);
    if (arena->failed) return false;

    resample(table, head, format, weights);
    for (size_t i = 0; i < head->direction_count; i++)
        table->delays[i] = head->delays[i] * format->sample_rate;
    lay_out_triangles(table, head);
    make_sincs(table);
    return true;
}

/* Steps over the side that the direction lies furthest beyond, until it lies beyond none. */
static const ssa_head_triangle *walk(const ssa_head_table *table, ssa_vec3 direction,
                                     uint32_t *index, float weights[3]) {
    for (uint32_t steps = 0;; steps++) {
        const ssa_head_triangle *triangle = &table->triangles[*index];
        int least = 0;
        for (int corner = 0; corner < 3; corner++) {
            weights[corner] = dot(triangle->normals[corner], direction);
            if (weights[corner] < weights[least]) least = corner;
        }
        if (weights[least] > -1e-7f || steps > table->triangle_count) return triangle;
        *index = triangle->opposite[least];
    }
}

void ssa_head_respond(const ssa_head_table *table, const ssa_kernels *kernels, ssa_vec3 direction,
                      uint32_t *triangle, float ears[2][LONGEST_RESPONSE]) {
    float weights[3], total = 1e-20f, delay = 0;
    const uint16_t *corners = walk(table, direction, triangle, weights)->corners;
    float focus = lesser(sqrtf(dot(direction, direction)), 1);
    for (int i = 0; i < 3; i++) total += weights[i] = greater(weights[i], 0);
    for (int i = 0; i < 3; i++) {
        weights[i] *= focus / total;
        delay += weights[i] * table->delays[corners[i]];
    }

    /* The near ear is written in its place, and the far one is delayed into its own. */
    uint32_t frames = table->partitions * QUANTUM, far = delay > 0, taps = table->taps;
    _Alignas(64) float padded[2][2 * LONGEST_RESPONSE];
    for (uint32_t ear = 0; ear < 2; ear++) {
        const float *rows[3];
        for (int i = 0; i < 3; i++)
            rows[i] = table->responses + ((size_t)2 * corners[i] + ear) * taps;
        float *blend = padded[ear] + frames;
        memset(padded[ear], 0, sizeof(float) * 2 * frames);
        kernels->weigh_rows(rows, weights, 3, taps, blend);
        if (focus < 1) blend[table->onset] += (1 - focus) * (0.70710678f / QUANTUM);
    }
    memcpy(ears[!far], padded[!far] + frames - SINC_LEAD, frames * sizeof(float));
    uint32_t fine = (uint32_t)(fabsf(delay) * DELAY_FRACTIONS + 0.5f);
    const float *shifted[DELAY_TAPS];
    for (int tap = 0; tap < DELAY_TAPS; tap++)
        shifted[tap] = padded[far] + frames - fine / DELAY_FRACTIONS - tap;
    kernels->weigh_rows(shifted, table->sincs[fine % DELAY_FRACTIONS], DELAY_TAPS, frames,
                        ears[far]);
}
