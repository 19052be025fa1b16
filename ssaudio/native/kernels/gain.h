/* Gains and levels, a row at a time. */

static inline vec lane_numbers(void) {
    static const float numbers[MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vec_load(numbers);
}

typedef struct sloping {
    vec gain, rise;
} sloping;

static inline sloping begin_slope(ssa_slope slope) {
    vec from = vec_splat(slope.from), rise = vec_sub(vec_splat(slope.to), from);
    vec progress = vec_mul(lane_numbers(), vec_splat(1.0f / QUANTUM));
    return (sloping){vec_mul_add(rise, progress, from),
                     vec_mul(rise, vec_splat((float)LANES / QUANTUM))};
}

static inline vec next_gain(sloping *slope) {
    vec gain = slope->gain;
    slope->gain = vec_add(gain, slope->rise);
    return gain;
}

static inline void mix_into(float *out, vec in, sloping *slope) {
    vec_store(out, vec_mul_add(in, next_gain(slope), vec_load(out)));
}

static inline void mix(const float *restrict in, ssa_slope gain, float *restrict out) {
    sloping slope = begin_slope(gain);
    for (size_t i = 0; i < QUANTUM; i += LANES) mix_into(out + i, vec_load(in + i), &slope);
}

static void spread(const float *restrict in, const ssa_slope *gains, uint32_t count,
                   ssa_row *restrict out) {
    for (uint32_t row = 0; row < count; row++)
        if (gains[row].from + gains[row].to > 0) mix(in, gains[row], out[row]);
}

static void copy(const float *in, ssa_slope gain, float *out) {
    sloping slope = begin_slope(gain);
    for (size_t i = 0; i < QUANTUM; i += LANES)
        vec_store(out + i, vec_mul(vec_load(in + i), next_gain(&slope)));
}

/* To 180 dB above full scale, which keeps any chain of gains from reaching infinity. */
static inline vec bounded(vec v) { return vec_max(vec_min(v, vec_splat(1e9f)), vec_splat(-1e9f)); }

static void scale(float *row, ssa_slope gain) {
    sloping slope = begin_slope(gain);
    for (size_t i = 0; i < QUANTUM; i += LANES)
        vec_store(row + i, bounded(vec_mul(vec_load(row + i), next_gain(&slope))));
}

static void multiply(const float *a, const float *b, ssa_slope gain, float *out) {
    sloping slope = begin_slope(gain);
    for (size_t i = 0; i < QUANTUM; i += LANES) {
        vec product = vec_mul(vec_load(a + i), vec_load(b + i));
        vec_store(out + i, bounded(vec_mul(product, next_gain(&slope))));
    }
}

static inline vec loudest_channel(ssa_row *rows, uint32_t channels, size_t frame) {
    vec loudest = vec_abs(vec_load(rows[0] + frame));
    for (uint32_t channel = 1; channel < channels; channel++)
        loudest = vec_max(loudest, vec_abs(vec_load(rows[channel] + frame)));
    return loudest;
}

/* The greatest of the lanes or, with `adds`, their sum. */
static inline float fold_lanes(vec v, bool adds) {
    for (int left = LANES; left > 1; left /= 2) {
        vec even, odd;
        vec_unzip(v, v, &even, &odd);
        v = adds ? vec_add(even, odd) : vec_max(even, odd);
    }
    float lanes[LANES];
    vec_store(lanes, v);
    return lanes[0];
}

static float peak(ssa_row *rows, uint32_t channels) {
    vec peaks = vec_splat(0);
    for (size_t i = 0; i < QUANTUM; i += LANES)
        peaks = vec_max(peaks, loudest_channel(rows, channels, i));
    return fold_lanes(peaks, false);
}

static float power(const float *row) {
    vec sums = vec_splat(0);
    for (size_t i = 0; i < QUANTUM; i += LANES)
        sums = vec_mul_add(vec_load(row + i), vec_load(row + i), sums);
    return fold_lanes(sums, true) / QUANTUM;
}

static inline void store_zipped(float *to, vec a, vec b) {
    vec first, second;
    vec_zip(a, b, &first, &second);
    vec_store(to, first);
    vec_store(to + LANES, second);
}

static void interleave_stereo(ssa_row *rows, float *out) {
    for (size_t i = 0; i < QUANTUM; i += LANES)
        store_zipped(out + 2 * i, vec_load(rows[0] + i), vec_load(rows[1] + i));
}
