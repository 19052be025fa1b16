/* A ring of samples, which one thread writes while the audio thread reads.
 *
 * Places in the ring are counted from its beginning, and place n lies at n % frames. A host writes
 * its sound in order. A decoder writes its voice's timeline, loop unrolled, from wherever the voice
 * last asked for: the voice names a frame and the place where it is to lie, and reads nothing from
 * that place on until it has been answered. */
#ifndef SSA_STREAM_H
#define SSA_STREAM_H

#include "model/source.h"

/* The ring keeps this much of what has been played, for the resampler to look back at. */
enum { STREAM_HISTORY = 128 };

/* Whether the audio thread needs a stream to be decoded. */
enum { DEMAND_UNKNOWN, DEMAND_HEARD, DEMAND_NONE };

struct ssa_stream {
    ssa_source source;
    _Atomic int64_t written; /* by the writer */
    _Atomic int64_t played;  /* by the audio thread */
    _Atomic float peak;      /* of what it has just played */
    _Atomic bool has_voice, has_feeder, voice_ended;

    ssa_decoder decoder; /* all zeros if the host writes */
    ssa_loop loop;       /* set before the first request */
    bool is_tail;        /* the loop runs on past the end of the sound, as silence */
    _Atomic int64_t wanted_frame, wanted_place;
    _Atomic uint32_t requests, answered, demand;
    _Atomic int64_t broken_at; /* the frame at which the decoder failed, or SSA_NEVER */

    /* The writer's own. */
    int64_t first_place, shift; /* of the last answer; a frame lies at its number plus the shift */
    int64_t frames_seen;        /* the sound is at least this long */
    float *chunk;
    uint32_t chunk_frames;
    bool is_resting;
    ssa_stream *next_to_feed;
};

static inline ssa_stream *ssa_stream_of(ssa_source *source) { return (ssa_stream *)source; }

/* Makes the first request, as the stream is played, and writes whatever of that is at hand. */
void ssa_stream_begin(ssa_stream *stream, int64_t start, ssa_loop loop, bool is_tail);

/* Decodes a little, if that is wanted and there is room. Gives whether it did. */
bool ssa_stream_fill_piece(ssa_stream *stream);

/* Asks the decoder for the timeline from `frame` on, at `place` in the ring. */
static inline void ssa_stream_request(ssa_stream *stream, int64_t frame, int64_t place) {
    atomic_store(&stream->wanted_frame, frame);
    atomic_store(&stream->wanted_place, place);
    atomic_fetch_add(&stream->requests, 1);
}

/* The place in the ring up to which its voice may read. */
static inline int64_t ssa_stream_readable(const ssa_stream *stream) {
    bool answered = atomic_load(&stream->answered) == atomic_load(&stream->requests);
    return atomic_load(answered ? &stream->written : &stream->wanted_place);
}

#endif
