/* The room and the chorus, which all buses share. Both are stereo, whatever the output is. */
#ifndef SSA_WET_H
#define SSA_WET_H

#include "dsp/chorus.h"
#include "dsp/convolver.h"
#include "dsp/resampler.h"

typedef struct ssa_wet {
    ssa_row room_input[2], chorus_input[2];
    uint32_t awake_quanta, memory_quanta;
    ssa_convolver room[2];
    ssa_chorus chorus;
} ssa_wet;

/* Control side. `scratch` holds LONGEST_SPAN frames. Null if memory is short. */
ssa_wet *ssa_wet_create(const ssa_format *format, const ssa_mix *mix, uint64_t seed,
                        const ssa_resampler *resampler, float *scratch, ssa_arena *arena);

void ssa_wet_send(ssa_wet *wet, const ssa_format *format, ssa_row *rows, ssa_slope room,
                  ssa_slope chorus);

/* Adds the effects to the front pair of `out`. Gives false while they have nothing to add. */
bool ssa_wet_return(ssa_wet *wet, const ssa_format *format, int64_t frame, ssa_slope gain,
                    ssa_row *out);

#endif
