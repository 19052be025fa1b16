/* In a vacuum a full fuel pipe is as silent as an empty one, until you put a hand on it.
 * Through the world library, to fuel_pipes.wav.
 *
 *     cc fuel_pipes.c $(ssaudio world) $(ssaudio config --cflags --libs) && ./a.out
 */
#include <stdlib.h>

#include <ssaudio_world.h>

#include "wav.h"

enum { RATE = 48000, TICKS_A_SECOND = 60, TICK_FRAMES = RATE / TICKS_A_SECOND, SECONDS = 12 };

static ssa_world *world;
static float out[2 * SECONDS * RATE];
static uint32_t frames;

static void check(ssa_world_result result) {
    if (result != SSA_WORLD_OK) fprintf(stderr, "ssaudio: %s\n", ssa_world_message());
    if (result < 0) exit(1);
}

static void set(ssa_entity entity, const char *component, ssa_field field) {
    check(ssa_world_set(world, entity, component, SSA_FIELDS(field)));
}

static ssa_entity spawn(const char *component) {
    ssa_entity entity;
    check(ssa_world_spawn(world, &entity));
    check(ssa_world_set(world, entity, component, NULL));
    return entity;
}

/* Low-passed noise. With a file it would be ssa_world_load(world, "rush", "rush.ogg"). */
static void make_rush(void) {
    static float samples[RATE];
    uint32_t noise = 1;
    double level = 0;
    for (int i = 0; i < RATE; i++) {
        noise = noise * 1664525 + 1013904223;
        level += (noise / 2147483648.0 - 1 - level) / 8;
        samples[i] = (float)level;
    }
    check(ssa_world_load_samples(world, "rush", samples, RATE, 1, RATE));
}

static ssa_entity make_pipe(double x, ssa_entity cabin, ssa_entity tank) {
    ssa_entity pipe = spawn("Part");
    set(pipe, "Position", ssa_number("x", x));
    set(pipe, "Inside", ssa_number("compartment", cabin));
    set(pipe, "Emitter", ssa_text("sound", "rush"));
    set(pipe, "FedBy", ssa_number("supply", tank));
    return pipe;
}

/* Lets time pass, and tells how a pipe then sounds. */
static void listen_to(ssa_entity pipe, int seconds, const char *event) {
    for (int tick = 0; tick < seconds * TICKS_A_SECOND; tick++, frames += TICK_FRAMES) {
        check(ssa_world_tick(world));
        ssa_world_render(world, &out[(size_t)2 * frames], TICK_FRAMES);
    }
    const char *sound;
    check(ssa_world_explain(world, pipe, &sound));
    printf("%-18s %s\n", event, sound);
}

int main(void) {
    check(ssa_world_create(SSA_WORLD_OFFLINE, NULL, NULL, &world));
    make_rush();
    ssa_entity cabin = spawn("Compartment"), player = spawn("Listener");
    set(player, "Position", ssa_number("x", 0));
    set(player, "Inside", ssa_number("compartment", cabin));
    ssa_entity port_tank = spawn("Supply"), starboard_tank = spawn("Supply");
    ssa_entity port = make_pipe(-2, cabin, port_tank);
    ssa_entity starboard = make_pipe(3, cabin, starboard_tank);
    listen_to(port, 2, "Two pipes rush");

    set(cabin, "Compartment", ssa_number("pressure", 0));
    listen_to(port, 3, "Vent the ship");

    set(port_tank, "Supply", ssa_flag("connected", false));
    set(player, "Hands", ssa_number("left", port));
    listen_to(port, 2, "Flush, hold port");

    set(player, "Hands", ssa_number("left", starboard));
    listen_to(starboard, 3, "Hold starboard");

    set(player, "Hands", ssa_none("left"));
    listen_to(starboard, 2, "Let go");

    ssa_world_destroy(world);
    return save_wav("fuel_pipes.wav", out, frames, RATE);
}
