#include "kernels/kernels.h"

#ifdef SSA_X86
#include "kernels/simd_avx512.h"

#include "kernels/table.h"

const ssa_kernels ssa_avx512_kernels = KERNEL_TABLE(SSA_INSTRUCTIONS_AVX512);
#endif
