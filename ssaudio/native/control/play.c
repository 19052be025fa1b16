/* The calls that start voices. */
#include "control/voice_calls.h"

static ssa_result check_params(const ssa_engine *engine, const ssa_play_params *params) {
    if (params->bus != SSA_BUS_AUTO &&
        (!is_bus(engine, params->bus) || params->bus == SSA_BUS_LIMITER))
        return SSA_ERROR_BUS;
    if (!is_gain(params->gain)) return SSA_ERROR_GAIN;
    if (!is_rate(params->rate)) return SSA_ERROR_LIMIT_RATE;
    if (!is_time(params->start) || !is_time(fabs(params->at)) || !is_fade(params->fade_in) ||
        !is_time_or_never(params->after_time))
        return SSA_ERROR_TIME;
    if (!is_time(params->loop_start) || !is_time(params->loop_end)) return SSA_ERROR_LOOP;
    if (!is_place(params->position)) return SSA_ERROR_POSITION;
    if (!isfinite(params->pressure)) return SSA_ERROR_NOT_FINITE;
    return is_touch(params->touch) ? SSA_OK : SSA_ERROR_TOUCH;
}

static ssa_result describe(const ssa_engine *engine, ssa_source *source,
                           const ssa_play_params *params, ssa_voice_settings *voice) {
    ssa_result result = check_params(engine, params);
    if (result) return result;
    uint32_t rate = source->sample_rate;
    ssa_bus usual_bus = params->positioned ? SSA_BUS_AIR : SSA_BUS_GAME;
    *voice = (ssa_voice_settings){
        .placement = {.positioned = params->positioned, .hazard = params->hazard},
        .bus = params->bus == SSA_BUS_AUTO ? usual_bus : params->bus,
        .source = source,
        .start = source->is_stream ? 0 : frame_at(params->start, rate),
        .loop_end = SSA_NEVER,
        .at = frame_at(params->at, (uint32_t)engine->mixer.stage.format.sample_rate),
        .stop_frame = SSA_NEVER,
        .gain = {params->gain, params->gain, 0},
        .rate = params->rate,
        .pressure = clamp(params->pressure, 0, 1),
        .fade_in = params->fade_in,
        .priority = params->priority,
        .touch = params->touch,
        .paused = params->paused,
    };
    if (params->loop) {
        voice->loop_start = frame_at(params->loop_start, rate);
        voice->loop_end = params->loop_end > 0 ? frame_at(params->loop_end, rate) : source->frames;
        if (source->is_stream) return SSA_ERROR_STREAM_LOOP;
        if (voice->loop_start >= voice->loop_end || voice->loop_end > source->frames)
            return SSA_ERROR_LOOP;
    }
    const ssa_voice_settings *leader = ssa_find_voice(engine, params->after);
    if (leader) {
        voice->after = params->after;
        voice->after_frame = frame_at(params->after_time, leader->source->sample_rate);
    }
    result = ssa_place_falloff(&voice->placement, &params->falloff);
    return result ? result : ssa_place_cone(&voice->placement, &params->cone);
}

static uint32_t take_slot(ssa_engine *engine) {
    if (engine->free_count > 0) return engine->free_slots[--engine->free_count];
    ssa_mixer_prepare_slot(&engine->mixer, engine->slots_used);
    return engine->slots_used++;
}

static ssa_result play(ssa_engine *engine, ssa_source *source, const ssa_play_params *params,
                       ssa_voice *voice) {
    ssa_voice_settings settings;
    ssa_result result = describe(engine, source, params, &settings);
    if (result) return result;
    if (engine->free_count == 0) ssa_reclaim_voices(engine);
    if (engine->free_count == 0 && engine->slots_used == SSA_MAX_LIVE_VOICES)
        return SSA_ERROR_LIMIT_LIVE_VOICES;
    if (source->is_stream && atomic_exchange(&source->has_voice, true))
        return SSA_ERROR_STREAM_PLAYED;

    uint32_t slot = take_slot(engine);
    settings.id = engine->occupants[slot] = ++engine->plays << SLOT_BITS | slot;
    ssa_source_retain(source);
    engine->draft.voices[slot] = settings;
    engine->draft.positions[slot] = params->position;
    ssa_slot_set_add(&engine->draft.changed_voices, slot);
    atomic_store_explicit(&engine->mailbox.reports[slot].frame, 0, memory_order_relaxed);
    atomic_store_explicit(&engine->mailbox.reports[slot].state, 0, memory_order_relaxed);
    if (voice) *voice = settings.id;
    return SSA_OK;
}

ssa_result ssa_play(ssa_engine *engine, ssa_clip *clip, const ssa_play_params *params,
                    ssa_voice *voice) {
    return engine && clip && params ? play(engine, &clip->source, params, voice) : SSA_ERROR_NULL;
}

ssa_result ssa_play_stream(ssa_engine *engine, ssa_stream *stream, const ssa_play_params *params,
                           ssa_voice *voice) {
    return engine && stream && params ? play(engine, &stream->source, params, voice)
                                      : SSA_ERROR_NULL;
}
