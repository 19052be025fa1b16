/* The longer path through a voice's sends, for one with a low-pass, a way, a head or a reverb:
 *
 *   voice > own low-pass -+> touch, resynth, reverb
 *                         +> walls' low-pass > its bus
 */
#include "audio/shaping.h"

#include <string.h>

#include "audio/binaural.h"

/* The distance at which a sound is as loud as its reverb, if min_distance is no more. */
static const float CRITICAL_DISTANCE = 6;

static float reverb_level(const ssa_placement *placement, ssa_bearing bearing,
                          const ssa_tuning *tuning) {
    if (!placement->way.reverb || placement->way.gain == 0) return 0;
    float level = lesser(placement->min_distance / CRITICAL_DISTANCE, 1);
    if (placement->rolloff != 1) level = powf(level, placement->rolloff);
    return level * ssa_within_range(bearing.distance, placement->max_distance, tuning->edge);
}

static ssa_vec3 direction_in_head(ssa_bearing bearing, const ssa_stage *stage, float focus) {
    bool flat = stage->settings.pan_width > 0; /* a 2D game, whose height is only a camera's */
    return (ssa_vec3){focus * bearing.right, flat ? 0 : focus * bearing.above,
                      -focus * bearing.ahead};
}

static void aim(ssa_pan_gain *gain, float target, uint32_t quanta) {
    *gain = (ssa_pan_gain){quanta ? gain->now : target, target};
}

void ssa_shaping_place(ssa_sends *sends, const ssa_stage *stage, const ssa_placement *placement,
                       ssa_bearing straight, uint32_t quanta) {
    ssa_shaping *shaping = sends->shaping;
    if (!sends->has_shaping) memset(shaping, 0, sizeof *shaping);
    sends->has_shaping = true;
    ssa_bearing bearing = straight;
    float spread = 0, reverb = 0, reach = 0, way_share = 1;
    if (placement->is_shaped) {
        bearing = ssa_follow_way(placement, straight, &stage->settings, &stage->tuning);
        spread = 1 - (1 - placement->spread) * (1 - placement->way.spread);
        reverb = reverb_level(placement, bearing, &stage->tuning);
    }
    if (placement->hazard) { /* the pan serves both sends, at the level of the louder */
        float way = bearing.falloff,
              air = placement->is_shaped ? ssa_way_pressure(&placement->way) : 1;
        ssa_ramp_follow(&shaping->way_vacuum, 1 - air, quanta);
        bearing.falloff = greater(way, straight.falloff);
        way_share = way / greater(bearing.falloff, 1e-30f);
        reach =
            straight.falloff / greater(bearing.falloff, 1e-30f) *
            ssa_resynth_reach(placement, straight.distance, &stage->settings.scene, &stage->tuning);
    }
    ssa_ramp_follow(&sends->resynth_reach, reach, quanta);
    ssa_ramp_follow(&shaping->way_loss, 1 - way_share, quanta);

    float pointed = placement->positioned || placement->way.length > 0 ? 1 - spread : 0;
    float unpanned = 1 - pointed, head = ssa_hears_binaurally(stage) ? pointed : 0;
    float wide = head > 0 ? unpanned * 1.41421356f : 0;
    if (head > 0) unpanned = 0; /* a dry copy, being earlier, would comb it */
    head += wide;
    ssa_sends_aim_pan(sends, stage, placement, bearing, head > 0 ? 0 : pointed, unpanned, quanta);
    aim(&shaping->head, head * bearing.falloff, quanta);
    aim(&shaping->side, sends->source_channels == 1 ? 0 : wide * bearing.falloff, quanta);
    aim(&shaping->reverb, reverb, quanta);
    if (head > 0) shaping->direction = direction_in_head(bearing, stage, pointed / head);
    sends->is_shaped |= shaping->head.target + reverb > 0;
}

bool ssa_shaping_next(ssa_sends *sends, const ssa_stage *stage, const ssa_placement *placement,
                      bool first, float *bus_level) {
    ssa_shaping *shaping = sends->shaping;
    const ssa_tuning *tuning = &stage->tuning;
    shaping->air = *bus_level;
    shaping->next_reverb = placement->way.reverb;
    if (first) shaping->last_reverb = placement->way.reverb;

    float occlusion = placement->occlusion + placement->way.occlusion;
    if (first || shaping->occlusion != occlusion) {
        float pace = first ? HUGE_VALF : stage->format.quantum_seconds / tuning->occlusion_time;
        shaping->occlusion = towards(shaping->occlusion, occlusion, pace);
        shaping->wall_loss = 1 - ssa_occlusion_gain(shaping->occlusion, tuning);
        shaping->wall_cutoff = ssa_occlusion_cutoff(shaping->occlusion, tuning);
    }
    float octaves =
        placement->cutoff < SSA_CUTOFF_OPEN ? log2f(SSA_CUTOFF_OPEN / placement->cutoff) : 0;
    ssa_ramp_follow(&shaping->octaves, octaves, first ? 0 : stage->format.glide);
    if (first || shaping->octaves.quanta_left > 0)
        shaping->own_cutoff = SSA_CUTOFF_OPEN * exp2f(-ssa_ramp_next(&shaping->octaves));

    ssa_ramp_next(&shaping->way_vacuum);
    *bus_level *= (1 - shaping->wall_loss) * (1 - ssa_ramp_next(&shaping->way_loss));
    if (!sends->is_shaped && shaping->occlusion + shaping->octaves.value > 0) {
        sends->is_shaped = true;
        shaping->own.cutoff = shaping->walls.cutoff = first ? 0 : SSA_CUTOFF_OPEN;
    }
    return shaping->occlusion == occlusion && shaping->octaves.quanta_left == 0 &&
           shaping->way_loss.quanta_left == 0 && shaping->way_vacuum.quanta_left == 0;
}

void ssa_shaping_gather(ssa_sends *sends, const ssa_stage *stage, ssa_reader *reader,
                        ssa_slope gain) {
    if (gain.from + gain.to == 0 || ssa_sends_are_silent(sends)) return;
    const ssa_kernels *kernels = stage->format.kernels;
    for (uint32_t channel = 0; channel < sends->source_channels; channel++) {
        _Alignas(64) ssa_row row;
        const float *frames = ssa_reader_read(reader, kernels, channel, stage->scratch, row);
        (sends->shaping->gathered ? kernels->mix : kernels->copy)(frames, gain,
                                                                  stage->rows[channel]);
    }
    sends->shaping->gathered = true;
}

static ssa_slope scaled(ssa_slope slope, float gain) {
    return (ssa_slope){slope.from * gain, slope.to * gain};
}

/* A place is one point, so the two channels of a stereo sound are averaged. */
static const float *as_one_channel(const ssa_signal *signal, const ssa_stage *stage) {
    static const float HALVES[] = {0.5f, 0.5f};
    if (signal->channels == 1) return signal->rows[0];
    stage->format.kernels->weigh_rows(signal->rows, HALVES, 2, QUANTUM, stage->rows[2]);
    return stage->rows[2];
}

/* Sends what a stereo sound's channels do not share through its head, as far as it is spread. */
static void send_side(const ssa_sends *sends, const ssa_stage *stage, int to,
                      const ssa_signal *signal) {
    static const float DIFFERENCE[] = {0.5f, -0.5f};
    ssa_slope side = ssa_pan_slope(sends->shaping->side, ssa_pan_pace(sends));
    if (side.from + side.to == 0) return;
    ssa_slope level = scaled(ssa_send_level(sends, to), signal->gain);
    stage->format.kernels->weigh_rows(signal->rows, DIFFERENCE, 2, QUANTUM, stage->rows[2]);
    ssa_binaural_mix_side(stage->settings.binaural, &stage->format, sends->shaping->ears,
                          stage->rows[2], (ssa_slope){level.from * side.from, level.to * side.to},
                          ssa_send_strip(sends, stage, to)->bus);
}

static SSA_INLINE void send(ssa_sends *sends, const ssa_stage *stage, int to,
                            const ssa_signal *signal, ssa_slope head) {
    ssa_slope level = scaled(ssa_send_level(sends, to), signal->gain);
    if (level.from + level.to == 0) return;
    for (uint32_t channel = 0; channel < signal->channels; channel++)
        if (to >= SEND_GRAB || ssa_sends_are_panned(sends, stage, channel))
            ssa_sends_mix_channel(sends, stage, to, channel, level, signal->rows[channel]);
    if (to >= SEND_GRAB || head.from + head.to == 0) return;

    ssa_strip *strip = ssa_send_strip(sends, stage, to);
    const float *row = as_one_channel(signal, stage);
    level = (ssa_slope){level.from * head.from, level.to * head.to};
    if (sends->shaping->ears) {
        ssa_binaural_mix(stage->settings.binaural, stage->format.kernels, sends->shaping->ears, row,
                         level, strip->bus);
        if (signal->channels == 2) send_side(sends, stage, to, signal);
        return;
    }
    for (int ear = 0; ear < 2; ear++) /* for the moment until another voice has faded */
        stage->format.kernels->mix(row, scaled(level, 0.7f), strip->rows[ear]);
    strip->has_input = true;
}

/* Gives whether that reverb is in the list. */
static inline bool ring_in(uint32_t number, const ssa_stage *stage, const float *row,
                           ssa_slope level) {
    int index = ssa_find_reverb(stage, number);
    if (index < 0) return false;
    stage->format.kernels->mix(row, level, stage->reverb_inputs[index].row);
    return stage->reverb_inputs[index].has_input = true;
}

static void send_to_reverb(ssa_sends *sends, const ssa_stage *stage, const ssa_signal *signal,
                           ssa_slope level) {
    ssa_shaping *shaping = sends->shaping;
    const float *row = as_one_channel(signal, stage);
    if (!stage->routes[sends->bus->bus].is_airborne) return;
    level = scaled(level,
                   signal->gain * shaping->air * sends->bus->added.to * sends->bus->audible.value);
    uint32_t next = shaping->next_reverb ? shaping->next_reverb : shaping->last_reverb;
    if (shaping->last_reverb != next) {
        ring_in(shaping->last_reverb, stage, row, (ssa_slope){level.from, 0});
        level.from = 0;
    }
    shaping->last_reverb = ring_in(next, stage, row, level) ? next : 0;
}

void ssa_shaping_rest(ssa_sends *sends, const ssa_stage *stage) {
    ssa_shaping *shaping = sends->shaping;
    if (shaping->ears) ssa_return_ears(stage->settings.binaural, shaping->ears);
    shaping->ears = NULL;
    shaping->own.cutoff = shaping->walls.cutoff = 0;
}

static inline void run(ssa_sends *sends, const ssa_stage *stage, ssa_signal *signal, ssa_slope head,
                       ssa_slope reverb) {
    ssa_shaping *shaping = sends->shaping;
    const ssa_format *format = &stage->format;
    ssa_binaural *binaural = stage->settings.binaural;
    if ((shaping->ears || head.from + head.to > 0) &&
        !ssa_ears_suit(shaping->ears, binaural, shaping->direction))
        shaping->ears =
            ssa_turn_ears(binaural, format, shaping->ears, shaping->direction, sends->bus->bus);

    ssa_voice_filter_process(&shaping->own, format, shaping->own_cutoff, signal, stage->rows);
    for (int to = SEND_RESYNTH; to < sends->count; to++) send(sends, stage, to, signal, head);
    if (reverb.from + reverb.to > 0) send_to_reverb(sends, stage, signal, reverb);
    ssa_voice_filter_process(&shaping->walls, format, shaping->wall_cutoff, signal, stage->rows);
    send(sends, stage, SEND_BUS, signal, head);
}

/* Sends a quantum or, for null, lets it rest. Moves every gain on. */
static void finish(ssa_sends *sends, const ssa_stage *stage, ssa_signal *signal) {
    ssa_shaping *shaping = sends->shaping;
    float pace = ssa_pan_pace(sends);
    ssa_slope head = ssa_pan_slope(shaping->head, pace);
    ssa_slope reverb = ssa_pan_slope(shaping->reverb, pace);
    if (signal) run(sends, stage, signal, head, reverb);
    shaping->head.now = head.to;
    shaping->side.now = ssa_pan_slope(shaping->side, pace).to;
    shaping->reverb.now = reverb.to;
    ssa_sends_glide_pan(sends, stage, pace);

    sends->is_shaped =
        head.to > 0 || shaping->head.target + reverb.to + shaping->reverb.target > 0 ||
        shaping->occlusion + shaping->octaves.value > 0 || ssa_voice_filter_is_in(&shaping->own) ||
        ssa_voice_filter_is_in(&shaping->walls);
    if (!signal || !sends->is_shaped) ssa_shaping_rest(sends, stage);
}

void ssa_shaping_finish(ssa_sends *sends, const ssa_stage *stage) {
    ssa_signal signal = {{stage->rows[0], stage->rows[1]}, sends->source_channels, 1};
    bool tail = !sends->shaping->gathered && ssa_sends_ring(sends);
    if (tail) memset(stage->rows, 0, 2 * sizeof(ssa_row));
    finish(sends, stage, sends->shaping->gathered || tail ? &signal : NULL);
    sends->shaping->gathered = false;
}

void ssa_shaping_mix_calm(ssa_sends *sends, const ssa_stage *stage, ssa_reader *reader,
                          float gain) {
    if (sends->source_channels != 1 || ssa_sends_are_silent(sends)) {
        ssa_shaping_gather(sends, stage, reader, (ssa_slope){gain, gain});
        ssa_shaping_finish(sends, stage);
        return;
    }
    const float *row =
        ssa_reader_read(reader, stage->format.kernels, 0, stage->scratch, stage->rows[0]);
    finish(sends, stage, &(ssa_signal){{row, NULL}, 1, gain});
}
