/* The loop of the thread that Python lends to a feeder. It stays in C until it is told to stop. */
#ifndef SSA_FEEDING_H
#define SSA_FEEDING_H

#include "ssaudio.h"

typedef struct feeding_loop feeding_loop;

/* Null if memory is short. The feeder stays the caller's. A loop runs once. */
feeding_loop *feeding_create(ssa_feeder *feeder);
void feeding_destroy(feeding_loop *loop);

void feeding_run(feeding_loop *loop);
bool feeding_has_begun(const feeding_loop *loop);
void feeding_stop(feeding_loop *loop);

#endif
