#include "dsp/loudness.h"

#include "dsp/maths.h"

static const double OFFSET_DB = -0.691, ABSOLUTE_GATE = -70, BINS_PER_LU = 100;
/* Speakers from 60 to 120 degrees count more. The back pair is there in 5.1, but not in 7.1. */
static const double CHANNEL_WEIGHTS[2][SSA_MAX_CHANNELS] = {{1, 1, 1, 0, 1.41, 1.41},
                                                            {1, 1, 1, 0, 1, 1, 1.41, 1.41}};

/* The standard gives the K-weighting for 48 kHz alone. These are the analogue filters that its
 * coefficients come from (De Man, "Evaluation of implementations of BS.1770", 2018). */
static void design_weighting(ssa_biquad weighting[2], double sample_rate) {
    double k = tan(SSA_PI * 1681.974450955533 / sample_rate), damping = k / 0.7071752369554196;
    double high = pow(10, 3.999843853973347 / 20), middle = pow(high, 0.4996667741545416);
    double a0 = 1 + damping + k * k;
    weighting[0] = (ssa_biquad){(high + middle * damping + k * k) / a0, 2 * (k * k - high) / a0,
                                (high - middle * damping + k * k) / a0, 2 * (k * k - 1) / a0,
                                (1 - damping + k * k) / a0};
    k = tan(SSA_PI * 38.13547087602444 / sample_rate), damping = k / 0.5003270373238773;
    a0 = 1 + damping + k * k;
    weighting[1] = (ssa_biquad){1, -2, 1, 2 * (k * k - 1) / a0, (1 - damping + k * k) / a0};
}

ssa_loudness_meter *ssa_loudness_create(const ssa_format *format, ssa_arena *arena) {
    ssa_loudness_meter *meter = ssa_arena_take(arena, 1, sizeof *meter);
    if (!meter) return NULL;
    design_weighting(meter->weighting, (double)format->sample_rate);
    meter->step_frames = ssa_frames(format, 0.1f);
    meter->true_peak = ssa_true_peak_create(format, arena);
    return meter->true_peak ? meter : NULL;
}

static double lufs(double power) { return OFFSET_DB + 10 * log10(power); }

static int bin_of(double power) {
    return (int)fmin(fmax((lufs(power) - ABSOLUTE_GATE) * BINS_PER_LU, 0), GATE_BINS - 1);
}

/* Adds a block, and gives the mean power of those that pass both gates. */
static double gate(ssa_loudness_run *run, double power) {
    int own = bin_of(power);
    run->bin_sums[own] += power;
    run->bin_counts[own]++;
    if (own > run->top_bin) run->top_bin = own;
    run->gated_sum += power;
    run->gated_count++;
    double sum = 0, count = 0;
    for (int bin = bin_of(run->gated_sum / (double)run->gated_count / 10); bin <= run->top_bin;
         bin++) {
        sum += run->bin_sums[bin];
        count += run->bin_counts[bin];
    }
    return sum / count;
}

static double mean_of_last(const ssa_loudness_run *run, uint32_t steps) {
    double sum = 0;
    for (uint32_t back = 1; back <= steps; back++)
        sum += run->powers[(run->steps + SHORT_TERM_STEPS - back) % SHORT_TERM_STEPS];
    return sum / steps;
}

static void finish_step(ssa_loudness_meter *meter) {
    ssa_loudness_run *run = &meter->run;
    run->powers[run->steps % SHORT_TERM_STEPS] = run->sum / meter->step_frames;
    run->peaks[run->steps % MOMENTARY_STEPS] = run->peak;
    run->steps++;
    run->sum = run->frames = 0;
    run->peak = 0;
    float peak = 0;
    for (int step = 0; step < MOMENTARY_STEPS; step++) peak = greater(peak, run->peaks[step]);
    atomic_store(&meter->momentary_peak, peak);

    double block = mean_of_last(run, MOMENTARY_STEPS);
    atomic_store(&meter->momentary, (float)block);
    atomic_store(&meter->short_term, (float)mean_of_last(run, SHORT_TERM_STEPS));
    if (run->steps >= MOMENTARY_STEPS && block > 0 && lufs(block) > ABSOLUTE_GATE)
        atomic_store(&meter->integrated, (float)gate(run, block));
}

static inline double filter(ssa_biquad f, double state[2], double x) {
    double y = f.b0 * x + state[0];
    state[0] = f.b1 * x + state[1] - f.a1 * y;
    state[1] = f.b2 * x - f.a2 * y;
    return y;
}

static double weighted_sum(const ssa_biquad weighting[2], double kept[2][2], const float *samples,
                           uint32_t frames) {
    double states[2][2], sum = 0;
    memcpy(states, kept, sizeof states);
    for (uint32_t i = 0; i < frames; i++) {
        double shelved = filter(weighting[0], states[0], (double)samples[i]);
        double y = filter(weighting[1], states[1], shelved);
        sum += y * y;
    }
    memcpy(kept, states, sizeof states);
    return sum;
}

static void restart(ssa_loudness_meter *meter, const ssa_format *format, uint32_t start) {
    memset(&meter->run, 0, sizeof meter->run);
    for (uint32_t channel = 0; channel < format->channels; channel++)
        ssa_delay_clear(&meter->true_peak->lines[channel]);
    meter->momentary = meter->short_term = meter->integrated = 0;
    meter->highest_peak = meter->momentary_peak = 0;
    atomic_store(&meter->start, start);
}

void ssa_loudness_process(ssa_loudness_meter *meter, const ssa_format *format, uint32_t start,
                          ssa_row *rows) {
    ssa_loudness_run *run = &meter->run;
    if (atomic_load(&meter->start) != start) restart(meter, format, start);
    run->peak = greater(run->peak, ssa_true_peak_next(meter->true_peak, format, rows, false));
    run->highest_peak = greater(run->highest_peak, run->peak);
    atomic_store_explicit(&meter->highest_peak, run->highest_peak, memory_order_relaxed);
    for (uint32_t done = 0, frames; done < QUANTUM; done += frames) {
        frames = (uint32_t)earlier(QUANTUM - done, meter->step_frames - run->frames);
        for (uint32_t channel = 0; channel < format->channels; channel++)
            run->sum +=
                CHANNEL_WEIGHTS[format->channels == 8][channel] *
                weighted_sum(meter->weighting, run->filters[channel], rows[channel] + done, frames);
        run->frames += frames;
        if (run->frames == meter->step_frames) finish_step(meter);
    }
}

ssa_loudness ssa_loudness_read(const ssa_loudness_meter *meter, uint32_t start) {
    double is_current = atomic_load(&meter->start) == start;
    return (ssa_loudness){
        .momentary = (float)lufs(is_current * (double)meter->momentary),
        .short_term = (float)lufs(is_current * (double)meter->short_term),
        .integrated = (float)lufs(is_current * (double)meter->integrated),
        .true_peak_db = (float)(20 * log10(is_current * (double)meter->highest_peak)),
        .momentary_peak_db = (float)(20 * log10(is_current * (double)meter->momentary_peak)),
    };
}
