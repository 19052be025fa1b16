/* A head at an engine's sample rate, which gives the pair of responses for any direction. */
#ifndef SSA_HEAD_H
#define SSA_HEAD_H

#include "dsp/arena.h"
#include "dsp/format.h"

enum { MOST_PARTITIONS = 4, LONGEST_RESPONSE = MOST_PARTITIONS * QUANTUM };
enum { DELAY_TAPS = 8, DELAY_FRACTIONS = 64 };

typedef struct ssa_head_triangle {
    ssa_vec3 normals[3]; /* a direction's product with each is that corner's weight */
    uint16_t corners[3], opposite[3];
} ssa_head_triangle;

typedef struct ssa_head_table {
    float *responses; /* by direction and ear, each of `taps` */
    float *delays;    /* in frames */
    ssa_head_triangle *triangles;
    uint32_t triangle_count;
    uint32_t taps, onset; /* resampling puts `onset` taps before each response */
    uint32_t partitions;  /* a response with its delay takes so many quanta */
    float sincs[DELAY_FRACTIONS][DELAY_TAPS];
} ssa_head_table;

bool ssa_head_is_valid(const ssa_head *head);

/* Control side. Gives false if memory is short. */
bool ssa_head_table_init(ssa_head_table *table, const ssa_head *head, const ssa_format *format,
                         ssa_arena *arena);

/* Writes each ear's response, divided by QUANTUM as the transform needs. A direction that is
 * shorter than 1 blends towards the centre. The search starts from `triangle`, and leaves it right.
 */
void ssa_head_respond(const ssa_head_table *table, const ssa_kernels *kernels, ssa_vec3 direction,
                      uint32_t *triangle, float ears[2][LONGEST_RESPONSE]);

#endif
