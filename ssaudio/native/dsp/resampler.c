/* A step above 4/3 would fold the source's highs down, so it gets a Kaiser-windowed sinc twelve
 * output frames long, cut off just under the output's Nyquist frequency. Each band of steps has one
 * table, stretched for its largest step. What would fold below a third of the output's rate stays
 * 65 dB down, up to a step of 16; beyond that the last table serves, and some of it folds. */
#include "dsp/resampler.h"

#include "dsp/maths.h"

static const uint32_t BAND_TAPS[SINC_BANDS] = {20, 24, 32, 48, 64, 96, 128, LONGEST_SINC};

enum { TAPS_PER_STEP = 12, SHAPE_POINTS = 1024 };

/* The wider the sinc, the slower it changes from row to row. */
enum { ENTRIES_PER_TABLE = 24 * 1024 };

static double bessel_i0(double x) {
    double sum = 1, term = 1;
    for (int k = 1; k < 20; k++) sum += term *= x * x / (4.0 * k * k);
    return sum;
}

/* From the centre to the edge, with a zero beyond. Unscaled, as each row is scaled to sum to 1. */
static void draw_shape(float *shape) {
    const double cutoff = 0.48, kaiser_beta = 6.6;
    for (int i = 0; i <= SHAPE_POINTS; i++) {
        double out = (double)i / SHAPE_POINTS, angle = SSA_PI * cutoff * TAPS_PER_STEP * out;
        double window = bessel_i0(kaiser_beta * sqrt(1 - out * out)) - 1;
        shape[i] = (float)(window * (i ? sin(angle) / angle : 1));
    }
    shape[SHAPE_POINTS + 1] = 0;
}

static void fill_table(ssa_sinc *sinc, uint32_t width, const float *shape) {
    uint32_t centre = sinc->taps / 2 - 1;
    for (uint32_t row = 0; row <= sinc->rows; row++) {
        float *weights = sinc->table + (size_t)row * sinc->taps;
        float middle = (float)centre + (float)row / (float)sinc->rows, sum = 0;
        for (uint32_t tap = 0; tap < sinc->taps; tap++) {
            float out =
                lesser(fabsf((float)tap - middle) * (2.0f / (float)width), 1) * SHAPE_POINTS;
            int point = (int)out;
            sum += weights[tap] = between(shape[point], shape[point + 1], out - (float)point);
        }
        for (uint32_t tap = 0; tap < sinc->taps; tap++) weights[tap] *= 1 / sum;
    }
}

void ssa_resampler_init(ssa_resampler *resampler, const ssa_format *format, ssa_arena *arena) {
    float shape[SHAPE_POINTS + 2];
    draw_shape(shape);
    uint32_t lanes = format->kernels->lanes;
    for (int band = 0; band < SINC_BANDS; band++) {
        ssa_sinc *sinc = &resampler->bands[band];
        sinc->taps = (BAND_TAPS[band] + lanes - 1) / lanes * lanes;
        sinc->rows = ENTRIES_PER_TABLE / BAND_TAPS[band];
        sinc->table = ssa_arena_reserve(arena, sinc->rows + 1, sinc->taps * sizeof(float));
        if (sinc->table) fill_table(sinc, BAND_TAPS[band], shape);
    }
}

const ssa_sinc *ssa_resampler_sinc(const ssa_resampler *resampler, uint64_t step) {
    if (step <= SSA_LARGEST_INTERPOLATED_STEP) return NULL;
    int band = 0;
    while (band + 1 < SINC_BANDS && step * TAPS_PER_STEP > BAND_TAPS[band] * SSA_UNIT_STEP) band++;
    return &resampler->bands[band];
}
