/* The streams that one thread keeps filled. Others hand theirs over through a lock-free list. */
#include <stdlib.h>

#include "model/stream.h"

struct ssa_feeder {
    _Atomic(ssa_stream *) added;
    ssa_stream *streams; /* the feeding thread's own */
};

ssa_result ssa_feeder_create(ssa_feeder **feeder) {
    if (!feeder) return SSA_ERROR_NULL;
    ssa_feeder *made = calloc(1, sizeof *made);
    if (!made) return SSA_ERROR_MEMORY;
    *feeder = made;
    return SSA_OK;
}

ssa_result ssa_feeder_add(ssa_feeder *feeder, ssa_stream *stream) {
    if (!feeder || !stream) return SSA_ERROR_NULL;
    if (!stream->decoder.read) return SSA_ERROR_STREAM_KIND;
    if (atomic_exchange(&stream->has_feeder, true)) return SSA_ERROR_STREAM_PLAYED;
    ssa_source_retain(&stream->source);
    ssa_stream *first = atomic_load(&feeder->added);
    do stream->next_to_feed = first;
    while (!atomic_compare_exchange_weak(&feeder->added, &first, stream));
    return SSA_OK;
}

static void take_added(ssa_feeder *feeder) {
    for (ssa_stream *stream = atomic_exchange(&feeder->added, NULL), *next; stream; stream = next) {
        next = stream->next_to_feed;
        stream->next_to_feed = feeder->streams;
        feeder->streams = stream;
    }
}

static void drop(ssa_stream **link) {
    ssa_stream *stream = *link;
    *link = stream->next_to_feed;
    if (stream->decoder.rest) stream->decoder.rest(stream->decoder.state, true);
    ssa_stream_release(stream);
}

bool ssa_feed(ssa_feeder *feeder) {
    if (!feeder) return false;
    take_added(feeder);
    bool busy = false;
    for (ssa_stream **link = &feeder->streams; *link;) {
        ssa_stream *stream = *link;
        if (ssa_stream_ended(stream)) {
            drop(link);
            continue;
        }
        /* Until the audio thread has seen a voice, it may yet turn out to be out of earshot. */
        if (atomic_load(&stream->demand) != DEMAND_UNKNOWN) busy |= ssa_stream_fill_piece(stream);
        link = &stream->next_to_feed;
    }
    return busy;
}

void ssa_feeder_destroy(ssa_feeder *feeder) {
    if (!feeder) return;
    take_added(feeder);
    while (feeder->streams) drop(&feeder->streams);
    free(feeder);
}
