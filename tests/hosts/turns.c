/* Four threads count in two worlds, each step a read and a write inside one batch. */
#include <pthread.h>
#include <stdio.h>

#include <ssaudio_world.h>

enum { THREADS = 4, STEPS = 1000, COUNTER = 1 };

static double count(ssa_world *world) {
    ssa_field x;
    return ssa_world_get(world, COUNTER, "Position", "x", &x) ? -1 : x.x;
}

static void *step(void *world) {
    for (int i = 0; i < STEPS; i++) {
        ssa_world_begin_batch(world);
        ssa_world_set(world, COUNTER, "Position", SSA_FIELDS(ssa_number("x", count(world) + 1)));
        ssa_world_end_batch(world);
        ssa_world_set_bus(world, "ui", SSA_FIELDS(ssa_number("gain", i % 2)));
    }
    return NULL;
}

int main(void) {
    ssa_world *worlds[2];
    for (int i = 0; i < 2; i++) {
        ssa_entity counter;
        if (ssa_world_create(SSA_WORLD_OFFLINE, NULL, NULL, &worlds[i])) return 1;
        ssa_world_spawn(worlds[i], &counter);
        ssa_world_set(worlds[i], counter, "Position", NULL);
    }
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, step, worlds[i == 0]);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    printf("%g %g %d %d\n", count(worlds[0]), count(worlds[1]), ssa_world_end_batch(worlds[0]),
           ssa_world_move(worlds[0], NULL, NULL, 0));
}
