/* The effects that a strip has before its fader, in their order. Each costs nothing while unused.
 */
#ifndef SSA_EFFECTS_H
#define SSA_EFFECTS_H

#include "dsp/drive.h"
#include "dsp/echo.h"
#include "dsp/tone.h"

typedef struct ssa_effects {
    ssa_tone_shape shapes[1 + SSA_EQ_BANDS]; /* the high-pass, and then the bands */
    ssa_tone highpass;
    ssa_drive drive;
    ssa_tone bands[SSA_EQ_BANDS];
    ssa_echo echo;
} ssa_effects;

/* `params` is indexed by ssa_param. */
static inline void ssa_effects_set(ssa_effects *effects, const ssa_format *format,
                                   const float *params) {
    effects->shapes[0] = ssa_highpass_shape(format, params[SSA_PARAM_HIGHPASS]);
    const float *band = params + SSA_PARAM_EQ1_HZ;
    for (int i = 1; i <= SSA_EQ_BANDS; i++, band += 3)
        effects->shapes[i] = ssa_band_shape(format, band[0], band[1], band[2]);
}

/* Takes its settings at once, and forgets the signal so far. */
static inline void ssa_effects_reset(ssa_effects *effects, const float *params) {
    effects->highpass = (ssa_tone){.shape = effects->shapes[0]};
    for (int i = 0; i < SSA_EQ_BANDS; i++)
        effects->bands[i] = (ssa_tone){.shape = effects->shapes[1 + i]};
    ssa_drive_reset(&effects->drive, params[SSA_PARAM_DRIVE]);
    effects->echo.mix = params[SSA_PARAM_ECHO_MIX];
    effects->echo.feed = 1;
}

static inline void ssa_effects_process(ssa_effects *effects, const ssa_format *format,
                                       const float *params, ssa_row *rows) {
    ssa_tone_process(&effects->highpass, effects->shapes[0], rows, format->channels);
    ssa_drive_process(&effects->drive, format, params[SSA_PARAM_DRIVE], rows);
    for (int i = 0; i < SSA_EQ_BANDS; i++)
        ssa_tone_process(&effects->bands[i], effects->shapes[1 + i], rows, format->channels);
    ssa_echo_process(&effects->echo, format, params[SSA_PARAM_ECHO_TIME],
                     params[SSA_PARAM_ECHO_FEEDBACK], params[SSA_PARAM_ECHO_MIX], rows);
}

#endif
