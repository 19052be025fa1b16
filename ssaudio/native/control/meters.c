/* The calls that look inside: which voices are live, and how loud they and the buses are. */
#include "control/voice_calls.h"
#include "dsp/loudness.h"
#include "model/stream.h"

/* ---- Buses ---- */

/* Reads all but `output_gain`. */
static ssa_bus_meter read_strip(const ssa_engine *engine, ssa_bus bus) {
    const ssa_bus_report *report = &engine->mailbox.buses[bus];
    float params[SSA_PARAM_COUNT];
    for (int param = 0; param < SSA_PARAM_COUNT; param++)
        params[param] = engine->draft.buses[bus].params[param].target;
    float ceiling = bus == SSA_BUS_LIMITER ? 1 - engine->mailbox.ceiling_loss : 1;
    return (ssa_bus_meter){.level = report->peak,
                           .rms = sqrtf(report->power),
                           .compressed = cosf(report->compression * SSA_HALF_PI_F) * ceiling,
                           .makeup = ssa_compressor_makeup(params),
                           .ducked = report->ducked};
}

ssa_result ssa_meter_bus(const ssa_engine *engine, ssa_bus bus, ssa_bus_meter *meter) {
    ssa_bus_status status;
    ssa_result result = meter ? ssa_get_bus(engine, bus, &status) : SSA_ERROR_NULL;
    if (result) return result;
    float gain = engine->mailbox.buses[bus].faders;
    if (gain < 0) gain = status.silenced || engine->draft.scene.scene.muted ? 0 : status.reach;
    for (ssa_bus each = bus; each >= 0; each = engine->mixer.stage.routes[each].parent) {
        ssa_bus_meter strip = read_strip(engine, each);
        gain = lesser(gain * strip.compressed * strip.makeup, 1e9f);
        if (each == bus) *meter = strip;
    }
    meter->output_gain = gain;
    return SSA_OK;
}

/* ---- Voices ---- */

/* Each bus's output_gain, read when it is first needed. */
typedef struct bus_paths {
    uint64_t known;
    float gains[SSA_MAX_BUSES];
} bus_paths;

static double power_by(const ssa_engine *engine, ssa_bus bus, float send, bus_paths *paths) {
    if (send == 0) return 0;
    if (!(paths->known >> bus & 1)) {
        ssa_bus_meter meter = {.output_gain = 0};
        ssa_meter_bus(engine, bus, &meter);
        paths->gains[bus] = meter.output_gain;
        paths->known |= (uint64_t)1 << bus;
    }
    double gain = (double)send * (double)paths->gains[bus];
    return gain * gain;
}

static float lowest_cutoff(const ssa_engine *engine, ssa_bus bus, float cutoff) {
    const ssa_stage *stage = &engine->mixer.stage;
    for (; bus != SSA_BUS_LIMITER; bus = stage->routes[bus].parent)
        cutoff = lesser(cutoff, engine->mailbox.buses[bus].cutoff);
    return lesser(cutoff, engine->mailbox.buses[SSA_BUS_LIMITER].cutoff);
}

/* One that the audio thread has yet to meet counts as it is about to start. */
static float gain_now(const ssa_engine *engine, const ssa_voice_settings *voice) {
    uint32_t state = ssa_voice_state(engine, voice);
    if (state & (REPORT_ENDED | REPORT_WAITING)) return 0;
    if (state & REPORT_STARTED) return engine->mailbox.reports[ssa_slot_of(voice->id)].level;
    bool held = voice->paused || (voice->source && engine->draft.buses[voice->bus].paused);
    return held || voice->fade_in > 0 ? 0 : voice->gain.target;
}

/* The peak of a plain voice's sound, or a layer's, around its playhead. */
static float own_peak(const ssa_engine *engine, const ssa_voice_settings *voice) {
    ssa_source *source = voice->source;
    if (source->is_stream) return ssa_stream_of(source)->peak;
    ssa_loop loop = ssa_loop_of(voice);
    int64_t frame = ssa_voice_frame(engine, voice), reach = source->sample_rate / 40;
    bool has_looped = frame >= loop.end;
    if (has_looped) frame = ssa_frame_in_sound(loop, frame);
    int64_t first = later(frame - reach, has_looped || voice->is_tail ? loop.start : 0);
    int64_t end = earlier(frame + reach, earlier(loop.end, source->frames));
    uint32_t rows = (uint32_t)(later(end - first, 0) / QUANTUM);
    float peak = 0;
    for (uint32_t channel = 0; channel < source->channels; channel++) {
        float *plane = ssa_source_plane(source, channel);
        if (rows > 0)
            peak = greater(
                peak, engine->mixer.stage.format.kernels->peak((ssa_row *)(plane + first), rows));
        for (int64_t i = first + (int64_t)rows * QUANTUM; i < end; i++)
            peak = greater(peak, fabsf(plane[i]));
    }
    return peak;
}

static void meter_voice(const ssa_engine *engine, const ssa_voice_settings *whole, bus_paths *paths,
                        ssa_voice_meter *meter) {
    ssa_voice_status status;
    ssa_get_voice(engine, whole->id, &status);
    bool is_group = whole->kind == VOICE_GROUP;
    const ssa_voice_settings *voice = is_group ? ssa_next_layer(engine, whole) : whole;
    if (whole->group) whole = ssa_find_voice(engine, whole->group);
    if (!status.playing || !whole) return;
    double power = 0, heard = 0;
    float reach = 0;
    ssa_bus loudest_bus = status.bus;
    double most = 0;
    for (; voice; voice = is_group ? ssa_next_layer(engine, voice) : NULL) {
        ssa_voice_status route;
        float gain = gain_now(engine, voice) * (voice == whole ? 1 : gain_now(engine, whole));
        bool vents = ssa_voice_state(engine, voice) & REPORT_DETAILED;
        float pressure =
            vents ? engine->mailbox.details[ssa_slot_of(voice->id)].pressure : voice->pressure;
        ssa_read_route(engine, voice, whole, gain, pressure, &route);
        const ssa_bus buses[] = {voice->bus, SSA_BUS_RESYNTH,
                                 SSA_BUS_GRAB + voice->touch - SSA_TOUCH_GRAB};
        const float sends[] = {route.bus_send, route.resynth_send, route.touch_send};
        double own = 0;
        for (int i = 0; i < 3; i++) {
            double sent = power_by(engine, buses[i], sends[i], paths);
            if (sent > most) most = sent, loudest_bus = buses[i];
            own += sent;
        }
        power += own;
        if (own > 0) heard += own * pow((double)own_peak(engine, voice), 2);
        reach = greater(reach, voice->placement.max_distance);
    }
    /* Touch and resynthesis pass through walls. */
    float cutoff = loudest_bus == status.bus ? status.cutoff : whole->placement.cutoff;
    *meter = (ssa_voice_meter){.level = (float)sqrt(heard),
                               .output_gain = (float)sqrt(power),
                               .cutoff = lowest_cutoff(engine, loudest_bus, cutoff),
                               .time = (float)status.time,
                               .distance = status.distance,
                               .max_distance = reach,
                               .position = status.position,
                               .bus = loudest_bus,
                               .playing = true,
                               .positioned = status.positioned,
                               .paused = status.paused || engine->draft.buses[status.bus].paused,
                               .is_virtual = status.is_virtual};
}

ssa_result ssa_meter_voices(const ssa_engine *engine, const ssa_voice *voices,
                            ssa_voice_meter *meters, uint32_t count) {
    if (!engine || (count && (!voices || !meters))) return SSA_ERROR_NULL;
    bus_paths paths = {0};
    for (uint32_t i = 0; i < count; i++) {
        meters[i] = (ssa_voice_meter){.playing = false};
        const ssa_voice_settings *voice = ssa_find_voice(engine, voices[i]);
        if (voice) meter_voice(engine, voice, &paths, &meters[i]);
    }
    return SSA_OK;
}

ssa_result ssa_list_voices(const ssa_engine *engine, ssa_voice *voices, uint32_t capacity,
                           uint32_t *count) {
    if (!engine || !count || (capacity && !voices)) return SSA_ERROR_NULL;
    *count = 0;
    for (uint32_t slot = 0; slot < engine->slots_used; slot++) {
        const ssa_voice_settings *voice = ssa_find_voice(engine, engine->occupants[slot]);
        if (!voice || voice->group || ssa_voice_state(engine, voice) & REPORT_ENDED) continue;
        if (*count < capacity) voices[*count] = voice->id;
        ++*count;
    }
    return SSA_OK;
}

ssa_result ssa_voice_set_label(ssa_engine *engine, ssa_voice voice, const ssa_label *label) {
    if (!engine || !label) return SSA_ERROR_NULL;
    ssa_voice_settings *settings = ssa_find_voice(engine, voice);
    if (!settings) return SSA_OK;
    if (!engine->labels)
        engine->labels = ssa_arena_reserve(&engine->arena, SSA_MAX_LIVE_VOICES, sizeof *label);
    engine->arena.failed = false;
    if (!engine->labels) return SSA_ERROR_MEMORY;
    engine->labels[ssa_slot_of(voice)] = *label;
    engine->labels[ssa_slot_of(voice)].name[SSA_LABEL_BYTES - 1] = 0;
    settings->labelled = true;
    return SSA_OK;
}

ssa_result ssa_get_label(const ssa_engine *engine, ssa_voice voice, ssa_label *label) {
    if (!engine || !label) return SSA_ERROR_NULL;
    const ssa_voice_settings *settings = ssa_find_voice(engine, voice);
    bool has_one =
        settings && settings->labelled && !(ssa_voice_state(engine, settings) & REPORT_ENDED);
    *label = has_one ? engine->labels[ssa_slot_of(voice)] : (ssa_label){0};
    return SSA_OK;
}

/* ---- Loudness ---- */

static bool is_running(const ssa_engine *engine, uint32_t meter) {
    return meter < SSA_MAX_LOUDNESS_METERS && engine->draft.scene.meter_starts[meter] % 2;
}

ssa_result ssa_start_loudness(ssa_engine *engine, uint32_t *meter) {
    if (!engine || !meter) return SSA_ERROR_NULL;
    ssa_scene_settings *scene = &engine->draft.scene;
    uint32_t spare = 0;
    while (is_running(engine, spare)) spare++;
    if (spare == SSA_MAX_LOUDNESS_METERS) return SSA_ERROR_LIMIT_LOUDNESS_METERS;
    if (!scene->meters[spare])
        scene->meters[spare] = ssa_loudness_create(&engine->mixer.stage.format, &engine->arena);
    engine->arena.failed = false;
    if (!scene->meters[spare]) return SSA_ERROR_MEMORY;
    scene->meter_starts[spare]++;
    engine->draft.scene_changed = true;
    *meter = spare;
    return SSA_OK;
}

ssa_result ssa_stop_loudness(ssa_engine *engine, uint32_t meter) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_running(engine, meter)) return SSA_ERROR_LOUDNESS_METER;
    engine->draft.scene.meter_starts[meter]++;
    engine->draft.scene_changed = true;
    return SSA_OK;
}

ssa_result ssa_get_loudness(const ssa_engine *engine, uint32_t meter, ssa_loudness *loudness) {
    if (!engine || !loudness) return SSA_ERROR_NULL;
    if (!is_running(engine, meter)) return SSA_ERROR_LOUDNESS_METER;
    const ssa_scene_settings *scene = &engine->draft.scene;
    *loudness = ssa_loudness_read(scene->meters[meter], scene->meter_starts[meter]);
    return SSA_OK;
}
