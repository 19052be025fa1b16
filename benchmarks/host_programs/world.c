#include <ssaudio_world.h>

#include "timing.h"

int main(int argc, char **argv) {
    CHECK(argc != 3);
    int count = atoi(argv[1]), rounds = atoi(argv[2]);
    ssa_entity listener, *entities = calloc(count, sizeof *entities);
    ssa_vec3 *positions = calloc(count, sizeof *positions);
    ssa_world *world;
    CHECK(ssa_world_create(SSA_WORLD_OFFLINE, NULL, NULL, &world));
    CHECK(ssa_world_load_samples(world, "hum", hum, RATE, 1, RATE));
    CHECK(ssa_world_spawn(world, &listener));
    CHECK(ssa_world_set(world, listener, "Listener", NULL));
    CHECK(ssa_world_set(world, listener, "Position", NULL));
    for (int i = 0; i < count; i++) {
        CHECK(ssa_world_spawn(world, &entities[i]));
        CHECK(ssa_world_set(world, entities[i], "Emitter", SSA_FIELDS(ssa_text("sound", "hum"))));
    }

    for (int round = 0; round < rounds; round++) {
        place(positions, count, round);
        double begin = now();
        CHECK(ssa_world_move(world, entities, positions, count) || ssa_world_tick(world));
        double tick = now() - begin;
        ssa_world_render(world, out, TICK_FRAMES);
        ssa_stats stats;
        ssa_field y;
        CHECK(ssa_get_stats(ssa_world_engine(world), &stats));
        CHECK(ssa_world_get(world, entities[count - 1], "Position", "y", &y));
        begin = now();
        for (int i = 0; i < count; i++)
            CHECK(ssa_world_set(world, entities[i], "Position", SSA_FIELDS(ssa_number("y", 2))));
        printf("%g %g %u %g\n", (now() - begin) / count, tick, stats.voices, y.x);
    }
    free(entities);
    free(positions);
}
