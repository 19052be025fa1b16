/* A game as a player gets it: it plays a bank's sound and then an Ogg, into heard.raw, and exits
 * just after it has changed a volume. It builds for Windows too. */
#include <stdio.h>
#include <stdlib.h>

#include <ssaudio_world.h>

static void check(ssa_world_result result) {
    if (result == SSA_WORLD_OK) return;
    fprintf(stderr, "%s\n", ssa_world_message());
    exit(1);
}

static void play_for_a_second(ssa_world *world, const char *sound, FILE *heard) {
    static float out[2 * 800];
    check(ssa_world_play(world, sound, 0, NULL, NULL));
    for (int tick = 0; tick < 60; tick++) {
        check(ssa_world_tick(world));
        ssa_world_render(world, out, 800);
        fwrite(out, sizeof out, 1, heard);
    }
}

int main(void) {
    ssa_mix mix;
    ssa_flat_mix(&mix);
    ssa_config config = ssa_default_config();
    config.mix = &mix;
    ssa_world *world;
    check(
        ssa_world_create(SSA_WORLD_OFFLINE, &config, SSA_FIELDS(ssa_text("app", "game")), &world));
    ssa_entity volumes;
    check(ssa_world_spawn(world, &volumes));
    check(ssa_world_set(world, volumes, "BusVolumes", NULL));
    check(ssa_world_load_bank(world, "bank.toml", true));

    FILE *heard = fopen("heard.raw", "wb");
    if (!heard) return 1;
    play_for_a_second(world, "alarm", heard);
    play_for_a_second(world, "sir\xC3\xA8ne.ogg", heard);
    fclose(heard);
    check(ssa_world_set(world, volumes, "BusVolumes", SSA_FIELDS(ssa_number("music", 0.25))));
}
