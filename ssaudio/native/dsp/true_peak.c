#include "dsp/true_peak.h"

#include "dsp/maths.h"

ssa_true_peak *ssa_true_peak_create(const ssa_format *format, ssa_arena *arena) {
    ssa_true_peak *meter = ssa_arena_take(arena, 1, sizeof *meter);
    if (!meter) return NULL;
    for (uint32_t channel = 0; channel < format->channels; channel++)
        meter->lines[channel] = ssa_delay_make(TRUE_PEAK_DELAY, arena);
    for (int phase = 0; phase < PEAK_PHASES; phase++)
        for (int tap = 0; tap < PEAK_TAPS; tap++)
            meter->sincs[phase][tap] =
                windowed_sinc(tap - PEAK_TAPS / 2.0 + (double)phase / PEAK_PHASES, PEAK_TAPS / 2.0);
    return arena->failed ? NULL : meter;
}

float ssa_true_peak_next(ssa_true_peak *meter, const ssa_format *format, ssa_row *rows,
                         bool delay) {
    float peak = 0;
    for (uint32_t channel = 0; channel < format->channels; channel++) {
        const float *newest = ssa_delay_push(&meter->lines[channel], rows[channel]),
                    *taps[PEAK_TAPS];
        for (int tap = 0; tap < PEAK_TAPS; tap++) taps[tap] = newest - tap;
        _Alignas(64) ssa_row phases[PEAK_PHASES];
        for (int phase = 0; phase < PEAK_PHASES; phase++)
            format->kernels->weigh_rows(taps, meter->sincs[phase], PEAK_TAPS, QUANTUM,
                                        phases[phase]);
        peak = greater(peak, format->kernels->peak(phases, PEAK_PHASES));
        if (delay) memcpy(rows[channel], newest - TRUE_PEAK_DELAY, sizeof(ssa_row));
    }
    return peak;
}
