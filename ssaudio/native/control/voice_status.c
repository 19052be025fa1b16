/* What a host can read of a voice: its draft, and what the audio thread last reported. */
#include "control/engine.h"

/* Until the audio thread has started the voice, or made its seek, it is where it was told to be. */
static int64_t frame_on_timeline(const ssa_voice_settings *settings, const ssa_voice_report *report,
                                 uint32_t state) {
    uint32_t seeks_pending = (state >> REPORT_SEEK_SHIFT ^ settings->seeks) << REPORT_SEEK_SHIFT;
    if (seeks_pending) return settings->seek_frame;
    if (!(state & REPORT_STARTED)) return settings->start;
    return later(atomic_load(&report->frame), settings->seeks ? 0 : settings->start);
}

ssa_result ssa_get_voice(const ssa_engine *engine, ssa_voice voice, ssa_voice_status *status) {
    if (!engine || !status) return SSA_ERROR_NULL;
    *status = (ssa_voice_status){.playing = false};
    const ssa_voice_settings *settings = ssa_find_voice(engine, voice);
    if (!settings) return SSA_OK;
    const ssa_voice_report *report = &engine->mailbox.reports[ssa_slot_of(voice)];
    uint32_t state = atomic_load(&report->state);
    if (state & REPORT_ENDED) return SSA_OK;

    const ssa_stage *stage = &engine->mixer.stage;
    const ssa_scene *scene = &engine->draft.scene.scene;
    const ssa_placement *placement = &settings->placement;
    ssa_vec3 position = engine->draft.positions[ssa_slot_of(voice)];
    ssa_bearing bearing = ssa_find_bearing(placement, position, scene, &stage->tuning);
    float gain = settings->gain.target, carried = gain * bearing.falloff;
    float air = ssa_source_air_gain(&stage->routes[settings->bus], settings->pressure);
    float resynth = ssa_resynth_reach(placement, bearing.distance, scene, &stage->tuning) *
                    ssa_vacuum_between(scene->pressure, settings->pressure);
    int64_t frame = frame_on_timeline(settings, report, state);
    double rate = settings->source->sample_rate;
    *status = (ssa_voice_status){
        .time = (double)ssa_frame_in_source(frame, settings->loop_start, settings->loop_end) / rate,
        .elapsed = (double)frame / rate,
        .position = position,
        .gain = gain,
        .rate = settings->rate,
        .distance = bearing.distance,
        .falloff = bearing.falloff,
        .bus_send = carried * air,
        .resynth_send = carried * resynth,
        .touch_send = settings->touch ? gain : 0,
        .pressure = settings->pressure,
        .bus = settings->bus,
        .touch = settings->touch,
        .playing = true,
        .started = state & REPORT_STARTED,
        .stopping = settings->stopping,
        .paused = settings->paused,
        .positioned = placement->positioned,
        .hazard = placement->hazard,
        .is_virtual = state & REPORT_VIRTUAL,
    };
    return SSA_OK;
}
