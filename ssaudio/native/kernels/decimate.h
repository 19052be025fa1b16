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

typedef struct dot_product {
    const float *samples, *weights;
    vec sum;
} dot_product;

static inline dot_product begin_dot(const ssa_sinc *sinc, const float *first_tap, uint64_t at) {
    uint64_t row = ((at & UINT32_MAX) * sinc->rows + (1U << 31)) >> 32;
    return (dot_product){first_tap + (at >> 32), sinc->table + row * sinc->taps, vec_splat(0)};
}

static inline void continue_dot(dot_product *dot, size_t tap) {
    dot->sum = vec_mul_add(vec_load(dot->samples + tap), vec_load(dot->weights + tap), dot->sum);
}

static void decimate(const ssa_sinc *sinc, const float *in, uint32_t fraction, uint64_t step,
                     float *out) {
    const float *first_tap = in + 1 - sinc->taps / 2;
    uint64_t at = fraction;
    for (size_t i = 0; i < QUANTUM; i += LANES) {
        vec quads[LANES / 4]; /* four frames at once, so that their sums overlap in the pipeline */
        for (size_t quad = 0; quad < LANES / 4; quad++, at += 4 * step) {
            dot_product a = begin_dot(sinc, first_tap, at);
            dot_product b = begin_dot(sinc, first_tap, at + step);
            dot_product c = begin_dot(sinc, first_tap, at + 2 * step);
            dot_product d = begin_dot(sinc, first_tap, at + 3 * step);
            for (size_t tap = 0; tap < sinc->taps; tap += LANES) {
                continue_dot(&a, tap);
                continue_dot(&b, tap);
                continue_dot(&c, tap);
                continue_dot(&d, tap);
            }
            quads[quad] = add_pairs(add_pairs(a.sum, b.sum), add_pairs(c.sum, d.sum));
        }
        vec_store(out + i, add_quads(quads));
    }
}

/* One frame's products, by the two rows on either side of its place. */
static inline vec dot_between_rows(const ssa_sinc *sinc, const float *first_tap, uint64_t at) {
    uint64_t row = (at & UINT32_MAX) * sinc->rows;
    const float *samples = first_tap + (at >> 32),
                *weights = sinc->table + (row >> 32) * sinc->taps;
    vec below = vec_splat(0), above = below;
    for (size_t tap = 0; tap < sinc->taps; tap += LANES) {
        vec neighbours = vec_load(samples + tap);
        below = vec_mul_add(neighbours, vec_load(weights + tap), below);
        above = vec_mul_add(neighbours, vec_load(weights + sinc->taps + tap), above);
    }
    return vec_mul_add(vec_sub(above, below), vec_splat((float)(uint32_t)row * 0x1p-32f), below);
}

static void resample_finely(const ssa_sinc *sinc, const float *in, uint32_t fraction, uint64_t step,
                            float *out) {
    const float *first_tap = in + 1 - sinc->taps / 2;
    uint64_t at = fraction;
    for (size_t i = 0; i < QUANTUM; i += LANES) {
        vec quads[LANES / 4];
        for (size_t quad = 0; quad < LANES / 4; quad++) {
            vec dots[4];
            for (size_t k = 0; k < 4; k++, at += step)
                dots[k] = dot_between_rows(sinc, first_tap, at);
            quads[quad] = add_pairs(add_pairs(dots[0], dots[1]), add_pairs(dots[2], dots[3]));
        }
        vec_store(out + i, add_quads(quads));
    }
}
