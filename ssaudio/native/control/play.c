/* The calls that start voices and layers. Each checks all that it is given before it changes any.
 */
#include "control/voice_calls.h"
#include "model/stream.h"

static bool takes_voices(const ssa_engine *engine, ssa_bus bus) {
    return bus == SSA_BUS_AUTO || (is_bus(engine, bus) && bus != SSA_BUS_LIMITER);
}

static bool is_written_by_host(ssa_source *source) {
    return source->is_stream && !ssa_stream_of(source)->decoder.read;
}

static ssa_point position_of(const ssa_play_params *params) {
    ssa_point at = point_of(params->position), more = params->point;
    return (ssa_point){at.x + more.x, at.y + more.y, at.z + more.z};
}

static ssa_result check_params(const ssa_engine *engine, const ssa_play_params *params) {
    if (!takes_voices(engine, params->bus)) return SSA_ERROR_BUS;
    if (!is_gain(params->gain)) return SSA_ERROR_GAIN;
    if (!is_rate(params->rate)) return SSA_ERROR_LIMIT_RATE;
    if (!is_time(params->start) || !is_time(fabs(params->at)) || !is_fade(params->fade_in) ||
        !is_time_or_never(params->after_time) || !is_fade(params->pickup))
        return SSA_ERROR_TIME;
    if (!is_time(params->loop_start) || !is_time(params->loop_end)) return SSA_ERROR_LOOP;
    if (!is_place(vec3_of(position_of(params)))) return SSA_ERROR_POSITION;
    if (!is_quantity(SSA_QUANTITY_PAN, params->pan)) return SSA_ERROR_PAN;
    if (!is_quantity(SSA_QUANTITY_OCCLUSION, params->occlusion)) return SSA_ERROR_OCCLUSION;
    if (!is_cutoff(params->cutoff) && params->cutoff != 0) return SSA_ERROR_CUTOFF;
    if (!is_within(params->spread, 0, 1)) return SSA_ERROR_SPREAD;
    if (!isfinite(params->pressure)) return SSA_ERROR_NOT_FINITE;
    return is_touch(params->touch) ? SSA_OK : SSA_ERROR_TOUCH;
}

static ssa_result describe_loop(ssa_source *source, double start, double end, ssa_loop *loop) {
    if (!is_time(start) || !is_time(end)) return SSA_ERROR_LOOP;
    if (is_written_by_host(source)) return SSA_ERROR_STREAM_LOOP;
    int64_t length = atomic_load(&source->length);
    loop->start = frame_at(start, source->sample_rate);
    loop->end = end > 0 ? frame_at(end, source->sample_rate) : length;
    return loop->start < loop->end && loop->end <= length ? SSA_OK : SSA_ERROR_LOOP;
}

/* All that a plain voice and a group have in common. `source` gives the timeline its frames. */
static ssa_result describe_voice(const ssa_engine *engine, const ssa_source *source,
                                 const ssa_play_params *params, ssa_voice_settings *voice) {
    ssa_result result = check_params(engine, params);
    if (result) return result;
    ssa_bus usual_bus = params->positioned ? SSA_BUS_AIR : SSA_BUS_GAME;
    float cutoff = params->cutoff > 0 ? within_cutoffs(params->cutoff) : SSA_CUTOFF_OPEN;
    *voice = (ssa_voice_settings){
        .placement = {.pan = params->pan,
                      .positioned = params->positioned,
                      .hazard = params->hazard,
                      .is_shaped =
                          params->occlusion + params->spread > 0 || cutoff < SSA_CUTOFF_OPEN,
                      .occlusion = params->occlusion,
                      .cutoff = cutoff,
                      .spread = params->spread,
                      .way = {.gain = 1}},
        .bus = params->bus == SSA_BUS_AUTO ? usual_bus : params->bus,
        .sample_rate = source->sample_rate,
        .channels = source->channels,
        .start = frame_at(params->start, source->sample_rate),
        .loop = SSA_NO_LOOP,
        .at = frame_at(params->at, (uint32_t)engine->mixer.stage.format.sample_rate),
        .stop_frame = SSA_NEVER,
        .times = params->times,
        .gain = {params->gain, params->gain, 0, 0},
        .rate = params->rate,
        .pressure = clamp(params->pressure, 0, 1),
        .fade_in = params->fade_in,
        .priority = params->priority,
        .touch = params->touch,
        .paused = params->paused,
    };
    const ssa_voice_settings *awaited = ssa_find_voice(engine, params->after);
    if (awaited) {
        voice->after = params->after;
        voice->after_frame = frame_at(params->after_time, awaited->sample_rate);
        voice->pickup = frame_at((double)params->pickup, awaited->sample_rate);
    }
    result = ssa_place_falloff(&voice->placement, &params->falloff);
    return result ? result : ssa_place_cone(&voice->placement, &params->cone);
}

/* ---- Slots ---- */

static ssa_result make_room(ssa_engine *engine, uint64_t voices) {
    if (engine->free_count < voices) ssa_reclaim_voices(engine);
    bool fit = voices <= engine->free_count + (SSA_MAX_LIVE_VOICES - engine->slots_used);
    return fit ? SSA_OK : SSA_ERROR_LIMIT_LIVE_VOICES;
}

static bool claim(ssa_source *source) {
    return !source->is_stream || !atomic_exchange(&ssa_stream_of(source)->has_voice, true);
}

static uint32_t take_slot(ssa_engine *engine) {
    if (engine->free_count > 0) return engine->free_slots[--engine->free_count];
    ssa_mailbox_prepare_slot(&engine->mailbox, &engine->draft, engine->slots_used);
    ssa_mixer_prepare_slot(&engine->mixer, engine->slots_used);
    return engine->slots_used++;
}

/* Puts a voice in the draft. There must be room, and its source must have been claimed. */
static ssa_voice admit(ssa_engine *engine, ssa_voice_settings *voice, ssa_point position) {
    ssa_source *source = voice->source;
    if (source) {
        ssa_source_retain(source);
        engine->sources_played++;
        if (is_written_by_host(source)) {
            voice->start = 0;
        } else if (source->is_stream) {
            ssa_stream_begin(ssa_stream_of(source), voice->start, voice->loop, voice->is_tail);
        }
    }
    uint32_t slot = take_slot(engine);
    voice->id = engine->occupants[slot] = ++engine->plays << SLOT_BITS | slot;
    engine->draft.voices[slot] = *voice;
    engine->draft.positions[slot] = position;
    engine->has_position[slot] = voice->placement.positioned && voice->kind != VOICE_LAYER;
    ssa_slot_set_add(&engine->draft.changed_voices, slot);
    atomic_store_explicit(&engine->mailbox.reports[slot].frame, 0, memory_order_relaxed);
    atomic_store_explicit(&engine->mailbox.reports[slot].state, 0, memory_order_relaxed);
    return voice->id;
}

/* ---- Plain voices ---- */

static ssa_result play(ssa_engine *engine, ssa_source *source, const ssa_play_params *params,
                       ssa_voice *handle) {
    ssa_voice_settings voice;
    ssa_result result = describe_voice(engine, source, params, &voice);
    if (!result && params->loop)
        result = describe_loop(source, params->loop_start, params->loop_end, &voice.loop);
    if (!result) result = make_room(engine, 1);
    if (result) return result;
    if (!claim(source)) return SSA_ERROR_STREAM_PLAYED;
    voice.source = source;
    admit(engine, &voice, position_of(params));
    if (handle) *handle = voice.id;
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

/* ---- Layers ---- */

static ssa_source *source_of(const ssa_layer *layer) {
    return layer->clip ? &layer->clip->source : &layer->stream->source;
}

static ssa_result check_layer(const ssa_engine *engine, const ssa_layer *layer) {
    if (!layer->clip == !layer->stream) return SSA_ERROR_LAYER;
    if (!takes_voices(engine, layer->bus)) return SSA_ERROR_BUS;
    if (!is_gain(layer->gain)) return SSA_ERROR_GAIN;
    if (!is_rate(layer->rate)) return SSA_ERROR_LIMIT_RATE;
    if (!is_time(layer->delay) || !is_time(layer->enter) || !is_fade(layer->fade_in))
        return SSA_ERROR_TIME;
    ssa_loop loop;
    if (!layer->loop) return SSA_OK;
    ssa_result result = describe_loop(source_of(layer), layer->loop_start, layer->loop_end, &loop);
    return !result && layer->tail && loop.end == SSA_NEVER ? SSA_ERROR_LOOP : result;
}

/* Puts a layer in the draft. It must have been checked, and its source claimed. */
static ssa_voice add_layer(ssa_engine *engine, ssa_voice_settings *group, const ssa_layer *given) {
    ssa_source *source = source_of(given);
    ssa_voice_settings layer = {
        .placement = group->placement,
        .bus = given->bus == SSA_BUS_AUTO ? group->usual_bus : given->bus,
        .source = source,
        .sample_rate = source->sample_rate,
        .channels = source->channels,
        .loop = SSA_NO_LOOP,
        .stop_frame = SSA_NEVER,
        .times = given->times,
        .gain = {given->gain, given->gain, 0, 0},
        .rate = given->rate,
        .pressure = group->pressure,
        .fade_in = given->fade_in,
        .priority = group->priority,
        .touch = group->touch,
        .kind = VOICE_LAYER,
        .from_start = given->from_start,
        .is_tail = given->loop && given->tail,
        .group = group->id,
        .next_layer = group->next_layer,
        .delay = frame_at(given->delay, group->sample_rate),
        .enter = frame_at(given->enter, group->sample_rate),
    };
    if (given->loop) describe_loop(source, given->loop_start, given->loop_end, &layer.loop);
    if (layer.is_tail) {
        layer.lag = given->tail * (layer.loop.end - layer.loop.start);
        layer.loop = (ssa_loop){layer.loop.start + layer.lag, layer.loop.end + layer.lag};
    }

    /* The audio thread decides where it joins. This guess lets a stream be ready by then. */
    const ssa_voice_settings *lead = given->leads ? NULL : ssa_find_voice(engine, group->lead);
    int64_t enter = later(layer.enter, ssa_voice_frame(engine, group));
    layer.origin = layer.delay + (layer.from_start ? enter : 0);
    double start = (double)later(enter - layer.origin, 0) * ssa_layer_pace(&layer, group, lead);
    layer.start = (int64_t)fmin(start, (double)SSA_NEVER / 2);
    if (layer.is_tail) layer.start = later(layer.start, layer.loop.start);

    group->next_layer = admit(engine, &layer, (ssa_point){0, 0, 0});
    if (!lead) group->lead = layer.id;
    return layer.id;
}

static bool claim_all(const ssa_layer *layers, uint32_t count) {
    uint32_t claimed = 0;
    while (claimed < count && claim(source_of(&layers[claimed]))) claimed++;
    for (uint32_t i = 0; claimed < count && i < claimed; i++)
        if (layers[i].stream) atomic_store(&layers[i].stream->has_voice, false);
    return claimed == count;
}

ssa_result ssa_play_layers(ssa_engine *engine, const ssa_layer *layers, uint32_t count,
                           const ssa_play_params *params, ssa_voice *voice, ssa_voice *handles) {
    if (!engine || !layers || !params) return SSA_ERROR_NULL;
    ssa_result result = count ? make_room(engine, (uint64_t)count + 1) : SSA_ERROR_LAYER;
    for (uint32_t i = 0; !result && i < count; i++) result = check_layer(engine, &layers[i]);
    ssa_voice_settings described;
    if (!result) result = describe_voice(engine, source_of(&layers[0]), params, &described);
    if (result) return result;
    if (!claim_all(layers, count)) return SSA_ERROR_STREAM_PLAYED;

    described.kind = VOICE_GROUP;
    described.usual_bus = described.bus;
    if (layers[0].bus != SSA_BUS_AUTO) described.bus = layers[0].bus;
    ssa_voice_settings *group =
        ssa_edit_voice(engine, admit(engine, &described, position_of(params)));
    for (uint32_t i = 0; i < count; i++) {
        ssa_voice layer = add_layer(engine, group, &layers[i]);
        if (handles) handles[i] = layer;
    }
    if (voice) *voice = described.id;
    return SSA_OK;
}

ssa_result ssa_add_layer(ssa_engine *engine, ssa_voice voice, const ssa_layer *layer,
                         ssa_voice *handle) {
    if (!engine || !layer) return SSA_ERROR_NULL;
    ssa_result result = check_layer(engine, layer);
    if (!result) result = make_room(engine, 1);
    if (result) return result;
    const ssa_voice_settings *group = ssa_find_voice(engine, voice);
    if (group && group->kind != VOICE_GROUP) return SSA_ERROR_LAYER;
    if (!claim(source_of(layer))) return SSA_ERROR_STREAM_PLAYED;
    if (!group && layer->stream) atomic_store(&layer->stream->voice_ended, true);
    ssa_voice added = group ? add_layer(engine, ssa_edit_voice(engine, voice), layer) : 0;
    if (handle) *handle = added;
    return SSA_OK;
}
