/* Chooses how to resample for a step, which is source frames for each frame of output. */
#ifndef SSA_RESAMPLER_H
#define SSA_RESAMPLER_H

#include "dsp/arena.h"
#include "dsp/format.h"

#define SSA_UNIT_STEP ((uint64_t)1 << 32)
#define SSA_LARGEST_INTERPOLATED_STEP (SSA_UNIT_STEP * 4 / 3)

enum { SINC_BANDS = 19, LONGEST_SINC = 160 };

/* The fastest source at the highest rate and doppler shift, into the slowest engine. */
enum { LARGEST_STEP = 2 * SSA_MAX_RATE * SSA_MAX_SOURCE_RATE / SSA_MIN_ENGINE_RATE + 1 };
enum { LONGEST_SPAN = QUANTUM * LARGEST_STEP + LONGEST_SINC + INTERPOLATE_SPARE };

typedef struct ssa_resampler {
    ssa_sinc sincs[SINC_BANDS];
    uint64_t largest_steps[SINC_BANDS];
} ssa_resampler;

void ssa_resampler_init(ssa_resampler *resampler, const ssa_format *format, ssa_arena *arena);

/* Null for a step that is interpolated. A `fine` one is cleaner, and costs several times more. */
const ssa_sinc *ssa_resampler_sinc(const ssa_resampler *resampler, uint64_t step, bool fine);

#endif
