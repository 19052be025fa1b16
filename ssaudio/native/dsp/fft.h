/* The tables of the transform in kernels/transform.h. */
#ifndef SSA_FFT_H
#define SSA_FFT_H

#include "dsp/arena.h"
#include "kernels/kernels.h"

/* `size` is a power of two, of at least two vecs. */
void ssa_fft_init(ssa_fft *fft, uint32_t size, ssa_arena *arena);

#endif
