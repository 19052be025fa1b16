#include "dsp/lowpass.h"

#include "dsp/maths.h"

/* Over the last tenth of its range the filter fades out, so that a sweep can open it fully. */
static float share_at(float cutoff, float share) {
    return share * clamp((SSA_CUTOFF_OPEN - cutoff) * (10.0f / SSA_CUTOFF_OPEN), 0, 1);
}

void ssa_lowpass_reset(ssa_lowpass *filter, const ssa_format *format, float cutoff, float share) {
    share = share_at(cutoff, share);
    *filter = (ssa_lowpass){cutoff, share, {.shape = ssa_lowpass_shape(format, cutoff, share)}};
}

void ssa_lowpass_process(ssa_lowpass *filter, const ssa_format *format, float cutoff, float share,
                         ssa_row *rows, uint32_t channels) {
    share = share_at(cutoff, share);
    if (filter->share + share == 0) return;
    bool moves = cutoff != filter->cutoff || share != filter->share;
    ssa_tone_shape to = moves ? ssa_lowpass_shape(format, cutoff, share) : filter->tone.shape;
    ssa_tone_process(&filter->tone, to, rows, channels);
    filter->cutoff = cutoff;
    filter->share = share;
}
