#include "dsp/echo.h"

#include <string.h>

#include "dsp/maths.h"

/* Adds the quantum that was written `delay` frames ago. */
static void tap(const ssa_echo *echo, const ssa_format *format, const float *ring, uint32_t delay,
                ssa_slope gain, float *out) {
    if (gain.from + gain.to == 0 || delay >= echo->filled + QUANTUM) return;
    uint32_t size = ssa_echo_frames(format), first = (echo->at + size - delay) % size;
    size_t before_wrap = (size_t)earlier(size - first, QUANTUM);
    _Alignas(64) ssa_row row;
    memcpy(row, ring + first, before_wrap * sizeof(float));
    memcpy(row + before_wrap, ring, (QUANTUM - before_wrap) * sizeof(float));
    if (delay > echo->filled) memset(row, 0, (delay - echo->filled) * sizeof(float));
    format->kernels->mix(row, gain, out);
}

void ssa_echo_process(ssa_echo *echo, const ssa_format *format, float time, float feedback,
                      float mix, ssa_row *rows) {
    const ssa_kernels *kernels = format->kernels;
    ssa_slope mixes = {echo->mix, mix}, feedbacks = {echo->feedback, feedback};
    echo->mix = mix;
    echo->feedback = feedback;
    if (mixes.from + mixes.to == 0 || !echo->rings) {
        echo->filled = 0;
        echo->feed = 0;
        return;
    }
    ssa_slope feed = {echo->feed, towards(echo->feed, 1, 1 / (float)format->glide)};
    echo->feed = feed.to;
    uint32_t delay = ssa_frames(format, time), size = ssa_echo_frames(format);
    if (echo->filled == 0 || (delay != echo->delay && echo->last_share.value == 0)) {
        echo->last_delay = echo->delay;
        echo->delay = delay;
        echo->last_share = ssa_ramp_at(1);
        ssa_ramp_start(&echo->last_share, 0, echo->filled ? format->glide : 0);
    }
    ssa_slope last = {echo->last_share.value, 0};
    last.to = ssa_ramp_next(&echo->last_share);

    float peak = 0;
    for (size_t channel = 0; channel < format->channels; channel++) {
        float *ring = echo->rings + channel * size, *written = ring + echo->at;
        _Alignas(64) ssa_row delayed = {0};
        tap(echo, format, ring, echo->last_delay, last, delayed);
        tap(echo, format, ring, echo->delay, (ssa_slope){1 - last.from, 1 - last.to}, delayed);
        kernels->copy(rows[channel], feed, written);
        kernels->mix(delayed, feedbacks, written);
        kernels->mix(delayed, mixes, rows[channel]);
        peak = greater(peak, kernels->peak((ssa_row *)written, 1));
    }
    echo->at = (echo->at + QUANTUM) % size;
    echo->quiet = peak > 1e-6f ? 0 : (uint32_t)earlier(echo->quiet + QUANTUM, size);
    bool over = echo->quiet > (echo->filled ? echo->delay : 0);
    echo->filled = over ? 0 : (uint32_t)earlier(echo->filled + QUANTUM, size);
}
