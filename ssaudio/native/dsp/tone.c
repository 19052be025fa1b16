#include "dsp/tone.h"

#include <string.h>

#include "dsp/maths.h"

/* The band and the low are each the mean of a state before and after a frame. */
static ssa_tone_shape make_shape(const ssa_format *format, float hz, float damping, float dry,
                                 float band, float low) {
    float g = tanf((float)SSA_PI * lesser(hz / format->sample_rate, 0.49f));
    float twice = 2 / (1 + g * (g + damping));
    return (ssa_tone_shape){twice - 1, twice * g, twice * g * g, dry, band / 2, low / 2};
}

static const float BUTTERWORTH = 1.41421356f;

ssa_tone_shape ssa_lowpass_shape(const ssa_format *format, float hz, float share) {
    return make_shape(format, hz, BUTTERWORTH, -share, 0, share);
}

ssa_tone_shape ssa_highpass_shape(const ssa_format *format, float hz) {
    float share = clamp(hz / SSA_HIGHPASS_OPEN - 1, 0, 1);
    return make_shape(format, hz, BUTTERWORTH, 0, -BUTTERWORTH * share, -share);
}

ssa_tone_shape ssa_band_shape(const ssa_format *format, float hz, float gain_db, float q) {
    float root_gain = powf(10, gain_db / 40), damping = 1 / (q * root_gain);
    return make_shape(format, hz, damping, 0, damping * (root_gain * root_gain - 1), 0);
}

static inline float next_sample(float x, ssa_tone_shape shape, float *band, float *low) {
    float error = x - *low, old_band = *band, old_low = *low;
    *low = (old_low + shape.cross * old_band) + shape.feed * error;
    *band = shape.keep * old_band + shape.cross * error;
    return (1 + shape.dry) * x + shape.band * (old_band + *band) + shape.low * (old_low + *low);
}

/* Two channels in one loop fill each other's waits. */
static SSA_INLINE void filter_pair(ssa_tone *filter, uint32_t first, ssa_tone_shape to,
                                   bool sweeping, ssa_row *rows) {
    ssa_tone_shape from = filter->shape, shape = to;
    float band[2] = {filter->band[first], filter->band[first + 1]};
    float low[2] = {filter->low[first], filter->low[first + 1]};
    for (int i = 0; i < QUANTUM; i++) {
        if (sweeping) {
            float done = (float)i / QUANTUM;
            shape = (ssa_tone_shape){
                between(from.keep, to.keep, done), between(from.cross, to.cross, done),
                between(from.feed, to.feed, done), between(from.dry, to.dry, done),
                between(from.band, to.band, done), between(from.low, to.low, done)};
        }
        for (uint32_t n = 0; n < 2; n++)
            rows[first + n][i] = next_sample(rows[first + n][i], shape, &band[n], &low[n]);
    }
    memcpy(filter->band + first, band, sizeof band);
    memcpy(filter->low + first, low, sizeof low);
}

static bool is_bypassed(ssa_tone_shape shape) { return shape.band == 0 && shape.low == 0; }

void ssa_tone_process(ssa_tone *filter, ssa_tone_shape to, ssa_row *rows, uint32_t channels) {
    if (is_bypassed(filter->shape)) {
        if (is_bypassed(to)) return;
        *filter = (ssa_tone){.shape = {to.keep, to.cross, to.feed, 0, 0, 0}};
    }
    ssa_tone_shape from = filter->shape;
    bool sweeping = from.keep != to.keep || from.cross != to.cross || from.feed != to.feed ||
                    from.band != to.band || from.low != to.low;
    for (uint32_t first = 0; first < channels; first += 2) {
        if (sweeping)
            filter_pair(filter, first, to, true, rows);
        else
            filter_pair(filter, first, to, false, rows);
    }
    filter->shape = to;
}
