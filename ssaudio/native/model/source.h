/* Planar samples, shared by reference count: a clip, or a stream's ring. */
#ifndef SSA_SOURCE_H
#define SSA_SOURCE_H

#include <stdatomic.h>
#include <stddef.h>

#include "ssaudio.h"

/* A frame that is never reached, with room left to add to it. */
#define SSA_NEVER (INT64_MAX / 2)

typedef struct ssa_source {
    float *samples;
    int64_t frames; /* in each plane */
    uint32_t channels, sample_rate;
    bool is_stream;
    _Atomic uint32_t references;

    /* A stream's frames are counted from its beginning, and frame n lies at n % frames. */
    _Atomic int64_t written, end; /* by the feeder */
    _Atomic int64_t played;       /* by the audio thread */
    _Atomic bool has_voice, voice_ended;
} ssa_source;

/* The ring keeps this much of what has been played, for the resampler to look back at. */
enum { STREAM_HISTORY = 128 };

struct ssa_clip {
    ssa_source source;
};

struct ssa_stream {
    ssa_source source;
};

static inline float *ssa_source_plane(const ssa_source *source, uint32_t channel) {
    return source->samples + (size_t)source->frames * channel;
}

static inline void ssa_source_retain(ssa_source *source) {
    atomic_fetch_add(&source->references, 1);
}

/* Never on the audio thread, as it may free. */
void ssa_source_release(ssa_source *source);

#endif
