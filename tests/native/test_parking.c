/* Virtual voices are parked, which must change nothing that a host can see or hear. */
#include <stdatomic.h>

#include "support.h"
#include "system.h"

enum { CLIPS = 3, VOICES = 60, PLACES = 5, SETTLE = 4096, BLOCK = 200 };

static ssa_engine *crowded_engine(uint32_t places) {
    ssa_mix mix = plain_mix();
    ssa_config config = test_config(&mix);
    config.max_voices = places;
    return create_engine(config);
}

static ssa_clip *noise_clip(uint32_t frames, uint32_t sample_rate) {
    static float noise[RATE];
    ssa_clip *clip = NULL;
    fill_with_noise(noise, frames, frames);
    OK(ssa_clip_create(noise, frames, 1, sample_rate, &clip));
    return clip;
}

typedef struct crowd {
    ssa_engine *engine;
    ssa_clip **clips;
    ssa_voice voices[VOICES];
    uint64_t seed;
    bool parks;
} crowd;

/* No voice under a cap is parked, and this cap keeps none out. */
static void keep_from_parking(const crowd *it, ssa_voice voice) {
    if (!it->parks) OK(ssa_voice_set_cap(it->engine, voice, 1, SSA_MAX_LIVE_VOICES, false));
}

/* On a grid, so that there are ties, and often out of earshot. */
static ssa_vec3 draw_place(uint64_t *seed) {
    float reach = draw(seed, 3) ? 30 : 5, x = (float)draw(seed, 9) - 4;
    return (ssa_vec3){reach * x, 0, reach * ((float)draw(seed, 9) - 4)};
}

static ssa_layer draw_layer(crowd *it) {
    ssa_layer layer = ssa_default_layer();
    layer.clip = it->clips[draw(&it->seed, CLIPS)];
    layer.loop = draw(&it->seed, 3);
    layer.rate = 0.75f + (float)draw(&it->seed, 3) / 4;
    layer.delay = draw(&it->seed, 4) ? 0 : 0.2;
    layer.bus = draw(&it->seed, 4) ? SSA_BUS_AUTO : SSA_BUS_UI;
    return layer;
}

static void play_in(crowd *it, ssa_voice *voice) {
    uint64_t *seed = &it->seed;
    ssa_play_params params = ssa_default_play_params();
    params.positioned = draw(seed, 16);
    params.position = draw_place(seed);
    params.loop = draw(seed, 4);
    params.times = draw(seed, 2) * 3;
    params.rate = 0.3f + (float)draw(seed, 8) / 5;
    params.gain = params.positioned ? 1 : 0.02f;
    params.priority = draw(seed, 16) ? 0 : -1;
    params.falloff.rolloff = draw(seed, 4) ? 1 : 0.5f;
    params.occlusion = draw(seed, 4) ? 0 : 0.5f;
    if (draw(seed, 4) == 0)
        params.cone =
            (ssa_cone){.direction = {1, 0, 0}, .inner = 60, .outer = 180, .outer_gain = 0.1f};
    if (draw(seed, 6) == 0) params.after = it->voices[draw(seed, VOICES)];
    if (draw(seed, 2)) params.after_time = 1.5;
    ssa_layer layers[2];
    layers[0] = draw_layer(it);
    layers[1] = draw_layer(it);
    OK(ssa_voice_stop(it->engine, *voice, 0));
    if (draw(seed, 2))
        OK(ssa_play(it->engine, layers[0].clip, &params, voice));
    else
        OK(ssa_play_layers(it->engine, layers, 2, &params, voice, NULL));
    keep_from_parking(it, *voice);
}

static void change_something(crowd *it) {
    ssa_engine *engine = it->engine;
    uint64_t *seed = &it->seed;
    ssa_voice *voice = &it->voices[draw(seed, VOICES)];
    ssa_vec3 place = draw_place(seed);
    ssa_layer layer = draw_layer(it);
    ssa_way way = ssa_default_way();
    way.length = (float)draw(seed, 2) * 12;
    way.gain = 0.5f;
    ssa_voice_status status;
    OK(ssa_get_voice(engine, *voice, &status));
    float share = (float)draw(seed, 3) / 2;
    switch (draw(seed, 32)) {
    case 0: OK(ssa_voice_seek(engine, *voice, 0.1)); break;
    case 1: OK(ssa_voice_set_paused(engine, *voice, !status.paused)); break;
    case 2: OK(ssa_voice_set_gain(engine, *voice, share, 0)); break;
    case 3: OK(ssa_voice_set_rate(engine, *voice, 0.5f + share)); break;
    case 4: OK(ssa_voice_end_loop(engine, *voice)); break;
    case 5: OK(ssa_voice_stop_at(engine, *voice, status.elapsed + 0.5, share / 10)); break;
    case 6: OK(ssa_bus_set(engine, SSA_BUS_UI, SSA_PARAM_GAIN, share, 0)); break;
    case 7: OK(ssa_bus_set_rate(engine, SSA_BUS_UI, 0.5f + share)); break;
    case 8:
        OK(ssa_set_listener(engine, &place, &(ssa_vec3){0, 0, -1}, &(ssa_vec3){0, 1, 0}));
        break;
    case 9: OK(ssa_set_ways(engine, voice, &way, 1)); break;
    case 10: OK(ssa_voice_set_position(engine, *voice, NULL)); break;
    case 11: OK(ssa_set_pressure(engine, 1 - share / 8)); break;
    case 12:
        if (status.layered) OK(ssa_add_layer(engine, *voice, &layer, NULL));
        break;
    default:
        if (status.playing)
            OK(ssa_move(engine, voice, &place, 1));
        else
            play_in(it, voice);
    }
}

/* Gives a bit for each voice that is virtual. */
static uint64_t check_alike(const crowd *both) {
    uint64_t unheard = 0;
    for (int i = 0; i < VOICES; i++) {
        ssa_voice_status a, b;
        OK(ssa_get_voice(both[0].engine, both[0].voices[i], &a));
        OK(ssa_get_voice(both[1].engine, both[1].voices[i], &b));
        CHECK(a.playing == b.playing && a.started == b.started && a.is_virtual == b.is_virtual);
        NEAR(a.elapsed, b.elapsed, 0);
        unheard |= (uint64_t)a.is_virtual << i;
    }
    ssa_stats a, b;
    OK(ssa_get_stats(both[0].engine, &a));
    OK(ssa_get_stats(both[1].engine, &b));
    CHECK(a.voices == b.voices && a.virtual_voices == b.virtual_voices && a.steals == b.steals);
    CHECK(a.virtual_voices > PLACES);
    return unheard;
}

TEST(a_crowd_that_is_parked_keeps_time_ends_and_is_ranked_as_one_that_is_not) {
    ssa_clip *clips[] = {noise_clip(9000, 44100), noise_clip(RATE, RATE), noise_clip(700, 96000)};
    crowd both[2];
    for (int n = 0; n < 2; n++) {
        both[n] = (crowd){crowded_engine(PLACES), clips, {0}, instructions_under_test, n};
        for (int i = 0; i < VOICES; i++) play_in(&both[n], &both[n].voices[i]);
    }
    uint64_t was_unheard = 0;
    int steady_blocks = 0, compared = 0;
    for (int block = 0; block < 1600; block++) {
        for (int i = 0; block % 20 == 0 && i < 2 * 12; i++) change_something(&both[i % 2]);
        float first[2 * BLOCK];
        memcpy(first, hear(both[0].engine, BLOCK), sizeof first);
        const float *second = hear(both[1].engine, BLOCK);
        uint64_t unheard = check_alike(both);
        steady_blocks = unheard == was_unheard && block % 20 ? steady_blocks + 1 : 0;
        was_unheard = unheard;
        /* A group that was parked comes back with its pan in place, where the other's may still
         * glide.
         */
        if (steady_blocks < 10) continue;
        for (int i = 0; i < 2 * BLOCK; i++) NEAR(second[i], first[i], 1e-5);
        compared++;
    }
    CHECK(compared > 400);
    for (int n = 0; n < 2; n++) ssa_engine_destroy(both[n].engine);
    for (int i = 0; i < CLIPS; i++) ssa_clip_release(clips[i]);
}

TEST(a_group_that_moved_while_it_was_parked_comes_back_at_its_new_place) {
    ssa_engine *engine = crowded_engine(1);
    ssa_layer layer = ssa_default_layer();
    layer.clip = noise_clip(9000, RATE);
    ssa_play_params params = ssa_default_play_params();
    params.loop = layer.loop = params.positioned = true;
    params.position = (ssa_vec3){-3, 0, 0};
    ssa_voice group, rival;
    OK(ssa_play_layers(engine, &layer, 1, &params, &group, NULL));
    params.priority = 1;
    params.position.x = 4;
    OK(ssa_play(engine, layer.clip, &params, &rival));
    hear(engine, SETTLE);
    OK(ssa_move(engine, &group, &(ssa_vec3){2, 0, 0}, 1));
    OK(ssa_voice_stop(engine, rival, 0));
    const float *out = hear(engine, SETTLE);
    for (size_t i = 0; i < SETTLE; i++) CHECK(out[2 * i] == 0);
    CHECK(out[2 * SETTLE - 1] != 0);
    ssa_clip_release(layer.clip);
    ssa_engine_destroy(engine);
}

typedef struct rendering {
    ssa_engine *engine;
    atomic_bool stop;
} rendering;

static void play_out(void *argument) {
    rendering *state = argument;
    seal_thread();
    for (float out[2 * SSA_QUANTUM]; !state->stop;) render(state->engine, out, SSA_QUANTUM);
    leave_sealed_thread();
}

TEST(threads_read_the_time_of_a_voice_that_is_parked_and_unparked) {
    rendering state = {.engine = crowded_engine(1)};
    ssa_play_params params = ssa_default_play_params();
    play_tone(state.engine, 100, 0.5, RATE, params);
    params.priority = -1;
    ssa_voice voice = play_tone(state.engine, 200, 0.5, RATE, params);
    hear(state.engine, SSA_QUANTUM);
    thread audio;
    start_thread(&audio, play_out, &state);
    for (uint64_t before = 0, changed = 0; before < (uint64_t)20 * RATE;) {
        before = ssa_frames_rendered(state.engine);
        ssa_voice_status status;
        OK(ssa_get_voice(state.engine, voice, &status));
        uint64_t frame = (uint64_t)(status.elapsed * RATE + 0.5);
        CHECK(frame >= before && frame <= ssa_frames_rendered(state.engine) + SSA_QUANTUM);
        if (before < changed + 2000) continue;
        changed = before;
        OK(ssa_voice_set_priority(state.engine, voice, -1));
        OK(ssa_commit(state.engine));
    }
    state.stop = true;
    join_thread(&audio);
    ssa_engine_destroy(state.engine);
}
