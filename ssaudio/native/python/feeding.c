#include "feeding.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { NAP_MS = 5 };

#ifdef _WIN32
#include <windows.h>
static void nap(void) { Sleep(NAP_MS); }
#else
#include <time.h>
static void nap(void) { nanosleep(&(struct timespec){.tv_nsec = NAP_MS * 1000000L}, NULL); }
#endif

struct feeding_loop {
    ssa_feeder *feeder;
    _Atomic bool begun, stopped;
};

feeding_loop *feeding_create(ssa_feeder *feeder) {
    feeding_loop *loop = calloc(1, sizeof *loop);
    if (loop) loop->feeder = feeder;
    return loop;
}

void feeding_destroy(feeding_loop *loop) { free(loop); }

void feeding_run(feeding_loop *loop) {
    atomic_store(&loop->begun, true);
    while (!atomic_load(&loop->stopped))
        if (!ssa_feed(loop->feeder)) nap();
}

bool feeding_has_begun(const feeding_loop *loop) { return atomic_load(&loop->begun); }

void feeding_stop(feeding_loop *loop) { atomic_store(&loop->stopped, true); }
