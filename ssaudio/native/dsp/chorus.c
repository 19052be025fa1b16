#include "dsp/chorus.h"

#include "dsp/maths.h"

void ssa_chorus_init(ssa_chorus *chorus, const ssa_format *format, const ssa_tuning *tuning,
                     ssa_arena *arena) {
    float rate = format->sample_rate, swing = tuning->chorus_swing * rate;
    *chorus = (ssa_chorus){.centre = {tuning->chorus_left * rate, tuning->chorus_right * rate},
                           .swing = {swing, -swing},
                           .cycles_per_frame = (double)tuning->chorus_hz / (double)rate};
    for (int side = 0; side < 2; side++)
        chorus->delays[side] = ssa_delay_make((uint32_t)(chorus->centre[side] + swing) + 2, arena);
}

static float sine_at(const ssa_chorus *chorus, int64_t frame) {
    double cycles = (double)frame * chorus->cycles_per_frame;
    return sinf((float)(2 * SSA_PI * (cycles - (double)(int64_t)cycles)));
}

/* Adds frames whose delays share one whole part, which lets the compiler use vectors. */
static void add_run(const float *restrict past, float fraction, float drift, int count,
                    float *restrict out) {
    for (int i = 0; i < count; i++)
        out[i] += between(past[i], past[i - 1], fraction + drift * (float)i);
}

void ssa_chorus_process(ssa_chorus *chorus, int64_t frame, ssa_row *in, ssa_row *out) {
    float sine = sine_at(chorus, frame), next_sine = sine_at(chorus, frame + QUANTUM);
    for (int side = 0; side < 2; side++) {
        const float *now = ssa_delay_push(&chorus->delays[side], in[side]);
        float first = greater(chorus->centre[side] + chorus->swing[side] * sine, 0);
        float last = greater(chorus->centre[side] + chorus->swing[side] * next_sine, 0);
        float drift = (last - first) / QUANTUM;
        for (int i = 0, run; i < QUANTUM; i += run) {
            float delay = first + drift * (float)i;
            int whole = (int)delay;
            float fraction = delay - (float)whole, room = drift > 0 ? 1 - fraction : fraction;
            int left = QUANTUM - i;
            run = room >= fabsf(drift) * (float)(left - 1) ? left : (int)(room / fabsf(drift)) + 1;
            add_run(now + i - whole, fraction, drift, run, out[side] + i);
        }
    }
}
