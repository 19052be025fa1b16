#include "audio/buses.h"

#include "dsp/loudness.h"
#include "model/space.h"

void ssa_buses_init(ssa_buses *buses, const ssa_stage *stage, const ssa_mix *mix, uint64_t seed,
                    ssa_arena *arena) {
    float quantum = stage->format.quantum_seconds;
    buses->cutoff_following = -expm1f(-quantum / stage->tuning.warp_smoothing);
    buses->meter_fall = powf(0.001f, quantum);
    buses->power_following = 1 - buses->meter_fall * buses->meter_fall;
    buses->rush.random = random_bits(&seed);
    ssa_ceiling_init(&buses->ceiling, &stage->format, mix, arena);
    if (mix->wet)
        buses->wet = ssa_wet_create(&stage->format, mix, random_bits(&seed), &stage->resampler,
                                    stage->scratch, arena);
}

void ssa_buses_apply(ssa_buses *buses, ssa_stage *stage, const ssa_packet *packet) {
    const ssa_scene *scene = &stage->settings.scene;
    uint32_t quanta = stage->frame == 0 ? 0 : stage->format.glide;
    ssa_ramp_follow(&buses->master, scene->muted ? 0 : scene->master_volume, quanta);
    ssa_ramp_follow(&buses->sfx, scene->sfx_volume, quanta);
    ssa_ramp_follow(&buses->music, scene->music_volume, quanta);
    ssa_ramp_follow(&buses->dialogue, scene->dialogue_volume, quanta);
    ssa_ramp_follow(&buses->depth, scene->depth, quanta);
    ssa_ramp_follow(&buses->warp, scene->warp, quanta);
    if (stage->frame == 0) stage->pressure = scene->pressure;

    for (uint32_t bus = 0; bus < stage->settings.bus_count; bus++)
        if (packet->changed_buses >> bus & 1) {
            ssa_strip_apply(stage->strips[bus], &stage->format, &packet->buses[bus]);
            buses->has_silenced |= packet->buses[bus].silenced;
            if (stage->frame == 0)
                stage->strips[bus]->audible = ssa_ramp_at(packet->buses[bus].silenced ? 0 : 1);
        }
    for (uint32_t i = 0; packet->ducks_changed && i < stage->settings.duck_count; i++) {
        buses->ducks[i].duck = packet->ducks[i];
        buses->ducks[i].threshold = powf(10, packet->ducks[i].threshold_db / 20);
        stage->strips[packet->ducks[i].source]->ducks = true;
    }
}

/* A duck answers its source's last quantum, so it needs no order among the buses. */
static void duck(ssa_ducking *ducking, ssa_stage *stage) {
    const ssa_duck *rule = &ducking->duck;
    if (stage->strips[rule->source]->heard_peak > ducking->threshold)
        ducking->quanta_left = ssa_quanta(&stage->format, rule->hold, 1);
    else if (ducking->quanta_left > 0)
        ducking->quanta_left--;
    float wanted = ducking->quanta_left ? rule->amount_db : 0;
    if (wanted == 0 && ducking->db == 0) return;
    ducking->deepest_db = greater(rule->amount_db, ducking->db > 0 ? ducking->deepest_db : 0);
    float seconds = wanted > ducking->db ? rule->attack : rule->release;
    float quanta = (float)ssa_quanta(&stage->format, seconds, 1);
    ducking->db = towards(ducking->db, wanted, ducking->deepest_db / quanta);
    stage->strips[rule->target]->duck_db += ducking->db;
}

static void steer_music(ssa_buses *buses, const ssa_stage *stage, ssa_strip_controls *music) {
    const ssa_tuning *tuning = &stage->tuning;
    float warp = stage->settings.scene.warp, wanted = music->cutoff;
    if (warp > 0) wanted *= powf(lesser(1, tuning->warp_cutoff / wanted), warp);
    float next = between(buses->music_cutoff, wanted, buses->cutoff_following);
    bool arrived = stage->frame == 0 || fabsf(next - wanted) < 1e-4f * wanted;
    music->cutoff = buses->music_cutoff = arrived ? wanted : next;
    music->filter_mix = between(music->filter_mix, tuning->warp_filter_mix, buses->warp.value);
    music->room_send += tuning->depth_send * buses->depth.value;
}

static bool is_above_dialogue(const ssa_stage *stage, ssa_bus bus) {
    return stage->settings.above_dialogue >> bus & 1;
}

/* Whether what a bus gives out is yet to be turned down by its parent's `input_volume`. */
static bool awaits_slider(const ssa_stage *stage, ssa_bus bus) {
    return !stage->routes[bus].applies_slider && !is_above_dialogue(stage, bus);
}

/* Works out all of its gains down from the glue. Gives the part of `reach` that lies above it. */
static float find_reach(ssa_strip *strip, const ssa_stage *stage, ssa_bus bus,
                        const ssa_strip_controls *controls, float fader) {
    strip->bus = bus;
    strip->added = (ssa_slope){strip->added.to, 1};
    strip->reach = strip->through = strip->faders = 1;
    if (bus <= SSA_BUS_GLUE) return 1;
    const ssa_strip *parent = stage->strips[stage->routes[bus].parent];
    float above = awaits_slider(stage, bus) ? parent->reach : parent->through;
    strip->through = lesser(above * controls->gain, SSA_MAX_GAIN);
    strip->reach = strip->through * controls->input_volume;
    strip->faders = lesser(parent->faders * fader, SSA_MAX_GAIN);
    if (bus >= SSA_BUILTIN_BUSES) strip->added.to = lesser(parent->added.to * fader, SSA_MAX_GAIN);
    return above;
}

static void steer_strip(ssa_buses *buses, ssa_stage *stage, const ssa_scene *now, ssa_bus bus) {
    ssa_strip *strip = stage->strips[bus];
    const ssa_bus_route *route = &stage->routes[bus];
    const float *params = strip->params;
    float ducked = strip->duck_db == 0 ? 1 : powf(10, -strip->duck_db / 20);
    strip->duck_db = 0;
    atomic_store_explicit(&stage->mailbox->buses[bus].ducked, ducked, memory_order_relaxed);

    float volume = ssa_slider_volume(route->slider, now);
    bool spares = is_above_dialogue(stage, bus), applies = route->applies_slider && !spares;
    float fader = ssa_strip_gain(bus, 1, params, now, &stage->tuning) * ducked;
    ssa_strip_controls controls = {
        .gain = applies ? ssa_strip_gain(bus, volume, params, now, &stage->tuning) * ducked : fader,
        .input_volume = spares ? volume : 1,
        .cutoff = params[SSA_PARAM_CUTOFF],
        .filter_mix = params[SSA_PARAM_FILTER_MIX],
        .severity = params[SSA_PARAM_GLITCH],
        .room_send = params[SSA_PARAM_ROOM_SEND],
        .chorus_send = params[SSA_PARAM_CHORUS_SEND],
    };
    if (bus == SSA_BUS_MUSIC) steer_music(buses, stage, &controls);
    if (bus == SSA_BUS_AIR)
        controls.cutoff = lesser(controls.cutoff, ssa_air_cutoff(now->pressure, &stage->tuning));
    if (bus == SSA_BUS_RESYNTH) {
        int32_t level = stage->settings.scene.resynthesizer;
        controls.severity *= stage->tuning.resynth_severity[level > 0 ? level - 1 : 0];
    }

    /* A send leaves before the faders above it, so it must answer to them itself. */
    float above = find_reach(strip, stage, bus, &controls, fader);
    controls.room_send *= above;
    controls.chorus_send *= above;
    strip->controls = controls;

    float top = bus == SSA_BUS_LIMITER ? 1 : stage->strips[SSA_BUS_GLUE]->controls.gain;
    top *= stage->strips[SSA_BUS_LIMITER]->controls.gain * strip->audible.value;
    atomic_store_explicit(&stage->mailbox->buses[bus].faders, strip->reach * top,
                          memory_order_relaxed);
}

void ssa_buses_steer(ssa_buses *buses, ssa_stage *stage, ssa_strip_controls *before) {
    float pace = ssa_pressure_pace(stage), last_pressure = stage->pressure;
    stage->pressure = towards(last_pressure, stage->settings.scene.pressure, pace);
    ssa_strip *game = stage->strips[SSA_BUS_GAME];
    float flow = ssa_rush_follow(
        &buses->rush, &stage->format, fabsf(stage->pressure - last_pressure) / pace,
        fabsf(stage->settings.scene.pressure - last_pressure) * stage->tuning.pressure_time);
    if (game->paused) flow = 0;
    game->has_input |= ssa_rush_process(&buses->rush, &stage->format, stage->pressure, flow,
                                        stage->settings.rush_gain, game->rows);

    buses->wet_return.from = buses->master.value;
    buses->wet_return.to = ssa_ramp_next(&buses->master);
    ssa_scene now = {.master_volume = buses->master.value,
                     .sfx_volume = ssa_ramp_next(&buses->sfx),
                     .music_volume = ssa_ramp_next(&buses->music),
                     .dialogue_volume = ssa_ramp_next(&buses->dialogue),
                     .depth = ssa_ramp_next(&buses->depth),
                     .warp = ssa_ramp_next(&buses->warp),
                     .pressure = stage->pressure};
    for (uint32_t i = 0; i < stage->settings.duck_count; i++) duck(&buses->ducks[i], stage);
    for (uint32_t bus = 0; bus < stage->settings.bus_count; bus++) {
        ssa_strip *strip = stage->strips[bus];
        if (bus >= buses->steered) steer_strip(buses, stage, &now, (ssa_bus)bus);
        before[bus] = strip->controls;
        if (strip->gliding) ssa_strip_glide(strip, &stage->format);
        steer_strip(buses, stage, &now, (ssa_bus)bus);
    }
    buses->steered = stage->settings.bus_count;
}

/* Takes a strip's output to its sends and its parent. */
static void pass_on(ssa_buses *buses, ssa_stage *stage, uint32_t bus,
                    const ssa_strip_controls *befores) {
    ssa_strip_controls before = befores[bus];
    const ssa_format *format = &stage->format;
    ssa_strip *strip = stage->strips[bus];
    if (buses->wet)
        ssa_wet_send(buses->wet, format, strip->rows,
                     (ssa_slope){before.room_send, strip->controls.room_send},
                     (ssa_slope){before.chorus_send, strip->controls.chorus_send});
    if (bus == SSA_BUS_LIMITER) return;
    ssa_strip *parent = stage->strips[stage->routes[bus].parent];
    ssa_slope volume = {1, 1};
    if (awaits_slider(stage, (ssa_bus)bus))
        volume = (ssa_slope){befores[parent->bus].input_volume, parent->controls.input_volume};
    for (uint32_t channel = 0; channel < format->channels; channel++)
        format->kernels->mix(strip->rows[channel], volume, parent->rows[channel]);
    parent->has_input = true;
    memset(strip->rows, 0, format->channels * sizeof(ssa_row));
}

static void interleave(const ssa_format *format, ssa_row *rows, float *out) {
    if (format->channels == 2) {
        format->kernels->interleave_stereo(rows, out);
        return;
    }
    for (size_t channel = 0; channel < format->channels; channel++)
        for (size_t i = 0; i < QUANTUM; i++) out[i * format->channels + channel] = rows[channel][i];
}

/* Comes before the strips run, while each holds only its voices. */
static void scale_voices(ssa_strip *strip, const ssa_format *format, ssa_slope gain) {
    for (uint32_t channel = 0; strip->has_input && channel < format->channels; channel++)
        format->kernels->scale(strip->rows[channel], gain);
}

/* `rows` must still hold the strip's output. */
static void report_strip(const ssa_buses *buses, const ssa_stage *stage, ssa_strip *strip,
                         float peak) {
    const ssa_format *format = &stage->format;
    float power = 0, fallen = strip->meter > 1e-6f ? strip->meter * buses->meter_fall : 0;
    for (uint32_t channel = 0; peak > 0 && channel < format->channels; channel++)
        power += format->kernels->power(strip->rows[channel]) / (float)format->channels;
    strip->meter = greater(peak, fallen);
    strip->power = strip->meter > 0 ? between(strip->power, power, buses->power_following) : 0;
    ssa_bus_report *report = &stage->mailbox->buses[strip->bus];
    atomic_store_explicit(&report->peak, strip->meter, memory_order_relaxed);
    atomic_store_explicit(&report->power, strip->power, memory_order_relaxed);
    float cutoff = strip->controls.filter_mix > 0.5f ? strip->controls.cutoff : SSA_CUTOFF_OPEN;
    atomic_store_explicit(&report->cutoff, cutoff, memory_order_relaxed);
    atomic_store_explicit(&report->compression, 1 - strip->compressor.gain, memory_order_relaxed);
}

static void measure_loudness(const ssa_stage *stage, ssa_row *rows) {
    const ssa_scene_settings *settings = &stage->settings;
    for (int i = 0; i < SSA_MAX_LOUDNESS_METERS && settings->meters[i]; i++)
        if (settings->meter_starts[i] % 2)
            ssa_loudness_process(settings->meters[i], &stage->format, settings->meter_starts[i],
                                 rows);
}

void ssa_buses_render(ssa_buses *buses, ssa_stage *stage, const ssa_strip_controls *before,
                      float *out) {
    const ssa_format *format = &stage->format;
    for (ssa_bus bus = 0; bus < SSA_MAX_BUSES && stage->settings.above_dialogue >> bus; bus++) {
        ssa_strip *strip = stage->strips[bus];
        scale_voices(strip, format,
                     (ssa_slope){before[bus].input_volume, strip->controls.input_volume});
    }
    for (uint32_t bus = 0; buses->has_silenced && bus < stage->settings.bus_count; bus++) {
        ssa_strip *strip = stage->strips[bus];
        float from = strip->audible.value;
        scale_voices(strip, format, (ssa_slope){from, ssa_ramp_next(&strip->audible)});
    }
    for (uint32_t bus = stage->settings.bus_count; bus-- > 0;) { /* children first */
        ssa_strip *strip = stage->strips[bus];
        strip->peak = strip->heard_peak = 0;
        bool awake = ssa_strip_is_awake(strip);
        if (awake) ssa_strip_process(strip, format, before[bus]);
        if (bus != SSA_BUS_LIMITER && (awake || strip->meter > 0))
            report_strip(buses, stage, strip, strip->peak);
        if (strip->peak > 0) pass_on(buses, stage, bus, before);
    }

    ssa_strip *last = stage->strips[SSA_BUS_LIMITER];
    bool wet = buses->wet &&
               ssa_wet_return(buses->wet, format, stage->frame, buses->wet_return, last->rows);
    size_t bytes = format->channels * sizeof(ssa_row);
    bool sounds = ssa_ceiling_process(&buses->ceiling, format, wet || last->peak > 0, last->rows);
    atomic_store_explicit(&stage->mailbox->ceiling_loss, 1 - buses->ceiling.gain,
                          memory_order_relaxed);
    if (sounds || last->meter > 0) /* the last meter is of the output itself */
        report_strip(buses, stage, last, format->kernels->peak(last->rows, format->channels));
    measure_loudness(stage, last->rows);
    if (sounds) interleave(format, last->rows, out);
    memset(sounds ? (void *)last->rows : out, 0, bytes);
}
