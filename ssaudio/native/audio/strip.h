/* One bus on the audio side: glitch, effects, gain, low-pass and compressor. */
#ifndef SSA_STRIP_H
#define SSA_STRIP_H

#include "audio/effects.h"
#include "dsp/compressor.h"
#include "dsp/glitch.h"
#include "dsp/lowpass.h"
#include "dsp/ramp.h"
#include "model/settings.h"

/* What a strip is to do in this quantum, with warp, depth, pressure and ducking worked in. */
typedef struct ssa_strip_controls {
    float gain, cutoff, filter_mix, severity;
    float room_send, chorus_send;
    float input_volume; /* its slider's, if dialogue passes through it and so must be spared that */
} ssa_strip_controls;

typedef struct ssa_strip {
    ssa_row rows[SSA_MAX_CHANNELS]; /* first, to be aligned; zeros between quanta */
    ssa_bus bus;
    bool has_input;
    bool paused, introduced;
    float rate;            /* of its voices */
    uint32_t awake_quanta; /* left, if only silence comes */
    uint32_t memory_quanta;
    float peak, meter, power;
    ssa_ramp audible; /* 0 while a mute or a solo silences its voices */
    float duck_db;
    float reach;      /* all gains from its voices to the master volume */
    float through;    /* the same from the dialogue below it */
    float faders;     /* and the same without the player's volumes */
    ssa_slope added;  /* of those, the ones of the buses that the host has added */
    float heard_peak; /* of its input, times `faders`; only while it ducks another */
    bool ducks, has_effects;
    ssa_strip_controls controls;

    uint64_t gliding; /* a bit for each param */
    float params[SSA_PARAM_COUNT];
    ssa_fader ramps[SSA_PARAM_COUNT];
    ssa_glide glides[SSA_PARAM_COUNT];

    ssa_glitch glitch;
    ssa_lowpass filter;
    ssa_compressor compressor;
    ssa_effects effects;
} ssa_strip;

/* Control side. Null if memory is short. */
ssa_strip *ssa_strip_create(const ssa_format *format, float lookahead, uint64_t seed,
                            ssa_arena *arena);

void ssa_strip_apply(ssa_strip *strip, const ssa_format *format, const ssa_bus_settings *settings);

/* Moves its params on by a quantum. */
void ssa_strip_glide(ssa_strip *strip, const ssa_format *format);

/* In its last quantum. A filter's tail never quite reaches zero. */
static inline bool ssa_strip_is_sounding(const ssa_strip *strip) { return strip->peak > 1e-9f; }

/* With no input and no tail left, a strip sleeps and costs nothing. */
static inline bool ssa_strip_is_awake(const ssa_strip *strip) {
    return strip->has_input || strip->awake_quanta > 0;
}

/* Turns its rows from input into output, on the way from the controls `before` to its own. */
void ssa_strip_process(ssa_strip *strip, const ssa_format *format, ssa_strip_controls before);

#endif
