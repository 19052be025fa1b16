/* With threshold t and the knee's end e, the curve f(x) is x up to t, then
 * t + (1 - exp(-k (x - t))) / k up to e, then f(e) (x / e) ^ (1 / ratio).
 *
 * A detector drops at once to the gain f(x) / x that the curve wants, and recovers gradually. Every
 * 32 frames a level g is aimed at it, and the delayed signal is multiplied by sin(g pi / 2). */
#include "dsp/compressor.h"

#include <string.h>

#include "dsp/maths.h"

static const float DB_PER_OCTAVE = 6.0205999f;

void ssa_compressor_init(ssa_compressor *compressor, const ssa_format *format, float lookahead,
                         ssa_arena *arena) {
    uint32_t delay = ssa_frames(format, lookahead);
    *compressor = (ssa_compressor){.detector = 1, .gain = 1, .delay = delay};
    compressor->lines = ssa_arena_take(arena, format->channels, (delay + QUANTUM) * sizeof(float));
}

static double on_knee(double x, double t, double k) { return t - expm1(-k * (x - t)) / k; }

/* The k at which the knee ends with the slope of the ratio. That slope falls as k rises. */
static double knee_sharpness(double t, double e, double ratio) {
    double low = 0.05, high = 1e7;
    for (int halving = 0; halving < 24; halving++) {
        double k = sqrt(low * high);
        *(e * exp(-k * (e - t)) / on_knee(e, t, k) > 1 / ratio ? &low : &high) = k;
    }
    return low;
}

/* Works out all of the curve but its recovery, and gives the make-up gain. */
static float design(const float *params, ssa_curve *curve) {
    double ratio = (double)params[SSA_PARAM_RATIO];
    double t = ratio == 1 ? 1e10 : pow(10, (double)params[SSA_PARAM_THRESHOLD_DB] / 20);
    double e = t * pow(10, (double)params[SSA_PARAM_KNEE_DB] / 20);
    double k = ratio == 1 ? 1 : knee_sharpness(t, e, ratio);
    double at_end = on_knee(e, t, k);
    double at_full_scale = t >= 1 ? 1 : e >= 1 ? on_knee(1, t, k) : at_end * pow(e, -1 / ratio);
    *curve = (ssa_curve){
        .threshold = (float)t,
        .knee_end = (float)e,
        .knee_sharpness = (float)k,
        .log2_knee_end = (float)log2(e),
        .log2_gain_at_knee_end = (float)log2(at_end / e),
        .slope_above = (float)(1 / ratio - 1),
    };
    return (float)pow(at_full_scale, -0.6 * (double)params[SSA_PARAM_AUTO_MAKEUP]) *
           powf(10, params[SSA_PARAM_MAKEUP_DB] / 20);
}

void ssa_compressor_set(ssa_compressor *compressor, const ssa_format *format, const float *params) {
    compressor->attack_frames = greater(params[SSA_PARAM_ATTACK], 0.001f) * format->sample_rate;
    compressor->release_frames = greater(params[SSA_PARAM_RELEASE], 0.001f) * format->sample_rate;
    compressor->makeup.to = design(params, &compressor->curve);
    compressor->curve.recovery = DB_PER_OCTAVE * 2.30258509f / (0.05f * format->sample_rate);
}

float ssa_compressor_makeup(const float *params) {
    ssa_curve curve;
    return design(params, &curve);
}

/* Plans g for the next 32 frames, and moves it to where they leave it. */
static ssa_approach aim(ssa_compressor *compressor) {
    float wanted = asinf(compressor->detector) / SSA_HALF_PI_F, g = compressor->gain;
    float excess_db = DB_PER_OCTAVE * log2f(g / wanted);
    ssa_approach plan;
    if (wanted <= g) {
        compressor->deepest_attack_db = greater(compressor->deepest_attack_db, excess_db);
        float fall = log2f(0.25f / greater(compressor->deepest_attack_db, 0.5f));
        plan = (ssa_approach){wanted, g - wanted, fall / compressor->attack_frames};
    } else {
        compressor->deepest_attack_db = 0;
        float z = (clamp(excess_db, -12, 0) + 12) / 4;
        float stretch = 0.09f + z * (0.005989f + z * (0.050410f + z * (0.012655f + z * 0.000946f)));
        plan = (ssa_approach){0, g, 5 / DB_PER_OCTAVE / (stretch * compressor->release_frames)};
    }
    compressor->gain =
        lesser(1, plan.base + plan.scale * exp2f(APPROACH_FRAMES * plan.log2_factor));
    return plan;
}

static void follow(ssa_compressor *compressor, const ssa_format *format, ssa_row *rows,
                   float *gains) {
    ssa_row wanted, recovery;
    format->kernels->detect(&compressor->curve, rows, format->channels, wanted, recovery);
    for (int begin = 0; begin < QUANTUM; begin += APPROACH_FRAMES) {
        format->kernels->approach(aim(compressor), gains + begin);
        float detector = compressor->detector;
        for (int i = begin; i < begin + APPROACH_FRAMES; i++)
            detector = lesser(detector * (1 - recovery[i]) + wanted[i] * recovery[i], wanted[i]);
        compressor->detector = detector;
    }
    /* Rounding stalls the detector just short of 1. This is within 0.001 dB of it. */
    if (compressor->detector > 0.9999f && compressor->gain > 0.99f &&
        format->kernels->peak(rows, format->channels) <= compressor->curve.threshold) {
        compressor->detector = compressor->gain = 1;
        compressor->deepest_attack_db = 0;
    }
}

void ssa_compressor_process(ssa_compressor *compressor, const ssa_format *format, ssa_row *rows) {
    const ssa_kernels *kernels = format->kernels;
    ssa_row gains;
    bool working = !ssa_compressor_rests(compressor) ||
                   kernels->peak(rows, format->channels) > compressor->curve.threshold;
    if (working) follow(compressor, format, rows, gains);

    ssa_slope makeup = compressor->makeup;
    size_t delay = compressor->delay;
    for (uint32_t channel = 0; channel < format->channels; channel++) {
        float *row = rows[channel];
        if (delay) {
            float *line = compressor->lines + channel * (delay + QUANTUM);
            memcpy(line + delay, row, sizeof(ssa_row));
            memcpy(row, line, sizeof(ssa_row));
            memmove(line, line + QUANTUM, delay * sizeof(float));
        }
        if (working)
            kernels->multiply(row, gains, makeup, row);
        else if (makeup.from != 1 || makeup.to != 1)
            kernels->scale(row, makeup);
    }
    compressor->makeup.from = makeup.to;
}
