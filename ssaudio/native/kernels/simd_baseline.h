/* The four floats at a time that every CPU has. */
#include "kernels/kernels.h"

#ifdef SSA_X86
#include "kernels/simd_sse2.h"
#else
#include "kernels/simd_neon.h"
#endif
