/* The parts of the compressor that do not depend on the frame before. */

static inline vec polynomial(vec x, const float *highest_first, int terms) {
    vec sum = vec_splat(highest_first[0]);
    for (int i = 1; i < terms; i++) sum = vec_mul_add(sum, x, vec_splat(highest_first[i]));
    return sum;
}

/* Adding and taking away 1.5 * 2^23 pushes the fraction off the end of the mantissa. */
static inline vec nearest_whole(vec x) {
    return vec_sub(vec_add(x, vec_splat(12582912.0f)), vec_splat(12582912.0f));
}

static inline vec whole_power_of_two(vec n) {
    return vec_to_bits(vec_mul(vec_add(n, vec_splat(127)), vec_splat(1 << 23)));
}

/* e^x - 1 by its series, within 2e-7 for |x| < 0.35. */
static inline vec small_expm1(vec x) {
    static const float terms[] = {1.0f / 720, 1.0f / 120, 1.0f / 24, 1.0f / 6, 1.0f / 2, 1};
    return vec_mul(x, polynomial(x, terms, 6));
}

static inline vec fast_exp2(vec x) {
    x = vec_max(x, vec_splat(-120));
    vec whole = nearest_whole(x);
    vec rest = small_expm1(vec_mul(vec_sub(x, whole), vec_splat(0.69314718f)));
    vec power = whole_power_of_two(whole);
    return vec_mul_add(rest, power, power);
}

/* A float's bits are roughly its logarithm; the series of atanh supplies the rest, within 1e-6. */
static inline vec fast_log2(vec x) {
    static const float terms[] = {2.88539008f / 7, 2.88539008f / 5, 2.88539008f / 3, 2.88539008f};
    vec rough = vec_mul_add(vec_from_bits(x), vec_splat(1.0f / (1 << 23)), vec_splat(-127));
    vec whole = nearest_whole(rough);
    vec power = whole_power_of_two(whole);
    vec z = vec_div(vec_sub(x, power), vec_add(x, power));
    return vec_mul_add(z, polynomial(vec_mul(z, z), terms, 4), whole);
}

/* For each frame, the gain that the curve wants, and the share of the way up to it that the
 * detector may go. */
static void detect(const ssa_curve *shared, ssa_row *rows, uint32_t channels, float *wanted,
                   float *recovery) {
    const ssa_curve curve = *shared;
    const vec one = vec_splat(1), threshold = vec_splat(curve.threshold);
    const vec knee_end = vec_splat(curve.knee_end), two_db = vec_splat(-0.33219281f);
    for (size_t i = 0; i < QUANTUM; i += LANES) {
        vec x = vec_max(bounded(loudest_channel(rows, channels, i)), threshold);
        vec over = vec_sub(fast_log2(x), vec_splat(curve.log2_knee_end));
        vec above =
            vec_mul_add(over, vec_splat(curve.slope_above), vec_splat(curve.log2_gain_at_knee_end));
        vec within = vec_mul(vec_sub(threshold, x), vec_splat(curve.knee_sharpness * 1.44269504f));
        vec power = fast_exp2(vec_if_less(x, knee_end, within, above));
        vec bent = vec_mul_add(vec_sub(one, power), vec_splat(1 / curve.knee_sharpness), threshold);
        vec gain =
            vec_if_less(threshold, x, vec_if_less(x, knee_end, vec_div(bent, x), power), one);
        vec_store(wanted + i, gain);
        vec depth = vec_min(fast_log2(gain), two_db);
        vec_store(recovery + i, small_expm1(vec_mul(depth, vec_splat(-curve.recovery))));
    }
}

/* sin(g * pi / 2) for each g of the approach. A fit in 1 - g, so exactly 1 at rest. */
static void approach(ssa_approach g, float *gains) {
    static const float terms[] = {-2.38637139e-05f, 0.000917828454f, -0.0208627858f,
                                  0.253669361f,     -1.23370054f,    1};
    vec frames = vec_add(lane_numbers(), vec_splat(1));
    for (size_t i = 0; i < APPROACH_FRAMES; i += LANES) {
        vec decay = fast_exp2(vec_mul(frames, vec_splat(g.log2_factor)));
        vec level = vec_mul_add(decay, vec_splat(g.scale), vec_splat(g.base));
        vec below_one = vec_max(vec_sub(vec_splat(1), level), vec_splat(0));
        vec_store(gains + i, polynomial(vec_mul(below_one, below_one), terms, 6));
        frames = vec_add(frames, vec_splat(LANES));
    }
}
