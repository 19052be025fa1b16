/* The warp flight: a ship crosses a puddle, inside which the music slows down and dulls. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <ssaudio.h>

enum { RATE = 48000, TICKS_A_SECOND = 60, FLIGHT_TICKS = 6 * TICKS_A_SECOND };

static void check(ssa_result result) {
    if (result == SSA_OK) return;
    fprintf(stderr, "ssaudio: %s\n", ssa_result_message(result));
    exit(1);
}

/* The core reads no files. A game would decode its music; here it is four plucked notes. */
static ssa_clip *make_music(void) {
    enum { NOTE = RATE / 4 };
    static const double hz[] = {220, 261.63, 329.63, 440};
    static float samples[RATE];
    for (int i = 0; i < RATE; i++) {
        double saw = 2 * fmod(i * hz[i / NOTE] / RATE, 1) - 1;
        samples[i] = (float)(saw * (NOTE - i % NOTE) / NOTE);
    }
    ssa_clip *clip;
    check(ssa_clip_create(samples, RATE, 1, RATE, &clip));
    return clip;
}

static ssa_engine *start_flight(void) {
    ssa_config config = ssa_default_config();
    config.sample_rate = RATE;
    ssa_engine *engine;
    check(ssa_engine_create(&config, &engine));
    check(ssa_set_music_cutoff(engine, SSA_GAMEPLAY_CUTOFF));

    ssa_play_params params = ssa_default_play_params();
    params.bus = SSA_BUS_MUSIC;
    params.loop = true;
    ssa_clip *music = make_music();
    check(ssa_play(engine, music, &params, NULL));
    ssa_clip_release(music); /* the voice keeps it alive */
    return engine;
}

/* One tick of the game. The middle of the puddle is three seconds out. */
static void fly(ssa_engine *engine, int tick) {
    double from_middle = fabs((double)tick / TICKS_A_SECOND - 3);
    check(ssa_set_warp(engine, (float)(4 * (1.25 - from_middle)))); /* clamps to 0..1 */
    check(ssa_commit(engine));
}
