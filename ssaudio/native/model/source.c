#include "model/source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool ssa_are_sound(const float *samples, size_t count) {
    int faults = 0; /* no early exit, so that the compiler can use vectors */
    for (size_t i = 0; i < count; i++) faults |= !(fabsf(samples[i]) <= SSA_MAX_SAMPLE);
    return !faults;
}

void ssa_source_store(ssa_source *source, int64_t at, const float *samples, int64_t frames) {
    float *left = source->samples + at, *right = left + source->frames;
    if (source->channels == 1) {
        for (int64_t i = 0; i < frames; i++) left[i] = samples[i];
        return;
    }
    for (int64_t i = 0; i < frames; i++) {
        left[i] = samples[2 * i];
        right[i] = samples[2 * i + 1];
    }
}

ssa_result ssa_check_format(uint64_t frames, uint32_t channels, uint32_t sample_rate) {
    if (channels < 1 || channels > 2) return SSA_ERROR_SOURCE_CHANNELS;
    if (sample_rate < SSA_MIN_SOURCE_RATE || sample_rate > SSA_MAX_SOURCE_RATE)
        return SSA_ERROR_LIMIT_SOURCE_RATE;
    if (frames == 0) return SSA_ERROR_EMPTY;
    return frames > SSA_MAX_CLIP_BYTES / sizeof(float) / channels ? SSA_ERROR_LIMIT_CLIP : SSA_OK;
}

void *ssa_source_create(size_t size, uint64_t frames, uint32_t channels, uint32_t sample_rate) {
    ssa_source *source = malloc(size + (size_t)frames * channels * sizeof(float));
    if (!source) return NULL;
    memset(source, 0, size);
    source->samples = (float *)((char *)source + size);
    source->frames = (int64_t)frames;
    source->channels = channels;
    source->sample_rate = sample_rate;
    atomic_init(&source->references, 1);
    atomic_init(&source->length, (int64_t)frames);
    return source;
}

void ssa_source_release(ssa_source *source) {
    if (atomic_fetch_sub(&source->references, 1) == 1) free(source);
}

ssa_result ssa_clip_create(const float *samples, uint64_t frames, uint32_t channels,
                           uint32_t sample_rate, ssa_clip **clip) {
    ssa_result result = ssa_check_format(frames, channels, sample_rate);
    if (result) return result;
    if (!samples || !clip) return SSA_ERROR_NULL;
    if (!ssa_are_sound(samples, (size_t)frames * channels)) return SSA_ERROR_SAMPLES;
    ssa_clip *made = ssa_source_create(sizeof *made, frames, channels, sample_rate);
    if (!made) return SSA_ERROR_MEMORY;
    ssa_source_store(&made->source, 0, samples, (int64_t)frames);
    *clip = made;
    return SSA_OK;
}

const float *ssa_clip_samples(const ssa_clip *clip) { return clip ? clip->source.samples : NULL; }

void ssa_clip_release(ssa_clip *clip) {
    if (clip) ssa_source_release(&clip->source);
}
