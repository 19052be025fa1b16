#include "audio/streaming.h"

#include "model/stream.h"

/* The frames that a stream needs in hand to fade out with. */
static int64_t frames_to_fade(const ssa_playback *voice, const ssa_stage *stage) {
    int64_t frames = (int64_t)voice->reader.span * (stage->format.declick + 1);
    return earlier(frames, voice->settings.source->frames / 4);
}

/* Has the decoder write the timeline from `frame` on, where frame `kept` would have been. */
static void ask_decoder(ssa_playback *voice, int64_t frame, int64_t kept) {
    ssa_timeline *timeline = &voice->reader.timeline;
    ssa_stream_request(ssa_stream_of(voice->settings.source), frame, kept + timeline->shift);
    timeline->shift += kept - frame;
}

int64_t ssa_streaming_readable(const ssa_playback *voice) {
    return ssa_stream_readable(ssa_stream_of(voice->settings.source)) -
           voice->reader.timeline.shift;
}

static int64_t next_frame_heard(const ssa_playback *voice) {
    return later(voice->reader.head.frame, voice->reader.timeline.begin);
}

int64_t ssa_streaming_skip(ssa_playback *voice, const ssa_stage *stage, int64_t frame) {
    ssa_stream *stream = ssa_stream_of(voice->settings.source);
    int64_t now = next_frame_heard(voice), readable = ssa_streaming_readable(voice);
    voice->late |= voice->fresh && frame > now && stream->decoder.read; /* it joins in step */
    bool near = frame >= now && frame <= readable + stream->source.frames / 4;
    if (near || !stream->decoder.read) return later(frame, now);

    int64_t kept = earlier(readable, now + frames_to_fade(voice, stage));
    voice->old_timeline.end = earlier(voice->old_timeline.end, kept);
    ask_decoder(voice, frame, kept);
    return frame;
}

static bool is_out_of_earshot(const ssa_playback *voice, const ssa_stage *stage) {
    if (voice->is_virtual) return voice->presence.value == 0 && voice->old_level.value == 0;
    const ssa_sends *sends = voice->shares_sends ? &voice->group->sends : &voice->sends;
    if (sends->falloff > 0 || voice->settings.touch != SSA_TOUCH_NONE) return false;
    /* A pan that is aimed anew each tick only nears 0. */
    float left = sends->is_shaped ? sends->shaping->head.now + sends->shaping->reverb.now : 0;
    for (uint32_t speaker = 0; speaker < stage->format.channels; speaker++)
        left += sends->pan[0][speaker].now;
    for (int touch = 0; touch < TOUCHES; touch++) left += sends->touches[touch].value;
    return left < 1e-6f;
}

void ssa_streaming_steer_decoder(ssa_playback *voice, const ssa_stage *stage) {
    ssa_stream *stream = ssa_stream_of(voice->settings.source);
    /* With no length, only decoding can tell when the voice is over. */
    bool rests =
        is_out_of_earshot(voice, stage) && atomic_load(&stream->source.length) != SSA_NEVER;
    voice->late |= voice->resting;
    if (voice->late && !rests) { /* a decoder that is far behind skips to the head */
        int64_t from = voice->reader.head.frame - STREAM_HISTORY,
                readable = ssa_streaming_readable(voice);
        if (from > readable + (voice->resting ? 0 : stream->source.frames / 4)) {
            ask_decoder(voice, from, readable);
            voice->reader.timeline.begin = from;
            voice->reader.run = (ssa_run){0, 0, 0};
        }
    }
    voice->resting = rests;
    atomic_store_explicit(&stream->demand, rests ? DEMAND_NONE : DEMAND_HEARD,
                          memory_order_release);
    if (rests || !atomic_load(&stage->mailbox->offline)) return;
    int64_t enough =
        next_frame_heard(voice) + 2 * frames_to_fade(voice, stage) + voice->reader.span;
    while (ssa_streaming_readable(voice) < enough && ssa_stream_fill_piece(stream)) continue;
}

/* Only this thread may read a ring, so it keeps the meter. A third of the quanta are enough. */
static void meter(ssa_stream *stream, const ssa_stage *stage, int64_t played) {
    const float FALL = 23; /* 200 dB a second, to be about as quick as a clip's */
    if (stage->frame / QUANTUM % 3) return;
    float peak = atomic_load_explicit(&stream->peak, memory_order_relaxed);
    peak *= 1 - 3 * stage->format.quantum_seconds * FALL;
    int64_t place = played % stream->source.frames - QUANTUM;
    for (uint32_t channel = 0; place >= 0 && channel < stream->source.channels; channel++) {
        ssa_row *last = (ssa_row *)(ssa_source_plane(&stream->source, channel) + place);
        peak = greater(peak, stage->format.kernels->peak(last, 1));
    }
    atomic_store_explicit(&stream->peak, peak, memory_order_relaxed);
}

void ssa_streaming_check(ssa_playback *voice, const ssa_stage *stage, int64_t readable) {
    ssa_stream *stream = ssa_stream_of(voice->settings.source);
    ssa_reader *reader = &voice->reader;
    int64_t frame = next_frame_heard(voice);
    int64_t needed = frames_to_fade(voice, stage) * (voice->starved || voice->late ? 2 : 1);
    bool dry = later(readable, frame) < voice->end && readable - frame < needed && !voice->resting;
    voice->late &= dry;
    if (voice->late) {
        voice->presence = ssa_ramp_at(0);
        voice->level = 0;
    }
    bool starved = dry && !voice->late;
    if (starved && !voice->starved && voice->presence.value > 0 && !voice->fresh)
        atomic_fetch_add_explicit(&stage->mailbox->underruns, 1, memory_order_relaxed);
    voice->starved = starved;
    if (starved && frame > readable && !stream->decoder.read && !voice->group)
        reader->head.frame = readable; /* nothing that a host writes is skipped */

    int64_t played = earlier(frame, readable) + reader->timeline.shift;
    if (voice->old_level.value > 0)
        played = earlier(played, voice->old_head.frame + voice->old_timeline.shift);
    if (voice->level > 0 && played >= atomic_load(&stream->played)) meter(stream, stage, played);
    atomic_store(&stream->played, later(played, atomic_load(&stream->played)));
}
