/* Each band of steps has one table: a sinc-like shape, stretched for the band's largest step.
 *
 * A step above 4/3 would fold the source's highs down. What would land below a third of the
 * output's rate stays 60 dB down, up to a step of 16; beyond that the last table serves, and some
 * folds. The shorter shape, which is a little duller, lets steps of 2 and 4 fit whole vecs.
 *
 * The fine shape serves every step up to 4.5. It is flat within 0.1 dB to 0.41 of the lower rate,
 * and keeps the images of that, and what would fold, 90 dB down. */
#include "dsp/resampler.h"

#include "dsp/maths.h"

enum { SHORT, LONG, FINE, SHAPES };
enum { MOST_TERMS = 19, POINTS_PER_FRAME = 128, MOST_POINTS = 29 * POINTS_PER_FRAME };

/* Sums of cos(pi k x) - cos(pi k), for x from -1 to 1. tools/design_sincs.py derives them. */
static const struct shape {
    double length; /* in frames of output */
    double terms[MOST_TERMS];
} SHAPE[SHAPES] = {
    [SHORT] = {8, {1.97956145, 2.01043078, 1.45244517, 0.44403033, 0.02296951, 0.00051502}},
    [LONG] = {9.5,
              {2.01140320, 1.98849738, 1.99404202, 1.44113400, 0.44694258, 0.02332424, 0.00056783}},
    [FINE] = {28.25,
              {2.00239899, 1.99819378, 2.00078128, 2.00029146, 1.99878785, 2.00187488, 1.99773982,
               2.00239930, 1.99766333, 2.00217695, 1.99799258, 2.00201090, 1.99766296, 1.99686702,
               1.72142965, 0.91537252, 0.21830428, 0.01355448, -0.00001944}},
};

/* A band takes steps up to its width, in source frames, over its shape's length. */
static const struct band {
    uint32_t width, shape;
} BANDS[SINC_BANDS] = {
    {32, FINE},  {38, FINE},  {45, FINE}, {54, FINE},  {64, FINE},  {77, FINE}, {92, FINE},
    {110, FINE}, {128, FINE}, {16, LONG}, {16, SHORT}, {24, LONG},  {32, LONG}, {32, SHORT},
    {48, LONG},  {64, LONG},  {88, LONG}, {120, LONG}, {152, LONG},
};
enum { FINE_BANDS = 9 };

/* From the centre to the edge, with a zero beyond. Gives the number of the edge's point. */
static int draw(const struct shape *shape, float *points) {
    int edge = (int)(shape->length * POINTS_PER_FRAME);
    for (int i = 0; i <= edge; i++) {
        double first = cos(SSA_PI * i / edge), cosine = first, before = 1, sum = 0;
        for (int k = 0; k < MOST_TERMS && shape->terms[k] != 0; k++) {
            sum += shape->terms[k] * (cosine + (k % 2 ? -1 : 1));
            double next = 2 * first * cosine - before;
            before = cosine;
            cosine = next;
        }
        points[i] = (float)sum;
    }
    points[edge + 1] = 0;
    return edge;
}

/* Each row sums to 1, and the second half of the table mirrors the first. */
static void fill_table(const ssa_sinc *sinc, uint32_t width, const float *points, float edge) {
    int taps = (int)sinc->taps, rows = (int)ssa_sinc_rows(sinc->taps, sinc->is_fine);
    int centre = taps / 2 - 1;
    for (int row = 0; row <= rows / 2; row++) {
        float middle = (float)centre + (float)row / (float)rows, weights[LONGEST_SINC], sum = 0;
        for (int tap = 0; tap < taps; tap++) {
            float out = lesser(fabsf((float)tap - middle) * (2.0f / (float)width), 1) * edge;
            int point = (int)out;
            weights[tap] = between(points[point], points[point + 1], out - (float)point);
        }
        for (int tap = 0; tap < taps; tap++) sum += weights[tap];
        for (int tap = 0; tap < taps; tap++) sinc->table[row * taps + tap] = weights[tap] / sum;
    }
    for (int last = (rows + 1) * taps - 1, i = (rows / 2 + 1) * taps; i <= last; i++)
        sinc->table[i] = sinc->table[last - i];
}

void ssa_resampler_init(ssa_resampler *resampler, const ssa_format *format, ssa_arena *arena) {
    uint32_t lanes = format->kernels->lanes;
    for (uint32_t shape = 0; shape < SHAPES; shape++) {
        float points[MOST_POINTS];
        int edge = draw(&SHAPE[shape], points);
        for (int i = 0; i < SINC_BANDS; i++) {
            if (BANDS[i].shape != shape) continue;
            uint32_t width = BANDS[i].width, taps = (width + lanes - 1) / lanes * lanes;
            size_t rows = ssa_sinc_rows(taps, shape == FINE);
            float *table = ssa_arena_reserve(arena, rows + 1, taps * sizeof(float));
            resampler->sincs[i] = (ssa_sinc){table, taps, shape == FINE};
            resampler->largest_steps[i] =
                (uint64_t)(width / SHAPE[shape].length * (double)SSA_UNIT_STEP);
            if (table) fill_table(&resampler->sincs[i], width, points, (float)edge);
        }
    }
}

const ssa_sinc *ssa_resampler_sinc(const ssa_resampler *resampler, uint64_t step, bool fine) {
    if (!fine && step <= SSA_LARGEST_INTERPOLATED_STEP) return NULL;
    int band = fine ? 0 : FINE_BANDS;
    while (band < SINC_BANDS - 1 && step > resampler->largest_steps[band]) band++;
    return &resampler->sincs[band];
}
