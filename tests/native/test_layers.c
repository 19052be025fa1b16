/* Layered voices and decoded streams, which must behave as a plain clip does. */
#include "support.h"

enum { LENGTH = 6000, BLOCK = 1024 };

typedef enum form { PLAIN, STREAMED, ONE_LAYER, TWO_HALVES, FORMS } form;

static float wave[LENGTH];

static void draw_wave(void) {
    for (int i = 0; i < LENGTH; i++) wave[i] = (float)(0.5 * sin(2 * PI * 13 * i / LENGTH));
}

static ssa_layer layer_of(const float *samples, size_t frames, uint32_t sample_rate) {
    ssa_layer layer = ssa_default_layer();
    OK(ssa_clip_create(samples, frames, 1, sample_rate, &layer.clip));
    return layer;
}

static ssa_voice play_and_release(ssa_engine *engine, ssa_layer *layers, uint32_t count,
                                  ssa_play_params params, ssa_voice *handles) {
    ssa_voice voice = 0;
    OK(ssa_play_layers(engine, layers, count, &params, &voice, handles));
    for (uint32_t i = 0; i < count; i++) {
        ssa_clip_release(layers[i].clip);
        ssa_stream_release(layers[i].stream);
    }
    return voice;
}

static ssa_voice play_as(form way, ssa_engine *engine, const recording *sound,
                         ssa_play_params params) {
    if (way == PLAIN) return play_samples(engine, wave, LENGTH, sound->sample_rate, params);
    ssa_voice voice = 0;
    if (way == STREAMED) {
        ssa_stream *stream = open_recording(sound, 8192);
        OK(ssa_play_stream(engine, stream, &params, &voice));
        ssa_stream_release(stream);
        return voice;
    }
    uint32_t count = way == ONE_LAYER ? 1 : 2;
    ssa_layer layers[] = {layer_of(wave, LENGTH, sound->sample_rate), ssa_default_layer()};
    if (count == 2) layers[1].stream = open_recording(sound, 8192);
    for (uint32_t i = 0; i < count; i++) {
        layers[i].gain = 1 / (float)count;
        layers[i].loop = params.loop;
        layers[i].loop_start = params.loop_start;
    }
    return play_and_release(engine, layers, count, params, NULL);
}

static void change(ssa_engine *engine, ssa_voice voice, uint64_t seed) {
    float share = (float)draw(&seed, 100) / 100;
    ssa_play_params follower = ssa_default_play_params();
    follower.after = voice;
    switch (draw(&seed, 14)) {
    case 0: OK(ssa_voice_set_gain(engine, voice, share, 0)); break;
    case 1: OK(ssa_voice_set_rate(engine, voice, 0.5f + share)); break;
    case 2: OK(ssa_voice_set_paused(engine, voice, share < 0.3f)); break;
    case 3:
    case 4: OK(ssa_voice_seek(engine, voice, share / 8)); break;
    case 5: OK(ssa_move(engine, &voice, &(ssa_vec3){10 * share - 5, 0, -3}, 1)); break;
    case 6: OK(ssa_voice_stop_at(engine, voice, 0.2 + share, draw(&seed, 2) * 0.02f)); break;
    case 7: OK(ssa_voice_end_loop(engine, voice)); break;
    case 8: OK(ssa_set_warp(engine, share < 0.5f ? 0 : share)); break;
    case 9: OK(ssa_bus_set_paused(engine, SSA_BUS_GLUE, share < 0.3f)); break;
    case 10: OK(ssa_voice_set_touch(engine, voice, (ssa_touch)draw(&seed, 2))); break;
    case 11: OK(ssa_bus_set_rate(engine, SSA_BUS_GLUE, share < 0.5f ? 1 : share)); break;
    case 12: OK(ssa_move(engine, &voice, &(ssa_vec3){1000, 0, 0}, 1)); break;
    default: play_samples(engine, wave, LENGTH, RATE, follower);
    }
}

/* Fades multiply in another order in a layered voice, so only what is heard between them counts. */
TEST(any_calls_sound_the_same_on_a_clip_a_stream_and_layers) {
    draw_wave();
    for (uint64_t game = 0; game < 60; game++) {
        uint64_t seed = game;
        recording sound = {wave, LENGTH, draw(&seed, 2) ? RATE : 44100, draw(&seed, 2)};
        ssa_play_params params = ssa_default_play_params();
        params.loop = draw(&seed, 4);
        params.loop_start = draw(&seed, 2) * 0.01;
        params.times = draw(&seed, 2) * 3;
        params.start = draw(&seed, 2) * 0.03;
        params.at = draw(&seed, 2) * 0.011;
        params.bus = draw(&seed, 2) ? SSA_BUS_MUSIC : SSA_BUS_GAME;
        ssa_engine *engines[FORMS];
        ssa_voice voices[FORMS];
        for (form way = 0; way < FORMS; way++) {
            engines[way] = plain_engine();
            OK(ssa_set_offline(engines[way], true));
            voices[way] = play_as(way, engines[way], &sound, params);
        }
        for (int turn = 0; turn < 10; turn++) {
            static float expected[2 * BLOCK];
            ssa_voice_status plain, status;
            uint64_t call = draw(&seed, 1 << 30);
            for (form way = 0; way < FORMS; way++) {
                if (turn) change(engines[way], voices[way], call);
                hear(engines[way], BLOCK);
                const float *heard = hear(engines[way], BLOCK);
                OK(ssa_get_voice(engines[way], voices[way], way == PLAIN ? &plain : &status));
                if (way == PLAIN) {
                    memcpy(expected, heard, sizeof expected);
                    continue;
                }
                for (int i = 0; i < 2 * BLOCK; i++) NEAR(heard[i], expected[i], 1e-4);
                CHECK(status.playing == plain.playing);
                NEAR(status.time, plain.time, 1e-9);
                NEAR(status.elapsed, plain.elapsed, 1e-9);
            }
        }
        for (form way = 0; way < FORMS; way++) ssa_engine_destroy(engines[way]);
    }
}

static ssa_layer steady(float level, size_t frames) {
    static float samples[LENGTH];
    for (size_t i = 0; i < frames; i++) samples[i] = level;
    return layer_of(samples, frames, RATE);
}

/* Checks that the left channel holds `level` from one frame up to another. */
static void holds(const float *heard, size_t from, size_t to, double level) {
    for (size_t i = from; i < to; i++) NEAR(heard[2 * i], level, 1e-6);
}

TEST(a_queued_voice_keeps_its_delays_and_the_next_waits_for_its_last_layer) {
    ssa_engine *engine = plain_engine();
    ssa_play_params params = ssa_default_play_params();
    ssa_layer first[] = {steady(1, 1000)}, second[] = {steady(2, 500), steady(4, 700)};
    params.after = play_and_release(engine, first, 1, params, NULL);
    second[1].delay = 300.0 / RATE;
    params.after = play_and_release(engine, second, 2, params, NULL);
    play_and_release(engine, (ssa_layer[]){steady(8, 100)}, 1, params, NULL);
    const float *heard = hear(engine, 3000);
    holds(heard, 0, 1000, 1);
    holds(heard, 1000, 1300, 2);
    holds(heard, 1300, 1500, 6);
    holds(heard, 1500, 2000, 4);
    holds(heard, 2000, 2100, 8);
    holds(heard, 2100, 3000, 0);
    ssa_voice ended[4];
    uint32_t count;
    OK(ssa_poll_ended(engine, ended, COUNT(ended), &count));
    CHECK(count == 3 && ended[1] == params.after);
    ssa_engine_destroy(engine);
}

TEST(a_seek_brings_back_a_layer_that_has_played_out_and_puts_off_one_that_is_delayed) {
    ssa_engine *engine = plain_engine();
    ssa_layer layers[] = {steady(1, 4000), steady(2, 1000)};
    layers[0].delay = 2000.0 / RATE;
    ssa_voice voice = play_and_release(engine, layers, 2, ssa_default_play_params(), NULL);
    holds(hear(engine, 2560), 2000, 2560, 1);
    OK(ssa_voice_seek(engine, voice, 100.0 / RATE));
    const float *heard = hear(engine, 3000);
    holds(heard, 400, 900, 2);
    holds(heard, 900, 1900, 0);
    holds(heard, 1900, 3000, 1);
    ssa_engine_destroy(engine);
}

TEST(one_layer_hands_over_to_another_on_the_very_frame_and_an_open_voice_waits_for_more) {
    ssa_engine *engine = plain_engine();
    ssa_layer old = steady(1, 100), next = steady(2, 500), last = steady(4, 100);
    old.loop = next.from_start = next.leads = last.from_start = true;
    ssa_voice handle, voice = play_and_release(engine, &old, 1, ssa_default_play_params(), &handle);
    OK(ssa_voice_set_open(engine, voice, true));
    hear(engine, 1280);
    next.enter = 2003.0 / RATE;
    OK(ssa_voice_stop_at(engine, handle, next.enter, 0));
    OK(ssa_add_layer(engine, voice, &next, NULL));
    const float *heard = hear(engine, 2560);
    holds(heard, 0, 723, 1);
    holds(heard, 723, 1223, 2);
    holds(heard, 1223, 2560, 0);

    OK(ssa_add_layer(engine, voice, &last, NULL));
    OK(ssa_voice_set_open(engine, voice, false));
    holds(hear(engine, 256), 0, 100, 4);
    OK(ssa_add_layer(engine, voice, &last, &handle));
    CHECK(handle == 0);
    ssa_clip_release(next.clip);
    ssa_clip_release(last.clip);
    ssa_engine_destroy(engine);
}

TEST(a_layer_may_have_a_bus_and_a_falloff_of_its_own) {
    ssa_engine *engine = plain_engine();
    ssa_layer layers[] = {steady(1, 100), steady(2, 100), steady(4, 100)};
    layers[0].loop = layers[1].loop = layers[2].loop = true;
    layers[2].bus = SSA_BUS_UI;
    ssa_play_params params = ssa_default_play_params();
    params.positioned = true;
    params.position.x = -8;
    ssa_voice handles[3], voice = play_and_release(engine, layers, 3, params, handles);
    holds(hear(engine, 2560), 0, 2560, 7 / 4.0);
    params.falloff.min_distance = 4;
    OK(ssa_voice_set_falloff(engine, handles[1], &params.falloff));
    OK(ssa_bus_set_paused(engine, SSA_BUS_UI, true));
    holds(hear(engine, 2560), 1280, 2560, 1 / 4.0 + 2 / 2.0);
    OK(ssa_move(engine, &voice, &(ssa_vec3){-16, 0, 0}, 1));
    OK(ssa_bus_set_paused(engine, SSA_BUS_UI, false));
    holds(hear(engine, 2560), 1280, 2560, 5 / 8.0 + 2 / 4.0);
    OK(ssa_bus_stop(engine, SSA_BUS_GAME, 0));
    holds(hear(engine, 2560), 1280, 2560, 4 / 8.0);
    drain(engine, RATE);
    ssa_engine_destroy(engine);
}

TEST(stems_stay_in_step_when_one_runs_dry_or_is_virtual_through_a_pause) {
    static float noise[40000], inverse[COUNT(noise)];
    fill_with_noise(noise, COUNT(noise), 1);
    for (size_t i = 0; i < COUNT(noise); i++) inverse[i] = -noise[i];
    ssa_mix mix = plain_mix();
    ssa_config config = test_config(&mix);
    config.max_voices = 2;
    ssa_engine *engine = create_engine(config);
    recording sound = {noise, COUNT(noise), RATE, true};
    ssa_layer layers[] = {layer_of(inverse, COUNT(inverse), RATE), ssa_default_layer()};
    ssa_stream *stream = layers[1].stream = open_recording(&sound, 8192);
    ssa_voice voice = play_and_release(engine, layers, 2, ssa_default_play_params(), NULL);
    OK(ssa_stream_fill(stream));
    hear(engine, 12800);
    ssa_voice_status status;
    OK(ssa_get_voice(engine, voice, &status));
    CHECK(status.elapsed > 7000.0 / RATE && status.elapsed <= 8192.0 / RATE);

    OK(ssa_set_offline(engine, true));
    ssa_play_params loud = ssa_default_play_params();
    loud.priority = 1;
    ssa_voice thief = play_tone(engine, 440, 1, RATE, loud);
    hear(engine, 2560);
    OK(ssa_voice_set_paused(engine, voice, true));
    hear(engine, 2560);
    OK(ssa_voice_set_paused(engine, voice, false));
    OK(ssa_voice_stop(engine, thief, 0));
    holds(hear(engine, 5120), 2560, 5120, 0);
    ssa_stats stats;
    OK(ssa_get_stats(engine, &stats));
    CHECK(stats.voices == 2 && stats.steals == 1 && stats.underruns == 1);
    ssa_engine_destroy(engine);
}

TEST(a_bad_layer_is_refused_and_nothing_plays) {
    ssa_engine *engine = plain_engine();
    recording sound = {wave, LENGTH, RATE, true};
    ssa_layer layers[] = {ssa_default_layer(), ssa_default_layer()};
    ssa_play_params params = ssa_default_play_params();
    layers[0].stream = open_recording(&sound, 4096);
    GIVES(SSA_ERROR_LAYER, ssa_play_layers(engine, layers, 0, &params, NULL, NULL));
    GIVES(SSA_ERROR_LAYER, ssa_play_layers(engine, layers, 2, &params, NULL, NULL));
    layers[1] = layers[0];
    GIVES(SSA_ERROR_STREAM_PLAYED, ssa_play_layers(engine, layers, 2, &params, NULL, NULL));
    layers[1].rate = NAN;
    GIVES(SSA_ERROR_LIMIT_RATE, ssa_play_layers(engine, layers, 2, &params, NULL, NULL));
    GIVES(SSA_ERROR_STREAM_KIND, ssa_stream_write(layers[0].stream, wave, 1));
    ssa_voice plain = play_samples(engine, wave, LENGTH, RATE, params);
    GIVES(SSA_ERROR_LAYER, ssa_add_layer(engine, plain, layers, NULL));
    ssa_stats stats;
    OK(ssa_get_stats(engine, &stats));
    CHECK(stats.voices == 1);
    play_and_release(engine, layers, 1, params, NULL); /* no refusal has used the stream up */
    ssa_engine_destroy(engine);
}

/* The seconds of a voice's timeline that pass in each second, after the first. */
static double settled_pace(ssa_engine *engine, ssa_voice voice) {
    ssa_voice_status before, after;
    hear(engine, RATE);
    OK(ssa_get_voice(engine, voice, &before));
    for (int second = 0; second < 8; second++) hear(engine, RATE);
    OK(ssa_get_voice(engine, voice, &after));
    return (after.elapsed - before.elapsed) / 8;
}

TEST(a_group_whose_lead_is_back_at_rate_1_keeps_its_pace) {
    static float silence[3000];
    ssa_engine *engine = plain_engine();
    ssa_layer layer = ssa_default_layer();
    OK(ssa_clip_create(silence, COUNT(silence), 1, RATE, &layer.clip));
    layer.loop = true;
    ssa_play_params params = ssa_default_play_params();
    params.rate = 1.0123f;
    ssa_voice voice;
    OK(ssa_play_layers(engine, &layer, 1, &params, &voice, NULL));
    hear(engine, 1024);
    OK(ssa_voice_set_rate(engine, voice, 1));
    NEAR(settled_pace(engine, voice), 1, 1e-9);
    ssa_clip_release(layer.clip);
    ssa_engine_destroy(engine);
}

TEST(a_lead_that_has_played_out_still_takes_its_group_to_the_rate_of_its_bus) {
    static float silence[3000];
    ssa_engine *engine = plain_engine();
    ssa_layer layers[] = {ssa_default_layer(), ssa_default_layer()};
    OK(ssa_clip_create(silence, COUNT(silence), 1, RATE, &layers[0].clip));
    layers[0].loop = true;
    layers[1].clip = layers[0].clip;
    layers[1].bus = SSA_BUS_UI;
    layers[1].leads = true;
    ssa_play_params params = ssa_default_play_params();
    ssa_voice voice;
    OK(ssa_play_layers(engine, layers, 2, &params, &voice, NULL));
    hear(engine, RATE);
    OK(ssa_bus_set_rate(engine, SSA_BUS_UI, 0.5f));
    NEAR(settled_pace(engine, voice), 0.5, 1e-9);
    ssa_clip_release(layers[0].clip);
    ssa_engine_destroy(engine);
}
