/* Bad arguments to every call. Each is made on one of two like engines, which must then go on
 * sounding alike: a call that is refused has changed nothing. */
#include "support.h"

static ssa_engine *engine, *twin;
static ssa_voice voice;
static ssa_clip *clip;
static ssa_stream *stream;
static const float NOT_FINITE[] = {NAN, INFINITY, -INFINITY};
static const ssa_vec3 ORIGIN = {0, 0, 0}, AHEAD = {0, 0, -1}, UP = {0, 1, 0};

static void begin(void) {
    ssa_engine **both[] = {&twin, &engine};
    ssa_play_params params = ssa_default_play_params();
    params.positioned = true;
    params.position = (ssa_vec3){3, 0, -4};
    for (int i = 0; i < 2; i++) {
        *both[i] = create_engine(test_config(NULL));
        voice = play_tone(*both[i], 440, 0.5, 8000, params);
        hear(*both[i], 500);
    }
    OK(ssa_clip_create((float[]){1, 1, 1, 1}, 4, 1, RATE, &clip));
    OK(ssa_stream_create(4096, 1, RATE, &stream));
}

static void end(void) {
    static float wanted[2 * 2000];
    memcpy(wanted, hear(twin, 2000), sizeof wanted);
    CHECK(wanted[COUNT(wanted) - 1] != 0);
    CHECK(same_samples(hear(engine, 2000), wanted, COUNT(wanted)));
    CHECK(ssa_stream_buffered(stream) == 0);
    ssa_engine_destroy(engine);
    ssa_engine_destroy(twin);
    ssa_clip_release(clip);
    ssa_stream_release(stream);
}

/* Every call that takes a voice, with good arguments. */
static void call_on_voice(ssa_result wanted, ssa_engine *target, ssa_voice handle) {
    ssa_play_params params = ssa_default_play_params();
    GIVES(wanted, ssa_voice_set_gain(target, handle, 0.1f, 0));
    GIVES(wanted, ssa_voice_set_rate(target, handle, 2));
    GIVES(wanted, ssa_voice_set_priority(target, handle, 1));
    GIVES(wanted, ssa_voice_set_paused(target, handle, true));
    GIVES(wanted, ssa_voice_set_falloff(target, handle, &(ssa_falloff){1, 2, 1, 0, {0}}));
    GIVES(wanted, ssa_voice_set_cone(target, handle, &params.cone));
    GIVES(wanted, ssa_voice_set_pressure(target, handle, 0));
    GIVES(wanted, ssa_voice_set_hazard(target, handle, true));
    GIVES(wanted, ssa_voice_set_touch(target, handle, SSA_TOUCH_GRAB));
    GIVES(wanted, ssa_voice_set_position(target, handle, &UP));
    GIVES(wanted, ssa_voice_set_position(target, handle, NULL));
    GIVES(wanted, ssa_move(target, &handle, &UP, 1));
    GIVES(wanted, ssa_set_gains(target, &handle, (float[]){0}, 1));
    GIVES(wanted, ssa_set_rates(target, &handle, (float[]){2}, 1));
    GIVES(wanted, ssa_voice_seek(target, handle, 0.3));
    GIVES(wanted, ssa_voice_stop_at(target, handle, 0, 0));
    GIVES(wanted, ssa_voice_stop(target, handle, 0));
    ssa_voice_status status = {.playing = target != NULL};
    GIVES(wanted, ssa_get_voice(target, handle, &status));
    CHECK(!status.playing);
}

static ssa_result (*const SHARE_SETTERS[])(ssa_engine *, float) = {
    ssa_set_master_volume, ssa_set_sfx_volume, ssa_set_music_volume,
    ssa_set_depth,         ssa_set_warp,       ssa_set_pressure};

#define REFUSES_NULL(call) GIVES(SSA_ERROR_NULL, call)

TEST(a_null_engine_is_refused) {
    begin();
    ssa_play_params params = ssa_default_play_params();
    call_on_voice(SSA_ERROR_NULL, NULL, voice);
    for (size_t i = 0; i < COUNT(SHARE_SETTERS); i++) REFUSES_NULL(SHARE_SETTERS[i](NULL, 0));
    REFUSES_NULL(ssa_commit(NULL));
    REFUSES_NULL(ssa_render(NULL, (float[2]){0}, 1));
    REFUSES_NULL(ssa_get_stats(NULL, &(ssa_stats){0}));
    REFUSES_NULL(ssa_set_muted(NULL, true));
    REFUSES_NULL(ssa_set_music_cutoff(NULL, 1000));
    REFUSES_NULL(ssa_set_resynthesizer(NULL, 1));
    REFUSES_NULL(ssa_set_listener(NULL, &ORIGIN, &AHEAD, &UP));
    REFUSES_NULL(ssa_get_scene(NULL, &(ssa_scene){0}));
    REFUSES_NULL(ssa_set_rush_gain(NULL, 1));
    REFUSES_NULL(ssa_add_bus(NULL, &(ssa_bus_config){.name = "a"}, NULL));
    REFUSES_NULL(ssa_find_bus(NULL, "game", &params.bus));
    REFUSES_NULL(ssa_bus_set(NULL, SSA_BUS_GAME, SSA_PARAM_GAIN, 0, 0));
    REFUSES_NULL(ssa_bus_set_paused(NULL, SSA_BUS_GAME, true));
    REFUSES_NULL(ssa_bus_stop(NULL, SSA_BUS_GAME, 0));
    REFUSES_NULL(ssa_set_duck(NULL, &(ssa_duck){0}));
    REFUSES_NULL(ssa_get_bus(NULL, SSA_BUS_GAME, &(ssa_bus_status){.level = 0}));
    REFUSES_NULL(ssa_play(NULL, clip, &params, NULL));
    REFUSES_NULL(ssa_play_stream(NULL, stream, &params, NULL));
    REFUSES_NULL(ssa_poll_ended(NULL, &voice, 1, &(uint32_t){0}));
    CHECK(ssa_frames_rendered(NULL) == 0);
    ssa_engine_destroy(NULL);
    end();
}

TEST(any_other_null_is_refused) {
    begin();
    ssa_play_params params = ssa_default_play_params();
    ssa_config config = ssa_default_config();
    float number = 1;
    REFUSES_NULL(ssa_param_range(SSA_PARAM_GAIN, NULL, &number));
    REFUSES_NULL(ssa_param_range(SSA_PARAM_GAIN, &number, NULL));
    REFUSES_NULL(ssa_default_mix(NULL));
    REFUSES_NULL(ssa_flat_mix(NULL));
    REFUSES_NULL(ssa_engine_create(NULL, &engine));
    REFUSES_NULL(ssa_engine_create(&config, NULL));
    REFUSES_NULL(ssa_render(engine, NULL, 1));
    REFUSES_NULL(ssa_get_stats(engine, NULL));
    REFUSES_NULL(ssa_set_listener(engine, NULL, &AHEAD, &UP));
    REFUSES_NULL(ssa_set_listener(engine, &UP, NULL, &UP));
    REFUSES_NULL(ssa_set_listener(engine, &UP, &AHEAD, NULL));
    REFUSES_NULL(ssa_get_scene(engine, NULL));
    REFUSES_NULL(ssa_add_bus(engine, NULL, NULL));
    REFUSES_NULL(ssa_find_bus(engine, NULL, &params.bus));
    REFUSES_NULL(ssa_find_bus(engine, "game", NULL));
    REFUSES_NULL(ssa_set_duck(engine, NULL));
    REFUSES_NULL(ssa_get_bus(engine, SSA_BUS_GAME, NULL));
    REFUSES_NULL(ssa_clip_create(NULL, 1, 1, RATE, &clip));
    REFUSES_NULL(ssa_clip_create(&number, 1, 1, RATE, NULL));
    REFUSES_NULL(ssa_stream_create(4096, 1, RATE, NULL));
    REFUSES_NULL(ssa_stream_write(NULL, &number, 1));
    REFUSES_NULL(ssa_stream_write(stream, NULL, 1));
    REFUSES_NULL(ssa_stream_finish(NULL));
    REFUSES_NULL(ssa_play(engine, NULL, &params, NULL));
    REFUSES_NULL(ssa_play(engine, clip, NULL, NULL));
    REFUSES_NULL(ssa_play_stream(engine, NULL, &params, NULL));
    REFUSES_NULL(ssa_play_stream(engine, stream, NULL, NULL));
    REFUSES_NULL(ssa_voice_set_falloff(engine, voice, NULL));
    REFUSES_NULL(ssa_voice_set_cone(engine, voice, NULL));
    REFUSES_NULL(ssa_move(engine, NULL, &UP, 1));
    REFUSES_NULL(ssa_move(engine, &voice, NULL, 1));
    REFUSES_NULL(ssa_move_axes(engine, &voice, (double[]){0}, NULL, (double[]){0},
                               &(ssa_point){1, 1, 1}, 1));
    REFUSES_NULL(
        ssa_move_axes(engine, &voice, (double[]){0}, (double[]){0}, (double[]){0}, NULL, 1));
    REFUSES_NULL(ssa_set_gains(engine, NULL, &number, 1));
    REFUSES_NULL(ssa_set_gains(engine, &voice, NULL, 1));
    REFUSES_NULL(ssa_set_rates(engine, NULL, &number, 1));
    REFUSES_NULL(ssa_set_rates(engine, &voice, NULL, 1));
    REFUSES_NULL(ssa_get_voice(engine, voice, NULL));
    REFUSES_NULL(ssa_poll_ended(engine, NULL, 1, &(uint32_t){0}));
    REFUSES_NULL(ssa_poll_ended(engine, &voice, 1, NULL));
    CHECK(ssa_tuning_fault(NULL) && !ssa_stream_ended(NULL));
    CHECK(ssa_stream_room(NULL) == 0 && ssa_stream_buffered(NULL) == 0);
    ssa_clip_release(NULL);
    ssa_stream_release(NULL);
    end();
}

TEST(a_stale_handle_does_nothing_to_the_voice_that_took_its_slot) {
    begin();
    ssa_voice stale = voice;
    ssa_engine *both[] = {twin, engine};
    for (int i = 0; i < 2; i++) {
        drain(both[i], RATE);
        voice = play_tone(both[i], 440, 0.5, 8000, ssa_default_play_params());
    }
    const ssa_voice handles[] = {stale, 0, 1, voice + 1, voice << 1, UINT64_MAX};
    for (size_t i = 0; i < COUNT(handles); i++) call_on_voice(SSA_OK, engine, handles[i]);
    end();
}

#define REFUSES_PLAY(wanted, ...)                                                                  \
    do {                                                                                           \
        ssa_play_params params = ssa_default_play_params();                                        \
        __VA_ARGS__;                                                                               \
        GIVES(wanted, ssa_play(engine, clip, &params, NULL));                                      \
        GIVES(wanted, ssa_play_stream(engine, stream, &params, NULL));                             \
    } while (0)

/* For numbers that must be finite, not negative, and not vast. */
static void refuse_amount(float bad) {
    REFUSES_PLAY(SSA_ERROR_GAIN, params.gain = bad);
    REFUSES_PLAY(SSA_ERROR_LIMIT_RATE, params.rate = bad);
    REFUSES_PLAY(SSA_ERROR_TIME, params.start = bad);
    REFUSES_PLAY(SSA_ERROR_TIME, params.fade_in = bad);
    REFUSES_PLAY(SSA_ERROR_LOOP, params.loop_start = bad);
    REFUSES_PLAY(SSA_ERROR_LOOP, params.loop_end = bad);
    REFUSES_PLAY(SSA_ERROR_RANGE, params.falloff.min_distance = bad);
    REFUSES_PLAY(SSA_ERROR_RANGE, params.falloff.rolloff = bad);
    REFUSES_PLAY(SSA_ERROR_DOPPLER, params.falloff.doppler = bad);
    REFUSES_PLAY(SSA_ERROR_CONE, params.cone.inner = bad);
    REFUSES_PLAY(SSA_ERROR_CONE, params.cone.outer = bad);
    REFUSES_PLAY(SSA_ERROR_CONE, params.cone.outer_gain = bad);
    GIVES(SSA_ERROR_GAIN, ssa_voice_set_gain(engine, voice, bad, 0));
    GIVES(SSA_ERROR_TIME, ssa_voice_set_gain(engine, voice, 0, bad));
    GIVES(SSA_ERROR_LIMIT_RATE, ssa_voice_set_rate(engine, voice, bad));
    GIVES(SSA_ERROR_DOPPLER,
          ssa_voice_set_falloff(engine, voice, &(ssa_falloff){1, 2, 1, bad, {0}}));
    GIVES(SSA_ERROR_CONE, ssa_voice_set_cone(engine, voice, &(ssa_cone){UP, 0, 0, bad, {0}}));
    GIVES(SSA_ERROR_TIME, ssa_voice_seek(engine, voice, bad));
    GIVES(SSA_ERROR_TIME, ssa_voice_stop(engine, voice, bad));
    GIVES(SSA_ERROR_TIME, ssa_voice_stop_at(engine, voice, 0, bad));
    const ssa_voice twice[] = {voice, voice};
    GIVES(SSA_ERROR_GAIN, ssa_set_gains(engine, twice, (float[]){0, bad}, 2));
    GIVES(SSA_ERROR_LIMIT_RATE, ssa_set_rates(engine, twice, (float[]){2, bad}, 2));
    GIVES(SSA_ERROR_GAIN, ssa_set_rush_gain(engine, bad));
    GIVES(SSA_ERROR_TIME, ssa_bus_stop(engine, SSA_BUS_GAME, bad));
    GIVES(SSA_ERROR_TIME, ssa_bus_set(engine, SSA_BUS_GAME, SSA_PARAM_GAIN, 0, bad));
    const ssa_duck ducks[] = {{.target = SSA_BUS_GAME, .amount_db = bad},
                              {.target = SSA_BUS_GAME, .attack = bad},
                              {.target = SSA_BUS_GAME, .release = bad},
                              {.target = SSA_BUS_GAME, .hold = bad}};
    for (size_t i = 0; i < COUNT(ducks); i++)
        GIVES(SSA_ERROR_DUCK, ssa_set_duck(engine, &ducks[i]));

    ssa_bus_config bus = ssa_default_bus_config();
    bus.name[0] = 'a';
    bus.lookahead = bad;
    GIVES(SSA_ERROR_BUS_CONFIG, ssa_add_bus(engine, &bus, NULL));
    ssa_mix mix = plain_mix();
    ssa_config config = test_config(&mix);
    for (size_t at = 0; at < offsetof(ssa_tuning, reserved); at += sizeof bad) {
        mix = plain_mix();
        memcpy((char *)&mix.tuning + at, &bad, sizeof bad);
        GIVES(SSA_ERROR_TUNING, ssa_engine_create(&config, &engine));
    }
}

/* For numbers that may be negative. */
static void refuse_coordinate(float bad) {
    ssa_vec3 nowhere = {0, bad, 0};
    REFUSES_PLAY(SSA_ERROR_POSITION, params.position = nowhere);
    REFUSES_PLAY(SSA_ERROR_CONE, params.cone.direction = nowhere);
    REFUSES_PLAY(SSA_ERROR_TIME, params.at = bad);
    GIVES(SSA_ERROR_POSITION, ssa_voice_set_position(engine, voice, &nowhere));
    GIVES(SSA_ERROR_POSITION,
          ssa_move(engine, (ssa_voice[]){voice, voice}, (ssa_vec3[]){UP, nowhere}, 2));
    GIVES(SSA_ERROR_POSITION, ssa_set_listener(engine, &nowhere, &AHEAD, &UP));
    GIVES(SSA_ERROR_ORIENTATION, ssa_set_listener(engine, &UP, &nowhere, &AHEAD));
    GIVES(SSA_ERROR_ORIENTATION, ssa_set_listener(engine, &UP, &AHEAD, &nowhere));
    GIVES(SSA_ERROR_SAMPLES, ssa_clip_create((float[]){0, bad}, 1, 2, RATE, &clip));
    GIVES(SSA_ERROR_SAMPLES, ssa_stream_write(stream, (float[]){0, bad}, 2));
    for (int param = 0; param < SSA_PARAM_COUNT; param++) {
        ssa_bus_config bus = ssa_default_bus_config();
        bus.name[0] = 'a';
        bus.params[param % SSA_PARAM_CAPACITY] = bad;
        GIVES(SSA_ERROR_PARAM, ssa_add_bus(engine, &bus, NULL));
        GIVES(SSA_ERROR_PARAM, ssa_bus_set(engine, SSA_BUS_GAME, (ssa_param)param, bad, 0));
    }
}

TEST(nan_infinity_and_numbers_out_of_range_are_refused) {
    begin();
    for (size_t i = 0; i < COUNT(NOT_FINITE); i++) {
        float bad = NOT_FINITE[i];
        refuse_amount(bad);
        refuse_coordinate(bad);
        for (size_t setter = 0; setter < COUNT(SHARE_SETTERS); setter++)
            GIVES(SSA_ERROR_NOT_FINITE, SHARE_SETTERS[setter](engine, bad));
        GIVES(SSA_ERROR_CUTOFF, ssa_set_music_cutoff(engine, bad));
        GIVES(SSA_ERROR_NOT_FINITE, ssa_voice_set_pressure(engine, voice, bad));
        REFUSES_PLAY(SSA_ERROR_NOT_FINITE, params.pressure = bad);
        if (bad > 0) continue; /* which for these means never */
        REFUSES_PLAY(SSA_ERROR_TIME, params.after_time = bad);
        REFUSES_PLAY(SSA_ERROR_TIME, params.pickup = (float)bad);
        REFUSES_PLAY(SSA_ERROR_RANGE, params.falloff.max_distance = bad);
        GIVES(SSA_ERROR_TIME, ssa_voice_stop_at(engine, voice, bad, 0));
    }
    refuse_amount(-1);
    refuse_amount(1e20f);
    refuse_coordinate(1e20f);
    refuse_coordinate(-1e20f);
    end();
}

TEST(unknown_buses_and_choices_are_refused) {
    begin();
    static const int32_t UNKNOWN[] = {-2, SSA_MAX_BUSES, INT32_MIN, INT32_MAX};
    for (size_t i = 0; i < COUNT(UNKNOWN); i++) {
        int32_t bad = UNKNOWN[i];
        REFUSES_PLAY(SSA_ERROR_BUS, params.bus = bad);
        REFUSES_PLAY(SSA_ERROR_TOUCH, params.touch = bad);
        GIVES(SSA_ERROR_TOUCH, ssa_voice_set_touch(engine, voice, (ssa_touch)bad));
        GIVES(SSA_ERROR_RESYNTH_LEVEL, ssa_set_resynthesizer(engine, bad));
        GIVES(SSA_ERROR_PARAM, ssa_bus_set(engine, SSA_BUS_GAME, (ssa_param)bad, 1, 0));
        GIVES(SSA_ERROR_BUS, ssa_bus_set(engine, bad, SSA_PARAM_GAIN, 0, 0));
        GIVES(SSA_ERROR_BUS, ssa_bus_set_paused(engine, bad, true));
        GIVES(SSA_ERROR_BUS, ssa_bus_stop(engine, bad, 0));
        GIVES(SSA_ERROR_BUS, ssa_get_bus(engine, bad, &(ssa_bus_status){.level = 0}));
        GIVES(SSA_ERROR_BUS, ssa_set_duck(engine, &(ssa_duck){.source = bad}));
        GIVES(SSA_ERROR_BUS, ssa_set_duck(engine, &(ssa_duck){.target = bad}));
        GIVES(SSA_ERROR_BUS, ssa_add_bus(engine, &(ssa_bus_config){.parent = bad}, NULL));
        ssa_config config = ssa_default_config();
        config.instruction_set = bad;
        GIVES(SSA_ERROR_INSTRUCTION_SET, ssa_engine_create(&config, &engine));
        CHECK(ssa_result_message((ssa_result)bad));
    }
    ssa_bus_config bus = ssa_default_bus_config();
    GIVES(SSA_ERROR_BUS_NAME, ssa_add_bus(engine, &bus, NULL));
    memcpy(bus.name, "game", sizeof "game");
    GIVES(SSA_ERROR_BUS_NAME, ssa_add_bus(engine, &bus, NULL));
    memset(bus.name, 'a', sizeof bus.name);
    GIVES(SSA_ERROR_BUS_NAME, ssa_add_bus(engine, &bus, NULL));
    REFUSES_PLAY(SSA_ERROR_BUS, params.bus = SSA_BUS_LIMITER);
    ssa_play_params too_long = ssa_default_play_params();
    too_long.loop = true;
    too_long.loop_end = 1;
    GIVES(SSA_ERROR_LOOP, ssa_play(engine, clip, &too_long, NULL));
    GIVES(SSA_ERROR_ORIENTATION, ssa_set_listener(engine, &UP, &UP, &UP));
    end();
}

TEST(impossible_sources_are_refused_before_they_are_read) {
    begin();
    const float *one = (float[]){0};
    GIVES(SSA_ERROR_EMPTY, ssa_clip_create(one, 0, 1, RATE, &clip));
    GIVES(SSA_ERROR_SOURCE_CHANNELS, ssa_clip_create(one, 1, 0, RATE, &clip));
    GIVES(SSA_ERROR_SOURCE_CHANNELS, ssa_clip_create(one, 1, 3, RATE, &clip));
    GIVES(SSA_ERROR_LIMIT_SOURCE_RATE, ssa_clip_create(one, 1, 1, 999, &clip));
    GIVES(SSA_ERROR_LIMIT_SOURCE_RATE, ssa_clip_create(one, 1, 1, 384001, &clip));
    GIVES(SSA_ERROR_LIMIT_CLIP, ssa_clip_create(one, (1 << 27) + 1, 2, RATE, &clip));
    GIVES(SSA_ERROR_LIMIT_CLIP, ssa_clip_create(one, (uint64_t)1 << 63, 2, RATE, &clip));
    GIVES(SSA_ERROR_STREAM_CAPACITY, ssa_stream_create(4095, 1, RATE, &stream));
    GIVES(SSA_ERROR_STREAM_CAPACITY, ssa_stream_create(UINT32_MAX, 1, RATE, &stream));
    ssa_play_params looping = ssa_default_play_params();
    looping.loop = true;
    GIVES(SSA_ERROR_STREAM_LOOP, ssa_play_stream(engine, stream, &looping, NULL));
    GIVES(SSA_ERROR_STREAM_FULL, ssa_stream_write(stream, one, 4097));
    OK(ssa_play_stream(engine, stream, (ssa_play_params[]){ssa_default_play_params()}, NULL));
    GIVES(SSA_ERROR_STREAM_PLAYED,
          ssa_play_stream(twin, stream, (ssa_play_params[]){ssa_default_play_params()}, NULL));
    end();
}
