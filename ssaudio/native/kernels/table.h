/* Every kernel, over whichever simd_*.h was included first. */
#include <stddef.h>
#include <string.h>

/* For loops over vecs that are to stay in registers. */
#ifdef _MSC_VER
#define SSA_UNROLLED(i, count) for (int(i) = 0; (i) < (count); (i)++)
#else
#define SSA_UNROLLED(i, count) _Pragma("GCC unroll 32") for (int(i) = 0; (i) < (count); (i)++)
#endif

#include "kernels/gain.h"

#include "kernels/decimate.h"
#include "kernels/dynamics.h"
#include "kernels/feedback.h"
#include "kernels/interpolate.h"
#include "kernels/transform.h"
#include "kernels/two_poles.h"

#include "kernels/binaural.h"

#define KERNEL_TABLE(set)                                                                          \
    {                                                                                              \
        .instruction_set = (set),                                                                  \
        .lanes = LANES,                                                                            \
        .mix = mix,                                                                                \
        .spread = spread,                                                                          \
        .copy = copy,                                                                              \
        .scale = scale,                                                                            \
        .peak = peak,                                                                              \
        .power = power,                                                                            \
        .interleave_stereo = interleave_stereo,                                                    \
        .interpolate = interpolate,                                                                \
        .interpolate_and_mix = interpolate_and_mix,                                                \
        .resample = resample,                                                                      \
        .halve = halve,                                                                            \
        .forward_fft = forward_fft,                                                                \
        .inverse_fft = inverse_fft,                                                                \
        .multiply_spectra = multiply_spectra,                                                      \
        .lay_out_row_fft = lay_out_row_fft,                                                        \
        .set_response = set_response,                                                              \
        .aim_response = aim_response,                                                              \
        .convolve_row = convolve_row,                                                              \
        .weigh_rows = weigh_rows,                                                                  \
        .filter_row = filter_row,                                                                  \
        .diffuse = diffuse,                                                                        \
        .feed_back = feed_back,                                                                    \
        .detect = detect,                                                                          \
        .approach = approach,                                                                      \
        .multiply = multiply,                                                                      \
    }
