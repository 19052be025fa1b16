/* Any bytes, read as a mix and then a sequence of calls. Whatever they are, the output is finite
 * and under the ceiling, every play ends exactly once, and no voice is left over. */
#include "choices.h"

enum { SOURCES = 4, MOST_PLAYS = 256, MOST_FRAMES = 8192, FRAME_BUDGET = 40000 };

typedef struct script {
    choices from;
    ssa_config config;
    bool ceiling;
    ssa_engine *engine;
    ssa_clip *clips[SOURCES];
    ssa_stream *streams[SOURCES];
    recording recordings[SOURCES];
    ssa_voice voices[MOST_PLAYS], layer; /* the last that was added */
    bool ended[MOST_PLAYS];
    uint32_t plays;
    ssa_bus newest_bus;
} script;

static float samples[MOST_FRAMES * SSA_MAX_CHANNELS];

static uint32_t length(choices *from) {
    uint32_t frames = 1 + pick(from, 256);
    return one_in(from, 2) ? frames * (1 + pick(from, MOST_FRAMES / 256)) : frames;
}

static void replace_clip(choices *from, ssa_clip **clip) {
    ssa_clip_release(*clip);
    *clip = NULL;
    uint32_t frames = length(from), channels = 1 + pick(from, 2);
    fill(from, samples, (size_t)frames * channels);
    ssa_clip_create(samples, frames, channels, source_rate(from), clip);
}

static void replace_stream(script *s, uint32_t which) {
    choices *from = &s->from;
    ssa_stream_release(s->streams[which]);
    uint32_t capacity = 4095 + length(from), channels = 1 + pick(from, 2);
    if (one_in(from, 2))
        s->streams[which] = open_recording(&s->recordings[which], capacity);
    else
        OK(ssa_stream_create(capacity, channels, source_rate(from), &s->streams[which]));
}

static void feed_stream(choices *from, ssa_stream *stream) {
    uint32_t frames = length(from) - 1, room = ssa_stream_room(stream);
    if (frames > room && !one_in(from, 8)) frames = room;
    fill(from, samples, (size_t)frames * 2);
    ssa_stream_write(stream, samples, frames);
    ssa_stream_fill(stream);
    if (one_in(from, 4)) ssa_stream_finish(stream);
    CHECK(ssa_stream_buffered(stream) <= 4095 + MOST_FRAMES);
}

static void begin(script *s) {
    static const uint32_t RATES[] = {22050, 48000, 44100, 22051, 96000, 192000};
    static const uint32_t LAYOUTS[] = {2, 1, 2, 6, 8}, VOICES[] = {256, 1, 2, 5};
    choices *from = &s->from;
    for (int i = 0; i < SOURCES; i++) replace_clip(from, &s->clips[i]);
    static float recorded[MOST_FRAMES];
    fill_with_noise(recorded, MOST_FRAMES, 1);
    for (uint32_t i = 0; i < SOURCES; i++) {
        uint32_t frames = length(from), sample_rate = source_rate(from);
        s->recordings[i] = (recording){recorded, frames, sample_rate, one_in(from, 2)};
        replace_stream(s, i);
    }

    ssa_mix mix;
    OK(one_in(from, 2) ? ssa_default_mix(&mix) : ssa_flat_mix(&mix));
    mix.room = one_in(from, 8) ? NULL : s->clips[0]; /* a short one is quick to prepare */
    s->ceiling = mix.ceiling = one_in(from, 2);      /* which would hide an infinity */
    mix.true_peak = one_in(from, 8);
    mix.true_peak_db = -1;
    vary_tuning(from, &mix.tuning);
    for (uint32_t left = pick(from, 4); left > 0; left--)
        vary_bus(from, &mix.buses[pick(from, SSA_BUILTIN_BUSES)]);
    for (ssa_bus moved = SSA_BUS_UI; moved < SSA_BUILTIN_BUSES; moved++)
        if (one_in(from, 16)) mix.buses[moved].parent = 1 + (ssa_bus)pick(from, (size_t)moved - 1);

    s->config = test_config(&mix);
    s->config.sample_rate = RATES[pick(from, COUNT(RATES))];
    s->config.channels = LAYOUTS[pick(from, COUNT(LAYOUTS))];
    s->config.max_voices = VOICES[pick(from, COUNT(VOICES))];
    ssa_instruction_set set = (ssa_instruction_set)pick(from, 4);
    if (!instructions_under_test && ssa_cpu_has(set)) s->config.instruction_set = (int32_t)set;
    s->engine = create_engine(s->config);
    OK(ssa_set_offline(s->engine, one_in(from, 2)));
    s->config.mix = NULL;
    s->newest_bus = SSA_BUS_GAME;
}

/* Mostly a recent one, sometimes one that has ended, and sometimes one that never was. */
static ssa_voice some_voice(script *s) {
    if (s->layer && one_in(&s->from, 6)) return s->layer;
    if (!s->plays || one_in(&s->from, 32)) return (ssa_voice)pick(&s->from, 256) << 14;
    uint32_t age = pick(&s->from, one_in(&s->from, 4) ? 256 : 3);
    return s->voices[s->plays - 1 - age % s->plays];
}

static ssa_layer some_layer(script *s) {
    choices *from = &s->from;
    ssa_layer layer = ssa_default_layer();
    uint32_t source = pick(from, SOURCES);
    if (one_in(from, 4))
        layer.stream = s->streams[source];
    else
        layer.clip = s->clips[source];
    layer.loop = one_in(from, 2);
    if (layer.loop && one_in(from, 4)) {
        layer.loop_end = seconds(from) / 16;
        layer.tail = one_in(from, 4) ? 2 : 1;
    }
    for (uint32_t left = pick(from, 4); left > 0; left--) switch (pick(from, 9)) {
        case 0: layer.gain = gain(from); break;
        case 1: layer.rate = rate(from); break;
        case 2: layer.bus = bus(from); break;
        case 3: layer.delay = seconds(from); break;
        case 4: layer.enter = seconds(from); break;
        case 5: layer.loop_start = seconds(from) / 16; break;
        case 6: layer.fade_in = seconds(from); break;
        case 7: layer.from_start = true; break;
        default: layer.leads = true;
        }
    return layer;
}

static ssa_result play_layers(script *s, const ssa_play_params *params, ssa_voice *voice) {
    ssa_layer layers[3];
    ssa_voice handles[COUNT(layers)];
    uint32_t count = 1 + pick(&s->from, COUNT(layers));
    for (uint32_t i = 0; i < count; i++) layers[i] = some_layer(s);
    ssa_result result = ssa_play_layers(s->engine, layers, count, params, voice, handles);
    if (!result) s->layer = handles[pick(&s->from, count)];
    return result;
}

static void play(script *s) {
    choices *from = &s->from;
    ssa_play_params params = ssa_default_play_params();
    params.loop = one_in(from, 2);
    params.positioned = one_in(from, 2);
    for (uint32_t left = pick(from, 8); left > 0; left--) switch (pick(from, 21)) {
        case 0: params.gain = gain(from); break;
        case 1: params.rate = rate(from); break;
        case 2: params.bus = bus(from); break;
        case 3: params.bus = s->newest_bus; break;
        case 4: params.start = seconds(from); break;
        case 5: params.loop_start = seconds(from) / 16; break;
        case 6: params.loop_end = seconds(from) / 8; break;
        case 7: params.at = seconds(from) * 4; break;
        case 8: params.after = some_voice(s); break;
        case 9:
            params.after = some_voice(s);
            params.after_time = seconds(from);
            if (one_in(from, 4)) params.pickup = (float)seconds(from);
            break;
        case 10: params.fade_in = seconds(from); break;
        case 11: params.position = place(from); break;
        case 12: params.falloff = falloff(from); break;
        case 13: params.touch = (int32_t)pick(from, 5); break;
        case 14: params.paused = true; break;
        case 15: params.times = pick(from, 4) << pick(from, 2) * 30; break;
        case 16: params.pan = number(from, 0, -1, 1); break;
        case 17: params.occlusion = number(from, 1, 0, 10); break;
        case 18: params.cutoff = number(from, 500, 0, 3e4f); break;
        case 19: params.spread = share(from); break;
        default: params.hazard = true; params.pressure = share(from);
        }
    if (s->plays == MOST_PLAYS) return;
    ssa_voice *voice = &s->voices[s->plays];
    uint32_t source = pick(from, SOURCES);
    ssa_result result = one_in(from, 3) ? play_layers(s, &params, voice)
                        : one_in(from, 3)
                            ? ssa_play_stream(s->engine, s->streams[source], &params, voice)
                            : ssa_play(s->engine, s->clips[source], &params, voice);
    s->plays += result == SSA_OK;
}

static void move_voice(script *s, ssa_voice voice) {
    ssa_vec3 to = place(&s->from);
    ssa_point at = {(double)to.x, (double)to.y, (double)to.z}, scale = {0.5, 1, -2};
    switch (pick(&s->from, 3)) {
    case 0: ssa_move(s->engine, &voice, &to, 1); break;
    case 1: ssa_move_points(s->engine, &voice, &at, 1); break;
    default: ssa_move_axes(s->engine, &voice, &at.x, &at.y, &at.z, &scale, 1);
    }
}

static void change_voice(script *s) {
    choices *from = &s->from;
    ssa_engine *engine = s->engine;
    ssa_voice voice = some_voice(s);
    float time = seconds(from);
    switch (pick(from, 29)) {
    case 28:
        OK(ssa_voice_set_label(engine, voice, &(ssa_label){.entity = voice, .name = "a name"}));
        break;
    case 24: ssa_voice_glide_rate(engine, voice, rate(from), time); break;
    case 25:
    case 26: {
        uint32_t cap = pick(from, 2), count = pick(from, 3);
        ssa_voice_set_cap(engine, voice, cap, count, one_in(from, 2));
        break;
    }
    case 27: OK(ssa_weigh_voices(engine, &voice, (float[]){0}, (int32_t[]){0}, 1)); break;
    case 0: ssa_voice_set_gain(engine, voice, gain(from), time); break;
    case 1: ssa_voice_set_rate(engine, voice, rate(from)); break;
    case 2: ssa_voice_set_priority(engine, voice, (int32_t)(pick(from, 256) << 24)); break;
    case 3: ssa_voice_set_paused(engine, voice, one_in(from, 2)); break;
    case 4: ssa_voice_set_falloff(engine, voice, (ssa_falloff[]){falloff(from)}); break;
    case 5: ssa_voice_set_cone(engine, voice, (ssa_cone[]){cone(from)}); break;
    case 6: ssa_voice_set_pressure(engine, voice, share(from)); break;
    case 7: ssa_voice_set_hazard(engine, voice, one_in(from, 2)); break;
    case 8: ssa_voice_set_touch(engine, voice, (ssa_touch)pick(from, 5)); break;
    case 9: ssa_voice_set_position(engine, voice, NULL); break;
    case 10: move_voice(s, voice); break;
    case 11: ssa_voice_seek(engine, voice, time); break;
    case 12: ssa_voice_stop_at(engine, voice, time, seconds(from)); break;
    case 13: ssa_voice_end_loop(engine, voice); break;
    case 14: ssa_voice_set_open(engine, voice, one_in(from, 2)); break;
    case 15: ssa_voice_set_pan(engine, voice, number(from, 0, -1, 1)); break;
    case 16:
    case 17: ssa_add_layer(engine, voice, (ssa_layer[]){some_layer(s)}, &s->layer); break;
    case 18: ssa_voice_set_occlusion(engine, voice, number(from, 1, 0, 10)); break;
    case 19: ssa_voice_set_cutoff(engine, voice, number(from, 500, 0, 3e4f)); break;
    case 20: ssa_voice_set_spread(engine, voice, share(from)); break;
    case 21:
    case 22: ssa_set_ways(engine, &voice, (ssa_way[]){way(from)}, 1); break;
    default: ssa_voice_stop(engine, voice, time);
    }
    ssa_voice_status status;
    OK(ssa_get_voice(engine, voice, &status));
    CHECK(isfinite(status.bus_send + status.resynth_send + status.touch_send + status.distance));
    CHECK(status.time >= 0 && status.time <= status.elapsed + 1e-6 && isfinite(status.elapsed));
    ssa_voice_meter meter;
    OK(ssa_meter_voices(engine, &voice, &meter, 1));
    CHECK(meter.playing == status.playing && meter.level >= 0 &&
          isfinite(meter.level + meter.output_gain));
    ssa_label label;
    OK(ssa_get_label(engine, voice, &label));
    CHECK(label.entity == 0 || (label.entity == voice && strcmp(label.name, "a name") == 0));
}

static void list_reverbs(script *s) {
    ssa_reverb reverbs[6];
    uint32_t count = (uint32_t)COUNT(reverbs) - pick(&s->from, COUNT(reverbs) + 1);
    for (uint32_t i = 0; i < count; i++) {
        reverbs[i] = (ssa_reverb){.way = way(&s->from)};
        reverbs[i].way.reverb = count - i;
        reverbs[i].decay = number(&s->from, 1, 0.1f, 30);
    }
    ssa_set_reverbs(s->engine, reverbs, count);
}

static void change_scene(script *s) {
    static ssa_result (*const SETTERS[])(ssa_engine *, float) = {
        ssa_set_master_volume, ssa_set_sfx_volume, ssa_set_music_volume, ssa_set_dialogue_volume,
        ssa_set_depth,         ssa_set_warp,       ssa_set_pressure};
    choices *from = &s->from;
    uint32_t which = pick(from, COUNT(SETTERS) + 12);
    ssa_vec3 pose[3];
    if (which < COUNT(SETTERS)) SETTERS[which](s->engine, share(from));
    switch (which - (uint32_t)COUNT(SETTERS)) {
    case 0: ssa_set_muted(s->engine, one_in(from, 2)); break;
    case 1: ssa_set_music_cutoff(s->engine, number(from, 1000, 0, 1e5f)); break;
    case 2: ssa_set_resynthesizer(s->engine, (int32_t)pick(from, 5)); break;
    case 3: ssa_set_rush_gain(s->engine, gain(from)); break;
    case 4:
        for (int i = 0; i < 3; i++) pose[i] = place(from);
        ssa_set_listener(s->engine, &pose[0], &pose[1], &pose[2]);
        break;
    case 5: ssa_set_pan_width(s->engine, number(from, 5, 0, 1e15f)); break;
    case 6:
    case 7: OK(ssa_set_headphones(s->engine, !one_in(from, 4))); break;
    case 8:
    case 9: list_reverbs(s); break;
    case 10: ssa_start_loudness(s->engine, &which); break;
    case 11: ssa_stop_loudness(s->engine, pick(from, 3)); break;
    default: break;
    }
}

/* Several alike, each feeding the one before, because gains multiply down a chain. */
static void add_buses(script *s) {
    ssa_bus_config config = ssa_default_bus_config();
    vary_bus(&s->from, &config);
    config.parent = bus(&s->from);
    for (uint32_t left = one_in(&s->from, 8) ? 16 : 1; left > 0; left--) {
        config.name[0] = (char)('0' + s->newest_bus);
        if (ssa_add_bus(s->engine, &config, &s->newest_bus)) return;
        config.parent = s->newest_bus;
    }
}

static void change_bus(script *s) {
    choices *from = &s->from;
    ssa_bus target = bus(from);
    ssa_param param = (ssa_param)pick(from, SSA_PARAM_COUNT + 1);
    float time = seconds(from);
    ssa_duck duck = {.target = target, .attack = time};
    switch (pick(from, 10)) {
    case 8: ssa_bus_set_muted(s->engine, target, one_in(from, 2)); break;
    case 9: ssa_bus_set_solo(s->engine, target, one_in(from, 2)); break;
    case 0: ssa_bus_set_paused(s->engine, target, one_in(from, 2)); break;
    case 1: ssa_bus_stop(s->engine, target, time); break;
    case 2:
        duck.source = bus(from);
        duck.amount_db = number(from, 9, 0, 120);
        duck.release = seconds(from);
        ssa_set_duck(s->engine, &duck);
        break;
    case 3: add_buses(s); break;
    case 4: ssa_bus_set_rate(s->engine, target, rate(from)); break;
    default: ssa_bus_set(s->engine, target, param, param_value(from, param, 1), time);
    }
}

static void listen(script *s, uint32_t frames) {
    uint64_t clock = ssa_frames_rendered(s->engine);
    if (clock > FRAME_BUDGET) return;
    render(s->engine, samples, frames);
    CHECK(ssa_frames_rendered(s->engine) == clock + frames);
    for (size_t i = 0; i < (size_t)frames * s->config.channels; i++)
        CHECK(s->ceiling ? fabsf(samples[i]) <= 1 : isfinite(samples[i]));
    ssa_bus_status status;
    for (ssa_bus each = 0; ssa_get_bus(s->engine, each, &status) == SSA_OK; each++)
        CHECK(isfinite(status.level) && isfinite(status.reach) && status.ducked <= 1);
    ssa_bus_meter meter;
    for (ssa_bus each = 0; ssa_meter_bus(s->engine, each, &meter) == SSA_OK; each++)
        CHECK(isfinite(meter.rms + meter.output_gain) && meter.compressed <= 1);
    ssa_loudness loudness;
    if (ssa_get_loudness(s->engine, 0, &loudness) == SSA_OK)
        CHECK(loudness.momentary < 300 && loudness.integrated < 300 && loudness.true_peak_db < 300);
    uint32_t live;
    OK(ssa_list_voices(s->engine, (ssa_voice[2]){0}, 2, &live));
    CHECK(live <= s->plays);
}

static void take_endings(script *s) {
    ssa_voice voice;
    uint32_t count;
    while (ssa_poll_ended(s->engine, &voice, 1, &count) == SSA_OK && count) {
        uint32_t which = 0;
        while (which < s->plays && s->voices[which] != voice) which++;
        CHECK(which < s->plays && !s->ended[which]);
        s->ended[which] = true;
    }
}

static void step(script *s) {
    choices *from = &s->from;
    uint32_t kind = pick(from, 32), source = pick(from, SOURCES);
    if (kind < 6)
        play(s);
    else if (kind < 14)
        change_voice(s);
    else if (kind < 17)
        change_scene(s);
    else if (kind < 20)
        change_bus(s);
    else if (kind < 22)
        feed_stream(from, s->streams[source]);
    else if (kind == 22)
        replace_clip(from, &s->clips[source]);
    else if (kind == 23)
        replace_stream(s, source);
    else if (kind == 24)
        take_endings(s);
    if (kind >= 26) OK(ssa_commit(s->engine));
    if (kind >= 25 && kind < 31) listen(s, one_in(from, 8) ? length(from) : pick(from, 256));
}

/* A voice outlasts its stop while its low-pass rings: at 20 Hz and 240 dB over, half a second. */
static void wait_for_tails(script *s) {
    OK(ssa_bus_stop(s->engine, SSA_BUS_LIMITER, 0));
    for (uint32_t play = 0, waits = 0; play < s->plays; play++)
        for (; !s->ended[play] && waits < 15; waits++) {
            hear(s->engine, s->config.sample_rate / 25);
            take_endings(s);
        }
}

void run_script(const uint8_t *bytes, size_t size) {
    script s = {.from = {bytes, bytes + size}};
    begin(&s);
    while (s.from.next < s.from.end) step(&s);
    if (size % 8) { /* or else destroy it in full flight */
        wait_for_tails(&s);
        drain(s.engine, s.config.sample_rate);
        take_endings(&s);
        for (uint32_t i = 0; i < s.plays; i++) CHECK(s.ended[i]);
    }
    ssa_engine_destroy(s.engine);
    for (int i = 0; i < SOURCES; i++) {
        ssa_clip_release(s.clips[i]);
        ssa_stream_release(s.streams[i]);
    }
}
