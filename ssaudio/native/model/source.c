#include "model/source.h"

#include <math.h>
#include <stdlib.h>

#include "dsp/maths.h"

enum { SMALLEST_RING = 4096 };

/* 120 dB above full scale. The bound keeps any sum of voices finite. */
static const float LARGEST_SAMPLE = 1e6f;

static bool are_sound(const float *samples, size_t count) {
    int faults = 0; /* no early exit, so that the compiler can use vectors */
    for (size_t i = 0; i < count; i++) faults |= !(fabsf(samples[i]) <= LARGEST_SAMPLE);
    return !faults;
}

static void copy_in(ssa_source *source, int64_t at, const float *samples, int64_t frames) {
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

static ssa_result check_format(uint64_t frames, uint32_t channels, uint32_t sample_rate) {
    if (channels < 1 || channels > 2) return SSA_ERROR_SOURCE_CHANNELS;
    if (sample_rate < SSA_MIN_SOURCE_RATE || sample_rate > SSA_MAX_SOURCE_RATE)
        return SSA_ERROR_LIMIT_SOURCE_RATE;
    if (frames == 0) return SSA_ERROR_EMPTY;
    return frames > SSA_MAX_CLIP_BYTES / sizeof(float) / channels ? SSA_ERROR_LIMIT_CLIP : SSA_OK;
}

/* One allocation, with the samples after the struct. */
static void *allocate(uint64_t frames, uint32_t channels, uint32_t sample_rate, bool is_stream) {
    ssa_source *source = malloc(sizeof *source + (size_t)frames * channels * sizeof(float));
    if (!source) return NULL;
    source->samples = (float *)(source + 1);
    source->frames = (int64_t)frames;
    source->channels = channels;
    source->sample_rate = sample_rate;
    source->is_stream = is_stream;
    atomic_init(&source->references, 1);
    atomic_init(&source->written, is_stream ? 0 : SSA_NEVER);
    atomic_init(&source->end, SSA_NEVER);
    atomic_init(&source->played, 0);
    atomic_init(&source->has_voice, false);
    atomic_init(&source->voice_ended, false);
    return source;
}

void ssa_source_release(ssa_source *source) {
    if (atomic_fetch_sub(&source->references, 1) == 1) free(source);
}

ssa_result ssa_clip_create(const float *samples, uint64_t frames, uint32_t channels,
                           uint32_t sample_rate, ssa_clip **clip) {
    ssa_result result = check_format(frames, channels, sample_rate);
    if (result) return result;
    if (!samples || !clip) return SSA_ERROR_NULL;
    if (!are_sound(samples, (size_t)frames * channels)) return SSA_ERROR_SAMPLES;
    ssa_clip *made = allocate(frames, channels, sample_rate, false);
    if (!made) return SSA_ERROR_MEMORY;
    copy_in(&made->source, 0, samples, (int64_t)frames);
    *clip = made;
    return SSA_OK;
}

void ssa_clip_release(ssa_clip *clip) {
    if (clip) ssa_source_release(&clip->source);
}

ssa_result ssa_stream_create(uint32_t capacity, uint32_t channels, uint32_t sample_rate,
                             ssa_stream **stream) {
    if (!stream) return SSA_ERROR_NULL;
    if (capacity < SMALLEST_RING) return SSA_ERROR_STREAM_CAPACITY;
    uint64_t frames = (uint64_t)capacity + STREAM_HISTORY;
    ssa_result result = check_format(frames, channels, sample_rate);
    if (result) return result == SSA_ERROR_LIMIT_CLIP ? SSA_ERROR_STREAM_CAPACITY : result;
    ssa_stream *made = allocate(frames, channels, sample_rate, true);
    if (!made) return SSA_ERROR_MEMORY;
    *stream = made;
    return SSA_OK;
}

void ssa_stream_release(ssa_stream *stream) {
    if (stream) ssa_source_release(&stream->source);
}

uint32_t ssa_stream_buffered(const ssa_stream *stream) {
    if (!stream) return 0;
    int64_t played = atomic_load(&stream->source.played);
    return (uint32_t)(atomic_load(&stream->source.written) - played);
}

uint32_t ssa_stream_room(const ssa_stream *stream) {
    if (!stream) return 0;
    return (uint32_t)(stream->source.frames - STREAM_HISTORY) - ssa_stream_buffered(stream);
}

ssa_result ssa_stream_write(ssa_stream *stream, const float *samples, uint32_t frames) {
    if (!stream || (!samples && frames)) return SSA_ERROR_NULL;
    ssa_source *ring = &stream->source;
    if (frames > ssa_stream_room(stream)) return SSA_ERROR_STREAM_FULL;
    if (!are_sound(samples, (size_t)frames * ring->channels)) return SSA_ERROR_SAMPLES;
    atomic_store(&ring->end, SSA_NEVER);
    if (frames == 0) return SSA_OK;
    int64_t written = atomic_load(&ring->written), at = written % ring->frames;
    int64_t before_wrap = earlier(frames, ring->frames - at);
    copy_in(ring, at, samples, before_wrap);
    copy_in(ring, 0, samples + before_wrap * ring->channels, frames - before_wrap);
    atomic_store(&ring->written, written + frames);
    return SSA_OK;
}

ssa_result ssa_stream_finish(ssa_stream *stream) {
    if (!stream) return SSA_ERROR_NULL;
    atomic_store(&stream->source.end, atomic_load(&stream->source.written));
    return SSA_OK;
}

bool ssa_stream_ended(const ssa_stream *stream) {
    return stream && atomic_load(&stream->source.voice_ended);
}
