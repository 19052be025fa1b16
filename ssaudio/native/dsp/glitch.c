#include "dsp/glitch.h"

#include "dsp/maths.h"

enum { SEAM_FRAMES = 32 }; /* a repeated slice meets the live sound over this many */

void ssa_glitch_init(ssa_glitch *glitch, const ssa_format *format, uint64_t seed,
                     ssa_arena *arena) {
    *glitch = (ssa_glitch){.random = seed};
    for (uint32_t i = 0; i < format->channels; i++) {
        ssa_glitch_channel *channel = &glitch->channels[i];
        channel->flanger = ssa_delay_make(ssa_frames(format, SSA_LONGEST_FLANGE), arena);
        channel->slice =
            ssa_arena_reserve(arena, ssa_frames(format, SSA_LONGEST_STUTTER), sizeof(float));
    }
}

/* A range's lowest value is followed by its highest. */
static float within(const float *params, ssa_param lowest, float share) {
    return params[lowest] * powf(params[lowest + 1] / params[lowest], share);
}

/* Every number is drawn at every step, so that severity changes how hard the same pattern hits. */
static ssa_glitch_step draw_step(uint64_t *random, const ssa_format *format, const float *params,
                                 float severity) {
    float draws[7];
    for (int i = 0; i < 7; i++) draws[i] = random_share(random);
    float bits = within(params, SSA_PARAM_GLITCH_MIN_BITS, 1 - severity * draws[0]);
    float rate = within(params, SSA_PARAM_GLITCH_MIN_RATE, 1 - severity * draws[1]);
    float flange =
        lesser(within(params, SSA_PARAM_GLITCH_MIN_FLANGE, draws[2]), SSA_LONGEST_FLANGE);
    float slice =
        lesser(within(params, SSA_PARAM_GLITCH_MIN_STUTTER, draws[3]), SSA_LONGEST_STUTTER);
    float turn = 2 * (float)SSA_PI * within(params, SSA_PARAM_GLITCH_MIN_BEEP, draws[4]);
    return (ssa_glitch_step){
        .levels = exp2f(bits - 1),
        .hold_rate = lesser(rate / format->sample_rate, 1),
        .flange_frames = ssa_frames(format, flange),
        .slice_frames = draws[5] < 0.4f * severity ? ssa_frames(format, slice) : 0,
        .beep_turn = draws[6] < 0.35f * severity ? turn / format->sample_rate : 0,
    };
}

static ssa_slope slope_to(float *from, float to) {
    ssa_slope slope = {*from, to};
    *from = to;
    return slope;
}

static float at(ssa_slope slope, int frame) {
    return between(slope.from, slope.to, (float)frame / QUANTUM);
}

/* Quantises against the channel's own envelope, so that a distant hazard is no more broken. */
static float degrade(const ssa_glitch *glitch, ssa_glitch_channel *channel, ssa_slope share,
                     float *row) {
    float unit = greater(channel->envelope, 1e-20f) / glitch->step.levels, per_unit = 1 / unit;
    float phase = glitch->hold_phase, held = channel->held;
    for (int i = 0; i < QUANTUM; i++) {
        phase += glitch->step.hold_rate;
        if (phase >= 1) {
            phase -= 1;
            held = unit * (float)(int32_t)(row[i] * per_unit + copysignf(0.5f, row[i]));
        }
        row[i] = between(row[i], held, at(share, i));
    }
    channel->held = held;
    return phase;
}

static void flange(const ssa_glitch *glitch, const ssa_kernels *kernels, ssa_delay *delay,
                   ssa_slope depth, float *row) {
    const float *now = ssa_delay_push(delay, row);
    ssa_slope dry = {1 / hypotf(1, depth.from), 1 / hypotf(1, depth.to)};
    kernels->scale(row, dry);
    kernels->mix(now - glitch->previous_flange_frames, (ssa_slope){dry.from * depth.from, 0}, row);
    kernels->mix(now - glitch->step.flange_frames, (ssa_slope){0, dry.to * depth.to}, row);
}

static void stutter(const ssa_glitch *glitch, float *slice, ssa_slope share, float *row) {
    uint32_t length = glitch->step.slice_frames, place = glitch->frames % length;
    for (int i = 0; i < QUANTUM; i++, place = place + 1 == length ? 0 : place + 1) {
        if (glitch->frames + (uint32_t)i < length) slice[place] = row[i];
        float from_seam = lesser((float)place, (float)(length - 1 - place)) / SEAM_FRAMES;
        row[i] = between(row[i], slice[place], at(share, i) * lesser(from_seam, 1));
    }
}

static void make_beep(ssa_glitch *glitch, ssa_slope level, float *row) {
    float turn = glitch->step.beep_turn, twice_cosine = 2 * cosf(turn);
    float sine = sinf(glitch->beep_phase), previous = sinf(glitch->beep_phase - turn);
    for (int i = 0; i < QUANTUM; i++) {
        row[i] = sine * at(level, i);
        float next = twice_cosine * sine - previous;
        previous = sine;
        sine = next;
    }
    glitch->beep_phase = fmodf(glitch->beep_phase + QUANTUM * turn, 2 * (float)SSA_PI);
}

static void restart(ssa_glitch *glitch, const ssa_format *format) {
    for (uint32_t i = 0; i < format->channels; i++) {
        ssa_delay_clear(&glitch->channels[i].flanger);
        glitch->channels[i].envelope = glitch->channels[i].held = 0;
    }
    glitch->progress = 1;
}

void ssa_glitch_process(ssa_glitch *glitch, const ssa_format *format, const float *params,
                        float severity, ssa_row *rows) {
    if (!glitch->running && severity == 0) return;
    if (!glitch->running) restart(glitch, format);
    glitch->running = severity > 0;

    glitch->previous_flange_frames = glitch->step.flange_frames;
    if (glitch->progress >= 1) {
        glitch->progress -= 1;
        glitch->frames = 0;
        glitch->step = draw_step(&glitch->random, format, params, severity);
    }
    glitch->progress += params[SSA_PARAM_GLITCH_STEPS] * format->quantum_seconds;

    /* Repeats and beeps end with their step, and with the input. */
    const ssa_kernels *kernels = format->kernels;
    float on = lesser(severity * 10, 1);
    float live = glitch->progress < 1 && kernels->peak(rows, format->channels) > 0 ? on : 0;
    float beeping = glitch->progress < 0.5f ? live * (0.2f + 0.2f * severity) : 0;
    ssa_slope degrading = slope_to(&glitch->degrade, on * params[SSA_PARAM_GLITCH_DEGRADE]);
    ssa_slope depth = slope_to(&glitch->flange, 0.8f * severity * params[SSA_PARAM_GLITCH_FLANGE]);
    ssa_slope repeating = slope_to(&glitch->stutter, live * params[SSA_PARAM_GLITCH_STUTTER]);
    bool beeps = glitch->step.beep_turn > 0;
    ssa_slope level = slope_to(&glitch->beep, beeps ? beeping * params[SSA_PARAM_GLITCH_BEEP] : 0);
    ssa_row beep;
    if (beeps) make_beep(glitch, level, beep);

    float hold_phase = 0, envelope_fall = expf(-format->quantum_seconds / 0.03f);
    for (uint32_t i = 0; i < format->channels; i++) {
        ssa_glitch_channel *channel = &glitch->channels[i];
        float peak = greater(kernels->peak(rows + i, 1), channel->envelope * envelope_fall);
        ssa_slope envelope = slope_to(&channel->envelope, peak);
        hold_phase = degrade(glitch, channel, degrading, rows[i]);
        flange(glitch, kernels, &channel->flanger, depth, rows[i]);
        if (glitch->step.slice_frames) stutter(glitch, channel->slice, repeating, rows[i]);
        if (beeps) kernels->mix(beep, envelope, rows[i]);
    }
    glitch->hold_phase = hold_phase;
    glitch->frames += QUANTUM;
}
