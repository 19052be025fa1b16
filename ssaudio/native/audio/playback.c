#include "audio/playback.h"

#include "audio/streaming.h"
#include "model/stream.h"

/* ---- Rate and place ---- */

void ssa_playback_tune(ssa_playback *voice, const ssa_stage *stage) {
    if (voice->lead) return; /* which sets the pace */
    const ssa_voice_settings *settings = &voice->settings;
    float asked = voice->rate.value * voice->bus_rate.value * voice->lost_lead_rate;
    if (voice->group) asked *= voice->group->rate.value;
    double rate =
        (double)clamp(asked, 1.0f / SSA_MAX_SLOWDOWN, SSA_MAX_RATE) * (double)voice->doppler_shift;
    if (stage->routes[settings->bus].is_music)
        rate *= (double)between(1, stage->tuning.warp_rate, stage->settings.scene.warp);
    double step = rate * settings->sample_rate / (double)stage->format.sample_rate;
    voice->creeping =
        step == 1 && voice->reader.head.fraction != 0 && settings->placement.doppler == 0;
    if (voice->creeping) step += ssa_reader_creep(&voice->reader);
    ssa_reader_set_step(&voice->reader, &stage->resampler, step,
                        ssa_playback_is_fine(voice, stage));
}

/* A glide outlasts a game's frame, so each new rate takes over from one that is still moving. */
static void aim_rates(ssa_playback *voice, const ssa_stage *stage) {
    const ssa_playback *whole = voice->group ? voice->group : voice;
    bool stands = voice->fresh || (ssa_playback_is_held(whole) && whole->presence.value == 0);
    float rate = voice->settings.rate, bus_rate = voice->sends.bus->rate;
    if (!stands && rate == voice->rate.target && bus_rate == voice->bus_rate.target) return;
    uint32_t least = ssa_quanta(&stage->format, 0.04f, 1);
    uint32_t asked = ssa_quanta(&stage->format, voice->settings.rate_fade, least);
    ssa_ramp_follow(&voice->rate, rate, stands ? 0 : asked);
    ssa_ramp_follow(&voice->bus_rate, bus_rate, stands ? 0 : least);
}

void ssa_playback_wake(ssa_playback *voice, const ssa_stage *stage) {
    aim_rates(voice, stage);
    voice->calm_until = SSA_NOT_CALM;
    if (voice->group) voice->group->calm_until = SSA_NOT_CALM;
    (voice->group ? voice->group : voice)->is_settled = false;
    if (voice->kind != VOICE_GROUP) voice->bus_paused = voice->sends.bus->paused;
    ssa_playback_tune(voice, stage);
}

static void follow_motion(ssa_playback *voice, const ssa_stage *stage, ssa_bearing bearing,
                          ssa_point position) {
    ssa_doppler *doppler = &voice->doppler;
    ssa_point listener = stage->settings.listener;
    if (!voice->fresh) {
        ssa_vec3 step = ssa_offset(doppler->listener, listener);
        float retreat =
            -dot(step, ssa_offset(listener, position)) / greater(bearing.distance, 1e-9f);
        float speed_of_sound = stage->tuning.speed_of_sound;
        ssa_follower_move(&doppler->distance, bearing.distance - voice->distance, speed_of_sound);
        ssa_follower_move(&doppler->retreat, retreat, speed_of_sound);
    }
    doppler->listener = listener;
}

void ssa_playback_place(ssa_playback *voice, const ssa_stage *stage) {
    const ssa_placement *placement = &voice->settings.placement;
    if (voice->shares_sends && placement->doppler == 0) return;
    ssa_playback *whole = voice->group ? voice->group : voice;
    ssa_bearing bearing =
        ssa_find_bearing(placement, whole->position, &stage->settings, &stage->tuning);
    if (placement->doppler > 0) follow_motion(voice, stage, bearing, whole->position);
    voice->distance = bearing.distance;
    bool unheard = voice->is_parked || (voice->level == 0 && voice->old_level.value == 0) ||
                   (whole != voice && whole->level == 0);
    float reach = voice->sends.resynth_reach.target;
    ssa_sends_place(&voice->sends, stage, placement, bearing, unheard ? 0 : stage->format.glide);
    if (placement->hazard && (placement->is_shaped || voice->sends.resynth_reach.target != reach))
        whole->calm_until = voice->calm_until = SSA_NOT_CALM;
}

/* ---- Where it ends ---- */

int64_t ssa_playback_find_loop_stop(const ssa_playback *voice, const ssa_playback *looping) {
    const ssa_voice_settings *settings = &voice->settings;
    if (!settings->times && !settings->last_pass) return SSA_NEVER;
    ssa_loop loop = ssa_loop_of(&looping->settings);
    int64_t stop = settings->times ? ssa_end_of_passes(loop, settings->times) : SSA_NEVER;
    if (settings->is_tail && stop != SSA_NEVER) /* its last pass needs no silence */
        stop -= later(loop.end - atomic_load(&settings->source->length), 0);
    if (!settings->last_pass) return stop;
    return earlier(stop, ssa_end_of_pass(loop, looping->reader.head.frame));
}

void ssa_playback_find_end(ssa_playback *voice, const ssa_stage *stage) {
    ssa_source *source = voice->settings.source;
    ssa_stream *stream = source->is_stream ? ssa_stream_of(source) : NULL;
    if (stream && stream->decoder.read) ssa_streaming_steer_decoder(voice, stage);
    if (voice->loop_stop == SSA_NEVER) voice->loop_stop = ssa_playback_find_loop_stop(voice, voice);
    int64_t length = atomic_load(&source->length);
    bool loops = voice->settings.loop.start < length;
    voice->end = earlier(voice->cut, loops ? voice->loop_stop : length);

    ssa_reader *reader = &voice->reader;
    int64_t readable = SSA_NEVER;
    if (stream) {
        voice->end = earlier(voice->end, atomic_load(&stream->broken_at));
        readable = ssa_streaming_readable(voice);
        ssa_streaming_check(voice, stage, readable);
    }
    reader->timeline.end = earlier(voice->end, readable);
    reader->run.end = earlier(reader->run.end, reader->timeline.end);
}

/* A stop that is already behind the head would click, so that one is faded like any other. */
void ssa_playback_plan_stop(ssa_playback *voice) {
    const ssa_voice_settings *settings = &voice->settings;
    int64_t now = (voice->group ? voice->group : voice)->reader.head.frame;
    bool exact = voice->stops_unfaded =
        settings->stop_frame_fade == 0 && settings->stop_frame >= now;
    voice->cut = exact ? settings->stop_frame : SSA_NEVER;
    voice->fade_from = exact ? SSA_NEVER : settings->stop_frame;
    voice->loop_stop = SSA_NEVER;
}

static void fade_out(ssa_playback *voice, const ssa_stage *stage, float seconds) {
    uint32_t quanta = ssa_quanta(&stage->format, seconds, stage->format.declick);
    if (!voice->fading_out || quanta < voice->fade.quanta_left)
        ssa_ramp_start(&voice->fade, 0, quanta);
    voice->fading_out = true;
}

/* ---- Seeks ---- */

void ssa_playback_jump(ssa_playback *voice, const ssa_stage *stage, ssa_playhead head,
                       int64_t begin) {
    const ssa_source *source = voice->settings.source;
    if (source && source->is_stream)
        begin = ssa_streaming_skip(voice, stage, later(head.frame, begin));
    voice->reader.head = head;
    voice->reader.timeline.begin = begin;
    voice->reader.run = (ssa_run){0, 0, 0};
}

void ssa_playback_cross(ssa_playback *voice, const ssa_stage *stage, ssa_playhead head,
                        int64_t begin) {
    voice->old_head = voice->reader.head;
    voice->old_timeline = voice->reader.timeline;
    voice->old_level = ssa_ramp_at(voice->level);
    if (voice->kind != VOICE_GROUP) { /* whose layers each cross, at its level */
        voice->level = 0;
        voice->presence = ssa_ramp_at(0);
    }
    ssa_playback_jump(voice, stage, head, begin);
}

static bool awaits_seek(const ssa_playback *voice) {
    return voice->kind != VOICE_LAYER && voice->seeks_done != voice->settings.seeks;
}

void ssa_playback_seek_if_asked(ssa_playback *voice, const ssa_stage *stage) {
    if (!awaits_seek(voice) || voice->old_level.value > 0) return;
    voice->seeks_done = voice->settings.seeks;
    int64_t frame = voice->settings.seek_frame;
    ssa_playback_cross(voice, stage, (ssa_playhead){frame, 0},
                       voice->phase == VOICE_WAITING ? frame : 0);
    voice->reader.head.frame = later(frame, voice->reader.timeline.begin);
    ssa_playback_plan_stop(voice);
}

/* ---- Settings ---- */

static void follow_settings(ssa_playback *voice, const ssa_stage *stage) {
    const ssa_voice_settings *settings = &voice->settings;
    if (settings->stopping) fade_out(voice, stage, settings->stop_fade);
    if (settings->placement.doppler == 0) voice->doppler_shift = 1;
    ssa_playback_seek_if_asked(voice, stage);
    ssa_sends_touch(&voice->sends, stage, (ssa_touch)settings->touch, voice->fresh);
    ssa_playback_place(voice, stage);
    ssa_playback_wake(voice, stage);
    if (voice->kind == VOICE_PLAIN) ssa_playback_find_end(voice, stage);
}

static void glide_gain(ssa_playback *voice, const ssa_stage *stage, ssa_glide gain) {
    ssa_fader *fader = &voice->gain;
    bool detours = ssa_glide_detours(gain, voice->settings.gain, fader->ramp.quanta_left > 0);
    /* A paused glide would be heard on resuming. */
    bool unheard =
        voice->presence.value == 0 || (voice->group && voice->group->presence.value == 0);
    if (voice->fresh || (unheard && detours)) fader->ramp = ssa_ramp_at(gain.origin);
    uint32_t quanta = ssa_quanta(&stage->format, gain.seconds, stage->format.glide);
    bool jump = fader->ramp.value == gain.target || (unheard && gain.seconds == 0);
    if (detours && fader->ramp.value != gain.origin)
        ssa_fader_start_from(fader, gain.origin, gain.target, quanta, stage->format.glide);
    else
        ssa_fader_start(fader, gain.target, jump ? 0 : quanta);
}

void ssa_playback_begin(ssa_playback *voice, const ssa_stage *stage,
                        const ssa_voice_settings *settings, ssa_point position) {
    const ssa_source *source = settings->source;
    bool is_stream = source && source->is_stream;
    *voice = (ssa_playback){
        .phase = VOICE_WAITING,
        .kind = settings->kind,
        .fresh = true,
        .starved = is_stream,
        .late = is_stream && settings->start > 0, /* from the top, it waits instead */
        .sends = {.bus = stage->strips[settings->bus],
                  .source_channels = settings->channels,
                  .shaping = voice->sends.shaping},
        .position = position,
        .settings = *settings,
        .at = settings->at,
        .after = settings->after,
        .after_frame = settings->after_frame,
        .doppler_shift = 1,
        .share = 1,
        .lost_lead_rate = 1,
    };
    ssa_timeline timeline = {source, settings->start, 0, settings->loop, 0};
    if (is_stream) {
        timeline.loop = (ssa_loop){0, source->frames};
        timeline.shift = -settings->start;
    }
    ssa_reader_init(&voice->reader, timeline, settings->start);
    ssa_playback_plan_stop(voice);
    glide_gain(voice, stage, settings->gain);
    uint32_t fade_in = settings->fade_in > 0 ? ssa_quanta(&stage->format, settings->fade_in, 1) : 0;
    ssa_ramp_start(&voice->fade, 1, fade_in);
    follow_settings(voice, stage);
}

void ssa_playback_change(ssa_playback *voice, const ssa_stage *stage,
                         const ssa_voice_settings *settings) {
    const ssa_voice_settings *old = &voice->settings;
    if (ssa_glide_differs(settings->gain, old->gain)) glide_gain(voice, stage, settings->gain);
    bool ends_differently = settings->stop_frame != old->stop_frame ||
                            settings->stop_frame_fade != old->stop_frame_fade ||
                            settings->last_pass != old->last_pass;
    voice->settings = *settings;
    if (ends_differently && !awaits_seek(voice)) { /* a seek plans its own */
        int64_t finished = ssa_playback_only_rings(voice) ? ssa_playback_finish(voice) : SSA_NEVER;
        ssa_playback_plan_stop(voice);
        voice->loop_stop = finished; /* which cannot be taken back */
    }
    follow_settings(voice, stage);
}

/* ---- A quantum ---- */

static float level_now(const ssa_playback *voice) {
    return voice->gain.ramp.value * voice->share * quarter_sine(voice->fade.value) *
           smoothstep(voice->presence.value);
}

bool ssa_playback_steer(ssa_playback *voice, const ssa_stage *stage) {
    if (voice->reader.head.frame >= voice->fade_from && !awaits_seek(voice))
        fade_out(voice, stage, voice->settings.stop_frame_fade);
    bool absent = ssa_playback_is_held(voice) || voice->is_virtual || voice->late;
    ssa_ramp_follow(&voice->presence, absent ? 0 : 1, stage->format.declick);
    if (voice->fresh) {
        if (absent) voice->presence = ssa_ramp_at(0);
        voice->level = level_now(voice);
        voice->fresh = false;
    }
    return voice->shares_sends || ssa_sends_next(&voice->sends, stage, &voice->settings, false);
}

ssa_slope ssa_playback_next_level(ssa_playback *voice) {
    ssa_fader_next(&voice->gain);
    bool fades =
        voice->kind != VOICE_LAYER || voice->fading_out || ssa_reader_may_fade_in(&voice->reader);
    if (fades) ssa_ramp_next(&voice->fade);
    ssa_ramp_next(&voice->presence);
    ssa_slope level = {voice->level, level_now(voice)};
    voice->level = level.to;
    return level;
}

ssa_reader ssa_playback_next_old_head(ssa_playback *voice, const ssa_stage *stage,
                                      ssa_slope *level) {
    ssa_ramp_follow(&voice->old_level, 0, stage->format.declick);
    level->from = voice->old_level.value;
    level->to = ssa_ramp_next(&voice->old_level);
    ssa_reader reader = voice->reader;
    reader.head = voice->old_head;
    reader.timeline = voice->old_timeline;
    reader.run = (ssa_run){0, 0, 0};
    voice->old_head = ssa_playhead_after(reader.head, reader.step, QUANTUM);
    return reader;
}

static bool envelopes_rest(const ssa_playback *voice) {
    return voice->gain.ramp.quanta_left + (uint64_t)voice->fade.quanta_left == 0 &&
           voice->presence.quanta_left == 0 && voice->old_level.value == 0 && !awaits_seek(voice);
}

void ssa_playback_advance(ssa_playback *voice, const ssa_stage *stage, bool sends_rest) {
    const ssa_voice_settings *settings = &voice->settings;
    ssa_reader_advance(&voice->reader);
    bool moving = settings->placement.doppler > 0;
    if (moving)
        voice->doppler_shift =
            ssa_doppler_next(&voice->doppler, settings->placement.doppler,
                             stage->tuning.speed_of_sound, stage->format.quantum_seconds);
    /* As of this quantum: a group takes its lead's last step only in the next. */
    bool retunes = voice->retuned =
        moving || voice->rate.quanta_left > 0 || voice->bus_rate.quanta_left > 0 || voice->creeping;
    ssa_ramp_next(&voice->rate);
    ssa_ramp_next(&voice->bus_rate);
    if (retunes) ssa_playback_tune(voice, stage);

    sends_rest &= voice->level > 0 || ssa_sends_are_at_rest(&voice->sends);
    bool calm = sends_rest && envelopes_rest(voice) && !retunes && !ssa_playback_is_held(voice) &&
                !(settings->source && settings->source->is_stream);
    voice->calm_until =
        calm ? earlier(voice->end - voice->reader.span, voice->fade_from) : SSA_NOT_CALM;
}

bool ssa_playback_render_changing(ssa_playback *voice, const ssa_stage *stage) {
    if (awaits_seek(voice) || voice->settings.source->is_stream) {
        ssa_playback_seek_if_asked(voice, stage);
        ssa_playback_find_end(voice, stage);
    }
    bool sends_rest = ssa_playback_steer(voice, stage), held = ssa_playback_is_held(voice);
    if (voice->old_level.value > 0) {
        ssa_slope level;
        ssa_reader old = ssa_playback_next_old_head(voice, stage, &level);
        ssa_sends_mix(&voice->sends, stage, &old, level);
    }
    if (held && voice->presence.value == 0) {
        ssa_sends_glide(&voice->sends, stage); /* the old head may still be heard */
        return !ssa_playback_ends_if_held(voice, stage) || voice->old_level.value > 0 ||
               ssa_sends_ring(&voice->sends);
    }

    ssa_sends *sends = &voice->sends;
    ssa_slope level = ssa_playback_next_level(voice);
    if (sends->is_shaped || !ssa_sends_mix_plain(sends, stage, &voice->reader, level)) {
        ssa_sends_mix(sends, stage, &voice->reader, level);
        ssa_sends_glide(sends, stage);
    }
    ssa_playback_advance(voice, stage, sends_rest);
    /* Not while it is held, or what is queued behind it would undo the pause. */
    bool over = ssa_reader_is_past(&voice->reader, voice->end) && !held;
    return !(over || ssa_playback_has_faded(voice)) || voice->old_level.value > 0 ||
           ssa_sends_ring(&voice->sends);
}
