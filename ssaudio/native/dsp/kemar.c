#include "dsp/kemar.h"

#include <math.h>

#include "dsp/kemar_table.inc"

static ssa_vec3 direction_at(size_t index) {
    const int16_t *steps = DIRECTIONS + 3 * index;
    float x = steps[0], y = steps[1], z = steps[2];
    float length = sqrtf(x * x + y * y + z * z);
    return (ssa_vec3){x / length, y / length, z / length};
}

static void expand_left_ear(size_t index, float *taps) {
    for (size_t i = 0; i < TAPS; i++) taps[i] = (float)LEFT_EARS[index * TAPS + i] / TAP_STEPS;
}

bool ssa_kemar_head(ssa_head *head, ssa_arena *arena) {
    ssa_vec3 *directions = ssa_arena_reserve(arena, DIRECTION_COUNT, sizeof *directions);
    float *responses = ssa_arena_reserve(arena, DIRECTION_COUNT, sizeof(float[2][TAPS]));
    float *delays = ssa_arena_reserve(arena, DIRECTION_COUNT, sizeof *delays);
    if (!directions || !responses || !delays) return false;

    for (size_t i = 0; i < DIRECTION_COUNT; i++) {
        directions[i] = direction_at(i);
        delays[i] = (float)DELAYS[i] / DELAY_STEPS;
        expand_left_ear(i, responses + 2 * i * TAPS);
        /* The right ear hears what the left does from the other side. */
        expand_left_ear(MIRRORS[i], responses + (2 * i + 1) * TAPS);
    }
    *head = (ssa_head){.directions = directions,
                       .responses = responses,
                       .delays = delays,
                       .triangles = TRIANGLES,
                       .direction_count = DIRECTION_COUNT,
                       .triangle_count = TRIANGLE_COUNT,
                       .taps = TAPS,
                       .sample_rate = TAP_RATE};
    return true;
}
