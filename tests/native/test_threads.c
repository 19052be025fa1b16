/* A control thread, a feeding thread and an audio thread at once. */
#include <stdatomic.h>
#include <stdlib.h>

#include "support.h"
#include "system.h"

enum { TICKS = 1500, PLAYS_A_TICK = 3, PLAYS = TICKS * PLAYS_A_TICK, BLOCK = 200 };

typedef struct shared {
    ssa_engine *engine;
    atomic_bool stop;
    _Atomic(ssa_stream *) stream_to_feed;
    ssa_feeder *feeder;
    _Atomic(ssa_clip *) clip_to_release;
    float peak; /* to check afterwards, as a sealed thread cannot print */
} shared;

static void play_out(void *argument) {
    shared *state = argument;
    seal_thread();
    for (uint64_t seed = 1; !atomic_load_explicit(&state->stop, memory_order_relaxed);) {
        float out[2 * BLOCK];
        uint32_t frames = 1 + draw(&seed, BLOCK);
        render(state->engine, out, frames);
        for (uint32_t i = 0; i < 2 * frames; i++)
            state->peak = fmaxf(state->peak, isnan(out[i]) ? INFINITY : fabsf(out[i]));
    }
    leave_sealed_thread();
}

static void feed(void *argument) {
    shared *state = argument;
    static float noise[2 * 1000];
    fill_with_noise(noise, COUNT(noise), 2);
    ssa_stream *stream = NULL;
    for (uint64_t seed = 3; !state->stop; let_others_run()) {
        ssa_clip_release(atomic_exchange(&state->clip_to_release, NULL));
        if (!stream) stream = atomic_exchange(&state->stream_to_feed, NULL);
        uint32_t frames = draw(&seed, 1000);
        if (stream && frames <= ssa_stream_room(stream))
            OK(ssa_stream_write(stream, noise, frames));
        if (draw(&seed, 200) == 0) ssa_stream_finish(stream);
        if (!ssa_stream_ended(stream)) continue;
        ssa_stream_release(stream);
        stream = NULL;
    }
    ssa_stream_release(stream);
}

/* Control calls outrun rendering, so without this they would seldom meet. */
static void wait_for_audio(ssa_engine *engine, uint64_t frames) {
    for (uint64_t until = ssa_frames_rendered(engine) + frames;
         ssa_frames_rendered(engine) < until;)
        let_others_run();
}

static ssa_voice play_something(shared *state, uint64_t *seed) {
    static float noise[2 * 3000];
    ssa_play_params params = ssa_default_play_params();
    params.rate = 0.5f + (float)draw(seed, 8) / 2;
    params.bus = (ssa_bus)(SSA_BUS_GAME + draw(seed, 9));
    params.priority = (int32_t)draw(seed, 3);
    params.positioned = params.hazard = draw(seed, 2);
    ssa_voice voice = 0;
    if (!state->stream_to_feed) {
        ssa_stream *stream = NULL;
        OK(ssa_stream_create(4096, 2, 44100, &stream));
        OK(ssa_play_stream(state->engine, stream, &params, &voice));
        state->stream_to_feed = stream;
        return voice;
    }
    ssa_clip *clip = NULL;
    uint32_t frames = 1 + draw(seed, 3000);
    fill_with_noise(noise, (size_t)2 * frames, *seed);
    OK(ssa_clip_create(noise, frames, 1 + draw(seed, 2), 44100, &clip));
    params.loop = draw(seed, 2);
    ssa_layer layer = ssa_default_layer();
    layer.clip = clip;
    layer.loop = params.loop;
    if (draw(seed, 2))
        OK(ssa_play(state->engine, clip, &params, &voice));
    else
        OK(ssa_play_layers(state->engine, (ssa_layer[]){layer, layer}, 2, &params, &voice, NULL));
    ssa_clip_release(atomic_exchange(&state->clip_to_release, clip));
    return voice;
}

static void meddle(ssa_engine *engine, ssa_voice voice, uint64_t *seed) {
    ssa_vec3 position = {(float)draw(seed, 30), 0, -1};
    ssa_voice_status voice_status;
    ssa_bus_status bus_status;
    ssa_bus_config bus = ssa_default_bus_config();
    bus.name[0] = (char)('a' + draw(seed, 8));
    switch (draw(seed, 8)) {
    case 0: OK(ssa_voice_seek(engine, voice, draw(seed, 100) / 100.0)); break;
    case 1: OK(ssa_voice_set_paused(engine, voice, draw(seed, 2))); break;
    case 2: OK(ssa_move(engine, &voice, &position, 1)); break;
    case 3: OK(ssa_set_pressure(engine, (float)draw(seed, 2))); break;
    case 4: OK(ssa_set_music_cutoff(engine, 100 + (float)draw(seed, 5000))); break;
    case 5: OK(ssa_get_bus(engine, SSA_BUS_AIR, &bus_status)); break;
    case 6: ssa_add_bus(engine, &bus, NULL); break;
    default: OK(ssa_get_voice(engine, voice, &voice_status));
    }
}

static int compare_voices(const void *a, const void *b) {
    ssa_voice first = *(const ssa_voice *)a, second = *(const ssa_voice *)b;
    return (first > second) - (first < second);
}

TEST(threads_play_stop_steal_stream_and_release) {
    enum { LIFE = 40 }; /* plays, after which a voice is stopped */
    static ssa_voice played[PLAYS], ended[PLAYS + 1];
    ssa_config config = test_config(NULL);
    config.max_voices = 4;
    shared state = {.engine = create_engine(config)};
    OK(ssa_set_resynthesizer(state.engine, 2));
    thread audio, feeder;
    start_thread(&audio, play_out, &state);
    start_thread(&feeder, feed, &state);

    uint64_t seed = 4;
    uint32_t endings = 0, count = 0;
    for (uint32_t i = 0; i < PLAYS; i++) {
        played[i] = play_something(&state, &seed);
        meddle(state.engine, played[i - draw(&seed, i < LIFE ? 1 : LIFE)], &seed);
        if (i >= LIFE) OK(ssa_voice_stop(state.engine, played[i - LIFE], 0));
        if (i % PLAYS_A_TICK) continue;
        OK(ssa_commit(state.engine));
        OK(ssa_poll_ended(state.engine, ended + endings, PLAYS + 1 - endings, &count));
        endings += count;
        if (draw(&seed, 16) == 0) wait_for_audio(state.engine, 1000);
    }
    state.stop = true;
    join_thread(&audio);
    join_thread(&feeder);
    CHECK(state.peak > 0 && state.peak <= 1);

    drain(state.engine, RATE);
    OK(ssa_poll_ended(state.engine, ended + endings, PLAYS + 1 - endings, &count));
    CHECK(endings + count == PLAYS);
    qsort(played, PLAYS, sizeof *played, compare_voices);
    qsort(ended, PLAYS, sizeof *ended, compare_voices);
    CHECK(memcmp(played, ended, sizeof played) == 0);
    ssa_stats stats;
    OK(ssa_get_stats(state.engine, &stats));
    CHECK(stats.steals > 0);
    ssa_stream_release(state.stream_to_feed);
    ssa_clip_release(state.clip_to_release);
    ssa_engine_destroy(state.engine);
}

static void fill_streams(void *argument) {
    shared *state = argument;
    for (; !state->stop; let_others_run()) ssa_feed(state->feeder);
}

/* A streamed layer and the inverse of its sound cancel only if the ring holds the right frames.
 * While it is dry after a seek the clip is heard alone, so the check is made once it has settled.
 */
TEST(threads_seek_in_a_stream_that_another_fills) {
    static float noise[30000], inverse[COUNT(noise)];
    fill_with_noise(noise, COUNT(noise), 6);
    for (size_t i = 0; i < COUNT(noise); i++) inverse[i] = -noise[i];
    recording sound = {noise, COUNT(noise), RATE, false};
    shared state = {.engine = plain_engine()};
    OK(ssa_feeder_create(&state.feeder));
    ssa_layer layers[] = {ssa_default_layer(), ssa_default_layer()};
    OK(ssa_clip_create(inverse, COUNT(inverse), 1, RATE, &layers[0].clip));
    layers[1].stream = open_recording(&sound, 8192);
    layers[0].loop = layers[1].loop = true;
    ssa_play_params params = ssa_default_play_params();
    ssa_voice voice;
    OK(ssa_play_layers(state.engine, layers, 2, &params, &voice, NULL));
    thread audio, feeder;
    start_thread(&audio, play_out, &state);
    start_thread(&feeder, fill_streams, &state);
    OK(ssa_feeder_add(state.feeder, layers[1].stream));
    for (uint64_t seed = 7, seeks = 0; seeks < 200; seeks++) {
        OK(ssa_voice_seek(state.engine, voice, draw(&seed, 2000) / 1000.0));
        OK(ssa_move(state.engine, &voice, &(ssa_vec3){seeks % 20 < 10 ? 1000 : 0, 0, 0}, 1));
        OK(ssa_commit(state.engine));
        wait_for_audio(state.engine, draw(&seed, 2000));
    }
    state.stop = true;
    join_thread(&audio);
    join_thread(&feeder);
    OK(ssa_set_offline(state.engine, true));
    hear(state.engine, 1024);
    const float *settled = hear(state.engine, RATE);
    for (size_t i = 0; i < (size_t)2 * RATE; i++) CHECK(settled[i] == 0);
    ssa_voice_status status;
    OK(ssa_get_voice(state.engine, voice, &status));
    CHECK(status.playing && status.elapsed > 1);
    ssa_engine_destroy(state.engine);
    ssa_feeder_destroy(state.feeder);
    ssa_clip_release(layers[0].clip);
    ssa_stream_release(layers[1].stream);
}

/* Two opposite constants cancel only if every change reaches both in the same quantum. */
TEST(threads_see_a_commit_whole_or_not_at_all) {
    shared state = {.engine = plain_engine()};
    ssa_play_params params = ssa_default_play_params();
    params.loop = true;
    ssa_voice pair[] = {play_samples(state.engine, (float[]){1}, 1, RATE, params),
                        play_samples(state.engine, (float[]){-1}, 1, RATE, params)};
    thread audio;
    start_thread(&audio, play_out, &state);
    for (uint64_t seed = 5, tick = 0; tick < 100000; tick++) {
        float gain = (float)draw(&seed, 100) / 100;
        OK(ssa_voice_set_gain(state.engine, pair[0], gain, 0));
        if (tick % 10000 == 0) wait_for_audio(state.engine, 1000);
        OK(ssa_voice_set_gain(state.engine, pair[1], gain, 0));
        OK(ssa_commit(state.engine));
    }
    state.stop = true;
    join_thread(&audio);
    CHECK(state.peak == 0);
    ssa_engine_destroy(state.engine);
}
