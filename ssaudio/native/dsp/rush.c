#include "dsp/rush.h"

#include "dsp/maths.h"

float ssa_rush_follow(ssa_rush *rush, const ssa_format *format, float flow, float seconds_left) {
    float pace = format->quantum_seconds / 0.03f;
    rush->means[0] = between(rush->means[0], flow, pace);
    rush->means[1] = between(rush->means[1], rush->means[0], pace);
    if (seconds_left > 0.1f) return rush->means[0] = rush->means[1] = flow;
    return rush->means[1] > 1e-3f ? rush->means[1] : 0;
}

bool ssa_rush_process(ssa_rush *rush, const ssa_format *format, float pressure, float flow,
                      float gain, ssa_row *out) {
    if (flow == 0 && rush->flow == 0) return false;
    rush->flow = towards(rush->flow, flow, format->quantum_seconds / 0.08f);
    float density = sqrtf(format->sample_rate / 48000); /* the same noise in each hertz */
    ssa_slope level = {rush->level,
                       gain * density * rush->flow * 2 * sqrtf(pressure * (1 - pressure))};
    rush->level = level.to;
    if (level.from == 0 && level.to == 0) return false;

    ssa_row noise[2];
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < QUANTUM; i++) noise[side][i] = 2 * random_share(&rush->random) - 1;
    ssa_lowpass_process(&rush->filter, format, 300 * powf(10, pressure), 1, noise, 2);
    for (uint32_t side = 0; side < 2 && side < format->channels; side++)
        format->kernels->mix(noise[side], level, out[side]);
    return true;
}
