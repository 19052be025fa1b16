/* Resampling by a sinc table: each frame is the dot product of its neighbours with a row of that.
 * Steps above 4/3 need it, for a low-pass as long as the step, and so does fine resampling. */

/* Lane pairs of a and then of b, each added together. */
static inline vec add_pairs(vec a, vec b) {
    vec even, odd;
    vec_unzip(a, b, &even, &odd);
    return vec_add(even, odd);
}

/* Finishes the sums of a vec of frames, which `quads` holds in parts, four frames in each. */
static inline vec add_quads(vec *quads) {
    for (size_t left = LANES / 4; left > 1; left /= 2)
        for (size_t pair = 0; pair < left / 2; pair++)
            quads[pair] = add_pairs(quads[2 * pair], quads[2 * pair + 1]);
    return quads[0];
}

/* One frame's neighbours times the row at or before its place, and times the row after that. */
static SSA_INLINE void multiply_rows(const float *table, size_t taps, size_t rows,
                                     const float *first_tap, uint64_t at, vec *below, vec *above) {
    const float *samples = first_tap + (at >> 32);
    const float *weights = table + ((at & UINT32_MAX) * rows >> 32) * taps;
    *below = vec_mul(vec_load(samples), vec_load(weights));
    *above = vec_mul(vec_load(samples), vec_load(weights + taps));
    for (size_t tap = LANES; tap < taps; tap += LANES) {
        vec neighbours = vec_load(samples + tap);
        *below = vec_mul_add(neighbours, vec_load(weights + tap), *below);
        *above = vec_mul_add(neighbours, vec_load(weights + taps + tap), *above);
    }
}

static inline vec add_four(const vec *frames) {
    return add_pairs(add_pairs(frames[0], frames[1]), add_pairs(frames[2], frames[3]));
}

/* Unless it is fine, it takes the nearest row, and the compiler drops all the work for `above`. */
static SSA_INLINE void apply_sinc(const float *table, uint32_t taps, bool is_fine, const float *in,
                                  uint64_t at, uint64_t step, float *out) {
    const float *first_tap = in + 1 - taps / 2;
    uint32_t rows = ssa_sinc_rows(taps, is_fine);
    if (!is_fine) at += (1U << 31) / rows;
    for (size_t i = 0; i < QUANTUM; i += LANES) {
        vec bits = vec_count_bits((uint32_t)at * rows ^ 1U << 31, (uint32_t)step * rows);
        vec share = vec_mul_add(vec_from_bits(bits), vec_splat(0x1p-32f), vec_splat(0.5f));
        vec quads[2][LANES / 4];
        SSA_UNROLLED (quad, LANES / 4) {
            vec below[4], above[4];
            SSA_UNROLLED (k, 4) {
                multiply_rows(table, taps, rows, first_tap, at, below + k, above + k);
                at += step;
            }
            quads[0][quad] = add_four(below);
            quads[1][quad] = add_four(above);
        }
        vec below = add_quads(quads[0]), above = add_quads(quads[1]);
        vec_store(out + i, is_fine ? vec_mul_add(vec_sub(above, below), share, below) : below);
    }
}

/* The usual lengths each get a copy of the loop, in which they are constants. */
static void resample(const ssa_sinc *sinc, const float *in, uint32_t fraction, uint64_t step,
                     float *out) {
    if (sinc->is_fine && sinc->taps == 32)
        apply_sinc(sinc->table, 32, true, in, fraction, step, out);
    else if (sinc->is_fine)
        apply_sinc(sinc->table, sinc->taps, true, in, fraction, step, out);
    else if (sinc->taps == 16)
        apply_sinc(sinc->table, 16, false, in, fraction, step, out);
    else if (sinc->taps == 32)
        apply_sinc(sinc->table, 32, false, in, fraction, step, out);
    else
        apply_sinc(sinc->table, sinc->taps, false, in, fraction, step, out);
}

/* A half-band low-pass, nearest tap first. Its centre is a half, and its other even taps are 0.
 * It is flat within 0.01 dB to a third of the output's rate, and 63 dB down from two thirds.
 * tools/design_sincs.py derives it. */
enum { HALF_BAND_PAIRS = (HALVE_BEHIND + 1) / 2 };
static const float HALF_BAND[HALF_BAND_PAIRS] = {0.31252710f,  -0.08931743f, 0.03893658f,
                                                 -0.01664018f, 0.00598410f,  -0.00149016f};

/* A step of exactly 2 from a whole frame, as from a 96 kHz file, needs no table. */
static void halve(const float *in, float *out) {
    _Alignas(vec) float odd[QUANTUM + MAX_LANES], even[QUANTUM + MAX_LANES];
    for (size_t i = 0; i < QUANTUM + MAX_LANES; i += LANES) {
        const float *from = in + 2 * i - HALVE_BEHIND;
        vec first, second;
        vec_unzip(vec_load(from), vec_load(from + LANES), &first, &second);
        vec_store(odd + i, first);
        vec_store(even + i, second);
    }
    for (size_t i = 0; i < QUANTUM; i += LANES) {
        vec taps[WINDOWS], *after = taps + HALF_BAND_PAIRS;
        vec_windows(odd + i, taps);
        vec sum = vec_mul(vec_load(even + i + HALF_BAND_PAIRS - 1), vec_splat(0.5f));
        SSA_UNROLLED (k, HALF_BAND_PAIRS)
            sum = vec_mul_add(vec_add(after[-1 - k], after[k]), vec_splat(HALF_BAND[k]), sum);
        vec_store(out + i, sum);
    }
}
