#include "dsp/drive.h"

#include <string.h>

#include "dsp/maths.h"

/* An elliptic half-band filter as two chains of all-passes, which take these in turn (Valenzuela
 * and Constantinides). It passes up to 0.215 of the higher rate, and stops the mirror of that by 80
 * dB. */
static const float SECTIONS[HALF_BAND_SECTIONS] = {0.04935699f, 0.18115641f, 0.35832699f,
                                                   0.54610757f, 0.72732866f, 0.90552323f};

static inline void pass_chains(ssa_half_band *filter, float pair[2]) {
    for (int i = 0; i < HALF_BAND_SECTIONS; i++) {
        float out = SECTIONS[i] * (pair[i % 2] - filter->out[i]) + filter->in[i];
        filter->in[i] = pair[i % 2];
        pair[i % 2] = filter->out[i] = out;
    }
}

static void double_rate(ssa_half_band *kept, const float *in, size_t frames, float *out) {
    ssa_half_band filter = *kept;
    for (size_t i = 0; i < frames; i++) {
        float pair[2] = {in[i], in[i]};
        pass_chains(&filter, pair);
        out[2 * i] = pair[0];
        out[2 * i + 1] = pair[1];
    }
    *kept = filter;
}

static void halve_rate(ssa_half_band *kept, const float *in, size_t frames, float *out) {
    ssa_half_band filter = *kept;
    for (size_t i = 0; i < frames; i++) {
        float pair[2] = {in[2 * i + 1], in[2 * i]};
        pass_chains(&filter, pair);
        out[i] = (pair[0] + pair[1]) / 2;
    }
    *kept = filter;
}

static void distort(struct ssa_drive_channel *channel, float *row) {
    float twice[2 * QUANTUM], fine[1 + 4 * QUANTUM], roots[1 + 4 * QUANTUM];
    double_rate(&channel->up[0], row, QUANTUM, twice);
    double_rate(&channel->up[1], twice, (size_t)2 * QUANTUM, fine + 1);
    fine[0] = channel->last;
    channel->last = fine[(size_t)4 * QUANTUM];
    for (int i = 0; i <= 4 * QUANTUM; i++) roots[i] = sqrtf(1 + fine[i] * fine[i]);
    for (int i = 0; i < 4 * QUANTUM; i++) /* the slope of the curve's integral, which is the root */
        fine[i] = (fine[i] + fine[i + 1]) / (roots[i] + roots[i + 1]);
    halve_rate(&channel->down[1], fine, (size_t)2 * QUANTUM, twice);
    halve_rate(&channel->down[0], twice, QUANTUM, row);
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
    for (uint32_t channel = 0; channel < format->channels; channel++) {
        _Alignas(64) ssa_row driven;
        memcpy(driven, rows[channel], sizeof driven);
        kernels->scale(driven, in); /* which also bounds it, so that its square is finite */
        distort(&drive->channels[channel], driven);
        kernels->scale(rows[channel], (ssa_slope){1 - wet.from, 1 - wet.to});
        kernels->mix(driven, out, rows[channel]);
    }
}
