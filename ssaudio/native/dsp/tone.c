#include "dsp/tone.h"

#include "dsp/maths.h"

static float warped(const ssa_format *format, float hz) {
    return tanf((float)SSA_PI * lesser(hz / format->sample_rate, 0.49f));
}

ssa_tone_shape ssa_highpass_shape(const ssa_format *format, float hz) {
    float share = clamp(hz / SSA_HIGHPASS_OPEN - 1, 0, 1), k = 1.41421356f;
    return (ssa_tone_shape){warped(format, hz), k, -k * share, -share};
}

ssa_tone_shape ssa_band_shape(const ssa_format *format, float hz, float gain_db, float q) {
    float root_gain = powf(10, gain_db / 40), k = 1 / (q * root_gain);
    return (ssa_tone_shape){warped(format, hz), k, k * (root_gain * root_gain - 1), 0};
}

static inline float next_sample(float x, ssa_tone_shape shape, float scale, float *band_state,
                                float *low_state) {
    float band = scale * (*band_state + shape.g * (x - *low_state));
    float low = *low_state + shape.g * band;
    *band_state = 2 * band - *band_state;
    *low_state = 2 * low - *low_state;
    return x + shape.band * band + shape.low * low;
}

void ssa_tone_process(ssa_tone *filter, ssa_tone_shape to, ssa_row *rows, uint32_t channels) {
    if (filter->shape.band == 0) {
        if (to.band == 0) return;
        *filter = (ssa_tone){.shape = {to.g, to.k, 0, 0}};
    }
    ssa_tone_shape from = filter->shape;
    for (uint32_t first = 0; first < channels; first += 2) { /* two fill each other's waits */
        float band[2] = {filter->band[first], filter->band[first + 1]};
        float low[2] = {filter->low[first], filter->low[first + 1]};
        for (int i = 0; i < QUANTUM; i++) {
            float done = (float)i / QUANTUM;
            ssa_tone_shape shape = {between(from.g, to.g, done), between(from.k, to.k, done),
                                    between(from.band, to.band, done),
                                    between(from.low, to.low, done)};
            float scale = 1 / (1 + shape.g * (shape.g + shape.k));
            for (uint32_t n = 0; n < 2; n++)
                rows[first + n][i] =
                    next_sample(rows[first + n][i], shape, scale, &band[n], &low[n]);
        }
        for (uint32_t n = 0; n < 2; n++) {
            filter->band[first + n] = band[n];
            filter->low[first + n] = low[n];
        }
    }
    filter->shape = to;
}
