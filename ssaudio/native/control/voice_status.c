/* What a host can read of a voice: its draft, and what the audio thread last reported. */
#include "control/voice_calls.h"

static int64_t reported_frame(const ssa_mailbox *mailbox, uint32_t slot) {
    const ssa_parked_head *parked = &mailbox->parked_heads[slot];
    for (int64_t since; (since = atomic_load(&parked->since));) {
        ssa_playhead head = {atomic_load(&parked->frame), atomic_load(&parked->fraction)};
        int64_t frames = atomic_load(&mailbox->frames_mixed) - since;
        head = ssa_playhead_after(head, atomic_load(&parked->step), frames);
        if (atomic_load(&parked->since) == since) return head.frame;
    }
    return atomic_load(&mailbox->reports[slot].frame);
}

/* Until the audio thread has started the voice, or made its seek, it is where it was told to be. */
int64_t ssa_voice_frame(const ssa_engine *engine, const ssa_voice_settings *voice) {
    uint32_t state = ssa_voice_state(engine, voice);
    uint32_t seeks_pending = (state >> REPORT_SEEK_SHIFT ^ voice->seeks) << REPORT_SEEK_SHIFT;
    if (seeks_pending) return voice->seek_frame;
    if (!(state & REPORT_STARTED)) return voice->start;
    int64_t frame = reported_frame(&engine->mailbox, ssa_slot_of(voice->id));
    return later(frame, voice->seeks || voice->group ? 0 : voice->start);
}

/* `sounding` has the loop, and its sound begins `origin` seconds along the voice's timeline. */
static void read_time(const ssa_engine *engine, const ssa_voice_settings *voice,
                      const ssa_voice_settings *sounding, double origin, ssa_voice_status *status) {
    int64_t frame = ssa_voice_frame(engine, voice);
    status->time = status->elapsed = (double)frame / voice->sample_rate;
    if (!sounding) return;
    ssa_loop loop = ssa_loop_of(sounding);
    if (loop.start == SSA_NEVER) return;
    double rate = sounding->sample_rate;
    status->loop_start = origin + (double)loop.start / rate;
    status->loop_end = loop.end == SSA_NEVER ? HUGE_VAL : origin + (double)loop.end / rate;
    if (sounding != voice) frame = (int64_t)((status->elapsed - origin) * rate + 0.5);
    if (frame >= loop.end) status->time = origin + (double)ssa_frame_in_sound(loop, frame) / rate;
}

void ssa_read_route(const ssa_engine *engine, const ssa_voice_settings *voice,
                    const ssa_voice_settings *whole, float gain, float pressure,
                    ssa_voice_status *status) {
    const ssa_stage *stage = &engine->mixer.stage;
    const ssa_scene *scene = &engine->draft.scene.scene;
    const ssa_placement *placement = &voice->placement;
    ssa_point position = engine->draft.positions[ssa_slot_of(whole->id)];
    ssa_bearing bearing =
        ssa_find_bearing(placement, position, &engine->draft.scene, &stage->tuning);
    float air = ssa_source_air_gain(&stage->routes[voice->bus], pressure);
    float way_air = placement->is_shaped ? ssa_way_pressure(&placement->way) : 1;
    float resynth = ssa_resynth_reach(placement, bearing.distance, scene, &stage->tuning) *
                    ssa_vacuum_between(scene->pressure, lesser(pressure, way_air));
    status->position = vec3_of(position);
    float added = ssa_added_gain(engine, voice->bus);
    status->resynth_send = gain * added * bearing.falloff * resynth;
    status->occlusion = placement->occlusion + placement->way.occlusion;
    status->cutoff = placement->cutoff;
    if (placement->is_shaped) {
        bearing = ssa_follow_way(placement, bearing, &engine->draft.scene, &stage->tuning);
        air *= ssa_occlusion_gain(status->occlusion, &stage->tuning);
        status->cutoff =
            lesser(status->cutoff, ssa_occlusion_cutoff(status->occlusion, &stage->tuning));
    }
    status->distance = bearing.distance;
    status->falloff = bearing.falloff;
    status->bus_send = gain * bearing.falloff * air;
    status->touch_send = voice->touch ? gain * added : 0;
    status->bus = voice->bus;
    uint32_t state = ssa_voice_state(engine, voice);
    status->is_virtual = state & REPORT_VIRTUAL;
    status->share =
        state & REPORT_DETAILED ? engine->mailbox.details[ssa_slot_of(voice->id)].share : 1;
}

static void read_route(const ssa_engine *engine, const ssa_voice_settings *voice,
                       const ssa_voice_settings *whole, ssa_voice_status *status) {
    float gain = voice->gain.target * (whole == voice ? 1 : whole->gain.target);
    ssa_read_route(engine, voice, whole, gain, voice->pressure, status);
}

static void read_layers(const ssa_engine *engine, const ssa_voice_settings *group,
                        ssa_voice_status *status) {
    const ssa_voice_settings *loudest = NULL;
    float most = -1;
    for (const ssa_voice_settings *layer = group; (layer = ssa_next_layer(engine, layer));) {
        status->layers++;
        if (ssa_voice_state(engine, layer) & REPORT_ENDED) continue;
        read_route(engine, layer, group, status);
        float sent = status->bus_send + status->resynth_send + status->touch_send;
        if (sent >= most) most = sent, loudest = layer;
    }
    read_route(engine, loudest ? loudest : group, group, status);
    if (!loudest) status->bus_send = status->resynth_send = status->touch_send = 0;
    const ssa_voice_settings *lead = ssa_find_voice(engine, group->lead);
    read_time(engine, group, lead, lead ? (double)lead->origin / group->sample_rate : 0, status);
}

ssa_result ssa_get_voice(const ssa_engine *engine, ssa_voice voice, ssa_voice_status *status) {
    if (!engine || !status) return SSA_ERROR_NULL;
    *status = (ssa_voice_status){.playing = false};
    const ssa_voice_settings *settings = ssa_find_voice(engine, voice);
    if (!settings) return SSA_OK;
    const ssa_voice_settings *whole =
        settings->group ? ssa_find_voice(engine, settings->group) : settings;
    uint32_t state = ssa_voice_state(engine, settings);
    if (!whole || state & REPORT_ENDED) return SSA_OK;

    *status = (ssa_voice_status){
        .gain = settings->gain.target,
        .rate = settings->rate,
        .pressure = settings->pressure,
        .touch = settings->touch,
        .playing = true,
        .started = state & REPORT_STARTED,
        .waiting = state & REPORT_WAITING,
        .stopping = settings->stopping || whole->stopping || state & REPORT_RINGING,
        .paused = whole->paused,
        .positioned = settings->placement.positioned,
        .hazard = settings->placement.hazard,
        .layered = settings->kind == VOICE_GROUP,
    };
    if (status->layered) {
        read_layers(engine, settings, status);
    } else {
        read_route(engine, settings, whole, status);
        read_time(engine, settings, settings, 0, status);
    }
    return SSA_OK;
}

/* Each bus's reach, read when it is first needed. */
typedef struct bus_reaches {
    uint64_t known;
    float of[SSA_MAX_BUSES];
} bus_reaches;

static float heard_by(const ssa_engine *engine, ssa_bus bus, float send, bus_reaches *reaches) {
    if (send == 0) return 0;
    if (!(reaches->known >> bus & 1)) {
        ssa_bus_status status = {.reach = 0};
        ssa_get_bus(engine, bus, &status);
        reaches->of[bus] = status.reach;
        reaches->known |= (uint64_t)1 << bus;
    }
    return send * reaches->of[bus];
}

/* Raises `gain` and `priority` to those of a plain voice or a layer, if it has more to play. */
static void weigh(const ssa_engine *engine, const ssa_voice_settings *voice, bus_reaches *reaches,
                  float *gain, int32_t *priority) {
    const ssa_voice_settings *whole = voice->group ? ssa_find_voice(engine, voice->group) : voice;
    if (!whole || whole->stopping || voice->stopping ||
        ssa_voice_state(engine, voice) & REPORT_ENDED)
        return;
    ssa_voice_status route;
    read_route(engine, voice, whole, &route);
    ssa_bus touch_bus = SSA_BUS_GRAB + voice->touch - SSA_TOUCH_GRAB;
    *gain = greater(*gain, heard_by(engine, voice->bus, route.bus_send, reaches));
    *gain = greater(*gain, heard_by(engine, SSA_BUS_RESYNTH, route.resynth_send, reaches));
    *gain = greater(*gain, heard_by(engine, touch_bus, route.touch_send, reaches));
    if (voice->priority > *priority) *priority = voice->priority;
}

ssa_result ssa_weigh_voices(const ssa_engine *engine, const ssa_voice *voices, float *gains,
                            int32_t *priorities, uint32_t count) {
    if (!engine || (count && (!voices || !gains || !priorities))) return SSA_ERROR_NULL;
    bus_reaches reaches = {0};
    for (uint32_t i = 0; i < count; i++) {
        gains[i] = -1;
        priorities[i] = INT32_MIN;
        const ssa_voice_settings *voice = ssa_find_voice(engine, voices[i]);
        if (voice && voice->kind != VOICE_GROUP)
            weigh(engine, voice, &reaches, &gains[i], &priorities[i]);
        else
            while (voice && (voice = ssa_next_layer(engine, voice)))
                weigh(engine, voice, &reaches, &gains[i], &priorities[i]);
    }
    return SSA_OK;
}

ssa_result ssa_get_layers(const ssa_engine *engine, ssa_voice voice, ssa_voice *handles,
                          uint32_t capacity) {
    if (!engine || (capacity && !handles)) return SSA_ERROR_NULL;
    const ssa_voice_settings *layer = ssa_find_voice(engine, voice);
    if (!layer || layer->kind != VOICE_GROUP) return SSA_OK;
    for (uint32_t i = 0; i < capacity && (layer = ssa_next_layer(engine, layer)); i++)
        handles[i] = layer->id;
    return SSA_OK;
}
