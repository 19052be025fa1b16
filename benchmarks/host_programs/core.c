#include "timing.h"

int main(int argc, char **argv) {
    CHECK(argc != 3);
    int count = atoi(argv[1]), rounds = atoi(argv[2]);
    ssa_voice *voices = calloc(count, sizeof *voices);
    ssa_vec3 *positions = calloc(count, sizeof *positions);
    ssa_config config = ssa_default_config();
    ssa_play_params params = ssa_default_play_params();
    params.loop = params.positioned = true;
    ssa_engine *engine;
    ssa_clip *clip;
    CHECK(ssa_engine_create(&config, &engine) || ssa_clip_create(hum, RATE, 1, RATE, &clip));
    for (int i = 0; i < count; i++) CHECK(ssa_play(engine, clip, &params, &voices[i]));

    for (int round = 0; round < rounds; round++) {
        place(positions, count, round);
        double begin = now();
        CHECK(ssa_move(engine, voices, positions, count) || ssa_commit(engine));
        double tick = now() - begin;
        ssa_render(engine, out, TICK_FRAMES);
        ssa_stats stats;
        ssa_voice_status last;
        CHECK(ssa_get_stats(engine, &stats) || ssa_get_voice(engine, voices[count - 1], &last));
        begin = now();
        for (int i = 0; i < count; i++)
            CHECK(ssa_voice_set_position(engine, voices[i], &positions[i]));
        printf("%g %g %u %g\n", (now() - begin) / count, tick, stats.voices, last.position.y);
    }
    free(voices);
    free(positions);
}
