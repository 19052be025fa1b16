/* Each kernel against a formula, so that a port is right and not merely running. */
#include "support.h"

enum { SETTLE = 4800, WINDOW = 4800 };

/* The largest difference between one channel of stereo and a sine that starts at phase 0. */
static double distance_from_sine(const float *out, double hz, double level) {
    double worst = 0;
    for (size_t i = 100; i < SETTLE + WINDOW; i++)
        worst = fmax(worst, fabs(out[2 * i] - level * sin(2 * PI * hz * (double)i / RATE)));
    return worst;
}

/* The amplitude of the sine that would have the left channel's power, after it has settled. */
static double level_of(ssa_engine *engine) {
    hear(engine, SETTLE);
    const float *out = hear(engine, WINDOW);
    double energy = 0;
    for (size_t i = 0; i < WINDOW; i++) energy += (double)out[2 * i] * out[2 * i];
    return sqrt(2 * energy / WINDOW);
}

static double decibels(double gain) { return 20 * log10(gain); }

TEST(samples_pass_unchanged_from_the_very_frame) {
    enum { FRAMES = 1000, AT = 301 };
    float noise[FRAMES];
    fill_with_noise(noise, FRAMES, 1);
    ssa_engine *engine = plain_engine();
    ssa_play_params params = ssa_default_play_params();
    params.at = (double)AT / RATE;
    play_samples(engine, noise, FRAMES, RATE, params);
    const float *out = hear(engine, 2000);
    for (size_t i = 0; i < 2000; i++) {
        float wanted = i >= AT && i < AT + FRAMES ? noise[i - AT] : 0;
        CHECK(out[2 * i] == wanted && out[2 * i + 1] == wanted);
    }
    ssa_engine_destroy(engine);
}

TEST(a_resampled_tone_is_the_sine_at_its_new_pitch) {
    static const struct {
        uint32_t sample_rate;
        float rate;
    } CASES[] = {{44100, 1}, {48000, 0.25f}, {48000, 1.25f},
                 {48000, 2}, {96000, 1.5f},  {384000, 2}};
    for (size_t i = 0; i < COUNT(CASES); i++) {
        ssa_engine *engine = plain_engine();
        ssa_play_params params = ssa_default_play_params();
        params.rate = CASES[i].rate;
        play_tone(engine, 1000, 1, CASES[i].sample_rate, params);
        const float *out = hear(engine, SETTLE + WINDOW);
        NEAR(distance_from_sine(out, 1000.0 * params.rate, 1), 0, 0.003);
        ssa_engine_destroy(engine);
    }
}

TEST(what_would_fold_down_is_60_db_lower) {
    ssa_engine *engine = plain_engine();
    play_tone(engine, 40000, 1, 96000, ssa_default_play_params());
    NEAR(level_of(engine), 0, 0.001);
    ssa_engine_destroy(engine);
}

TEST(full_warp_slows_the_music_by_a_fifth) {
    ssa_mix mix = plain_mix();
    mix.tuning.warp_filter_mix = 0;
    ssa_engine *engine = create_engine(test_config(&mix));
    ssa_play_params params = ssa_default_play_params();
    params.bus = SSA_BUS_MUSIC;
    OK(ssa_set_warp(engine, 1));
    play_tone(engine, 1000, 1, RATE, params);
    NEAR(distance_from_sine(hear(engine, SETTLE + WINDOW), 800, 1), 0, 0.003);
    ssa_engine_destroy(engine);
}

TEST(the_low_pass_is_a_butterworth) {
    for (int hz = 250; hz <= 8000; hz *= 2) {
        ssa_engine *engine = plain_engine();
        OK(ssa_bus_set(engine, SSA_BUS_GAME, SSA_PARAM_CUTOFF, 1000, 0));
        play_tone(engine, hz, 1, RATE, ssa_default_play_params());
        double ratio = tan(PI * hz / RATE) / tan(PI * 1000 / RATE);
        NEAR(decibels(level_of(engine)), -10 * log10(1 + pow(ratio, 4)), 0.01);
        ssa_engine_destroy(engine);
    }
}

TEST(the_compressor_settles_on_its_curve_with_make_up) {
    const double threshold = 0.1, ratio = 4, make_up = pow(threshold, -0.6 * (1 - 1 / ratio));
    static const float LEVELS[] = {0.05f, 0.2f, 1, 8};
    for (size_t i = 0; i < COUNT(LEVELS); i++) {
        ssa_mix mix = plain_mix();
        float *game = mix.buses[SSA_BUS_GAME].params;
        game[SSA_PARAM_THRESHOLD_DB] = (float)decibels(threshold);
        game[SSA_PARAM_RATIO] = (float)ratio;
        game[SSA_PARAM_KNEE_DB] = 0;
        ssa_engine *engine = create_engine(test_config(&mix));
        ssa_play_params params = ssa_default_play_params();
        params.loop = true;
        play_samples(engine, &LEVELS[i], 1, RATE, params);
        hear(engine, SETTLE);
        double curve = fmin(LEVELS[i], threshold * pow(LEVELS[i] / threshold, 1 / ratio));
        NEAR(decibels(hear(engine, 1)[0]), decibels(curve * make_up), 0.02);
        ssa_engine_destroy(engine);
    }
}

TEST(the_room_is_a_convolution) {
    enum { TAPS = 5000, INPUT = 300, OUTPUT = 6000 };
    static float response[TAPS], input[INPUT];
    fill_with_noise(response, TAPS, 1);
    fill_with_noise(input, INPUT, 2);
    ssa_clip *room = NULL;
    OK(ssa_clip_create(response, TAPS, 1, RATE, &room));
    ssa_mix mix = plain_mix();
    mix.room = room;
    mix.wet = true;
    mix.buses[SSA_BUS_LIMITER].params[SSA_PARAM_ROOM_SEND] = 1;
    ssa_engine *engine = create_engine(test_config(&mix));
    ssa_clip_release(room);
    play_samples(engine, input, INPUT, RATE, ssa_default_play_params());

    double energy = 0;
    for (size_t i = 0; i < TAPS; i++) energy += (double)response[i] * response[i];
    double scale = pow(10, -58.736 / 20) / sqrt(energy / TAPS);
    const float *out = hear(engine, OUTPUT);
    for (size_t n = 0; n < OUTPUT; n++) {
        double wanted = n < INPUT ? input[n] : 0;
        for (size_t i = 0; i < INPUT && i <= n; i++)
            if (n - i < TAPS) wanted += scale * input[i] * response[n - i];
        NEAR(out[2 * n], wanted, 2e-6);
    }
    ssa_engine_destroy(engine);
}

TEST(power_falls_with_the_square_of_distance_in_every_layout) {
    static const uint32_t LAYOUTS[] = {1, 2, 6, 8};
    for (size_t layout = 0; layout < COUNT(LAYOUTS); layout++) {
        ssa_mix mix = plain_mix();
        ssa_config config = test_config(&mix);
        config.channels = LAYOUTS[layout];
        ssa_engine *engine = create_engine(config);
        ssa_play_params params = ssa_default_play_params();
        params.positioned = true;
        params.position = (ssa_vec3){6, 0, -8};
        play_samples(engine, (float[]){1}, 1, RATE, params);
        const float *out = hear(engine, 1);
        double power = 0;
        for (size_t i = 0; i < config.channels; i++) power += (double)out[i] * out[i];
        NEAR(power, 0.2 * 0.2, 1e-7);
        CHECK(config.channels == 1 || out[1] > out[0]);
        ssa_engine_destroy(engine);
    }
}

TEST(a_stream_sounds_as_its_clip_does) {
    enum { FRAMES = 20480, PIECE = 1024 };
    static float noise[FRAMES], streamed[2 * PIECE];
    fill_with_noise(noise, FRAMES, 1);
    ssa_engine *with_clip = plain_engine(), *with_stream = plain_engine();
    ssa_play_params params = ssa_default_play_params();
    play_samples(with_clip, noise, FRAMES, 44100, params);
    ssa_stream *stream = NULL;
    OK(ssa_stream_create(4096, 1, 44100, &stream));
    OK(ssa_play_stream(with_stream, stream, &params, NULL));
    OK(ssa_commit(with_stream));
    for (uint32_t written = 0; !ssa_stream_ended(stream);) {
        for (; written < FRAMES && ssa_stream_room(stream) >= PIECE; written += PIECE)
            OK(ssa_stream_write(stream, noise + written, PIECE));
        if (written == FRAMES) OK(ssa_stream_finish(stream));
        render(with_stream, streamed, PIECE);
        const float *wanted = hear(with_clip, PIECE);
        for (size_t i = 0; i < COUNT(streamed); i++) NEAR(streamed[i], wanted[i], 1e-6);
        CHECK(ssa_frames_rendered(with_stream) < (uint64_t)2 * FRAMES);
    }
    ssa_stream_release(stream);
    ssa_engine_destroy(with_clip);
    ssa_engine_destroy(with_stream);
}

/* Warp, vacuum, the glitch, touch, the room and the chorus, all at work. */
static ssa_engine *busy_engine(ssa_instruction_set set) {
    ssa_config config = ssa_default_config();
    config.instruction_set = (int32_t)set;
    ssa_engine *engine = create_engine(config);
    OK(ssa_set_resynthesizer(engine, 3));
    OK(ssa_bus_set(engine, SSA_BUS_RESYNTH, SSA_PARAM_GLITCH_DEGRADE, 0, 0)); /* it rounds */
    ssa_play_params params = ssa_default_play_params();
    for (int i = 0; i < 4; i++) {
        params.bus = (ssa_bus)(SSA_BUS_GAME + i);
        params.rate = 0.7f + 0.4f * (float)i;
        params.hazard = params.positioned = i == 3;
        params.touch = i;
        play_tone(engine, 300, 1, 8000, params);
    }
    hear(engine, 1);
    OK(ssa_set_warp(engine, 1));
    OK(ssa_set_pressure(engine, 0));
    OK(ssa_commit(engine));
    return engine;
}

TEST(the_size_of_a_render_changes_no_sample) {
    ssa_engine *whole = busy_engine(instructions_under_test);
    ssa_engine *pieces = busy_engine(instructions_under_test);
    const float *wanted = hear(whole, 15000);
    for (uint64_t seed = 1, done = 0; done < 14000;) {
        float out[2 * 400];
        uint32_t frames = draw(&seed, 400);
        render(pieces, out, frames);
        CHECK(same_samples(out, wanted + 2 * done, (size_t)2 * frames));
        done += frames;
    }
    ssa_engine_destroy(whole);
    ssa_engine_destroy(pieces);
}

TEST(every_instruction_set_agrees_with_the_baseline) {
    static float baseline[2 * 15000];
    ssa_engine *engine = busy_engine(SSA_INSTRUCTIONS_BASELINE);
    render(engine, baseline, 15000);
    ssa_engine_destroy(engine);
    engine = busy_engine(instructions_under_test);
    const float *out = hear(engine, 15000);
    for (size_t i = 0; i < COUNT(baseline); i++) NEAR(out[i], baseline[i], 1e-4);
    CHECK(level_of(engine) > 0.1);
    ssa_engine_destroy(engine);
}

TEST(denormals_are_flushed_inside_a_render_and_nowhere_else) {
    ssa_engine *engine = plain_engine();
    ssa_play_params params = ssa_default_play_params();
    params.gain = 1e-10f;
    play_samples(engine, (float[]){1e-30f}, 1, RATE, params);
    CHECK(hear(engine, 1)[0] == 0);
    volatile float tiny = 1e-30f;
    CHECK(tiny * params.gain > 0);
    ssa_engine_destroy(engine);
}
