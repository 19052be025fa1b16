/* Every kernel, over whichever simd_*.h was included first. */
#include <stddef.h>
#include <string.h>

#include "kernels/gain.h"

#include "kernels/decimate.h"
#include "kernels/dynamics.h"
#include "kernels/interpolate.h"
#include "kernels/transform.h"

#define KERNEL_TABLE(set)                                                                          \
    {                                                                                              \
        .instruction_set = (set),                                                                  \
        .lanes = LANES,                                                                            \
        .mix = mix,                                                                                \
        .scale = scale,                                                                            \
        .peak = peak,                                                                              \
        .interleave_stereo = interleave_stereo,                                                    \
        .interpolate = interpolate,                                                                \
        .interpolate_and_mix = interpolate_and_mix,                                                \
        .decimate = decimate,                                                                      \
        .resample_finely = resample_finely,                                                        \
        .forward_fft = forward_fft,                                                                \
        .inverse_fft = inverse_fft,                                                                \
        .multiply_spectra = multiply_spectra,                                                      \
        .detect = detect,                                                                          \
        .approach = approach,                                                                      \
        .multiply = multiply,                                                                      \
    }
