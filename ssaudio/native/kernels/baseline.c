#include "kernels/simd_baseline.h"

#include "kernels/table.h"

const ssa_kernels ssa_baseline_kernels = KERNEL_TABLE(SSA_INSTRUCTIONS_BASELINE);
