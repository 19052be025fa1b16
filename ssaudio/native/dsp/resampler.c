/* Kaiser-windowed sincs. Each band of steps has one table, stretched for its largest step.
 *
 * A step above 4/3 would fold the source's highs down, so it gets a sinc twelve output frames long,
 * cut off just under the output's Nyquist frequency. What would fold below a third of the output's
 * rate stays 65 dB down, up to a step of 16; beyond that the last table serves, and some folds.
 *
 * A fine sinc serves every step up to 4.5. It is flat within 0.1 dB to 0.41 of the lower rate, and
 * keeps the images of that, and what would fold below a third of the output's rate, 90 dB down. */
#include "dsp/resampler.h"

#include "dsp/maths.h"

typedef struct sinc_design {
    uint32_t widths[SINC_BANDS], bands;
    uint32_t taps_per_step; /* a band takes steps up to its width over this */
    double zeros;           /* from the centre to the edge */
    double kaiser_beta;
    int shape_points;
    uint32_t entries; /* in a table: the wider the sinc, the slower it changes from row to row */
    bool is_fine;
} sinc_design;

enum { MOST_SHAPE_POINTS = 4096 };

static const sinc_design USUAL = {
    .widths = {20, 24, 32, 48, 64, 96, 128, LONGEST_SINC},
    .bands = 8,
    .taps_per_step = 12,
    .zeros = 5.76,
    .kaiser_beta = 6.6,
    .shape_points = 1024,
    .entries = 24 * 1024,
};

static const sinc_design FINE = {
    .widths = {40, 47, 56, 66, 79, 94, 112, 134, 160},
    .bands = 9,
    .taps_per_step = 35,
    .zeros = 20,
    .kaiser_beta = 10.5,
    .shape_points = MOST_SHAPE_POINTS,
    .entries = 8 * 1024,
    .is_fine = true,
};

static double bessel_i0(double x) {
    double sum = 1, term = 1;
    for (int k = 1; k < 20; k++) sum += term *= x * x / (4.0 * k * k);
    return sum;
}

/* From the centre to the edge, with a zero beyond. Unscaled, as each row is scaled to sum to 1. */
static void draw_shape(const sinc_design *design, float *shape) {
    for (int i = 0; i <= design->shape_points; i++) {
        double out = (double)i / design->shape_points, angle = SSA_PI * design->zeros * out;
        double window = bessel_i0(design->kaiser_beta * sqrt(1 - out * out)) - 1;
        shape[i] = (float)(window * (i ? sin(angle) / angle : 1));
    }
    shape[design->shape_points + 1] = 0;
}

static void fill_table(ssa_sinc *sinc, uint32_t width, const float *shape, float points) {
    uint32_t centre = sinc->taps / 2 - 1;
    for (uint32_t row = 0; row <= sinc->rows; row++) {
        float *weights = sinc->table + (size_t)row * sinc->taps;
        float middle = (float)centre + (float)row / (float)sinc->rows, sum = 0;
        for (uint32_t tap = 0; tap < sinc->taps; tap++) {
            float out = lesser(fabsf((float)tap - middle) * (2.0f / (float)width), 1) * points;
            int point = (int)out;
            sum += weights[tap] = between(shape[point], shape[point + 1], out - (float)point);
        }
        for (uint32_t tap = 0; tap < sinc->taps; tap++) weights[tap] *= 1 / sum;
    }
}

static void make_bands(ssa_sinc *bands, const sinc_design *design, uint32_t lanes,
                       ssa_arena *arena) {
    float shape[MOST_SHAPE_POINTS + 2];
    draw_shape(design, shape);
    for (uint32_t band = 0; band < design->bands; band++) {
        ssa_sinc *sinc = &bands[band];
        uint32_t width = design->widths[band];
        sinc->taps = (width + lanes - 1) / lanes * lanes;
        sinc->rows = design->entries / width;
        sinc->is_fine = design->is_fine;
        sinc->table = ssa_arena_reserve(arena, sinc->rows + 1, sinc->taps * sizeof(float));
        if (sinc->table) fill_table(sinc, width, shape, (float)design->shape_points);
    }
}

void ssa_resampler_init(ssa_resampler *resampler, const ssa_format *format, ssa_arena *arena) {
    make_bands(resampler->usual, &USUAL, format->kernels->lanes, arena);
    make_bands(resampler->fine, &FINE, format->kernels->lanes, arena);
}

/* Null if the step is too large for them all. */
static const ssa_sinc *find_band(const ssa_sinc *bands, const sinc_design *design, uint64_t step) {
    for (uint32_t band = 0; band < design->bands; band++)
        if (step * design->taps_per_step <= design->widths[band] * SSA_UNIT_STEP)
            return &bands[band];
    return NULL;
}

const ssa_sinc *ssa_resampler_sinc(const ssa_resampler *resampler, uint64_t step, bool fine) {
    const ssa_sinc *sinc = fine ? find_band(resampler->fine, &FINE, step) : NULL;
    if (sinc || step <= SSA_LARGEST_INTERPOLATED_STEP) return sinc;
    sinc = find_band(resampler->usual, &USUAL, step);
    return sinc ? sinc : &resampler->usual[USUAL.bands - 1];
}
