#include "kernels/kernels.h"

#ifdef SSA_X86
#include "kernels/target.h"

BEGIN_TARGET("avx2,fma")
#include "kernels/simd_avx2.h"

#include "kernels/table.h"
END_TARGET

const ssa_kernels ssa_avx2_kernels = KERNEL_TABLE(SSA_INSTRUCTIONS_AVX2);
#endif
