/* Eight floats at a time, with AVX2 and FMA. kernels.h says what each wrapper must do. */
#include <immintrin.h>
#include <stdint.h>

typedef __m256 vec;
enum { LANES = 8 };

static inline vec vec_load(const float *from) { return _mm256_loadu_ps(from); }
static inline void vec_store(float *to, vec v) { _mm256_storeu_ps(to, v); }
static inline vec vec_splat(float x) { return _mm256_set1_ps(x); }
static inline vec vec_add(vec a, vec b) { return _mm256_add_ps(a, b); }
static inline vec vec_sub(vec a, vec b) { return _mm256_sub_ps(a, b); }
static inline vec vec_mul(vec a, vec b) { return _mm256_mul_ps(a, b); }
static inline vec vec_div(vec a, vec b) { return _mm256_div_ps(a, b); }
static inline vec vec_mul_add(vec a, vec b, vec c) { return _mm256_fmadd_ps(a, b, c); }
static inline vec vec_mul_sub(vec a, vec b, vec c) { return _mm256_fnmadd_ps(a, b, c); }
static inline vec vec_min(vec a, vec b) { return _mm256_min_ps(a, b); }
static inline vec vec_max(vec a, vec b) { return _mm256_max_ps(a, b); }
static inline vec vec_abs(vec v) { return _mm256_andnot_ps(vec_splat(-0.0f), v); }
static inline vec vec_from_bits(vec v) { return _mm256_cvtepi32_ps(_mm256_castps_si256(v)); }
static inline vec vec_to_bits(vec v) { return _mm256_castsi256_ps(_mm256_cvtps_epi32(v)); }

static inline vec vec_if_less(vec a, vec b, vec then, vec otherwise) {
    return _mm256_blendv_ps(otherwise, then, _mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

static inline void vec_zip(vec a, vec b, vec *first, vec *second) {
    vec low = _mm256_unpacklo_ps(a, b), high = _mm256_unpackhi_ps(a, b);
    *first = _mm256_permute2f128_ps(low, high, 0x20);
    *second = _mm256_permute2f128_ps(low, high, 0x31);
}

/* Half the work of a zip, which both crosses the halves of a register and shuffles within them. */
static inline void vec_pair_off(int pass, vec *a, vec *b) {
    vec first = *a;
    *a = pass == 0 ? _mm256_permute2f128_ps(first, *b, 0x20) : _mm256_unpacklo_ps(first, *b);
    *b = pass == 0 ? _mm256_permute2f128_ps(first, *b, 0x31) : _mm256_unpackhi_ps(first, *b);
}

static inline void vec_unzip(vec first, vec second, vec *even, vec *odd) {
    vec low = _mm256_permute2f128_ps(first, second, 0x20);
    vec high = _mm256_permute2f128_ps(first, second, 0x31);
    *even = _mm256_shuffle_ps(low, high, 0x88);
    *odd = _mm256_shuffle_ps(low, high, 0xDD);
}

static inline vec vec_count_bits(uint32_t from, uint32_t by) {
    __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    __m256i ahead = _mm256_mullo_epi32(lanes, _mm256_set1_epi32((int)by));
    return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_set1_epi32((int)from), ahead));
}

static inline vec vec_pack(vec high, vec low) {
    vec top = _mm256_and_ps(high, _mm256_castsi256_ps(_mm256_set1_epi32(-65536)));
    return _mm256_or_ps(top, _mm256_castsi256_ps(_mm256_srli_epi32(_mm256_castps_si256(low), 16)));
}

static inline vec vec_unpack_low(vec packed) {
    return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_castps_si256(packed), 16));
}

static inline vec vec_add_bits(vec v, uint32_t n) {
    return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(v), _mm256_set1_epi32((int)n)));
}

static inline vec two_quads(const float *in, uint32_t at, uint32_t step) {
    vec low = _mm256_castps128_ps256(_mm_loadu_ps(in + (at >> PLACE_BITS)));
    return _mm256_insertf128_ps(low, _mm_loadu_ps(in + ((at + 4 * step) >> PLACE_BITS)), 1);
}

static inline void vec_windows(const float *from, vec windows[WINDOWS]) {
    for (int i = 0; i < WINDOWS; i++) windows[i] = vec_load(from + i);
}

static inline void vec_neighbours(const float *in, uint32_t at, uint32_t step, vec taps[4]) {
    if (step <= 1U << PLACE_BITS) { /* all eight lanes read within one register's worth */
        __m256i places = _mm256_castps_si256(vec_count_bits(at & PLACE_FRACTION, step));
        __m256i first = _mm256_srli_epi32(places, PLACE_BITS);
        for (int tap = 0; tap < 4; tap++)
            taps[tap] = _mm256_permutevar8x32_ps(vec_load(in + (at >> PLACE_BITS) + tap), first);
        return;
    }
    vec a = two_quads(in, at, step), b = two_quads(in, at + step, step);
    vec c = two_quads(in, at + 2 * step, step), d = two_quads(in, at + 3 * step, step);
    vec ab01 = _mm256_shuffle_ps(a, b, 0x44), ab23 = _mm256_shuffle_ps(a, b, 0xEE);
    vec cd01 = _mm256_shuffle_ps(c, d, 0x44), cd23 = _mm256_shuffle_ps(c, d, 0xEE);
    taps[0] = _mm256_shuffle_ps(ab01, cd01, 0x88);
    taps[1] = _mm256_shuffle_ps(ab01, cd01, 0xDD);
    taps[2] = _mm256_shuffle_ps(ab23, cd23, 0x88);
    taps[3] = _mm256_shuffle_ps(ab23, cd23, 0xDD);
}
