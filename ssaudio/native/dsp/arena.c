#include "dsp/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

struct ssa_block {
    struct ssa_block *older;
};

void *ssa_arena_reserve(ssa_arena *arena, size_t count, size_t size) {
    struct ssa_block *block = malloc(sizeof *block + CACHE_LINE + count * size);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->older = arena->newest;
    arena->newest = block;
    char *memory = (char *)(block + 1);
    return memory + (CACHE_LINE - (uintptr_t)memory % CACHE_LINE);
}

void *ssa_arena_take(ssa_arena *arena, size_t count, size_t size) {
    void *memory = ssa_arena_reserve(arena, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void ssa_arena_free(ssa_arena arena) {
    while (arena.newest) {
        struct ssa_block *older = arena.newest->older;
        free(arena.newest);
        arena.newest = older;
    }
}
