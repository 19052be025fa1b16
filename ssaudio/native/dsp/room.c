#include "dsp/room.h"

#include "dsp/maths.h"

static void generate_channel(const ssa_format *format, uint64_t seed, float *response) {
    static const float reflections[] = {0.8f, -0.7f, 0.6f, -0.5f, 0.4f};
    for (int i = 0; i < 5; i++) {
        float time = 0.005f + 0.007f * ((float)i + random_share(&seed));
        response[(uint32_t)(time * format->sample_rate)] = reflections[i];
    }
    uint32_t tail = ssa_frames(format, 0.04f);
    double decay = pow(10, -6 / (double)format->sample_rate); /* 60 dB in half a second */
    double level = 0.3 * pow(decay, tail);
    for (uint32_t i = tail; i < ssa_room_frames(format); i++, level *= decay)
        response[i] += (float)level * (2 * random_share(&seed) - 1);
}

void ssa_room_generate(const ssa_format *format, uint64_t seed, float *left, float *right) {
    generate_channel(format, random_bits(&seed), left);
    generate_channel(format, random_bits(&seed), right);
}

void ssa_room_normalise(const ssa_format *format, float *left, float *right, uint32_t frames) {
    double energy = 0;
    for (uint32_t i = 0; i < frames; i++)
        energy += (double)(left[i] * left[i] + right[i] * right[i]);
    float rms = greater((float)sqrt(energy / (2.0 * frames)), 0.000125f);
    float scale = powf(10, -58.0f / 20) * 44100 / format->sample_rate / rms;
    for (uint32_t i = 0; i < frames; i++) {
        left[i] *= scale;
        right[i] *= scale;
    }
}
