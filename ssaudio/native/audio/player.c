#include "audio/player.h"

static const int64_t NOT_CALM = INT64_MIN;

static void tune(ssa_player *voice, const ssa_stage *stage) {
    const ssa_voice_settings *settings = &voice->settings;
    double rate = (double)settings->rate * (double)voice->doppler_shift;
    if (stage->routes[settings->bus].is_music)
        rate *= (double)between(1, stage->tuning.warp_rate, stage->settings.scene.warp);
    double step = rate * settings->source->sample_rate / (double)stage->format.sample_rate;
    voice->creeping =
        step == 1 && voice->reader.head.fraction != 0 && settings->placement.doppler == 0;
    if (voice->creeping) step += ssa_reader_creep(&voice->reader);
    ssa_reader_set_step(&voice->reader, &stage->resampler, step);
}

void ssa_player_wake(ssa_player *voice, const ssa_stage *stage) {
    voice->calm_until = NOT_CALM;
    tune(voice, stage);
}

void ssa_player_place(ssa_player *voice, const ssa_stage *stage) {
    const ssa_placement *placement = &voice->settings.placement;
    ssa_bearing bearing =
        ssa_find_bearing(placement, voice->position, &stage->settings.scene, &stage->tuning);
    if (placement->doppler > 0 && !voice->fresh)
        ssa_doppler_move(&voice->doppler, bearing.distance - voice->distance,
                         stage->tuning.speed_of_sound);
    voice->distance = bearing.distance;
    bool unheard = voice->level == 0 && voice->old_level.value == 0;
    ssa_sends_place(&voice->sends, stage, placement, bearing, unheard ? 0 : stage->format.glide);
    if (placement->hazard) voice->calm_until = NOT_CALM;
}

int64_t ssa_player_end(const ssa_player *voice) {
    const ssa_source *source = voice->settings.source;
    if (source->is_stream) return earlier(voice->cut, atomic_load(&source->end));
    return earlier(voice->cut, voice->settings.loop_end == SSA_NEVER ? source->frames : SSA_NEVER);
}

static void bound_timeline(ssa_player *voice) {
    int64_t end = earlier(ssa_player_end(voice), atomic_load(&voice->settings.source->written));
    voice->reader.timeline.end = end;
    voice->reader.run.end = earlier(voice->reader.run.end, end);
}

/* An end that is already behind the head would click, so that one is faded like any other. */
static void plan_cut(ssa_player *voice) {
    const ssa_voice_settings *settings = &voice->settings;
    bool exact = settings->stop_frame_fade == 0 && settings->stop_frame >= voice->reader.head.frame;
    voice->cut = exact ? settings->stop_frame : SSA_NEVER;
    bound_timeline(voice);
}

static void fade_out(ssa_player *voice, const ssa_stage *stage, float seconds) {
    uint32_t quanta = ssa_quanta(&stage->format, seconds, stage->format.declick);
    if (!voice->fading_out || quanta < voice->fade.quanta_left)
        ssa_ramp_start(&voice->fade, 0, quanta);
    voice->fading_out = true;
}

static bool awaits_seek(const ssa_player *voice) {
    return voice->seeks_done != voice->settings.seeks;
}

/* The old place fades out while the new one fades in, so the voice's time is right at once. */
static void seek_if_asked(ssa_player *voice) {
    if (!awaits_seek(voice) || voice->old_level.value > 0) return;
    voice->seeks_done = voice->settings.seeks;
    voice->old_head = voice->reader.head;
    voice->old_timeline = voice->reader.timeline;
    voice->old_level = ssa_ramp_at(voice->level);
    voice->level = 0;
    voice->presence = ssa_ramp_at(0);
    int64_t frame = voice->settings.seek_frame;
    bool is_stream = voice->settings.source->is_stream;
    if (is_stream) frame = later(frame, voice->reader.head.frame);
    voice->reader.head = (ssa_playhead){frame, 0};
    /* What a ring holds before that frame is from the old place, and depends on when it was fed. */
    voice->reader.timeline.begin = is_stream || voice->phase == VOICE_WAITING ? frame : 0;
    voice->reader.run = (ssa_run){0, 0, 0};
    plan_cut(voice);
}

static void follow_settings(ssa_player *voice, const ssa_stage *stage) {
    const ssa_voice_settings *settings = &voice->settings;
    if (settings->stopping) fade_out(voice, stage, settings->stop_fade);
    if (settings->placement.doppler == 0) voice->doppler_shift = 1;
    seek_if_asked(voice);
    ssa_sends_touch(&voice->sends, stage, (ssa_touch)settings->touch, voice->fresh);
    ssa_player_place(voice, stage);
    ssa_player_wake(voice, stage);
}

static void glide_gain(ssa_player *voice, const ssa_stage *stage, ssa_glide gain) {
    if (voice->fresh) voice->gain = ssa_ramp_at(gain.origin);
    uint32_t quanta = ssa_quanta(&stage->format, gain.seconds, stage->format.glide);
    bool unheard = voice->presence.value == 0; /* a paused glide would be heard on resuming */
    bool jump = voice->gain.value == gain.target || (unheard && gain.seconds == 0);
    ssa_ramp_start(&voice->gain, gain.target, jump ? 0 : quanta);
}

void ssa_player_begin(ssa_player *voice, const ssa_stage *stage, const ssa_voice_settings *settings,
                      ssa_vec3 position) {
    const ssa_source *source = settings->source;
    *voice = (ssa_player){
        .phase = VOICE_WAITING,
        .fresh = true,
        .starved = source->is_stream,
        .sends = {.bus = stage->strips[settings->bus], .source_channels = source->channels},
        .position = position,
        .settings = *settings,
        .at = settings->at,
        .after = settings->after,
        .after_frame = settings->after_frame,
        .doppler_shift = 1,
    };
    int64_t loop_end = source->is_stream ? source->frames : settings->loop_end;
    ssa_timeline timeline = {source, settings->start, 0, settings->loop_start, loop_end};
    ssa_reader_init(&voice->reader, timeline, settings->start);
    plan_cut(voice);
    glide_gain(voice, stage, settings->gain);
    uint32_t fade_in = settings->fade_in > 0 ? ssa_quanta(&stage->format, settings->fade_in, 1) : 0;
    ssa_ramp_start(&voice->fade, 1, fade_in);
    follow_settings(voice, stage);
}

void ssa_player_change(ssa_player *voice, const ssa_stage *stage,
                       const ssa_voice_settings *settings) {
    const ssa_voice_settings *old = &voice->settings;
    if (ssa_glide_differs(settings->gain, old->gain)) glide_gain(voice, stage, settings->gain);
    bool ends_differently = settings->stop_frame != old->stop_frame ||
                            settings->stop_frame_fade != old->stop_frame_fade;
    voice->settings = *settings;
    if (ends_differently && !awaits_seek(voice)) plan_cut(voice); /* a seek plans its own */
    follow_settings(voice, stage);
}

/* A stream starts to fade while it still has enough left to fade with. */
void ssa_player_check_stream(ssa_player *voice, const ssa_stage *stage) {
    ssa_source *ring = voice->settings.source;
    bound_timeline(voice);
    int64_t written = voice->reader.timeline.end, frame = later(voice->reader.head.frame, 0);
    int64_t needed =
        earlier((int64_t)voice->reader.span * (stage->format.declick + 1), ring->frames / 4);
    bool complete = written >= ssa_player_end(voice);
    bool starved = !complete && written - frame < (voice->starved ? 2 * needed : needed);
    if (starved && !voice->starved && voice->presence.value > 0)
        atomic_fetch_add_explicit(&stage->mailbox->underruns, 1, memory_order_relaxed);
    voice->starved = starved;
    if (!complete && frame > written) voice->reader.head.frame = frame = written;

    if (voice->old_level.value > 0) frame = earlier(frame, voice->old_head.frame);
    frame = later(earlier(frame, written), atomic_load(&ring->played));
    atomic_store(&ring->played, frame);
}

static void render_old_head(ssa_player *voice, const ssa_stage *stage) {
    ssa_ramp_follow(&voice->old_level, 0, stage->format.declick);
    ssa_slope level = {voice->old_level.value, 0};
    level.to = ssa_ramp_next(&voice->old_level);
    ssa_reader reader = voice->reader;
    reader.head = voice->old_head;
    reader.timeline = voice->old_timeline;
    reader.run = (ssa_run){0, 0, 0};
    ssa_sends_mix(&voice->sends, stage, &reader, level);
    ssa_reader_advance(&reader);
    voice->old_head = reader.head;
}

static float level_now(const ssa_player *voice) {
    return voice->gain.value * quarter_sine(voice->fade.value) * smoothstep(voice->presence.value);
}

static bool envelopes_rest(const ssa_player *voice) {
    return voice->gain.quanta_left + (uint64_t)voice->fade.quanta_left == 0 &&
           voice->presence.quanta_left == 0 && voice->old_level.value == 0 && !awaits_seek(voice);
}

bool ssa_player_render_changing(ssa_player *voice, const ssa_stage *stage) {
    const ssa_voice_settings *settings = &voice->settings;
    ssa_reader *reader = &voice->reader;
    seek_if_asked(voice);
    if (settings->source->is_stream) ssa_player_check_stream(voice, stage);
    bool fades = voice->cut == SSA_NEVER && !awaits_seek(voice);
    int64_t fade_from = fades ? settings->stop_frame : SSA_NEVER;
    if (reader->head.frame >= fade_from) fade_out(voice, stage, settings->stop_frame_fade);

    bool held = ssa_player_is_held(voice);
    ssa_ramp_follow(&voice->presence, held || voice->is_virtual ? 0 : 1, stage->format.declick);
    if (voice->fresh) {
        if (voice->is_virtual) voice->presence = ssa_ramp_at(0);
        voice->level = level_now(voice);
        voice->fresh = false;
    }
    bool sends_rest = ssa_sends_next(&voice->sends, stage, settings, false);
    if (voice->old_level.value > 0) render_old_head(voice, stage);
    if (held && voice->presence.value == 0) {
        ssa_sends_glide(&voice->sends, stage); /* the old head may still be heard */
        return !voice->fading_out || voice->old_level.value > 0;
    }

    ssa_ramp_next(&voice->gain);
    ssa_ramp_next(&voice->fade);
    ssa_ramp_next(&voice->presence);
    ssa_slope level = {voice->level, level_now(voice)};
    voice->level = level.to;
    ssa_sends_mix(&voice->sends, stage, reader, level);
    ssa_sends_glide(&voice->sends, stage);
    ssa_reader_advance(reader);

    bool moving = settings->placement.doppler > 0;
    if (moving)
        voice->doppler_shift =
            ssa_doppler_next(&voice->doppler, settings->placement.doppler,
                             stage->tuning.speed_of_sound, stage->format.quantum_seconds);
    if (moving || voice->creeping) tune(voice, stage);

    int64_t end = ssa_player_end(voice);
    bool calm = sends_rest && envelopes_rest(voice) && !moving && !voice->creeping && !held &&
                !settings->source->is_stream;
    voice->calm_until = calm ? earlier(end - reader->span, fade_from) : NOT_CALM;
    /* The resampler rings on for a few frames, which a follower's first frames complete. */
    int64_t rung_out = reader->head.frame - (ssa_reader_is_exact(reader) ? 0 : reader->behind);
    bool over = rung_out >= end && !held; /* or what is queued behind it would undo the pause */
    bool faded = voice->fading_out && voice->fade.quanta_left == 0;
    return !(over || faded) || voice->old_level.value > 0;
}
