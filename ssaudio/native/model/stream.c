#include "model/stream.h"

#include <string.h>

#include "dsp/maths.h"

enum { SMALLEST_RING = 4096, LARGEST_CHUNK = 8192 };

static ssa_result create(const ssa_decoder *decoder, uint32_t capacity, ssa_stream **stream) {
    if (capacity < SMALLEST_RING) return SSA_ERROR_STREAM_CAPACITY;
    uint64_t frames = (uint64_t)capacity + STREAM_HISTORY;
    ssa_result result = ssa_check_format(frames, decoder->channels, decoder->sample_rate);
    if (result) return result == SSA_ERROR_LIMIT_CLIP ? SSA_ERROR_STREAM_CAPACITY : result;
    uint32_t chunk = decoder->read ? (uint32_t)earlier(capacity / 8, LARGEST_CHUNK) : 0;
    ssa_stream *made =
        ssa_source_create(sizeof *made, frames + chunk, decoder->channels, decoder->sample_rate);
    if (!made) return SSA_ERROR_MEMORY;
    made->source.is_stream = true;
    made->source.frames = (int64_t)frames;
    made->decoder = *decoder;
    made->chunk = ssa_source_plane(&made->source, decoder->channels);
    made->chunk_frames = chunk;
    bool known = decoder->frames > 0 && decoder->frames < SSA_NEVER;
    atomic_store(&made->source.length, known ? (int64_t)decoder->frames : SSA_NEVER);
    atomic_store(&made->broken_at, SSA_NEVER);
    *stream = made;
    return SSA_OK;
}

ssa_result ssa_stream_create(uint32_t capacity, uint32_t channels, uint32_t sample_rate,
                             ssa_stream **stream) {
    ssa_decoder none = {.channels = channels, .sample_rate = sample_rate};
    return stream ? create(&none, capacity, stream) : SSA_ERROR_NULL;
}

ssa_result ssa_stream_open(const ssa_decoder *decoder, uint32_t capacity, ssa_stream **stream) {
    return decoder && decoder->read && stream ? create(decoder, capacity, stream) : SSA_ERROR_NULL;
}

void ssa_stream_release(ssa_stream *stream) {
    if (stream) ssa_source_release(&stream->source);
}

uint32_t ssa_stream_buffered(const ssa_stream *stream) {
    if (!stream) return 0;
    int64_t played = atomic_load(&stream->played);
    return (uint32_t)(atomic_load(&stream->written) - played);
}

uint32_t ssa_stream_room(const ssa_stream *stream) {
    if (!stream) return 0;
    return (uint32_t)(stream->source.frames - STREAM_HISTORY) - ssa_stream_buffered(stream);
}

bool ssa_stream_ended(const ssa_stream *stream) {
    return stream && atomic_load(&stream->voice_ended);
}

static void append(ssa_stream *stream, const float *samples, int64_t frames) {
    ssa_source *ring = &stream->source;
    int64_t written = atomic_load(&stream->written), at = written % ring->frames;
    int64_t before_wrap = earlier(frames, ring->frames - at);
    ssa_source_store(ring, at, samples, before_wrap);
    ssa_source_store(ring, 0, samples + before_wrap * ring->channels, frames - before_wrap);
    atomic_store(&stream->written, written + frames);
}

/* ---- Written by the host ---- */

ssa_result ssa_stream_write(ssa_stream *stream, const float *samples, uint32_t frames) {
    if (!stream || (!samples && frames)) return SSA_ERROR_NULL;
    if (stream->decoder.read) return SSA_ERROR_STREAM_KIND;
    if (frames > ssa_stream_room(stream)) return SSA_ERROR_STREAM_FULL;
    if (!ssa_are_sound(samples, (size_t)frames * stream->source.channels)) return SSA_ERROR_SAMPLES;
    atomic_store(&stream->source.length, SSA_NEVER);
    if (frames) append(stream, samples, frames);
    return SSA_OK;
}

ssa_result ssa_stream_finish(ssa_stream *stream) {
    if (!stream) return SSA_ERROR_NULL;
    if (stream->decoder.read) return SSA_ERROR_STREAM_KIND;
    atomic_store(&stream->source.length, atomic_load(&stream->written));
    return SSA_OK;
}

/* ---- Written from a decoder ---- */

/* Decodes into the chunk. Gives the frames read, or a negative number for a fault. */
static int64_t decode(ssa_stream *stream, int64_t frame, int64_t frames) {
    const ssa_decoder *decoder = &stream->decoder;
    int64_t read = decoder->read(decoder->state, (uint64_t)frame, stream->chunk, (uint32_t)frames);
    if (read < 0 || read > frames) return -1;
    if (read > 0) stream->frames_seen = later(stream->frames_seen, frame + read);
    return ssa_are_sound(stream->chunk, (size_t)read * decoder->channels) ? read : -1;
}

/* A read at `past` has come up empty, perhaps far past the end. Gives false if that is a fault. */
static bool find_length(ssa_stream *stream, int64_t past) {
    if (atomic_load(&stream->source.length) != SSA_NEVER) return false; /* it is cut short */
    while (stream->frames_seen < past) {
        int64_t middle = stream->frames_seen + (past - stream->frames_seen) / 2;
        int64_t read = decode(stream, middle, stream->chunk_frames);
        if (read < 0) return false;
        if (read == 0) past = middle;
    }
    atomic_store(&stream->source.length, stream->frames_seen);
    return true;
}

/* Copies whole passes that are in the ring already, as a seek for each would cost too much. */
static bool repeat(ssa_stream *stream, ssa_loop loop, int64_t written) {
    ssa_source *ring = &stream->source;
    int64_t looped = written - later(stream->first_place, loop.start + stream->shift);
    int64_t pass = loop.end - loop.start, most = earlier(looped, ring->frames / 2);
    if (loop.end == SSA_NEVER || most < pass) return false;
    int64_t distance = most - most % pass;
    int64_t from = (written - distance) % ring->frames, to = written % ring->frames;
    int64_t frames =
        earlier(earlier(distance, stream->chunk_frames), ring->frames - later(from, to));
    for (uint32_t channel = 0; channel < ring->channels; channel++) {
        float *plane = ssa_source_plane(ring, channel);
        memcpy(plane + to, plane + from, (size_t)frames * sizeof(float));
    }
    atomic_store(&stream->written, written + frames);
    return true;
}

/* Writes up to `most` more frames of the timeline. Gives false at its end, or with no room. */
static bool write_on(ssa_stream *stream, int64_t most) {
    if (ssa_stream_room(stream) < stream->chunk_frames) return false;
    int64_t length = atomic_load(&stream->source.length), written = atomic_load(&stream->written);
    bool pads = stream->is_tail && stream->loop.start < length;
    ssa_loop loop = pads ? stream->loop : ssa_loop_within(stream->loop, length);
    int64_t frame = written - stream->shift, in_sound = ssa_frame_in_sound(loop, frame);
    if ((in_sound >= length && !pads) || atomic_load(&stream->broken_at) != SSA_NEVER) return false;
    if (repeat(stream, loop, written)) return true;
    if (in_sound >= length) {
        int64_t frames = earlier(most, loop.end - in_sound);
        memset(stream->chunk, 0, (size_t)frames * stream->source.channels * sizeof(float));
        append(stream, stream->chunk, frames);
        return true;
    }

    int64_t wanted = earlier(most, earlier(loop.end, length) - in_sound);
    int64_t read = decode(stream, in_sound, wanted);
    if (read > 0)
        append(stream, stream->chunk, read);
    else if (read < 0 || !find_length(stream, in_sound))
        atomic_store(&stream->broken_at, frame);
    return true;
}

/* A later request may be half made as this one is read, but then this answer is never used. */
static void answer(ssa_stream *stream) {
    uint32_t request = atomic_load(&stream->requests);
    if (request == atomic_load(&stream->answered)) return;
    stream->first_place = atomic_load(&stream->wanted_place);
    stream->shift = stream->first_place - atomic_load(&stream->wanted_frame);
    atomic_store(&stream->written, stream->first_place);
    atomic_store(&stream->answered, request);
}

void ssa_stream_begin(ssa_stream *stream, int64_t start, ssa_loop loop, bool is_tail) {
    stream->loop = loop;
    stream->is_tail = is_tail;
    stream->shift = -start;
    int64_t at_hand = stream->decoder.frames_at_hand - start, left;
    do left = at_hand - atomic_load(&stream->written);
    while (left > 0 && write_on(stream, earlier(left, stream->chunk_frames)));
    atomic_store(&stream->answered, 1);
    ssa_stream_request(stream, start, 0); /* only now may another thread fill it */
}

bool ssa_stream_fill_piece(ssa_stream *stream) {
    if (atomic_load(&stream->requests) == 0) return false;
    bool rests = atomic_load(&stream->demand) == DEMAND_NONE;
    if (rests && !stream->is_resting && stream->decoder.rest)
        stream->decoder.rest(stream->decoder.state, false);
    stream->is_resting = rests;
    if (rests) return false;
    answer(stream);
    return write_on(stream, stream->chunk_frames);
}

ssa_result ssa_stream_fill(ssa_stream *stream) {
    if (!stream) return SSA_ERROR_NULL;
    if (!stream->decoder.read) return SSA_ERROR_STREAM_KIND;
    while (ssa_stream_fill_piece(stream)) continue;
    return SSA_OK;
}
