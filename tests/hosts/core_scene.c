/* A scene that uses most of the core, in 5.1, to scene.raw. Meanwhile a second engine makes the
 * warp flight, to warp_flight.wav. */
#include <string.h>

#include "flight.h"
#include "wav.h"

enum { TICK_FRAMES = RATE / TICKS_A_SECOND, CHANNELS = 6, STREAM_FRAMES = 4 * RATE };

static ssa_engine *make_engine(void) {
    static ssa_mix mix;
    check(ssa_default_mix(&mix));
    mix.tuning.pressure_time = 0.5f;
    mix.buses[SSA_BUS_GAME].params[SSA_PARAM_CUTOFF] = 6000;
    ssa_bus_config *radio = &mix.buses[mix.bus_count++];
    *radio = ssa_default_bus_config();
    strcpy(radio->name, "radio");
    ssa_duck *duck = &mix.ducks[mix.duck_count++];
    *duck = ssa_default_duck();
    duck->source = SSA_BUILTIN_BUSES;
    duck->target = SSA_BUS_MUSIC;

    ssa_config config = ssa_default_config();
    config.sample_rate = 44100;
    config.channels = CHANNELS;
    config.seed = 7;
    config.mix = &mix;
    ssa_engine *engine;
    check(ssa_engine_create(&config, &engine));
    return engine;
}

static void stream_music(ssa_engine *engine) {
    static float samples[STREAM_FRAMES];
    for (int i = 0; i < STREAM_FRAMES; i++) samples[i] = (float)(i % 256 - 128) / 512;
    ssa_stream *stream;
    check(ssa_stream_create(STREAM_FRAMES + RATE, 1, RATE, &stream));
    check(ssa_stream_write(stream, samples, STREAM_FRAMES));
    check(ssa_stream_finish(stream));
    ssa_play_params params = ssa_default_play_params();
    params.bus = SSA_BUS_MUSIC;
    check(ssa_play_stream(engine, stream, &params, NULL));
    ssa_stream_release(stream);
}

int main(void) {
    static float scene[CHANNELS * TICK_FRAMES], flight[2 * FLIGHT_TICKS * TICK_FRAMES];
    ssa_engine *engine = make_engine(), *other = start_flight();
    ssa_clip *clip = make_music();
    stream_music(engine);
    ssa_play_params params = ssa_default_play_params();
    params.loop = params.positioned = params.hazard = true;
    params.rate = 1.25f;
    ssa_voice hazard, ended[4];
    check(ssa_play(engine, clip, &params, &hazard));
    params = ssa_default_play_params();
    params.at = 0.5;
    check(ssa_find_bus(engine, "radio", &params.bus));
    check(ssa_play(engine, clip, &params, NULL));
    ssa_clip_release(clip);

    FILE *file = fopen("scene.raw", "wb");
    if (!file) abort();
    for (int tick = 0; tick < FLIGHT_TICKS; tick++) {
        ssa_vec3 position = {(float)tick / 32 - 5, 0, 2};
        check(ssa_voice_set_position(engine, hazard, &position));
        if (tick == 30) check(ssa_set_depth(engine, 1));
        if (tick == 60) check(ssa_set_warp(engine, 0.5f));
        if (tick == 90) check(ssa_set_pressure(engine, 0));
        if (tick == 150) check(ssa_set_resynthesizer(engine, 2));
        if (tick == 210) check(ssa_voice_set_touch(engine, hazard, SSA_TOUCH_GRAB));
        if (tick == 240) check(ssa_set_master_volume(engine, 0.75f));
        check(ssa_commit(engine));
        fly(other, tick);
        check(ssa_render(engine, scene, TICK_FRAMES));
        check(ssa_render(other, &flight[(size_t)2 * tick * TICK_FRAMES], TICK_FRAMES));
        fwrite(scene, sizeof scene, 1, file);
    }
    fclose(file);

    uint32_t count;
    ssa_bus_status grab;
    check(ssa_poll_ended(engine, ended, 4, &count));
    check(ssa_get_bus(engine, SSA_BUS_GRAB, &grab));
    printf("%u %.17g\n", count, (double)grab.level);
    ssa_engine_destroy(engine);
    ssa_engine_destroy(other);
    return save_wav("warp_flight.wav", flight, FLIGHT_TICKS * TICK_FRAMES, RATE);
}
