/* The calls that change voices. */
#include "control/voice_calls.h"

/* The draft of a voice, marked as changed. One that has ended gets a stand-in that nothing reads,
 * so its calls are checked like any other's and do nothing. */
static ssa_voice_settings *edit(ssa_engine *engine, ssa_voice voice) {
    ssa_voice_settings *settings = ssa_find_voice(engine, voice);
    if (!settings) return &engine->ended_voice;
    ssa_slot_set_add(&engine->draft.changed_voices, ssa_slot_of(voice));
    return settings;
}

ssa_result ssa_place_falloff(ssa_placement *placement, const ssa_falloff *falloff) {
    if (!is_within(falloff->min_distance, 1e-9f, 1e15f) ||
        !(falloff->max_distance >= falloff->min_distance) || !is_within(falloff->rolloff, 0, 10))
        return SSA_ERROR_RANGE;
    if (!is_within(falloff->doppler, 0, 10)) return SSA_ERROR_DOPPLER;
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
    return ssa_place_falloff(&edit(engine, voice)->placement, falloff);
}

ssa_result ssa_voice_set_cone(ssa_engine *engine, ssa_voice voice, const ssa_cone *cone) {
    if (!engine || !cone) return SSA_ERROR_NULL;
    return ssa_place_cone(&edit(engine, voice)->placement, cone);
}

ssa_result ssa_voice_set_gain(ssa_engine *engine, ssa_voice voice, float gain, float seconds) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_gain(gain)) return SSA_ERROR_GAIN;
    if (!is_fade(seconds)) return SSA_ERROR_TIME;
    ssa_glide_set(&edit(engine, voice)->gain, gain, seconds);
    return SSA_OK;
}

ssa_result ssa_set_gains(ssa_engine *engine, const ssa_voice *voices, const float *gains,
                         uint32_t count) {
    if (!engine || (count && (!voices || !gains))) return SSA_ERROR_NULL;
    for (uint32_t i = 0; i < count; i++)
        if (!is_gain(gains[i])) return SSA_ERROR_GAIN;
    for (uint32_t i = 0; i < count; i++) ssa_glide_set(&edit(engine, voices[i])->gain, gains[i], 0);
    return SSA_OK;
}

ssa_result ssa_set_rates(ssa_engine *engine, const ssa_voice *voices, const float *rates,
                         uint32_t count) {
    if (!engine || (count && (!voices || !rates))) return SSA_ERROR_NULL;
    for (uint32_t i = 0; i < count; i++)
        if (!is_rate(rates[i])) return SSA_ERROR_LIMIT_RATE;
    for (uint32_t i = 0; i < count; i++) edit(engine, voices[i])->rate = rates[i];
    return SSA_OK;
}

ssa_result ssa_voice_set_rate(ssa_engine *engine, ssa_voice voice, float rate) {
    return ssa_set_rates(engine, &voice, &rate, 1);
}

ssa_result ssa_move(ssa_engine *engine, const ssa_voice *voices, const ssa_vec3 *positions,
                    uint32_t count) {
    if (!engine || (count && (!voices || !positions))) return SSA_ERROR_NULL;
    int faults = 0;
    for (uint32_t i = 0; i < count; i++) faults |= !is_place(positions[i]);
    if (faults) return SSA_ERROR_POSITION;

    ssa_packet *draft = &engine->draft;
    for (uint32_t i = 0; i < count; i++) {
        const ssa_voice_settings *settings = ssa_find_voice(engine, voices[i]);
        if (!settings) continue;
        if (!settings->placement.positioned) edit(engine, voices[i])->placement.positioned = true;
        uint32_t slot = ssa_slot_of(voices[i]);
        if (same_place(draft->positions[slot], positions[i])) continue;
        draft->positions[slot] = positions[i];
        ssa_slot_set_add(&draft->moved_voices, slot);
    }
    return SSA_OK;
}

ssa_result ssa_voice_set_position(ssa_engine *engine, ssa_voice voice, const ssa_vec3 *position) {
    if (position || !engine) return ssa_move(engine, &voice, position, 1);
    edit(engine, voice)->placement.positioned = false;
    return SSA_OK;
}

ssa_result ssa_voice_set_priority(ssa_engine *engine, ssa_voice voice, int32_t priority) {
    if (!engine) return SSA_ERROR_NULL;
    edit(engine, voice)->priority = priority;
    return SSA_OK;
}

ssa_result ssa_voice_set_paused(ssa_engine *engine, ssa_voice voice, bool paused) {
    if (!engine) return SSA_ERROR_NULL;
    edit(engine, voice)->paused = paused;
    return SSA_OK;
}

ssa_result ssa_voice_set_hazard(ssa_engine *engine, ssa_voice voice, bool hazard) {
    if (!engine) return SSA_ERROR_NULL;
    edit(engine, voice)->placement.hazard = hazard;
    return SSA_OK;
}

ssa_result ssa_voice_set_pressure(ssa_engine *engine, ssa_voice voice, float pressure) {
    if (!engine) return SSA_ERROR_NULL;
    if (!isfinite(pressure)) return SSA_ERROR_NOT_FINITE;
    edit(engine, voice)->pressure = clamp(pressure, 0, 1);
    return SSA_OK;
}

ssa_result ssa_voice_set_touch(ssa_engine *engine, ssa_voice voice, ssa_touch touch) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_touch((int32_t)touch)) return SSA_ERROR_TOUCH;
    edit(engine, voice)->touch = (int32_t)touch;
    return SSA_OK;
}

ssa_result ssa_voice_seek(ssa_engine *engine, ssa_voice voice, double time) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_time(time)) return SSA_ERROR_TIME;
    ssa_voice_settings *settings = edit(engine, voice);
    if (!settings->source) return SSA_OK;
    settings->seek_frame = earlier(frame_at(time, settings->source->sample_rate),
                                   atomic_load(&settings->source->written));
    settings->seeks++;
    return SSA_OK;
}

ssa_result ssa_voice_stop(ssa_engine *engine, ssa_voice voice, float fade) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_fade(fade)) return SSA_ERROR_TIME;
    ssa_voice_settings *settings = edit(engine, voice);
    settings->stop_fade = settings->stopping ? lesser(settings->stop_fade, fade) : fade;
    settings->stopping = true;
    return SSA_OK;
}

ssa_result ssa_voice_stop_at(ssa_engine *engine, ssa_voice voice, double time, float fade) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_time_or_never(time) || !is_fade(fade)) return SSA_ERROR_TIME;
    ssa_voice_settings *settings = edit(engine, voice);
    if (!settings->source) return SSA_OK;
    settings->stop_frame = frame_at(time, settings->source->sample_rate);
    settings->stop_frame_fade = fade;
    return SSA_OK;
}
