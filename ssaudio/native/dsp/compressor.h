/* A compressor that behaves as a browser's DynamicsCompressorNode does, make-up gain and adaptive
 * release included, because those set the loudness of the mix. */
#ifndef SSA_COMPRESSOR_H
#define SSA_COMPRESSOR_H

#include "dsp/arena.h"
#include "dsp/format.h"

typedef struct ssa_compressor {
    ssa_curve curve;
    float attack_frames, release_frames;
    ssa_slope makeup;
    float detector, gain;
    float deepest_attack_db; /* since the last release */
    uint32_t delay;
    float *lines; /* for each channel, the delayed frames and then a quantum */
} ssa_compressor;

void ssa_compressor_init(ssa_compressor *compressor, const ssa_format *format, float lookahead,
                         ssa_arena *arena);

/* `params` is indexed by ssa_param. */
void ssa_compressor_set(ssa_compressor *compressor, const ssa_format *format, const float *params);

/* The make-up gain that those params give. */
float ssa_compressor_makeup(const float *params);

void ssa_compressor_process(ssa_compressor *compressor, const ssa_format *format, ssa_row *rows);

/* Fully released: below its threshold, it is only a delay and a gain. */
static inline bool ssa_compressor_rests(const ssa_compressor *compressor) {
    return compressor->detector == 1 && compressor->gain == 1;
}

#endif
