/* Four floats at a time on any x86-64. kernels.h says what each wrapper must do. */
#include <emmintrin.h>
#include <stdint.h>

typedef __m128 vec;
enum { LANES = 4 };

static inline vec vec_load(const float *from) { return _mm_loadu_ps(from); }
static inline void vec_store(float *to, vec v) { _mm_storeu_ps(to, v); }
static inline vec vec_splat(float x) { return _mm_set1_ps(x); }
static inline vec vec_add(vec a, vec b) { return _mm_add_ps(a, b); }
static inline vec vec_sub(vec a, vec b) { return _mm_sub_ps(a, b); }
static inline vec vec_mul(vec a, vec b) { return _mm_mul_ps(a, b); }
static inline vec vec_div(vec a, vec b) { return _mm_div_ps(a, b); }
static inline vec vec_mul_add(vec a, vec b, vec c) { return vec_add(vec_mul(a, b), c); }
static inline vec vec_mul_sub(vec a, vec b, vec c) { return vec_sub(c, vec_mul(a, b)); }
static inline vec vec_min(vec a, vec b) { return _mm_min_ps(a, b); }
static inline vec vec_max(vec a, vec b) { return _mm_max_ps(a, b); }
static inline vec vec_abs(vec v) { return _mm_andnot_ps(vec_splat(-0.0f), v); }
static inline vec vec_from_bits(vec v) { return _mm_cvtepi32_ps(_mm_castps_si128(v)); }
static inline vec vec_to_bits(vec v) { return _mm_castsi128_ps(_mm_cvtps_epi32(v)); }

static inline vec vec_if_less(vec a, vec b, vec then, vec otherwise) {
    vec less = _mm_cmplt_ps(a, b);
    return _mm_or_ps(_mm_and_ps(less, then), _mm_andnot_ps(less, otherwise));
}

static inline void vec_zip(vec a, vec b, vec *first, vec *second) {
    *first = _mm_unpacklo_ps(a, b);
    *second = _mm_unpackhi_ps(a, b);
}

static inline void vec_pair_off(int pass, vec *a, vec *b) {
    (void)pass;
    vec_zip(*a, *b, a, b);
}

static inline void vec_unzip(vec first, vec second, vec *even, vec *odd) {
    *even = _mm_shuffle_ps(first, second, 0x88);
    *odd = _mm_shuffle_ps(first, second, 0xDD);
}

static inline void vec_windows(const float *from, vec windows[WINDOWS]) {
    for (int i = 0; i < WINDOWS; i++) windows[i] = vec_load(from + i);
}

static inline void vec_neighbours(const float *in, uint32_t at, uint32_t step, vec taps[4]) {
    vec a = vec_load(in + (at >> PLACE_BITS));
    vec b = vec_load(in + ((at + step) >> PLACE_BITS));
    vec c = vec_load(in + ((at + 2 * step) >> PLACE_BITS));
    vec d = vec_load(in + ((at + 3 * step) >> PLACE_BITS));
    vec ab01 = _mm_shuffle_ps(a, b, 0x44), ab23 = _mm_shuffle_ps(a, b, 0xEE);
    vec cd01 = _mm_shuffle_ps(c, d, 0x44), cd23 = _mm_shuffle_ps(c, d, 0xEE);
    vec_unzip(ab01, cd01, &taps[0], &taps[1]);
    vec_unzip(ab23, cd23, &taps[2], &taps[3]);
}

static inline vec vec_count_bits(uint32_t from, uint32_t by) {
    __m128i ahead = _mm_setr_epi32(0, (int)by, (int)(2 * by), (int)(3 * by));
    return _mm_castsi128_ps(_mm_add_epi32(_mm_set1_epi32((int)from), ahead));
}

static inline vec vec_pack(vec high, vec low) {
    vec top = _mm_and_ps(high, _mm_castsi128_ps(_mm_set1_epi32(-65536)));
    return _mm_or_ps(top, _mm_castsi128_ps(_mm_srli_epi32(_mm_castps_si128(low), 16)));
}

static inline vec vec_unpack_low(vec packed) {
    return _mm_castsi128_ps(_mm_slli_epi32(_mm_castps_si128(packed), 16));
}

static inline vec vec_add_bits(vec v, uint32_t n) {
    return _mm_castsi128_ps(_mm_add_epi32(_mm_castps_si128(v), _mm_set1_epi32((int)n)));
}
