/* Renders a streamed track on another thread, to heard.raw: first while this one holds the GIL, and
 * then for longer than a stream holds, with no tick. Prints the number of underruns. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include <ssaudio_world.h>

enum { BLOCK = 4800 };

static ssa_world *world;
static FILE *file;

static void *render(void *blocks) {
    static float out[2 * BLOCK];
    for (int i = 0; i < *(int *)blocks; i++) {
        ssa_world_render(world, out, BLOCK);
        fwrite(out, sizeof out, 1, file);
        usleep(20000);
    }
    return NULL;
}

static void *set_up(void *failed) {
    ssa_entity music;
    *(bool *)failed =
        ssa_world_create(SSA_WORLD_CALLBACK, NULL, NULL, &world) ||
        ssa_world_spawn(world, &music) ||
        ssa_world_set(world, music, "MusicTrack", SSA_FIELDS(ssa_text("sound", "music.wav"))) ||
        ssa_world_tick(world);
    return NULL;
}

static void on_a_thread(void *(*function)(void *), void *argument) {
    pthread_t thread;
    pthread_create(&thread, NULL, function, argument);
    pthread_join(thread, NULL);
}

int main(void) {
    bool failed;
    on_a_thread(set_up, &failed); /* so the thread that started Python has gone */
    if (failed) return puts(ssa_world_message());
    file = fopen("heard.raw", "wb");

    int (*take_gil)(void);
    void (*release_gil)(int);
    *(void **)&take_gil = dlsym(RTLD_DEFAULT, "PyGILState_Ensure");
    *(void **)&release_gil = dlsym(RTLD_DEFAULT, "PyGILState_Release");
    int gil = take_gil();
    on_a_thread(render, &(int){10});
    release_gil(gil);
    on_a_thread(render, &(int){50});

    ssa_stats stats;
    ssa_get_stats(ssa_world_engine(world), &stats);
    printf("%d\n", (int)stats.underruns);
    ssa_world_destroy(world);
    return fclose(file);
}
