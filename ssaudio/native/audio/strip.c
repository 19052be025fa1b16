#include "audio/strip.h"

#include "dsp/maths.h"

_Static_assert(SSA_PARAM_COUNT <= 32, "`gliding` has a bit for each param");

static const uint32_t COMPRESSOR_PARAMS =
    (2U << SSA_PARAM_RELEASE) - (1U << SSA_PARAM_THRESHOLD_DB);

ssa_strip *ssa_strip_create(const ssa_format *format, float lookahead, uint64_t seed,
                            ssa_arena *arena) {
    ssa_strip *strip = ssa_arena_take(arena, 1, sizeof *strip);
    if (!strip) return NULL;
    ssa_glitch_init(&strip->glitch, format, seed, arena);
    ssa_compressor_init(&strip->compressor, format, lookahead, arena);
    strip->memory_quanta = ssa_quanta(format, lookahead + SSA_LONGEST_FLANGE, 0) + 3;
    return arena->failed ? NULL : strip;
}

/* A cutoff glides evenly in pitch. */
static float to_ramp(int param, float value) {
    return param == SSA_PARAM_CUTOFF ? log2f(value) : value;
}

static float from_ramp(int param, float value) {
    return param == SSA_PARAM_CUTOFF ? exp2f(value) : value;
}

void ssa_strip_apply(ssa_strip *strip, const ssa_format *format, const ssa_bus_settings *settings) {
    for (int param = 0; param < SSA_PARAM_COUNT; param++) {
        ssa_glide glide = settings->params[param];
        if (strip->introduced && !ssa_glide_differs(glide, strip->glides[param])) continue;
        ssa_fader *fader = &strip->faders[param];
        float origin = to_ramp(param, glide.origin), target = to_ramp(param, glide.target);
        bool detours = strip->introduced &&
                       ssa_glide_detours(glide, strip->glides[param], fader->ramp.quanta_left > 0);
        if (!strip->introduced) {
            strip->params[param] = glide.origin;
            fader->ramp = ssa_ramp_at(origin);
        }
        strip->glides[param] = glide;
        if (!strip->introduced && glide.origin == glide.target) continue;
        uint32_t quanta = ssa_quanta(format, glide.seconds, format->glide);
        if (detours)
            ssa_fader_start_from(fader, origin, target, quanta, format->glide);
        else
            ssa_fader_start(fader, target, quanta);
        strip->gliding |= 1U << param;
    }
    if (!strip->introduced) ssa_compressor_set(&strip->compressor, format, strip->params);
    strip->introduced = true;
    strip->paused = settings->paused;
    strip->rate = settings->rate;
}

void ssa_strip_glide(ssa_strip *strip, const ssa_format *format) {
    uint32_t gliding = strip->gliding;
    for (int param = 0; gliding >> param; param++) {
        if (!(gliding >> param & 1)) continue;
        strip->params[param] = from_ramp(param, ssa_fader_next(&strip->faders[param]));
        if (strip->faders[param].ramp.quanta_left > 0) continue;
        strip->params[param] = strip->glides[param].target;
        strip->gliding &= ~(1U << param);
    }
    if (gliding & COMPRESSOR_PARAMS) ssa_compressor_set(&strip->compressor, format, strip->params);
}

void ssa_strip_process(ssa_strip *strip, const ssa_format *format, ssa_strip_controls before) {
    ssa_strip_controls now = strip->controls;
    if (strip->awake_quanta == 0) { /* its settings may have moved while it slept */
        ssa_lowpass_reset(&strip->filter, format, before.cutoff, before.filter_mix);
        strip->compressor.makeup.from = strip->compressor.makeup.to;
    }

    ssa_glitch_process(&strip->glitch, format, strip->params, now.severity, strip->rows);
    if (before.gain != 1 || now.gain != 1)
        for (uint32_t channel = 0; channel < format->channels; channel++)
            format->kernels->scale(strip->rows[channel], (ssa_slope){before.gain, now.gain});
    ssa_lowpass_process(&strip->filter, format, now.cutoff, now.filter_mix, strip->rows,
                        format->channels);
    ssa_compressor_process(&strip->compressor, format, strip->rows);

    strip->peak = format->kernels->peak(strip->rows, format->channels);
    bool busy = strip->has_input || ssa_strip_is_sounding(strip);
    if (busy || !ssa_compressor_rests(&strip->compressor))
        strip->awake_quanta = strip->memory_quanta;
    else
        strip->awake_quanta--;
    strip->has_input = false;
}
