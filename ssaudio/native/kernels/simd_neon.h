/* Four floats at a time on any ARM64. kernels.h says what each wrapper must do. */
#include <arm_neon.h>
#include <stdint.h>

typedef float32x4_t vec;
enum { LANES = 4 };

static inline vec vec_load(const float *from) { return vld1q_f32(from); }
static inline void vec_store(float *to, vec v) { vst1q_f32(to, v); }
static inline vec vec_splat(float x) { return vdupq_n_f32(x); }
static inline vec vec_add(vec a, vec b) { return vaddq_f32(a, b); }
static inline vec vec_sub(vec a, vec b) { return vsubq_f32(a, b); }
static inline vec vec_mul(vec a, vec b) { return vmulq_f32(a, b); }
static inline vec vec_div(vec a, vec b) { return vdivq_f32(a, b); }
static inline vec vec_mul_add(vec a, vec b, vec c) { return vfmaq_f32(c, a, b); }
static inline vec vec_mul_sub(vec a, vec b, vec c) { return vfmsq_f32(c, a, b); }
static inline vec vec_min(vec a, vec b) { return vminq_f32(a, b); }
static inline vec vec_max(vec a, vec b) { return vmaxq_f32(a, b); }
static inline vec vec_abs(vec v) { return vabsq_f32(v); }
static inline vec vec_from_bits(vec v) { return vcvtq_f32_s32(vreinterpretq_s32_f32(v)); }
static inline vec vec_to_bits(vec v) { return vreinterpretq_f32_s32(vcvtnq_s32_f32(v)); }

static inline vec vec_if_less(vec a, vec b, vec then, vec otherwise) {
    return vbslq_f32(vcltq_f32(a, b), then, otherwise);
}

static inline void vec_zip(vec a, vec b, vec *first, vec *second) {
    *first = vzip1q_f32(a, b);
    *second = vzip2q_f32(a, b);
}

static inline void vec_pair_off(int pass, vec *a, vec *b) {
    (void)pass;
    vec_zip(*a, *b, a, b);
}

static inline void vec_unzip(vec first, vec second, vec *even, vec *odd) {
    *even = vuzp1q_f32(first, second);
    *odd = vuzp2q_f32(first, second);
}

static inline void vec_windows(const float *from, vec windows[WINDOWS]) {
    for (int i = 0; i < WINDOWS; i++) windows[i] = vec_load(from + i);
}

static inline void vec_neighbours(const float *in, uint32_t at, uint32_t step, vec taps[4]) {
    vec a = vec_load(in + (at >> PLACE_BITS));
    vec b = vec_load(in + ((at + step) >> PLACE_BITS));
    vec c = vec_load(in + ((at + 2 * step) >> PLACE_BITS));
    vec d = vec_load(in + ((at + 3 * step) >> PLACE_BITS));
    vec ac01, ac23, bd01, bd23;
    vec_zip(a, c, &ac01, &ac23);
    vec_zip(b, d, &bd01, &bd23);
    vec_zip(ac01, bd01, &taps[0], &taps[1]);
    vec_zip(ac23, bd23, &taps[2], &taps[3]);
}

static inline vec vec_count_bits(uint32_t from, uint32_t by) {
    static const uint32_t lanes[LANES] = {0, 1, 2, 3};
    return vreinterpretq_f32_u32(vmlaq_n_u32(vdupq_n_u32(from), vld1q_u32(lanes), by));
}

static inline vec vec_pack(vec high, vec low) {
    return vreinterpretq_f32_u32(
        vsriq_n_u32(vreinterpretq_u32_f32(high), vreinterpretq_u32_f32(low), 16));
}

static inline vec vec_unpack_low(vec packed) {
    return vreinterpretq_f32_u32(vshlq_n_u32(vreinterpretq_u32_f32(packed), 16));
}

static inline vec vec_add_bits(vec v, uint32_t n) {
    return vreinterpretq_f32_u32(vaddq_u32(vreinterpretq_u32_f32(v), vdupq_n_u32(n)));
}
