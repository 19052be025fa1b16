/* Times each call of a world that has a number of emitters. It takes that number, the rounds and a
 * bank, and prints the best seconds and the name of each row of CALLS in hosts.py. */
#include <math.h>

#include <ssaudio_world.h>

#include "timing.h"

enum { CALLS_A_ROUND = 50 };

static ssa_world *world;
static int rounds;

static double cpu_time(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* A tick and a render come between rounds, so that one-shots end. */
#define TIME(name, calls, failed)                                                                  \
    do {                                                                                           \
        double best = INFINITY;                                                                    \
        for (int round = 0; round < rounds; round++) {                                             \
            double begin = cpu_time();                                                             \
            for (int i = 0; i < (calls); i++) CHECK(failed);                                       \
            double seconds = (cpu_time() - begin) / (calls);                                       \
            best = seconds < best ? seconds : best;                                                \
            CHECK(ssa_world_tick(world) || ssa_world_render(world, out, TICK_FRAMES));             \
        }                                                                                          \
        printf("%g %s\n", best, name);                                                             \
    } while (0)
#define CALL(name, failed) TIME(name, CALLS_A_ROUND, failed)

static int set(ssa_entity entity, const char *component, ssa_field field) {
    return ssa_world_set(world, entity, component, SSA_FIELDS(field));
}

/* NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a table */
static void time_calls(ssa_entity e, ssa_entity other) {
    ssa_entity made;
    ssa_voice voice, shot;
    ssa_field value;
    ssa_event event;
    const char *text;
    bool has;
    CALL("set a position", set(e, "Position", ssa_number("y", 2)));
    CALL("set a gain", set(e, "Emitter", ssa_number("gain", 0.5)));
    CALL("set an entity's parameter", set(e, "Parameters", ssa_number("throttle", 0.5)));
    CALL("get a field", ssa_world_get(world, e, "Position", "y", &value));
    CALL("has", ssa_world_has(world, e, "Emitter", &has));
    CALL("spawn and delete", ssa_world_spawn(world, &made) || ssa_world_delete(world, made));
    CALL("add and remove a component",
         ssa_world_set(world, e, "Hazard", NULL) || ssa_world_remove(world, e, "Hazard"));
    CALL("play", ssa_world_play(world, "blip", 0, NULL, &shot));
    CALL("play on an entity, with two options",
         ssa_world_play(world, "blip", e,
                        SSA_FIELDS(ssa_number("gain", 0.5), ssa_pair("rate", 1, 2)), &shot));
    CALL("collide, within the cooldown", ssa_world_collide(world, e, other, NULL));
    CALL("voice_of", ssa_world_voice_of(world, e, &voice));
    CALL("explain", ssa_world_explain(world, e, &text));
    CALL("set a voice's gain",
         ssa_world_set_voice(world, voice, SSA_FIELDS(ssa_number("gain", 1))));
    CALL("get a voice's time", ssa_world_get_voice(world, voice, "time", &value));
    CALL("fade_to", ssa_world_fade_to(world, voice, 0.5f, 1));
    CALL("seek", ssa_world_seek(world, voice, 0.5));
    CALL("stop", ssa_world_stop(world, shot, 0));
    CALL("set a bus's gain", ssa_world_set_bus(world, "ui", SSA_FIELDS(ssa_number("gain", 0.5))));
    CALL("get a bus's level", ssa_world_get_bus(world, "ui", "level", &value));
    CALL("set a parameter", ssa_world_set_parameter(world, ssa_number("danger", i)));
    CALL("set a snapshot", ssa_world_set_snapshot(world, "hush", NULL));
    CALL("play the same music", ssa_world_play_music(world, "theme", NULL, NULL));
    CALL("read the beat", ssa_world_read(world, "music", "beat", &value));
    CALL("write a volume", ssa_world_write(world, "volumes", SSA_FIELDS(ssa_number("sfx", 0.5))));
    CALL("read a volume", ssa_world_read(world, "volumes", "sfx", &value));
    CALL("begin and end a batch", ssa_world_begin_batch(world) || ssa_world_end_batch(world));
    CALL("poll", ssa_world_poll(world, &event));
}

int main(int argc, char **argv) {
    CHECK(argc != 4);
    int count = atoi(argv[1]);
    rounds = atoi(argv[2]);
    ssa_entity listener, *entities = calloc(count, sizeof *entities);
    ssa_vec3 *positions = calloc(count, sizeof *positions);
    place(positions, count, 0);
    CHECK(ssa_world_create(SSA_WORLD_OFFLINE, NULL, NULL, &world));
    CHECK(ssa_world_load_samples(world, "hum", hum, RATE, 1, RATE));
    CHECK(ssa_world_load_samples(world, "blip", hum, 100, 1, RATE));
    CHECK(ssa_world_load_bank(world, argv[3], true) || ssa_world_spawn(world, &listener));
    CHECK(set(listener, "Listener", ssa_none(NULL)) || set(listener, "Position", ssa_none(NULL)));
    for (int i = 0; i < count; i++)
        CHECK(ssa_world_spawn(world, &entities[i]) ||
              set(entities[i], "Emitter", ssa_text("sound", "hum")));

    TIME("move all, and tick", 4,
         ssa_world_move(world, entities, positions, count) || ssa_world_tick(world));
    TIME("tick", 4, ssa_world_tick(world));
    time_calls(entities[0], entities[1]);
    free(entities);
    free(positions);
}
