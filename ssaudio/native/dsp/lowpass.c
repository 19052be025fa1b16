#include "dsp/lowpass.h"

#include <string.h>

#include "dsp/maths.h"

/* Over the last tenth of its range the filter fades out, so that a sweep can open it fully. */
static float share_at(float cutoff, float share) {
    return share * clamp((SSA_CUTOFF_OPEN - cutoff) * (10.0f / SSA_CUTOFF_OPEN), 0, 1);
}

static ssa_lowpass_shape shape_for(const ssa_format *format, float cutoff, float share) {
    float g = tanf((float)SSA_PI * lesser(cutoff / format->sample_rate, 0.49f));
    float twice_a = 2 / (1 + g * (g + 1.41421356f));
    return (ssa_lowpass_shape){twice_a - 1, twice_a * g, twice_a * g * g, share};
}

void ssa_lowpass_reset(ssa_lowpass *filter, const ssa_format *format, float cutoff, float share) {
    *filter = (ssa_lowpass){.cutoff = cutoff,
                            .shape = shape_for(format, cutoff, share_at(cutoff, share))};
}

static inline float next_sample(float x, ssa_lowpass_shape shape, float *band, float *low) {
    float error = x - *low, old_low = *low;
    *low = (old_low + shape.cross * *band) + shape.feed * error;
    *band = shape.keep * *band + shape.cross * error;
    return between(x, 0.5f * (old_low + *low), shape.share);
}

/* Two channels in one loop fill each other's waits. */
static inline void filter_pair(ssa_lowpass *filter, uint32_t first, ssa_lowpass_shape to,
                               bool sweeping, ssa_row *rows) {
    ssa_lowpass_shape from = filter->shape, shape = to;
    float band[2] = {filter->band[first], filter->band[first + 1]};
    float low[2] = {filter->low[first], filter->low[first + 1]};
    for (int i = 0; i < QUANTUM; i++) {
        if (sweeping) {
            float done = (float)i / QUANTUM;
            shape = (ssa_lowpass_shape){
                between(from.keep, to.keep, done), between(from.cross, to.cross, done),
                between(from.feed, to.feed, done), between(from.share, to.share, done)};
        }
        rows[first][i] = next_sample(rows[first][i], shape, &band[0], &low[0]);
        rows[first + 1][i] = next_sample(rows[first + 1][i], shape, &band[1], &low[1]);
    }
    memcpy(filter->band + first, band, sizeof band);
    memcpy(filter->low + first, low, sizeof low);
}

void ssa_lowpass_process(ssa_lowpass *filter, const ssa_format *format, float cutoff, float share,
                         ssa_row *rows, uint32_t channels) {
    share = share_at(cutoff, share);
    if (filter->shape.share == 0) {
        if (share == 0) return;
        ssa_lowpass_reset(filter, format, cutoff, 0);
    }
    bool sweeping = cutoff != filter->cutoff || share != filter->shape.share;
    ssa_lowpass_shape to = sweeping ? shape_for(format, cutoff, share) : filter->shape;
    for (uint32_t first = 0; first < channels; first += 2) {
        if (sweeping)
            filter_pair(filter, first, to, true, rows);
        else
            filter_pair(filter, first, to, false, rows);
    }
    filter->cutoff = cutoff;
    filter->shape = to;
}
