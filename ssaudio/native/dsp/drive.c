#include "dsp/drive.h"

#include <string.h>

#include "dsp/maths.h"
#include "kernels/simd_baseline.h"

/* An elliptic half-band filter as two chains of all-passes, which take these in turn (Valenzuela
 * and Constantinides). It passes up to 0.215 of the higher rate, and stops the mirror of that by 80
 * dB. */
static const float SECTIONS[HALF_BAND_SECTIONS] = {0.04935699f, 0.18115641f, 0.35832699f,
                                                   0.54610757f, 0.72732866f, 0.90552323f};

/* The frames of two channels lie side by side here, so one vec holds a step of both chains of both.
 * `first` says which of its two frames takes the first chain. */
static inline vec pass_chains(ssa_half_band *filter, int first, vec frames) {
    for (int i = 0; i < HALF_BAND_SECTIONS / 2; i++) {
        float a = SECTIONS[2 * i + first], b = SECTIONS[2 * i + 1 - first];
        vec weights = vec_load((const float[]){a, a, b, b});
        vec ahead = vec_mul_add(weights, frames, vec_load(filter->in[i]));
        vec_store(filter->in[i], frames);
        frames = vec_mul_sub(weights, vec_load(filter->out[i]), ahead);
        vec_store(filter->out[i], frames);
    }
    return frames;
}

static void double_rate(ssa_half_band *kept, const float *in, size_t frames, float *out) {
    ssa_half_band filter = *kept;
    for (size_t i = 0; i < frames; i++, in += DRIVE_PAIR, out += LANES)
        vec_store(out, pass_chains(&filter, 0, vec_load((float[]){in[0], in[1], in[0], in[1]})));
    *kept = filter;
}

static void halve_rate(ssa_half_band *kept, const float *in, size_t frames, float *out) {
    ssa_half_band filter = *kept;
    for (size_t i = 0; i < frames; i++, in += LANES, out += DRIVE_PAIR) {
        float two[LANES];
        vec_store(two, pass_chains(&filter, 1, vec_load(in)));
        for (int n = 0; n < DRIVE_PAIR; n++) out[n] = (two[n] + two[n + DRIVE_PAIR]) / 2;
    }
    *kept = filter;
}

static void distort(struct ssa_drive_pair *pair, const ssa_kernels *kernels, ssa_row *rows) {
    enum { ONCE = DRIVE_PAIR * QUANTUM, FINE = 4 * ONCE };
    float once[ONCE], twice[2 * ONCE], fine[DRIVE_PAIR + FINE], roots[DRIVE_PAIR + FINE];
    kernels->interleave_stereo(rows, once);
    double_rate(&pair->up[0], once, QUANTUM, twice);
    double_rate(&pair->up[1], twice, (size_t)2 * QUANTUM, fine + DRIVE_PAIR);
    memcpy(fine, pair->last, sizeof pair->last);
    memcpy(pair->last, fine + FINE, sizeof pair->last);
    for (int i = 0; i < DRIVE_PAIR + FINE; i++) roots[i] = sqrtf(1 + fine[i] * fine[i]);
    for (int i = 0; i < FINE; i++) /* the slope of the curve's integral, which is the root */
        fine[i] = (fine[i] + fine[i + DRIVE_PAIR]) / (roots[i] + roots[i + DRIVE_PAIR]);
    halve_rate(&pair->down[1], fine, (size_t)2 * QUANTUM, twice);
    halve_rate(&pair->down[0], twice, QUANTUM, once);
    for (size_t i = 0; i < QUANTUM; i++)
        for (size_t n = 0; n < DRIVE_PAIR; n++) rows[n][i] = once[DRIVE_PAIR * i + n];
}

static float gain_in(float amount) { return exp2f(5 * amount); }

/* The filters shift its phase, so the first of the amount fades it in. */
static float share(float amount) { return lesser(50 * amount, 1); }

static float gain_out(float amount) {
    float gain = gain_in(amount);
    return sqrtf(1 + gain * gain / 16) / gain;
}

void ssa_drive_reset(ssa_drive *drive, float amount) {
    *drive = (ssa_drive){.amount = amount, .share = share(amount)};
}

void ssa_drive_process(ssa_drive *drive, const ssa_format *format, float amount, ssa_row *rows) {
    const ssa_kernels *kernels = format->kernels;
    ssa_slope amounts = {drive->amount, amount}, wet = {drive->share, 0};
    bool cold = amounts.from + wet.from == 0; /* then the filters get a quantum to settle in */
    if (cold && amount == 0) return;
    if (cold) ssa_drive_reset(drive, 0);
    drive->amount = amount;
    if (!cold) drive->share = wet.to = towards(wet.from, share(amount), 1 / (float)format->glide);
    ssa_slope in = {cold ? 0 : gain_in(amounts.from), gain_in(amount)};
    ssa_slope out = {wet.from * gain_out(amounts.from), wet.to * gain_out(amount)};
    for (uint32_t first = 0; first < format->channels; first += DRIVE_PAIR) {
        _Alignas(64) ssa_row driven[DRIVE_PAIR];
        memcpy(driven, rows + first, sizeof driven);
        for (int n = 0; n < DRIVE_PAIR; n++)
            kernels->scale(driven[n], in); /* which also bounds it, so that its square is finite */
        distort(&drive->pairs[first / DRIVE_PAIR], kernels, driven);
        for (uint32_t n = 0; n < DRIVE_PAIR; n++) {
            kernels->scale(rows[first + n], (ssa_slope){1 - wet.from, 1 - wet.to});
            kernels->mix(driven[n], out, rows[first + n]);
        }
    }
}
