/* Converts an engine's frames to a device's rate and speakers. */
#ifndef SSA_CONVERTER_H
#define SSA_CONVERTER_H

#include "ssaudio.h"

enum { CONVERTER_LANES = 8 };

/* Python fills this in and owns its arrays. Whatever it leaves out starts at zero. */
typedef struct converter {
    uint32_t rate_in, rate_out, channels_in, channels_out;
    uint32_t taps; /* a multiple of CONVERTER_LANES */
    uint32_t rows;
    const float *filter; /* [rows + 1][taps], for each fraction of a frame from 0 to 1 */
    const float *gains;  /* [channels_out][channels_in] */
    float *history;      /* [channels_in][2 * taps], a ring written twice so that no span wraps */
    float *block;        /* [SSA_QUANTUM][channels_in] */

    uint32_t block_left, oldest;
    uint32_t phase; /* the fraction of an input frame, times rate_out */
} converter;

/* Renders as much of the engine as it takes to write `frames` frames. */
void converter_render(converter *self, ssa_engine *engine, float *out, uint32_t frames);

#endif
