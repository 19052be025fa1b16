/* Planar samples, shared by reference count: a clip, or a stream's ring. */
#ifndef SSA_SOURCE_H
#define SSA_SOURCE_H

#include <stdatomic.h>
#include <stddef.h>

#include "model/loop.h"
#include "ssaudio.h"

typedef struct ssa_source {
    float *samples;
    int64_t frames; /* in each plane */
    uint32_t channels, sample_rate;
    bool is_stream;
    _Atomic uint32_t references;
    _Atomic int64_t length; /* of the sound; a stream's is SSA_NEVER until it is known */
} ssa_source;

struct ssa_clip {
    ssa_source source;
};

ssa_result ssa_check_format(uint64_t frames, uint32_t channels, uint32_t sample_rate);

/* False if any sample is NaN or absurdly loud. */
bool ssa_are_sound(const float *samples, size_t count);

/* Gives `size` zeroed bytes that begin with a source, and have its samples after them, or null. */
void *ssa_source_create(size_t size, uint64_t frames, uint32_t channels, uint32_t sample_rate);

/* Stores interleaved samples from frame `at` on. */
void ssa_source_store(ssa_source *source, int64_t at, const float *samples, int64_t frames);

static inline float *ssa_source_plane(const ssa_source *source, uint32_t channel) {
    return source->samples + (size_t)source->frames * channel;
}

static inline void ssa_source_retain(ssa_source *source) {
    atomic_fetch_add(&source->references, 1);
}

/* Never on the audio thread, as it may free. */
void ssa_source_release(ssa_source *source);

#endif
