/* The loops that run for each sample. Each is written once, over the wrappers of a simd_*.h, and
 * compiled for each instruction set; an engine picks one table of them when it is made.
 *
 * The wrappers work on a `vec` of LANES floats. Those that are not plain arithmetic:
 *   vec_mul_add, vec_mul_sub  c + a * b, and c - a * b
 *   vec_from_bits             a float's bit pattern, taken as an integer and converted to float
 *   vec_to_bits               the reverse, rounding to the nearest integer
 *   vec_count_bits            the integers from + i * by, as bit patterns
 *   vec_add_bits              adds an integer to each bit pattern, wrapping round
 *   vec_pack, vec_unpack_low  the top 16 bits of two floats in one, which still reads as the first;
 *                             and the second again
 *   vec_zip, vec_unzip        a0 b0 a1 b1 ... across two vecs, and the reverse
 *   vec_pair_off              in pass n from 0, swaps lanes between two vecs so that those which
 *                             began LANES >> (n + 1) apart face each other; a zip does
 *   vec_windows               the vecs that begin at each of WINDOWS samples in a row. It may load
 *                             2 * MAX_LANES samples; the compiler drops the vecs that go unused
 *   vec_neighbours            for lane i, the four samples from the fixed-point place
 *                             at + i * step, a step being 4/3 at most
 */
#ifndef SSA_KERNELS_H
#define SSA_KERNELS_H

#include "ssaudio.h"

#if defined(__x86_64__) || defined(_M_X64)
#define SSA_X86
#elif !defined(__aarch64__) && !defined(_M_ARM64)
#error "ssaudio runs on x86-64 and ARM64"
#endif

#ifdef _MSC_VER
#define SSA_INLINE __forceinline
#else
#define SSA_INLINE inline __attribute__((always_inline))
#endif

enum { QUANTUM = SSA_QUANTUM, MAX_LANES = 16, WINDOWS = 12 };

/* Within a quantum a place fits 32 bits: 9 for the frame, and these for the fraction. */
enum { PLACE_BITS = 23, PLACE_FRACTION = (1 << PLACE_BITS) - 1 };

/* One channel of one quantum. */
typedef float ssa_row[QUANTUM];

/* A gain that runs in a straight line through a quantum, and reaches `to` as the next begins. */
typedef struct ssa_slope {
    float from, to;
} ssa_slope;

/* A low-pass, sampled at rows + 1 evenly spaced fractions from 0 to 1. */
typedef struct ssa_sinc {
    float *table;
    uint32_t taps;
    bool is_fine; /* it is read between its rows, and not at the nearest */
} ssa_sinc;

/* The wider a sinc, the slower it changes from row to row. */
static inline uint32_t ssa_sinc_rows(uint32_t taps, bool is_fine) {
    return (is_fine ? 8192 : 16384) / taps;
}

/* `size` real parts and then as many imaginary parts make a spectrum. See transform.h. */
typedef struct ssa_fft {
    uint32_t size, stages;
    float *roots, *scratch;
} ssa_fft;

enum { ROW_STAGES = 7 };

/* The tables of the transform in binaural.h. `bins` has each one's place in an ssa_fft's order. */
typedef struct ssa_row_fft {
    float roots[ROW_STAGES][QUANTUM];
    uint8_t bins[QUANTUM];
} ssa_row_fft;

/* One ear's response, which changes by `step` in each quantum. That needs little precision, so its
 * real and imaginary parts are packed, which keeps a third more voices in the cache. */
typedef struct ssa_response {
    float from[2 * QUANTUM], step[QUANTUM];
} ssa_response;

/* The products of many voices with their responses, and with the steps of those. */
typedef struct ssa_ear_sum {
    float from[2 * QUANTUM], step[2 * QUANTUM];
} ssa_ear_sum;

/* A low-pass as two_poles.h runs it; dsp/voice_filter.c has the formulas. */
typedef struct ssa_two_poles {
    float response[2 * MAX_LANES];  /* zeros, and then its impulse response */
    float poles[MAX_LANES];         /* that of its poles alone */
    float of_last_input[MAX_LANES]; /* what the input before a vec still adds through its zeros */
    float level_left[MAX_LANES];    /* what remains of the output before a vec */
    float carry;                    /* the impulse that a slope of 1 in that amounts to */
} ssa_two_poles;

typedef struct ssa_two_pole_state {
    float inputs[2], level, slope;
} ssa_two_pole_state;

enum { REVERB_LINES = 16, REVERB_OUTPUTS = 4 };

/* Where each of a reverb's lines is read and written in this quantum, and its damping. */
typedef struct ssa_feedback {
    const float *delayed[REVERB_LINES];
    float *written[REVERB_LINES];
    float gain[REVERB_LINES], side_gain[REVERB_LINES];
    uint32_t spacing; /* from a line's middle tap to each side's */
} ssa_feedback;

/* A compressor's static curve; dsp/compressor.c has the formulas. */
typedef struct ssa_curve {
    float threshold, knee_end, knee_sharpness;
    float log2_knee_end, log2_gain_at_knee_end, slope_above;
    float recovery; /* how fast the detector lets go */
} ssa_curve;

/* g[n] = min(1, base + scale * 2 ^ (n * log2_factor)), for n from 1. */
typedef struct ssa_approach {
    float base, scale, log2_factor;
} ssa_approach;

enum { APPROACH_FRAMES = 32 };

/* Places and steps are source frames, with 32 fraction bits. */
typedef struct ssa_kernels {
    ssa_instruction_set instruction_set;
    uint32_t lanes;

    void (*mix)(const float *in, ssa_slope gain, float *out); /* adds to out */
    void (*spread)(const float *in, const ssa_slope *gains, uint32_t count, ssa_row *out); /* too */
    void (*copy)(const float *in, ssa_slope gain, float *out);
    void (*scale)(float *row, ssa_slope gain);
    float (*peak)(ssa_row *rows, uint32_t channels);
    float (*power)(const float *row); /* the mean square */
    void (*interleave_stereo)(ssa_row *rows, float *out);

    void (*interpolate)(const float *in, uint32_t fraction, uint64_t step, float *out);
    void (*interpolate_and_mix)(const float *in, uint32_t fraction, uint64_t step,
                                const ssa_slope gains[2], ssa_row *out);
    void (*resample)(const ssa_sinc *sinc, const float *in, uint32_t fraction, uint64_t step,
                     float *out);
    void (*halve)(const float *in, float *out);

    void (*forward_fft)(const ssa_fft *fft, float *spectrum);
    void (*inverse_fft)(const ssa_fft *fft, float *spectrum);
    void (*multiply_spectra)(const float *a, const float *b, uint32_t count, uint32_t size,
                             float *sum);

    void (*lay_out_row_fft)(const ssa_fft *plain, ssa_row_fft *fft);
    /* Sends a response towards `taps`, `pace` of the way a step, from where `steps` have brought
     * `old`, which may be the same. */
    void (*aim_response)(const ssa_row_fft *fft, const float *taps, const ssa_response *old,
                         float steps, float pace, ssa_response *response);
    void (*set_response)(const ssa_row_fft *fft, const float *taps, ssa_response *response);
    /* Adds to a sum for each ear. With negative `steps`, the responses stand still. */
    void (*convolve_row)(const ssa_row_fft *fft, const float *row, ssa_slope gain,
                         const ssa_response *ears, float steps, ssa_ear_sum *sums);
    /* Writes a weighted sum of rows. `frames` is a multiple of 2 * MAX_LANES. */
    void (*weigh_rows)(const float *const *rows, const float *weights, uint32_t count,
                       uint32_t frames, float *out);

    void (*filter_row)(const ssa_two_poles *filter, ssa_two_pole_state *state, const float *in,
                       float gain, float *out); /* which may be `in` */
    void (*diffuse)(const float *delayed, float *written, float feedback, float *row);
    void (*feed_back)(const ssa_feedback *lines, const float *in, ssa_row *out);

    void (*detect)(const ssa_curve *curve, ssa_row *rows, uint32_t channels, float *wanted,
                   float *recovery);
    void (*approach)(ssa_approach g, float *gains);
    void (*multiply)(const float *a, const float *b, ssa_slope gain, float *out);
} ssa_kernels;

/* How far around its place `interpolate` looks, and how much further it may load but not use. */
enum { INTERPOLATE_BEHIND = 3, INTERPOLATE_AHEAD = 4 };
enum { INTERPOLATE_SPARE = 2 * MAX_LANES - INTERPOLATE_AHEAD };

/* How far `halve` loads before its first place, and after its last. */
enum { HALVE_BEHIND = 11, HALVE_AHEAD = 2 * MAX_LANES + 1 - HALVE_BEHIND };

extern const ssa_kernels ssa_baseline_kernels, ssa_avx2_kernels, ssa_avx512_kernels;

/* Null if the CPU lacks the set. */
const ssa_kernels *ssa_choose_kernels(ssa_instruction_set set);

#endif
