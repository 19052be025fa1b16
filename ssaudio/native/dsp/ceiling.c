#include "dsp/ceiling.h"

#include "dsp/maths.h"

static const float KNEE = 0.97f; /* a browser's limiter lets steady sound come this near to 1 */

void ssa_ceiling_init(ssa_ceiling *ceiling, const ssa_format *format, const ssa_mix *mix,
                      ssa_arena *arena) {
    *ceiling = (ssa_ceiling){.limit = mix->ceiling ? KNEE : HUGE_VALF,
                             .gain = 1,
                             .recovery = -expm1f(-format->quantum_seconds / 0.1f),
                             .window = ssa_quanta(format, 0.027f, 2)};
    if (!mix->true_peak) return;
    ceiling->limit = powf(10, mix->true_peak_db / 20);
    ceiling->true_peak = ssa_true_peak_create(format, arena);
}

static ssa_slope next_gain(ssa_ceiling *ceiling, float peak) {
    if (ceiling->window_left-- == 0) {
        ceiling->window_left = ceiling->window;
        ceiling->peaks[1] = ceiling->peaks[0];
        ceiling->peaks[0] = 0;
    }
    ceiling->peaks[0] = greater(ceiling->peaks[0], peak);
    float held = greater(ceiling->peaks[0], ceiling->peaks[1]), from = ceiling->gain;
    float wanted = held > ceiling->limit ? ceiling->limit / held : 1;
    ceiling->gain = wanted < from * 1.0001f ? wanted : between(from, wanted, ceiling->recovery);
    return (ssa_slope){from, ceiling->gain};
}

/* Bends what is over the knee towards 1, for the quantum that the gain takes to fall. */
static void bend(const ssa_format *format, ssa_row *rows) {
    const float headroom = 1 - KNEE;
    for (uint32_t channel = 0; channel < format->channels; channel++)
        for (int i = 0; i < QUANTUM; i++) {
            float x = rows[channel][i], over = greater(fabsf(x) - KNEE, 0);
            float bent = lesser(fabsf(x), KNEE) + headroom * over / (headroom + over);
            rows[channel][i] = copysignf(lesser(bent, 1), x);
        }
}

bool ssa_ceiling_process(ssa_ceiling *ceiling, const ssa_format *format, bool has_input,
                         ssa_row *rows) {
    if (has_input) {
        ceiling->quanta_held = ceiling->true_peak ? TRUE_PEAK_DELAY / QUANTUM + 1 : 0;
    } else if (ceiling->quanta_held > 0) {
        ceiling->quanta_held--;
    } else {
        ceiling->gain = 1;
        ceiling->peaks[0] = ceiling->peaks[1] = 0;
        return false;
    }
    float peak = ceiling->true_peak ? ssa_true_peak_next(ceiling->true_peak, format, rows, true)
                                    : format->kernels->peak(rows, format->channels);
    ssa_slope gain = next_gain(ceiling, peak);
    for (uint32_t channel = 0; gain.from + gain.to < 2 && channel < format->channels; channel++)
        format->kernels->scale(rows[channel], gain);
    if (!ceiling->true_peak && gain.to < gain.from) bend(format, rows);
    return true;
}
