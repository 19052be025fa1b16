/* The calls that change voices. */
#include "control/voice_calls.h"

#include "model/stream.h"

ssa_voice_settings *ssa_edit_voice(ssa_engine *engine, ssa_voice voice) {
    ssa_voice_settings *settings = ssa_find_voice(engine, voice);
    if (!settings) return &engine->ended_voice;
    ssa_slot_set_add(&engine->draft.changed_voices, ssa_slot_of(voice));
    return settings;
}

/* The voice itself or, for a layer, its group. */
static ssa_voice whole(const ssa_engine *engine, ssa_voice voice) {
    const ssa_voice_settings *settings = ssa_find_voice(engine, voice);
    return settings && settings->group ? settings->group : voice;
}

ssa_result ssa_place_falloff(ssa_placement *placement, const ssa_falloff *falloff) {
    if (!is_quantity(SSA_QUANTITY_MIN_DISTANCE, falloff->min_distance) ||
        !(falloff->max_distance >= falloff->min_distance) ||
        !is_quantity(SSA_QUANTITY_ROLLOFF, falloff->rolloff))
        return SSA_ERROR_RANGE;
    if (!is_quantity(SSA_QUANTITY_DOPPLER, falloff->doppler)) return SSA_ERROR_DOPPLER;
    placement->min_distance = falloff->min_distance;
    placement->max_distance = falloff->max_distance;
    placement->rolloff = falloff->rolloff;
    placement->doppler = falloff->doppler;
    return SSA_OK;
}

ssa_result ssa_place_cone(ssa_placement *placement, const ssa_cone *cone) {
    if (!is_place(cone->direction) || !is_within(cone->inner, 0, 360) ||
        !is_within(cone->outer, cone->inner, 360) || !is_within(cone->outer_gain, 0, 1))
        return SSA_ERROR_CONE;
    const float half_in_radians = (float)SSA_PI / 360;
    placement->cone_direction = ssa_normalised(cone->direction);
    placement->has_cone = dot(placement->cone_direction, placement->cone_direction) > 0;
    placement->cone_inner = cone->inner * half_in_radians;
    placement->cone_outer = cone->outer * half_in_radians;
    placement->outer_gain = cone->outer_gain;
    return SSA_OK;
}

ssa_result ssa_voice_set_falloff(ssa_engine *engine, ssa_voice voice, const ssa_falloff *falloff) {
    if (!engine || !falloff) return SSA_ERROR_NULL;
    ssa_result result = SSA_OK;
    EDIT_EACH (each, engine, voice) result = ssa_place_falloff(&each->placement, falloff);
    return result;
}

ssa_result ssa_voice_set_cone(ssa_engine *engine, ssa_voice voice, const ssa_cone *cone) {
    if (!engine || !cone) return SSA_ERROR_NULL;
    ssa_result result = SSA_OK;
    EDIT_EACH (each, engine, whole(engine, voice)) result = ssa_place_cone(&each->placement, cone);
    return result;
}

ssa_result ssa_voice_set_gain(ssa_engine *engine, ssa_voice voice, float gain, float seconds) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_gain(gain)) return SSA_ERROR_GAIN;
    if (!is_fade(seconds)) return SSA_ERROR_TIME;
    ssa_glide_set(&ssa_edit_voice(engine, voice)->gain, gain, seconds);
    return SSA_OK;
}

ssa_result ssa_set_gains(ssa_engine *engine, const ssa_voice *voices, const float *gains,
                         uint32_t count) {
    if (!engine || (count && (!voices || !gains))) return SSA_ERROR_NULL;
    for (uint32_t i = 0; i < count; i++)
        if (!is_gain(gains[i])) return SSA_ERROR_GAIN;
    for (uint32_t i = 0; i < count; i++)
        ssa_glide_set(&ssa_edit_voice(engine, voices[i])->gain, gains[i], 0);
    return SSA_OK;
}

static void set_rate(ssa_voice_settings *voice, float rate, float seconds) {
    voice->rate = rate;
    voice->rate_fade = seconds;
}

ssa_result ssa_set_rates(ssa_engine *engine, const ssa_voice *voices, const float *rates,
                         uint32_t count) {
    if (!engine || (count && (!voices || !rates))) return SSA_ERROR_NULL;
    for (uint32_t i = 0; i < count; i++)
        if (!is_rate(rates[i])) return SSA_ERROR_LIMIT_RATE;
    for (uint32_t i = 0; i < count; i++) set_rate(ssa_edit_voice(engine, voices[i]), rates[i], 0);
    return SSA_OK;
}

ssa_result ssa_voice_glide_rate(ssa_engine *engine, ssa_voice voice, float rate, float seconds) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_rate(rate)) return SSA_ERROR_LIMIT_RATE;
    if (!is_fade(seconds)) return SSA_ERROR_TIME;
    set_rate(ssa_edit_voice(engine, voice), rate, seconds);
    return SSA_OK;
}

ssa_result ssa_voice_set_rate(ssa_engine *engine, ssa_voice voice, float rate) {
    return ssa_set_rates(engine, &voice, &rate, 1);
}

static void set_positioned(ssa_engine *engine, ssa_voice voice, bool positioned) {
    voice = whole(engine, voice);
    EDIT_EACH (each, engine, voice) each->placement.positioned = positioned;
    if (ssa_find_voice(engine, voice)) engine->has_position[ssa_slot_of(voice)] = positioned;
}

static inline void move(ssa_engine *engine, ssa_voice voice, ssa_point position) {
    if (!ssa_find_voice(engine, voice)) return;
    if (!engine->has_position[ssa_slot_of(voice)]) {
        voice = whole(engine, voice);
        if (!ssa_find_voice(engine, voice)) return;
        if (!engine->has_position[ssa_slot_of(voice)]) set_positioned(engine, voice, true);
    }
    ssa_packet *draft = &engine->draft;
    uint32_t slot = ssa_slot_of(voice);
    if (same_place(draft->positions[slot], position)) return;
    draft->positions[slot] = position;
    ssa_slot_set_add(&draft->moved_voices, slot);
}

ssa_result ssa_move(ssa_engine *engine, const ssa_voice *voices, const ssa_vec3 *positions,
                    uint32_t count) {
    if (!engine || (count && (!voices || !positions))) return SSA_ERROR_NULL;
    int faults = 0;
    for (uint32_t i = 0; i < count; i++) faults |= !is_place(positions[i]);
    if (faults) return SSA_ERROR_POSITION;
    for (uint32_t i = 0; i < count; i++) move(engine, voices[i], point_of(positions[i]));
    return SSA_OK;
}

ssa_result ssa_move_points(ssa_engine *engine, const ssa_voice *voices, const ssa_point *positions,
                           uint32_t count) {
    if (!engine || (count && (!voices || !positions))) return SSA_ERROR_NULL;
    int faults = 0;
    for (uint32_t i = 0; i < count; i++) faults |= !is_place(vec3_of(positions[i]));
    if (faults) return SSA_ERROR_POSITION;
    for (uint32_t i = 0; i < count; i++) move(engine, voices[i], positions[i]);
    return SSA_OK;
}

static ssa_point scaled(double x, double y, double z, ssa_point by) {
    return (ssa_point){x * by.x, y * by.y, z * by.z};
}

ssa_result ssa_move_axes(ssa_engine *engine, const ssa_voice *voices, const double *xs,
                         const double *ys, const double *zs, const ssa_point *scale,
                         uint32_t count) {
    if (!engine || !scale || (count && (!voices || !xs || !ys || !zs))) return SSA_ERROR_NULL;
    ssa_point by = *scale;
    int faults = 0;
    for (uint32_t i = 0; i < count; i++)
        faults |= !is_place(vec3_of(scaled(xs[i], ys[i], zs[i], by)));
    if (faults) return SSA_ERROR_POSITION;
    for (uint32_t i = 0; i < count; i++) move(engine, voices[i], scaled(xs[i], ys[i], zs[i], by));
    return SSA_OK;
}

ssa_result ssa_voice_set_position(ssa_engine *engine, ssa_voice voice, const ssa_vec3 *position) {
    if (position || !engine) return ssa_move(engine, &voice, position, 1);
    set_positioned(engine, voice, false);
    return SSA_OK;
}

ssa_result ssa_voice_set_pan(ssa_engine *engine, ssa_voice voice, float pan) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_quantity(SSA_QUANTITY_PAN, pan)) return SSA_ERROR_PAN;
    EDIT_EACH (each, engine, voice) each->placement.pan = pan;
    return SSA_OK;
}

ssa_result ssa_voice_set_priority(ssa_engine *engine, ssa_voice voice, int32_t priority) {
    if (!engine) return SSA_ERROR_NULL;
    EDIT_EACH (each, engine, voice) each->priority = priority;
    return SSA_OK;
}

ssa_result ssa_voice_set_cap(ssa_engine *engine, ssa_voice voice, uint64_t cap, uint32_t count,
                             bool keep_oldest) {
    if (!engine) return SSA_ERROR_NULL;
    ssa_voice_settings *settings = ssa_edit_voice(engine, voice);
    settings->cap = cap;
    settings->cap_count = count;
    settings->cap_keeps_oldest = keep_oldest;
    return SSA_OK;
}

ssa_result ssa_voice_set_paused(ssa_engine *engine, ssa_voice voice, bool paused) {
    if (!engine) return SSA_ERROR_NULL;
    ssa_edit_voice(engine, whole(engine, voice))->paused = paused;
    return SSA_OK;
}

ssa_result ssa_voice_set_hazard(ssa_engine *engine, ssa_voice voice, bool hazard) {
    if (!engine) return SSA_ERROR_NULL;
    EDIT_EACH (each, engine, whole(engine, voice)) each->placement.hazard = hazard;
    return SSA_OK;
}

ssa_result ssa_voice_set_pressure(ssa_engine *engine, ssa_voice voice, float pressure) {
    if (!engine) return SSA_ERROR_NULL;
    if (!isfinite(pressure)) return SSA_ERROR_NOT_FINITE;
    EDIT_EACH (each, engine, whole(engine, voice)) each->pressure = clamp(pressure, 0, 1);
    return SSA_OK;
}

ssa_result ssa_voice_set_touch(ssa_engine *engine, ssa_voice voice, ssa_touch touch) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_touch((int32_t)touch)) return SSA_ERROR_TOUCH;
    EDIT_EACH (each, engine, whole(engine, voice)) each->touch = (int32_t)touch;
    return SSA_OK;
}

ssa_result ssa_voice_seek(ssa_engine *engine, ssa_voice voice, double time) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_time(time)) return SSA_ERROR_TIME;
    ssa_voice_settings *settings = ssa_edit_voice(engine, whole(engine, voice));
    settings->seek_frame = frame_at(time, settings->sample_rate);
    settings->seeks++;
    ssa_stream *stream =
        settings->source && settings->source->is_stream ? ssa_stream_of(settings->source) : NULL;
    if (stream && !stream->decoder.read)
        settings->seek_frame = earlier(settings->seek_frame, atomic_load(&stream->written));
    for (ssa_voice_settings *layer = settings; (layer = edit_next(engine, layer, settings->id));) {
        if (layer->stopping || layer->stop_frame != SSA_NEVER) ssa_voice_stop(engine, layer->id, 0);
        layer->stop_frame = SSA_NEVER;
        layer->enter = 0;
    }
    return SSA_OK;
}

ssa_result ssa_voice_stop(ssa_engine *engine, ssa_voice voice, float fade) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_fade(fade)) return SSA_ERROR_TIME;
    ssa_voice_settings *settings = ssa_edit_voice(engine, voice);
    settings->stop_fade = settings->stopping ? lesser(settings->stop_fade, fade) : fade;
    settings->stopping = true;
    const ssa_voice_settings *group = ssa_find_voice(engine, settings->group);
    settings->stopped_while_paused =
        (group ? group : settings)->paused || engine->draft.buses[settings->bus].paused;
    return SSA_OK;
}

ssa_result ssa_voice_stop_at(ssa_engine *engine, ssa_voice voice, double time, float fade) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_time_or_never(time) || !is_fade(fade)) return SSA_ERROR_TIME;
    ssa_voice_settings *settings = ssa_edit_voice(engine, voice);
    const ssa_voice_settings *group = ssa_find_voice(engine, settings->group);
    settings->stop_frame = frame_at(time, (group ? group : settings)->sample_rate);
    settings->stop_frame_fade = fade;
    settings->last_pass = false;
    return SSA_OK;
}

ssa_result ssa_voice_end_loop(ssa_engine *engine, ssa_voice voice) {
    if (!engine) return SSA_ERROR_NULL;
    ssa_voice_settings *settings = ssa_edit_voice(engine, whole(engine, voice));
    settings->last_pass = true;
    settings->open = false;
    return SSA_OK;
}

ssa_result ssa_voice_set_open(ssa_engine *engine, ssa_voice voice, bool open) {
    if (!engine) return SSA_ERROR_NULL;
    ssa_edit_voice(engine, whole(engine, voice))->open = open;
    return SSA_OK;
}
