/* Asks the CPU, and the system, which instruction sets are safe to use. */
#include "kernels/kernels.h"

#include <stddef.h>

#if defined(SSA_X86) && defined(_MSC_VER)
#include <intrin.h>

static void cpuid(uint32_t leaf, uint32_t registers[4]) { __cpuidex((int *)registers, leaf, 0); }
static uint32_t registers_saved(void) { return (uint32_t)_xgetbv(0); }
#elif defined(SSA_X86)
#include <cpuid.h>

static void cpuid(uint32_t leaf, uint32_t registers[4]) {
    __cpuid_count(leaf, 0, registers[0], registers[1], registers[2], registers[3]);
}

static uint32_t registers_saved(void) {
    uint32_t low;
    __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
    return low;
}
#endif

#ifdef SSA_X86
static bool has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

static ssa_instruction_set widest_set(void) {
    enum { EAX, EBX, ECX };
    const uint32_t fma = 1U << 12, xgetbv = 1U << 27, avx = 1U << 28;
    const uint32_t avx2 = 1U << 5, avx512_f_dq_bw_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31;
    const uint32_t ymm_state = 0x06, zmm_state = 0xE6;

    uint32_t basic[4], extended[4];
    cpuid(1, basic);
    if (!has_all(basic[ECX], fma | xgetbv | avx)) return SSA_INSTRUCTIONS_BASELINE;
    cpuid(7, extended);
    uint32_t saved = registers_saved();
    if (!has_all(extended[EBX], avx2) || !has_all(saved, ymm_state))
        return SSA_INSTRUCTIONS_BASELINE;
    bool wide = has_all(extended[EBX], avx512_f_dq_bw_vl) && has_all(saved, zmm_state);
    return wide ? SSA_INSTRUCTIONS_AVX512 : SSA_INSTRUCTIONS_AVX2;
}
#else
static ssa_instruction_set widest_set(void) { return SSA_INSTRUCTIONS_BASELINE; }
#endif

const ssa_kernels *ssa_choose_kernels(ssa_instruction_set set) {
    ssa_instruction_set widest = widest_set();
    if (set == SSA_INSTRUCTIONS_BEST) set = widest;
    if (set == SSA_INSTRUCTIONS_BASELINE) return &ssa_baseline_kernels;
#ifdef SSA_X86
    if (set == SSA_INSTRUCTIONS_AVX2 && set <= widest) return &ssa_avx2_kernels;
    if (set == SSA_INSTRUCTIONS_AVX512 && set <= widest) return &ssa_avx512_kernels;
#endif
    return NULL;
}

bool ssa_cpu_has(ssa_instruction_set set) { return ssa_choose_kernels(set) != NULL; }
