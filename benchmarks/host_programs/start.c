/* Makes a world, and plays the first sound of the bank that it is given. Prints the seconds that
 * this took, and the most memory that was resident, in kB. */
#include <string.h>

#include <ssaudio_world.h>

#include "timing.h"

int main(int argc, char **argv) {
    CHECK(argc != 2);
    double begin = now();
    ssa_world *world;
    CHECK(ssa_world_create(SSA_WORLD_OFFLINE, NULL, NULL, &world));
    CHECK(ssa_world_load_bank(world, argv[1], true));
    CHECK(ssa_world_play(world, "first", 0, NULL, NULL) || ssa_world_tick(world));
    ssa_world_render(world, out, TICK_FRAMES);
    printf("%g\n", now() - begin);
    CHECK(out[TICK_FRAMES] == 0);

    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    CHECK(!status);
    while (fgets(line, sizeof line, status))
        if (!strncmp(line, "VmHWM:", 6)) printf("%ld\n", strtol(line + 6, NULL, 10));
    fclose(status);
}
