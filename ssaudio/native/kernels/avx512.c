#include "kernels/kernels.h"

#ifdef SSA_X86
#include "kernels/target.h"

BEGIN_TARGET("avx512f,avx512dq,avx512vl,fma")
#include "kernels/simd_avx512.h"

#include "kernels/table.h"
END_TARGET

const ssa_kernels ssa_avx512_kernels = KERNEL_TABLE(SSA_INSTRUCTIONS_AVX512);
#endif
