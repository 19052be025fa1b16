#include "dsp/reverb.h"

#include <string.h>

#include "dsp/maths.h"

enum { ALL_LINES = REVERB_LINES + REVERB_DIFFUSERS, MOST_SPACING = 4 };
enum { REPEATED = QUANTUM + 2 * MAX_LANES };

static bool is_prime(uint32_t n) {
    for (uint32_t factor = 2; factor * factor <= n; factor++)
        if (n % factor == 0) return false;
    return true;
}

/* The lines run from 19 to 70 ms at a scale of 1, and the all-passes from 3 to 11 ms. Primes keep
 * their echoes from falling together. */
static uint32_t delay_of(int line, const ssa_format *format, float scale) {
    bool diffuses = line >= REVERB_LINES;
    float seconds = diffuses ? 0.003f * powf(1.55f, (float)(line - REVERB_LINES)) * scale
                             : 0.019f * powf(1.091f, (float)line) * scale;
    uint32_t shortest =
        QUANTUM + MOST_SPACING + (diffuses ? 31 : 14) * (uint32_t)(line % REVERB_LINES);
    uint32_t delay = (uint32_t)later(ssa_frames(format, seconds), shortest);
    while (!is_prime(delay)) delay++;
    return delay;
}

static uint32_t ring_size(uint32_t delay) { return (delay / QUANTUM + 3) * QUANTUM; }

void ssa_network_init(ssa_network *network, const ssa_format *format, ssa_arena *arena) {
    for (int line = 0; line < ALL_LINES; line++) {
        size_t frames = ring_size(delay_of(line, format, 1)) + REPEATED;
        network->lines[line].ring = ssa_arena_take(arena, frames, sizeof(float));
    }
    network->feedback.spacing =
        (uint32_t)clamp(format->sample_rate / 24000 + 0.5f, 1, MOST_SPACING);
}

void ssa_network_reset(ssa_network *network, const ssa_format *format, float decay) {
    float scale = clamp(sqrtf(decay / 2.5f), 0.25f, 1);
    for (int i = 0; i < ALL_LINES; i++) {
        ssa_reverb_line *line = &network->lines[i];
        line->delay = delay_of(i, format, scale);
        line->size = ring_size(line->delay);
        line->at = 0;
        memset(line->ring, 0, (line->size + REPEATED) * sizeof(float));
    }
    network->decay = 0;
}

/* How much of a frequency three taps take away, for each unit of their two sides' share. */
static float dip_at(float hz, const ssa_network *network, const ssa_format *format) {
    return 1 -
           cosf(2 * (float)SSA_PI * hz * (float)network->feedback.spacing / format->sample_rate);
}

static void tune(ssa_network *network, const ssa_format *format, float decay) {
    float high_dip = dip_at(8000, network, format), middle_dip = dip_at(1400, network, format);
    float kept = 0;
    for (int i = 0; i < REVERB_LINES; i++) {
        float seconds = (float)network->lines[i].delay / format->sample_rate;
        float gain = powf(0.001f, seconds / decay);
        float sides = lesser((1 - gain) / high_dip, 0.5f);
        kept += gain * gain / REVERB_LINES;
        gain /= 4 * (1 - sides * middle_dip); /* the matrix has a gain of 4 */
        network->feedback.gain[i] = gain * (1 - sides);
        network->feedback.side_gain[i] = gain * sides / 2;
    }
    for (int i = 0; i < REVERB_DIFFUSERS; i++) { /* they must not outlast the lines */
        float seconds = (float)network->lines[REVERB_LINES + i].delay / format->sample_rate;
        network->diffusion[i] = lesser(powf(0.001f, 3 * seconds / decay), 0.62f);
    }
    network->input_gain = sqrtf((1 - kept) / kept / 8); /* an output is the sum of four lines */
    network->decay = decay;
}

static const float *read_place(const ssa_reverb_line *line) {
    uint32_t back = line->delay + MOST_SPACING;
    return line->ring + (line->at >= back ? line->at - back : line->at + line->size - back) +
           MOST_SPACING;
}

static void advance(ssa_reverb_line *line) {
    if (line->at < REPEATED)
        memcpy(line->ring + line->size + line->at, line->ring + line->at,
               (size_t)earlier(REPEATED - line->at, QUANTUM) * sizeof(float));
    line->at = line->at + QUANTUM == line->size ? 0 : line->at + QUANTUM;
}

void ssa_network_process(ssa_network *network, const ssa_format *format, float decay, float *in,
                         ssa_row out[REVERB_OUTPUTS]) {
    const ssa_kernels *kernels = format->kernels;
    ssa_reverb_line *lines = network->lines;
    if (decay != network->decay) tune(network, format, decay);
    kernels->scale(in, (ssa_slope){network->input_gain, network->input_gain});
    for (int i = REVERB_LINES; i < ALL_LINES; i++)
        kernels->diffuse(read_place(&lines[i]), lines[i].ring + lines[i].at,
                         network->diffusion[i - REVERB_LINES], in);
    for (int i = 0; i < REVERB_LINES; i++) {
        network->feedback.delayed[i] = read_place(&lines[i]);
        network->feedback.written[i] = lines[i].ring + lines[i].at;
    }
    kernels->feed_back(&network->feedback, in, out);
    for (int i = 0; i < ALL_LINES; i++) advance(&lines[i]);
}
