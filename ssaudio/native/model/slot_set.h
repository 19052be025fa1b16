/* A set of voice slots that keeps their order, and empties at no cost (Briggs and Torczon). */
#ifndef SSA_SLOT_SET_H
#define SSA_SLOT_SET_H

#include "dsp/arena.h"
#include "ssaudio.h"

typedef struct ssa_slot_list {
    uint16_t *slots;
    uint32_t count;
} ssa_slot_list;

typedef struct ssa_slot_set {
    uint16_t *slots, *places;
    uint32_t count;
} ssa_slot_set;

/* A slot's place must be given a value, any value, before that slot is first added. */
static inline ssa_slot_set ssa_slot_set_make(ssa_arena *arena) {
    uint16_t *slots = ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof *slots);
    return (ssa_slot_set){slots, ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof *slots), 0};
}

/* A slot's place in the order, or `count` if it is not in the set. */
static inline uint32_t ssa_slot_set_place(const ssa_slot_set *set, uint32_t slot) {
    uint32_t place = set->places[slot];
    return place < set->count && set->slots[place] == slot ? place : set->count;
}

static inline void ssa_slot_set_add(ssa_slot_set *set, uint32_t slot) {
    if (ssa_slot_set_place(set, slot) < set->count) return;
    set->places[slot] = (uint16_t)set->count;
    set->slots[set->count++] = (uint16_t)slot;
}

#endif
