/* Dying tails become denormal numbers, which many CPUs take a hundred times as long over. */
#ifndef SSA_DENORMALS_H
#define SSA_DENORMALS_H

#include "kernels/kernels.h"

typedef uint64_t ssa_float_mode;

#ifdef SSA_X86
#include <xmmintrin.h>

enum { FLUSH_TO_ZERO = 0x8040 };
static inline ssa_float_mode get_float_mode(void) { return _mm_getcsr(); }
static inline void ssa_restore_float_mode(ssa_float_mode mode) { _mm_setcsr((unsigned)mode); }
#elif defined(_MSC_VER)
#include <intrin.h>

enum { FLUSH_TO_ZERO = 1 << 24 };
static inline ssa_float_mode get_float_mode(void) { return _ReadStatusReg(ARM64_FPCR); }
static inline void ssa_restore_float_mode(ssa_float_mode mode) {
    _WriteStatusReg(ARM64_FPCR, mode);
}
#else
enum { FLUSH_TO_ZERO = 1 << 24 };

static inline ssa_float_mode get_float_mode(void) {
    ssa_float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static inline void ssa_restore_float_mode(ssa_float_mode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}
#endif

/* Gives the mode to restore, as the thread is the host's. */
static inline ssa_float_mode ssa_flush_denormals(void) {
    ssa_float_mode mode = get_float_mode();
    ssa_restore_float_mode(mode | FLUSH_TO_ZERO);
    return mode;
}

#endif
