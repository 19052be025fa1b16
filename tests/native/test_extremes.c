/* Calls that are allowed, and that no game is likely to make. */
#include "support.h"

TEST(random_calls_keep_every_promise) {
    uint64_t seed = instructions_under_test;
    for (int run = 0; run < 20; run++) {
        uint8_t bytes[2000];
        for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)draw(&seed, 256);
        run_script(bytes, sizeof bytes - (size_t)run);
    }
}

TEST(every_slot_can_be_filled_twice_over_with_no_render_between_commits) {
    static ssa_voice ended[2 * SSA_MAX_LIVE_VOICES];
    ssa_engine *engine = plain_engine();
    ssa_clip *clip = NULL;
    OK(ssa_clip_create((float[]){1e-6f}, 1, 1, RATE, &clip));
    ssa_play_params params = ssa_default_play_params();
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < SSA_MAX_LIVE_VOICES; i++) {
            OK(ssa_play(engine, clip, &params, NULL));
            OK(ssa_commit(engine));
        }
        GIVES(SSA_ERROR_LIMIT_LIVE_VOICES, ssa_play(engine, clip, &params, NULL));
        /* 256 are mixed: one in full, and 255 of the copies that share as much again. */
        NEAR(hear(engine, SSA_QUANTUM)[0], 1e-6 * (1 + 255.0 / (SSA_MAX_LIVE_VOICES - 1)), 5e-12);
    }
    uint32_t count = 0;
    OK(ssa_poll_ended(engine, ended, COUNT(ended), &count));
    CHECK(count == COUNT(ended));
    ssa_clip_release(clip);
    ssa_engine_destroy(engine);
}

TEST(a_chain_of_compressors_cannot_make_up_its_way_to_infinity) {
    ssa_engine *engine = plain_engine();
    ssa_bus_config bus = ssa_default_bus_config();
    bus.params[SSA_PARAM_THRESHOLD_DB] = -100;
    bus.params[SSA_PARAM_RATIO] = 100;
    bus.params[SSA_PARAM_ATTACK] = 1;
    for (bus.name[0] = 'a'; bus.name[0] < 'z'; bus.name[0]++)
        OK(ssa_add_bus(engine, &bus, &bus.parent));
    ssa_play_params params = ssa_default_play_params();
    params.bus = bus.parent;
    params.gain = SSA_MAX_GAIN;
    play_tone(engine, 100, 1e6, RATE, params);
    const float *out = hear(engine, 2000);
    for (size_t i = 0; i < 4000; i++) CHECK(isfinite(out[i]));
    ssa_engine_destroy(engine);
}

TEST(a_fast_voice_can_join_a_slow_one_that_is_years_ahead) {
    ssa_engine *engine = plain_engine();
    ssa_play_params params = ssa_default_play_params();
    params.bus = SSA_BUS_MUSIC;
    params.rate = 1.0f / SSA_MAX_SLOWDOWN;
    params.start = SSA_MAX_SECONDS;
    ssa_voice voice = play_tone(engine, 100, 1, SSA_MIN_SOURCE_RATE, params);
    for (int link = 0; link < 8; link++) {
        params.after = voice;
        params.after_time = params.start = 0;
        params.rate = SSA_MAX_RATE;
        voice = play_tone(engine, 100, 1, SSA_MIN_SOURCE_RATE, params);
        hear(engine, SSA_QUANTUM);
        OK(ssa_voice_set_rate(engine, voice, 1.0f / SSA_MAX_SLOWDOWN));
        ssa_voice_status status;
        OK(ssa_get_voice(engine, voice, &status));
        CHECK(status.playing && status.elapsed >= SSA_MAX_SECONDS);
    }
    ssa_engine_destroy(engine);
}
