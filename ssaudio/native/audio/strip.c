#include "audio/strip.h"

#include "dsp/maths.h"

_Static_assert(SSA_PARAM_COUNT <= 64, "`gliding` has a bit for each param");

#define PARAMS_FROM(first, last) (((uint64_t)2 << (last)) - ((uint64_t)1 << (first)))

static const uint64_t COMPRESSOR_PARAMS = PARAMS_FROM(SSA_PARAM_THRESHOLD_DB, SSA_PARAM_RELEASE) |
                                          PARAMS_FROM(SSA_PARAM_MAKEUP_DB, SSA_PARAM_AUTO_MAKEUP);
static const uint64_t EFFECT_PARAMS = PARAMS_FROM(SSA_PARAM_HIGHPASS, SSA_PARAM_EQ4_Q);

ssa_strip *ssa_strip_create(const ssa_format *format, float lookahead, uint64_t seed,
                            ssa_arena *arena) {
    ssa_strip *strip = ssa_arena_take(arena, 1, sizeof *strip);
    if (!strip) return NULL;
    ssa_glitch_init(&strip->glitch, format, seed, arena);
    ssa_compressor_init(&strip->compressor, format, lookahead, arena);
    strip->memory_quanta = ssa_quanta(format, lookahead + SSA_LONGEST_FLANGE, 0) + 3;
    return arena->failed ? NULL : strip;
}

/* A frequency glides evenly in pitch. */
static bool is_frequency(int param) {
    return param == SSA_PARAM_CUTOFF || param == SSA_PARAM_HIGHPASS ||
           (param >= SSA_PARAM_EQ1_HZ && (param - SSA_PARAM_EQ1_HZ) % 3 == 0);
}

static float to_ramp(int param, float value) { return is_frequency(param) ? log2f(value) : value; }
static float from_ramp(int param, float value) {
    return is_frequency(param) ? exp2f(value) : value;
}

static void set_effects(ssa_strip *strip, const ssa_format *format) {
    ssa_effects_set(&strip->effects, format, strip->params);
    strip->has_effects |= strip->params[SSA_PARAM_DRIVE] + strip->params[SSA_PARAM_ECHO_MIX] > 0;
    for (int i = 0; i <= SSA_EQ_BANDS; i++)
        strip->has_effects |= strip->effects.shapes[i].band != 0;
}

void ssa_strip_apply(ssa_strip *strip, const ssa_format *format, const ssa_bus_settings *settings) {
    for (int param = 0; param < SSA_PARAM_COUNT; param++) {
        ssa_glide glide = settings->params[param];
        if (strip->introduced && !ssa_glide_differs(glide, strip->glides[param])) continue;
        ssa_fader *fader = &strip->ramps[param];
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
        strip->gliding |= (uint64_t)1 << param;
    }
    if (!strip->introduced) ssa_compressor_set(&strip->compressor, format, strip->params);
    if (!strip->introduced) set_effects(strip, format);
    strip->effects.echo.rings = settings->echo_rings;
    ssa_ramp_follow(&strip->audible, settings->silenced ? 0 : 1,
                    strip->introduced ? format->glide : 0);
    strip->introduced = true;
    strip->paused = settings->paused;
    strip->rate = settings->rate;
}

void ssa_strip_glide(ssa_strip *strip, const ssa_format *format) {
    uint64_t gliding = strip->gliding;
    for (int param = 0; gliding >> param; param++) {
        if (!(gliding >> param & 1)) continue;
        strip->params[param] = from_ramp(param, ssa_fader_next(&strip->ramps[param]));
        if (strip->ramps[param].ramp.quanta_left > 0) continue;
        strip->params[param] = strip->glides[param].target;
        strip->gliding &= ~((uint64_t)1 << param);
    }
    if (gliding & COMPRESSOR_PARAMS) ssa_compressor_set(&strip->compressor, format, strip->params);
    if (gliding & EFFECT_PARAMS) set_effects(strip, format);
}

void ssa_strip_process(ssa_strip *strip, const ssa_format *format, ssa_strip_controls before) {
    ssa_strip_controls now = strip->controls;
    if (strip->awake_quanta == 0) { /* its settings may have moved while it slept */
        ssa_lowpass_reset(&strip->filter, format, before.cutoff, before.filter_mix);
        if (strip->has_effects) ssa_effects_reset(&strip->effects, strip->params);
        strip->compressor.makeup.from = strip->compressor.makeup.to;
    }

    ssa_glitch_process(&strip->glitch, format, strip->params, now.severity, strip->rows);
    if (strip->has_effects)
        ssa_effects_process(&strip->effects, format, strip->params, strip->rows);
    if (strip->ducks)
        strip->heard_peak = strip->faders * format->kernels->peak(strip->rows, format->channels);
    if (before.gain != 1 || now.gain != 1)
        for (uint32_t channel = 0; channel < format->channels; channel++)
            format->kernels->scale(strip->rows[channel], (ssa_slope){before.gain, now.gain});
    ssa_lowpass_process(&strip->filter, format, now.cutoff, now.filter_mix, strip->rows,
                        format->channels);
    ssa_compressor_process(&strip->compressor, format, strip->rows);

    strip->peak = format->kernels->peak(strip->rows, format->channels);
    bool busy =
        strip->has_input || ssa_strip_is_sounding(strip) || ssa_echo_rings(&strip->effects.echo);
    if (busy || !ssa_compressor_rests(&strip->compressor))
        strip->awake_quanta = strip->memory_quanta;
    else
        strip->awake_quanta--;
    strip->has_input = false;
}
