/* Resampling for steps up to 4/3: an 8-tap filter, factored so that only four taps are gathered.
 *
 * A quartic through four neighbours can reject images as well as an 8-tap sinc does, if it need not
 * also be flat (Niemitalo's "optimal" interpolators). Its droop is the same at every fraction, so a
 * fixed 5-tap emphasis undoes it beforehand, on contiguous samples, where taps are cheap.
 *
 * Up to 0.227 of the source's rate, images are 69 dB down and the gain is flat within 0.05 dB.
 * At 0.34 (15 kHz at 44.1 kHz) the gain is -1.6 dB. tools/design_interpolator.py derives it all.
 */

static const float EMPHASIS[3] = {0.90795858f, -0.24056967f, 0.03659039f}; /* centre first */
static const float EVEN[3] = {0.08296159f, 0.12674056f, -0.00429738f};
static const float ODD[2] = {0.17060426f, 0.03473259f};

/* A quantum's worth at the largest step, and the two vecs that vec_neighbours may load. */
enum { EMPHASISED_FRAMES = QUANTUM * 4 / 3 + 2 * MAX_LANES + 8 };

typedef struct cursor {
    uint32_t at, step;
    vec fractions; /* of each lane's place, less a half, in the bits of a signed integer */
} cursor;

/* Fills `out` so that out[0] is the emphasised in[-1], the first neighbour of place 0. */
static inline cursor emphasise(const float *in, uint32_t fraction, uint64_t step, float *out) {
    const int spare_bits = 32 - PLACE_BITS;
    cursor start = {.at = fraction >> spare_bits, .step = (uint32_t)(step >> spare_bits)};
    start.fractions = vec_count_bits(start.at << spare_bits ^ 1U << 31, start.step << spare_bits);
    size_t count = ((start.at + (QUANTUM - 1) * start.step) >> PLACE_BITS) + 4;
    for (size_t i = 0; i < count; i += LANES) {
        vec tap[WINDOWS];
        vec_windows(in + i - 3, tap);
        vec sum = vec_mul(tap[2], vec_splat(EMPHASIS[0]));
        sum = vec_mul_add(vec_add(tap[1], tap[3]), vec_splat(EMPHASIS[1]), sum);
        vec_store(out + i, vec_mul_add(vec_add(tap[0], tap[4]), vec_splat(EMPHASIS[2]), sum));
    }
    return start;
}

/* In differences, as in Everett's formula, so that a constant or a straight line passes exactly. */
static inline vec next_frames(const float *emphasised, cursor *place) {
    vec tap[4];
    vec_neighbours(emphasised, place->at, place->step, tap);
    vec u = vec_mul(vec_from_bits(place->fractions), vec_splat(0x1p-31f));
    place->fractions = vec_add_bits(place->fractions, LANES * place->step << (32 - PLACE_BITS));
    place->at += LANES * place->step;

    vec sum = vec_add(tap[2], tap[1]);
    vec first = vec_sub(tap[2], tap[1]);
    vec second = vec_sub(vec_add(tap[3], tap[0]), sum);
    vec third = vec_mul_sub(first, vec_splat(3), vec_sub(tap[3], tap[0]));

    vec uu = vec_mul(u, u);
    vec even = vec_mul_add(uu, vec_splat(EVEN[2]), vec_splat(EVEN[1]));
    even = vec_mul_add(uu, even, vec_splat(EVEN[0]));
    vec odd = vec_mul_add(uu, vec_splat(ODD[1]), vec_splat(ODD[0]));
    return vec_mul_add(u, vec_mul_add(third, odd, first), vec_mul_add(second, even, sum));
}

static void interpolate(const float *in, uint32_t fraction, uint64_t step, float *out) {
    _Alignas(vec) float emphasised[EMPHASISED_FRAMES];
    cursor place = emphasise(in, fraction, step, emphasised);
    for (size_t i = 0; i < QUANTUM; i += LANES) vec_store(out + i, next_frames(emphasised, &place));
}

/* The common case in one pass, which saves storing the frames and loading them twice. */
static void interpolate_and_mix(const float *in, uint32_t fraction, uint64_t step,
                                const ssa_slope gains[2], ssa_row *out) {
    _Alignas(vec) float emphasised[EMPHASISED_FRAMES];
    cursor place = emphasise(in, fraction, step, emphasised);
    sloping left_slope = begin_slope(gains[0]), right_slope = begin_slope(gains[1]);
    for (size_t i = 0; i < QUANTUM; i += LANES) {
        vec frames = next_frames(emphasised, &place);
        mix_into(out[0] + i, frames, &left_slope);
        mix_into(out[1] + i, frames, &right_slope);
    }
}
