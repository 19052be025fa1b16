#include "audio/reverbs.h"

#include <string.h>

#include "audio/pan.h"
#include "audio/shaping.h"

static const float INAUDIBLE = 1e-5f;

ssa_reverbs *ssa_reverbs_create(const ssa_format *format, ssa_arena *arena) {
    ssa_reverbs *reverbs = ssa_arena_take(arena, 1, sizeof *reverbs);
    for (int i = 0; reverbs && i < SSA_RUNNING_REVERBS; i++)
        ssa_network_init(&reverbs->running[i].network, format, arena);
    return arena->failed ? NULL : reverbs;
}

static ssa_placement placement_of(const ssa_reverb *reverb) {
    ssa_placement placement = {.min_distance = SSA_USUAL_MIN_DISTANCE,
                               .max_distance = SSA_USUAL_MAX_DISTANCE,
                               .rolloff = 1,
                               .is_shaped = true,
                               .cutoff = SSA_CUTOFF_OPEN,
                               .way = reverb->way};
    placement.way.reverb = 0;
    return placement;
}

static void aim(ssa_running_reverb *running, const ssa_stage *stage, const ssa_reverb *reverb,
                uint32_t quanta) {
    const ssa_way *way = &reverb->way;
    running->decay = reverb->decay;
    running->settings.placement = placement_of(reverb);
    ssa_sends_place(&running->sends, stage, &running->settings.placement, SSA_NO_BEARING, quanta);
    bool surround = stage->format.channels > 2 && way->occlusion == 0;
    running->behind.target =
        surround ? running->sends.falloff * (way->length > 0 ? way->spread : 1) : 0;
}

static void take_list(ssa_reverbs *reverbs, ssa_stage *stage, const ssa_reverb *listed) {
    float tails[SSA_MAX_REVERBS] = {0};
    uint32_t count = stage->settings.reverb_count;
    for (uint32_t i = 0; i < count; i++) {
        int before = ssa_find_reverb(stage, listed[i].way.reverb);
        tails[i] = before < 0 ? 0 : reverbs->tails[before];
    }
    memcpy(reverbs->tails, tails, sizeof tails);
    memcpy(reverbs->listed, listed, count * sizeof *listed);
    reverbs->count = count;
    memset(stage->reverb_numbers, 0, sizeof stage->reverb_numbers);
    for (uint32_t i = 0; i < count; i++) {
        ssa_placement placement = placement_of(&listed[i]);
        stage->reverb_numbers[i] = listed[i].way.reverb;
        reverbs->falls[i] = powf(0.001f, stage->format.quantum_seconds / listed[i].decay);
        reverbs->carrying[i] =
            ssa_follow_way(&placement, SSA_NO_BEARING, &stage->settings, &stage->tuning).falloff *
            ssa_occlusion_gain(listed[i].way.occlusion, &stage->tuning);
    }
}

void ssa_reverbs_apply(ssa_reverbs *reverbs, ssa_stage *stage, const ssa_reverb *listed) {
    stage->reverb_inputs = reverbs->inputs;
    if (listed) take_list(reverbs, stage, listed);
    for (int i = 0; i < SSA_RUNNING_REVERBS; i++) {
        int index = ssa_find_reverb(stage, reverbs->running[i].number);
        if (index >= 0)
            aim(&reverbs->running[i], stage, &reverbs->listed[index], stage->format.glide);
    }
}

static float audibility(const ssa_reverbs *reverbs, int index) {
    return index < 0 ? 0 : reverbs->tails[index] * reverbs->carrying[index];
}

static void start(ssa_running_reverb *running, const ssa_stage *stage, const ssa_reverb *reverb) {
    running->number = reverb->way.reverb;
    running->presence = ssa_ramp_at(1);
    running->settings = (ssa_voice_settings){.bus = SSA_BUS_AIR, .pressure = 1};
    running->sends = (ssa_sends){
        .bus = stage->strips[SSA_BUS_AIR], .source_channels = 2, .shaping = &running->shaping};
    ssa_network_reset(&running->network, &stage->format, reverb->decay);
    aim(running, stage, reverb, 0);
    running->behind.now = running->behind.target;
    ssa_sends_next(&running->sends, stage, &running->settings, true);
}

/* The most audible of those that have input and are not running, or -1. */
static int best_waiting(const ssa_reverbs *reverbs) {
    int best = -1;
    for (int index = 0; index < (int)reverbs->count; index++) {
        bool waits = reverbs->inputs[index].has_input;
        for (int i = 0; waits && i < SSA_RUNNING_REVERBS; i++)
            waits = reverbs->running[i].number != reverbs->listed[index].way.reverb;
        if (waits && audibility(reverbs, index) > greater(audibility(reverbs, best), INAUDIBLE))
            best = index;
    }
    return best;
}

/* Starts it in a free place, and gives true. Or else one that is under half as loud makes way. */
static bool find_place(ssa_reverbs *reverbs, const ssa_stage *stage, int index) {
    ssa_running_reverb *weakest = NULL;
    float least = audibility(reverbs, index) / 2;
    for (int i = 0; i < SSA_RUNNING_REVERBS; i++) {
        ssa_running_reverb *running = &reverbs->running[i];
        if (!running->number) {
            start(running, stage, &reverbs->listed[index]);
            return true;
        }
        float heard =
            audibility(reverbs, ssa_find_reverb(stage, running->number)) * running->presence.target;
        if (heard < least) least = heard, weakest = running;
    }
    if (weakest) ssa_ramp_follow(&weakest->presence, 0, stage->format.glide);
    return false;
}

static void run(ssa_running_reverb *running, const ssa_stage *stage, float *in) {
    _Alignas(64) ssa_row out[REVERB_OUTPUTS];
    ssa_network_process(&running->network, &stage->format, running->decay, in, out);
    ssa_slope level = {running->presence.value, 0};
    level.to = ssa_ramp_next(&running->presence);
    ssa_slope behind = ssa_pan_slope(running->behind, 1 / (float)stage->format.glide);
    running->behind.now = behind.to;
    if (stage->format.channels > 2) { /* the front and the back share its power */
        for (int side = 0; side < 2; side++)
            stage->format.kernels->mix(
                out[2 + side],
                (ssa_slope){level.from * behind.from * 0.7f, level.to * behind.to * 0.7f},
                running->sends.bus->rows[BACK_LEFT + side]);
        running->sends.bus->has_input = true;
        level =
            (ssa_slope){level.from * (1 - 0.3f * behind.from), level.to * (1 - 0.3f * behind.to)};
    }
    ssa_reader rows = ssa_reader_of_rows(out);
    ssa_sends_next(&running->sends, stage, &running->settings, false);
    ssa_sends_mix(&running->sends, stage, &rows, level);
    ssa_sends_glide(&running->sends, stage);
}

void ssa_reverbs_render(ssa_reverbs *reverbs, const ssa_stage *stage) {
    const ssa_kernels *kernels = stage->format.kernels;
    bool had_begun[SSA_MAX_REVERBS];
    for (uint32_t i = 0; i < reverbs->count; i++) {
        ssa_reverb_input *input = &reverbs->inputs[i];
        had_begun[i] = reverbs->tails[i] >= INAUDIBLE;
        reverbs->tails[i] = greater(had_begun[i] ? reverbs->tails[i] * reverbs->falls[i] : 0,
                                    input->has_input ? kernels->peak(&input->row, 1) : 0);
    }
    for (int best; (best = best_waiting(reverbs)) >= 0 && find_place(reverbs, stage, best);)
        if (had_begun[best]) kernels->scale(reverbs->inputs[best].row, (ssa_slope){0, 1});
    for (int i = 0; i < SSA_RUNNING_REVERBS; i++) {
        ssa_running_reverb *running = &reverbs->running[i];
        if (!running->number) continue;
        int index = ssa_find_reverb(stage, running->number);
        if (index < 0 || reverbs->tails[index] < INAUDIBLE)
            ssa_ramp_follow(&running->presence, 0, stage->format.glide);
        _Alignas(64) ssa_row in = {0};
        if (index >= 0) memcpy(in, reverbs->inputs[index].row, sizeof in);
        run(running, stage, in);
        if (running->presence.value > 0) continue;
        running->number = 0;
        ssa_shaping_rest(&running->sends, stage);
    }
    for (uint32_t i = 0; i < reverbs->count; i++) {
        if (reverbs->inputs[i].has_input) memset(reverbs->inputs[i].row, 0, sizeof(ssa_row));
        reverbs->inputs[i].has_input = false;
    }
}
