#include "dsp/fft.h"

#include "dsp/maths.h"

/* A block that stands for x^n - e^(ia) splits into two, at the angles a / 2 and a / 2 + pi. */
static double root_angle(uint32_t stage, uint32_t block) {
    double angle = SSA_PI / 2;
    while (stage-- > 0) angle = angle / 2 + (block >> stage & 1) * SSA_PI;
    return angle / 2;
}

void ssa_fft_init(ssa_fft *fft, uint32_t size, ssa_arena *arena) {
    *fft = (ssa_fft){.size = size};
    while (1U << fft->stages < size) fft->stages++;
    fft->roots = ssa_arena_take(arena, fft->stages, size * sizeof(float));
    fft->scratch = ssa_arena_take(arena, size, 2 * sizeof(float));
    if (arena->failed) return;
    for (uint32_t stage = 0; stage < fft->stages; stage++) {
        float *roots = fft->roots + (size_t)stage * size;
        for (uint32_t i = 0; i < 1U << stage || i < MAX_LANES; i++) {
            double angle = root_angle(stage, i);
            roots[i] = (float)cos(angle);
            roots[i + size / 2] = (float)sin(angle);
        }
    }
}
