/* An FFT made for convolution, which needs neither bit reversal nor a pass for real input.
 *
 * It takes N samples as a polynomial modulo x^N - i (a "right-angle" convolution). The product of
 * two real blocks then has its first half in the real parts and its second half in the imaginary
 * parts. Each stage splits x^2n - r^2 into x^n - r and x^n + r, and zips the two results, so that
 * every stage runs the same full-width loop (Pease's ordering). dsp/fft.c lays out the roots r.
 */

typedef struct complex_vec {
    vec re, im;
} complex_vec;

static inline complex_vec load_complex(const float *re, size_t size) {
    return (complex_vec){vec_load(re), vec_load(re + size)};
}

static inline complex_vec add_product(complex_vec a, complex_vec b, complex_vec c) {
    return (complex_vec){vec_mul_sub(a.im, b.im, vec_mul_add(a.re, b.re, c.re)),
                         vec_mul_add(a.im, b.re, vec_mul_add(a.re, b.im, c.im))};
}

/* A stage's roots repeat every `blocks` lanes, so the start of its table is all that is read. */
static inline complex_vec roots(const float *stage, size_t size, size_t blocks, size_t i) {
    return load_complex(stage + (i & (blocks - 1)), size / 2);
}

static void forward_fft(const ssa_fft *fft, float *spectrum) {
    size_t size = fft->size;
    const float *stage = fft->roots;
    float *from = spectrum, *to = fft->scratch;
    for (size_t blocks = 1; blocks < size; blocks *= 2, stage += size) {
        for (size_t i = 0; i < size / 2; i += LANES) {
            complex_vec low = load_complex(from + i, size);
            complex_vec high = load_complex(from + i + size / 2, size);
            complex_vec sum = add_product(roots(stage, size, blocks, i), high, low);
            store_zipped(to + 2 * i, sum.re, vec_sub(vec_add(low.re, low.re), sum.re));
            store_zipped(to + 2 * i + size, sum.im, vec_sub(vec_add(low.im, low.im), sum.im));
        }
        float *done = to;
        to = from;
        from = done;
    }
    if (from != spectrum) memcpy(spectrum, from, 2 * size * sizeof(float));
}

/* Leaves the result `size` times too large. */
static void inverse_fft(const ssa_fft *fft, float *spectrum) {
    size_t size = fft->size;
    const float *stage = fft->roots + fft->stages * size;
    float *from = spectrum, *to = fft->scratch;
    for (size_t blocks = size / 2; blocks >= 1; blocks /= 2) {
        stage -= size;
        for (size_t i = 0; i < size / 2; i += LANES) {
            complex_vec first = load_complex(from + 2 * i, size);
            complex_vec second = load_complex(from + 2 * i + LANES, size);
            complex_vec a, b, root = roots(stage, size, blocks, i);
            vec_unzip(first.re, second.re, &a.re, &b.re);
            vec_unzip(first.im, second.im, &a.im, &b.im);
            vec re = vec_sub(a.re, b.re), im = vec_sub(a.im, b.im);
            float *low = to + i, *high = low + size / 2;
            vec_store(low, vec_add(a.re, b.re));
            vec_store(low + size, vec_add(a.im, b.im));
            vec_store(high, vec_mul_add(im, root.im, vec_mul(re, root.re)));
            vec_store(high + size, vec_mul_sub(re, root.im, vec_mul(im, root.re)));
        }
        float *done = to;
        to = from;
        from = done;
    }
    if (from != spectrum) memcpy(spectrum, from, 2 * size * sizeof(float));
}

/* Adds the products of `count` spectra in a row with as many others. */
static void multiply_spectra(const float *a, const float *b, uint32_t count, uint32_t size,
                             float *sum) {
    for (; count > 0; count--, a += (size_t)2 * size, b += (size_t)2 * size)
        for (size_t i = 0; i < size; i += LANES) {
            complex_vec total = add_product(load_complex(a + i, size), load_complex(b + i, size),
                                            load_complex(sum + i, size));
            vec_store(sum + i, total.re);
            vec_store(sum + i + size, total.im);
        }
}
