#include "kernels/kernels.h"

#ifdef SSA_X86
#include "kernels/simd_sse2.h"
#else
#include "kernels/simd_neon.h"
#endif

#include "kernels/table.h"

const ssa_kernels ssa_baseline_kernels = KERNEL_TABLE(SSA_INSTRUCTIONS_BASELINE);
