#include "converter.h"

#include <stddef.h>

static void take_frame(converter *self, ssa_engine *engine) {
    if (self->block_left == 0) {
        ssa_render(engine, self->block, SSA_QUANTUM);
        self->block_left = SSA_QUANTUM;
    }
    size_t taps = self->taps, channels = self->channels_in;
    const float *frame = self->block + (SSA_QUANTUM - self->block_left--) * channels;
    for (size_t channel = 0; channel < channels; channel++) {
        float *slot = self->history + channel * 2 * taps + self->oldest;
        slot[0] = slot[taps] = frame[channel];
    }
    self->oldest = (self->oldest + 1) % self->taps;
}

/* Weighs `span` by a blend of `row` and the next. Separate sums let the compiler use vectors. */
static float weigh(const float *span, const float *row, float blend, size_t taps) {
    float sums[CONVERTER_LANES] = {0}, sum = 0;
    for (size_t first = 0; first < taps; first += CONVERTER_LANES)
        for (size_t lane = 0; lane < CONVERTER_LANES; lane++) {
            size_t tap = first + lane;
            sums[lane] += span[tap] * (row[tap] + blend * (row[taps + tap] - row[tap]));
        }
    for (size_t lane = 0; lane < CONVERTER_LANES; lane++) sum += sums[lane];
    return sum;
}

void converter_render(converter *self, ssa_engine *engine, float *out, uint32_t frames) {
    size_t taps = self->taps, channels = self->channels_in;
    for (uint32_t done = 0; done < frames; done++) {
        for (self->phase += self->rate_in; self->phase >= self->rate_out;
             self->phase -= self->rate_out)
            take_frame(self, engine);

        uint64_t place = (uint64_t)self->phase * self->rows;
        const float *row = self->filter + place / self->rate_out * taps;
        float blend = (float)(place % self->rate_out) / (float)self->rate_out;
        float frame[SSA_MAX_CHANNELS];
        for (size_t in = 0; in < channels; in++)
            frame[in] = weigh(self->history + in * 2 * taps + self->oldest, row, blend, taps);

        for (size_t speaker = 0; speaker < self->channels_out; speaker++) {
            const float *gains = self->gains + speaker * channels;
            float sum = 0;
            for (size_t in = 0; in < channels; in++) sum += frame[in] * gains[in];
            *out++ = sum;
        }
    }
}
