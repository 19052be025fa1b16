/* Convolves one quantum with a pair of head responses.
 *
 * The transform is that of transform.h, for QUANTUM points, in a form that stays in registers. Its
 * first stages pair whole vecs, and the last ones shuffle within a pair of vecs. That leaves the
 * bins in another order, and some of them negated, which a product of two spectra undoes. */

enum {
    ROW_VECS = QUANTUM / LANES,
    WIDE_STAGES = LANES == 16  ? 3
                  : LANES == 8 ? 4
                               : 5,
};

static SSA_INLINE void butterfly(const ssa_row_fft *fft, int stage, int pair, complex_vec *low,
                                 complex_vec *high) {
    complex_vec root = load_complex(fft->roots[stage] + (size_t)pair * LANES, QUANTUM / 2);
    complex_vec sum = add_product(root, *high, *low);
    vec two = vec_splat(2);
    *high = (complex_vec){vec_mul_sub(two, low->re, sum.re), vec_mul_sub(two, low->im, sum.im)};
    *low = sum;
}

/* The first stage has only real numbers to add. */
static SSA_INLINE void transform_row(const ssa_row_fft *fft, const float *row, ssa_slope gain,
                                     complex_vec x[ROW_VECS]) {
    sloping slope = begin_slope(gain);
    SSA_UNROLLED (i, ROW_VECS)
        x[i].re = vec_mul(vec_load(row + (size_t)i * LANES), next_gain(&slope));
    SSA_UNROLLED (i, ROW_VECS / 2) {
        vec low = x[i].re, turned = vec_mul(x[i + ROW_VECS / 2].re, vec_splat(0.70710678f));
        x[i] = (complex_vec){vec_add(low, turned), turned};
        x[i + ROW_VECS / 2] = (complex_vec){vec_sub(turned, low), turned};
    }
    SSA_UNROLLED (done, WIDE_STAGES - 1) {
        int stage = done + 1, span = ROW_VECS / 2 >> stage;
        SSA_UNROLLED (i, ROW_VECS / 2) {
            int low = i / span * 2 * span + i % span;
            butterfly(fft, stage, i / span, x + low, x + low + span);
        }
    }
    /* Four pairs at a time keep the CPU busy, and fit its registers. */
    SSA_UNROLLED (four, ROW_VECS / 8)
        SSA_UNROLLED (pass, ROW_STAGES - WIDE_STAGES)
            SSA_UNROLLED (i, 4) {
                complex_vec *pair = x + (size_t)2 * (4 * four + i);
                vec_pair_off(pass, &pair[0].re, &pair[1].re);
                vec_pair_off(pass, &pair[0].im, &pair[1].im);
                butterfly(fft, WIDE_STAGES + pass, 4 * four + i, pair, pair + 1);
            }
}

/* Follows each sample's index through the same shuffles, to learn its roots and its final bin. */
static void lay_out_row_fft(const ssa_fft *plain, ssa_row_fft *fft) {
    float index[QUANTUM];
    for (int i = 0; i < QUANTUM; i++) index[i] = (float)i;
    for (size_t stage = 0; stage < ROW_STAGES; stage++)
        for (size_t pair = 0; pair < ROW_VECS / 2; pair++) {
            float *at = index + pair * 2 * LANES;
            vec a = vec_load(at), b = vec_load(at + LANES);
            if (stage >= WIDE_STAGES) vec_pair_off((int)stage - WIDE_STAGES, &a, &b);
            vec_store(at, a);
            vec_store(at + LANES, b);
            for (size_t lane = 0; lane < LANES; lane++) {
                size_t block = stage < WIDE_STAGES ? pair % ((size_t)1 << stage)
                                                   : (size_t)at[lane] >> (ROW_STAGES - stage);
                const float *root = plain->roots + stage * QUANTUM + block;
                fft->roots[stage][pair * LANES + lane] = root[0];
                fft->roots[stage][pair * LANES + lane + QUANTUM / 2] = root[QUANTUM / 2];
            }
        }
    for (int i = 0; i < QUANTUM; i++) fft->bins[i] = (uint8_t)index[i];
}

static inline void store_complex(float *re, complex_vec v) {
    vec_store(re, v.re);
    vec_store(re + QUANTUM, v.im);
}

static inline complex_vec spectrum_after(const ssa_response *moving, size_t at, vec steps,
                                         complex_vec *step) {
    complex_vec from = load_complex(moving->from + at, QUANTUM);
    step->re = vec_load(moving->step + at);
    step->im = vec_unpack_low(step->re);
    return (complex_vec){vec_mul_add(step->re, steps, from.re),
                         vec_mul_add(step->im, steps, from.im)};
}

static void set_response(const ssa_row_fft *fft, const float *taps, ssa_response *response) {
    complex_vec x[ROW_VECS];
    transform_row(fft, taps, (ssa_slope){1, 1}, x);
    SSA_UNROLLED (i, ROW_VECS) store_complex(response->from + (size_t)i * LANES, x[i]);
}

static void aim_response(const ssa_row_fft *fft, const float *taps, const ssa_response *old,
                         float steps, float pace, ssa_response *response) {
    complex_vec x[ROW_VECS], step;
    transform_row(fft, taps, (ssa_slope){1, 1}, x);
    SSA_UNROLLED (i, ROW_VECS) {
        size_t at = (size_t)i * LANES;
        complex_vec now = spectrum_after(old, at, vec_splat(steps), &step);
        step.re = vec_mul(vec_sub(x[i].re, now.re), vec_splat(pace));
        step.im = vec_mul(vec_sub(x[i].im, now.im), vec_splat(pace));
        store_complex(response->from + at, now);
        vec_store(response->step + at, vec_pack(step.re, step.im));
    }
}

static inline void add_to_spectrum(float *sum, complex_vec a, complex_vec b) {
    store_complex(sum, add_product(a, b, load_complex(sum, QUANTUM)));
}

static SSA_INLINE void convolve_ears(const ssa_row_fft *fft, const float *row, ssa_slope gain,
                                     const ssa_response *ears, float steps, bool moving,
                                     ssa_ear_sum *sums) {
    complex_vec x[ROW_VECS], step;
    transform_row(fft, row, gain, x);
    SSA_UNROLLED (i, ROW_VECS) {
        size_t at = (size_t)i * LANES;
        SSA_UNROLLED (ear, 2) {
            complex_vec now = moving ? spectrum_after(ears + ear, at, vec_splat(steps), &step)
                                     : load_complex(ears[ear].from + at, QUANTUM);
            add_to_spectrum(sums[ear].from + at, x[i], now);
            if (moving) add_to_spectrum(sums[ear].step + at, x[i], step);
        }
    }
}

static void convolve_row(const ssa_row_fft *fft, const float *row, ssa_slope gain,
                         const ssa_response *ears, float steps, ssa_ear_sum *sums) {
    if (steps >= 0)
        convolve_ears(fft, row, gain, ears, steps, true, sums);
    else
        convolve_ears(fft, row, gain, ears, 0, false, sums);
}

static void weigh_rows(const float *const *rows, const float *weights, uint32_t count,
                       uint32_t frames, float *out) {
    for (size_t i = 0; i < frames; i += (size_t)2 * LANES) {
        vec first = vec_splat(0), second = first;
        for (uint32_t row = 0; row < count; row++) {
            first = vec_mul_add(vec_load(rows[row] + i), vec_splat(weights[row]), first);
            second = vec_mul_add(vec_load(rows[row] + i + LANES), vec_splat(weights[row]), second);
        }
        vec_store(out + i, first);
        vec_store(out + i + LANES, second);
    }
}
