#include "dsp/voice_filter.h"

#include <string.h>

#include "dsp/maths.h"

/* The bilinear biquad: b (1 + 2/z + 1/z^2) / (1 + a1/z + a2/z^2), where 1 + a1 + a2 = 4b. */
static void design(ssa_voice_filter *filter, const ssa_format *format, float cutoff) {
    filter->cutoff = cutoff;
    double k = (double)tanf((float)SSA_PI * lesser(cutoff / format->sample_rate, 0.45f));
    double scale = 1 / (1 + sqrt(2) * k + k * k);
    double b = k * k * scale, a1 = 2 * (k * k - 1) * scale, a2 = 4 * b - 1 - a1;
    double now = b, before = 0, oldest = 0, left = 1;
    for (uint32_t i = 0; i < format->kernels->lanes; i++) {
        left -= 4 * now;
        filter->design.response[MAX_LANES + i] = (float)(now + 2 * before + oldest);
        filter->design.poles[i] = (float)now;
        filter->design.of_last_input[i] = (float)(2 * now + before);
        filter->design.level_left[i] = (float)left;
        double next = -a1 * now - a2 * before;
        oldest = before;
        before = now;
        now = next;
    }
    filter->design.carry = (float)(a2 / b);
}

bool ssa_voice_filter_rings(const ssa_voice_filter *filter) {
    if (!ssa_voice_filter_is_in(filter)) return false;
    float stored = 0, reach = SSA_CUTOFF_OPEN / filter->cutoff; /* of a slope, in frames or so */
    for (int channel = 0; channel < 2; channel++)
        stored +=
            fabsf(filter->states[channel].level) + reach * fabsf(filter->states[channel].slope);
    return stored > 1e-5f;
}

static void run(const ssa_voice_filter *filter, const ssa_kernels *kernels,
                ssa_two_pole_state states[2], const ssa_signal *in, ssa_row *out) {
    for (uint32_t i = 0; i < in->channels; i++)
        if (ssa_voice_filter_is_in(filter))
            kernels->filter_row(&filter->design, &states[i], in->rows[i], in->gain, out[i]);
        else
            kernels->copy(in->rows[i], (ssa_slope){in->gain, in->gain}, out[i]);
}

/* Runs the old filter and the new from the same state, and fades from one to the other. */
static void cross_to(ssa_voice_filter *filter, const ssa_format *format, float cutoff,
                     const ssa_signal *in, ssa_row *out) {
    _Alignas(64) ssa_row old[2];
    ssa_two_pole_state old_states[2] = {filter->states[0], filter->states[1]};
    run(filter, format->kernels, old_states, in, old);
    for (uint32_t i = 0; i < in->channels && !ssa_voice_filter_is_in(filter); i++)
        filter->states[i] = (ssa_two_pole_state){{old[i][0], old[i][0]}, old[i][0], 0};
    design(filter, format, cutoff);
    run(filter, format->kernels, filter->states, in, out);
    for (uint32_t i = 0; i < in->channels; i++) {
        format->kernels->scale(out[i], (ssa_slope){0, 1});
        format->kernels->mix(old[i], (ssa_slope){1, 0}, out[i]);
    }
}

void ssa_voice_filter_run(ssa_voice_filter *filter, const ssa_format *format, float cutoff,
                          const ssa_signal *in, ssa_row *out) {
    if (filter->cutoff == 0) {
        memset(filter->states, 0, sizeof filter->states);
        design(filter, format, cutoff);
    }
    if (cutoff == filter->cutoff)
        run(filter, format->kernels, filter->states, in, out);
    else
        cross_to(filter, format, cutoff, in, out);
}
