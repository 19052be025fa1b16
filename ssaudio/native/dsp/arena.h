/* Memory that lives as long as an engine, and is freed with it all at once. */
#ifndef SSA_ARENA_H
#define SSA_ARENA_H

#include <stdbool.h>
#include <stddef.h>

typedef struct ssa_arena {
    struct ssa_block *newest;
    bool failed; /* stays set, so that a run of requests needs one check */
} ssa_arena;

/* Aligned to a cache line, or null. The first is zeroed. The second is left untouched, so that a
 * table sized for a limit costs only the pages that get used. */
void *ssa_arena_take(ssa_arena *arena, size_t count, size_t size);
void *ssa_arena_reserve(ssa_arena *arena, size_t count, size_t size);

void ssa_arena_free(ssa_arena arena);

#endif
