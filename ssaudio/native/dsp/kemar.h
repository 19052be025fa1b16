/* The built-in head: KEMAR, as measured by Bill Gardner and Keith Martin, MIT Media Lab, 1994. */
#ifndef SSA_KEMAR_H
#define SSA_KEMAR_H

#include "dsp/arena.h"
#include "ssaudio.h"

/* Expands the head's table into memory from the arena. Gives false if memory is short. */
bool ssa_kemar_head(ssa_head *head, ssa_arena *arena);

#endif
