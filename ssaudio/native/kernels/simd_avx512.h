/* Sixteen floats at a time, with AVX-512. kernels.h says what each wrapper must do. */
#include <immintrin.h>
#include <stdint.h>

typedef __m512 vec;
enum { LANES = 16 };

static inline vec vec_load(const float *from) { return _mm512_loadu_ps(from); }
static inline void vec_store(float *to, vec v) { _mm512_storeu_ps(to, v); }
static inline vec vec_splat(float x) { return _mm512_set1_ps(x); }
static inline vec vec_add(vec a, vec b) { return _mm512_add_ps(a, b); }
static inline vec vec_sub(vec a, vec b) { return _mm512_sub_ps(a, b); }
static inline vec vec_mul(vec a, vec b) { return _mm512_mul_ps(a, b); }
static inline vec vec_div(vec a, vec b) { return _mm512_div_ps(a, b); }
static inline vec vec_mul_add(vec a, vec b, vec c) { return _mm512_fmadd_ps(a, b, c); }
static inline vec vec_mul_sub(vec a, vec b, vec c) { return _mm512_fnmadd_ps(a, b, c); }
static inline vec vec_min(vec a, vec b) { return _mm512_min_ps(a, b); }
static inline vec vec_max(vec a, vec b) { return _mm512_max_ps(a, b); }
static inline vec vec_abs(vec v) { return _mm512_abs_ps(v); }
static inline vec vec_from_bits(vec v) { return _mm512_cvtepi32_ps(_mm512_castps_si512(v)); }
static inline vec vec_to_bits(vec v) { return _mm512_castsi512_ps(_mm512_cvtps_epi32(v)); }

static inline vec vec_if_less(vec a, vec b, vec then, vec otherwise) {
    return _mm512_mask_blend_ps(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), otherwise, then);
}

static inline __m512i plus(__m512i v, int n) { return _mm512_add_epi32(v, _mm512_set1_epi32(n)); }

static inline __m512i lanes_times(int n) {
    __m512i lanes = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return _mm512_mullo_epi32(lanes, _mm512_set1_epi32(n));
}

static inline void vec_zip(vec a, vec b, vec *first, vec *second) {
    __m512i order = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    *first = _mm512_permutex2var_ps(a, order, b);
    *second = _mm512_permutex2var_ps(a, plus(order, 8), b);
}

static inline void vec_pair_off(int pass, vec *a, vec *b) {
    (void)pass;
    vec_zip(*a, *b, a, b);
}

static inline void vec_unzip(vec first, vec second, vec *even, vec *odd) {
    __m512i order = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    *even = _mm512_permutex2var_ps(first, order, second);
    *odd = _mm512_permutex2var_ps(first, plus(order, 1), second);
}

/* A load that is not aligned always spans two cache lines here, which costs more than a shuffle. */
static inline void vec_windows(const float *from, vec windows[WINDOWS]) {
    __m512i low = _mm512_castps_si512(vec_load(from));
    __m512i high = _mm512_castps_si512(vec_load(from + LANES));
#define AT(i) _mm512_castsi512_ps(_mm512_alignr_epi32(high, low, i))
    const vec all[WINDOWS] = {_mm512_castsi512_ps(low),
                              AT(1),
                              AT(2),
                              AT(3),
                              AT(4),
                              AT(5),
                              AT(6),
                              AT(7),
                              AT(8),
                              AT(9),
                              AT(10),
                              AT(11)};
#undef AT
    for (int i = 0; i < WINDOWS; i++) windows[i] = all[i];
}

/* All sixteen lanes read within two registers' worth of samples, so no gather is needed. */
static inline void vec_neighbours(const float *in, uint32_t at, uint32_t step, vec taps[4]) {
    const float *window = in + (at >> PLACE_BITS);
    vec low = vec_load(window), high = vec_load(window + LANES);
    __m512i places = plus(lanes_times((int)step), (int)(at & PLACE_FRACTION));
    __m512i first = _mm512_srli_epi32(places, PLACE_BITS);
    taps[0] = _mm512_permutex2var_ps(low, first, high);
    taps[1] = _mm512_permutex2var_ps(low, plus(first, 1), high);
    taps[2] = _mm512_permutex2var_ps(low, plus(first, 2), high);
    taps[3] = _mm512_permutex2var_ps(low, plus(first, 3), high);
}

static inline vec vec_count_bits(uint32_t from, uint32_t by) {
    return _mm512_castsi512_ps(plus(lanes_times((int)by), (int)from));
}

static inline vec vec_pack(vec high, vec low) {
    vec top = _mm512_and_ps(high, _mm512_castsi512_ps(_mm512_set1_epi32(-65536)));
    return _mm512_or_ps(top, _mm512_castsi512_ps(_mm512_srli_epi32(_mm512_castps_si512(low), 16)));
}

static inline vec vec_unpack_low(vec packed) {
    return _mm512_castsi512_ps(_mm512_slli_epi32(_mm512_castps_si512(packed), 16));
}

static inline vec vec_add_bits(vec v, uint32_t n) {
    return _mm512_castsi512_ps(plus(_mm512_castps_si512(v), (int)n));
}
