/* Convolution of one channel with no latency, at an even cost in each quantum.
 *
 * The start of the response is taken in partitions of one quantum. The rest is taken in partitions
 * eight times as long, which are cheaper, and whose work is spread over the eight quanta. */
#ifndef SSA_CONVOLVER_H
#define SSA_CONVOLVER_H

#include "dsp/arena.h"
#include "dsp/format.h"

/* Overlap-add over partitions of one size. */
typedef struct ssa_partitions {
    ssa_fft fft;
    uint32_t count;
    uint32_t phases, phase; /* quanta in a partition, and how many of the next one have come */
    uint32_t newest;        /* in `history`, which runs backwards round a ring */
    float *response, *history, *sum; /* spectra */
    float *input, *output, *overlap;
} ssa_partitions;

typedef struct ssa_convolver {
    ssa_partitions head, tail;
} ssa_convolver;

/* One that is `staggered` does its long transforms half a cycle after one that is not. */
void ssa_convolver_init(ssa_convolver *convolver, const ssa_format *format, const float *response,
                        uint32_t frames, bool staggered, ssa_arena *arena);

/* Adds to `out`. */
void ssa_convolver_process(ssa_convolver *convolver, const ssa_format *format, const float *in,
                           float *out);

/* After this many quanta of silence it holds nothing but zeros. */
uint32_t ssa_convolver_memory(const ssa_convolver *convolver);

#endif
