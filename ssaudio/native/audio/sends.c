#include "audio/sends.h"

#include "audio/pan.h"
#include "audio/shaping.h"

void ssa_sends_touch(ssa_sends *sends, const ssa_stage *stage, ssa_touch touch, bool at_once) {
    for (int i = 0; i < TOUCHES; i++) {
        bool touched = (int)touch == SSA_TOUCH_GRAB + i;
        /* From one route to another, the two cross, so that it is never heard twice over. */
        float seconds = touch ? stage->tuning.touch_attack : stage->tuning.touch_release;
        uint32_t quanta = at_once ? 0 : ssa_quanta(&stage->format, seconds, 1);
        ssa_ramp_follow(&sends->touches[i], touched ? 1 : 0, quanta);
    }
}

bool ssa_sends_next(ssa_sends *sends, const ssa_stage *stage, const ssa_voice_settings *settings,
                    bool first) {
    float pace = first ? 1 : ssa_pressure_pace(stage);
    sends->pressure = towards(sends->pressure, settings->pressure, pace);
    bool steady =
        sends->pressure == settings->pressure && sends->resynth_reach.quanta_left == 0 &&
        (!settings->placement.hazard || stage->pressure == stage->settings.scene.pressure);

    float levels[SENDS];
    levels[SEND_BUS] = ssa_source_air_gain(&stage->routes[settings->bus], sends->pressure);
    if (settings->placement.is_shaped)
        steady &= ssa_shaping_next(sends, stage, &settings->placement, first, &levels[SEND_BUS]);
    float vacuum = ssa_vacuum_between(stage->pressure, sends->pressure);
    if (settings->placement.is_shaped) vacuum = greater(vacuum, sends->shaping->way_vacuum.value);
    levels[SEND_RESYNTH] = ssa_ramp_next(&sends->resynth_reach) * vacuum;
    for (int i = 0; i < TOUCHES; i++) {
        steady &= sends->touches[i].quanta_left == 0;
        levels[SEND_GRAB + i] = ssa_ramp_next(&sends->touches[i]);
    }
    sends->count = 1;
    for (int send = 0; send < SENDS; send++) {
        ssa_slope level = {first ? levels[send] : sends->levels[send].to, levels[send]};
        sends->levels[send] = level;
        steady &= level.from == level.to;
        if (level.from + level.to > 0) sends->count = (uint8_t)(send + 1);
    }
    return steady;
}

float ssa_sends_audibility(const ssa_sends *sends, const ssa_stage *stage) {
    float loudest = 0;
    for (int send = 0; send < sends->count; send++) {
        float level = ssa_send_level(sends, send).to * ssa_send_strip(sends, stage, send)->reach;
        loudest = greater(loudest, send < SEND_GRAB ? level * sends->falloff : level);
    }
    return loudest;
}

void ssa_sends_mix(ssa_sends *sends, const ssa_stage *stage, ssa_reader *reader, ssa_slope gain) {
    if (sends->is_shaped) {
        ssa_shaping_gather(sends, stage, reader, gain);
        return;
    }
    for (uint32_t channel = 0; channel < sends->source_channels; channel++) {
        _Alignas(64) ssa_row row;
        const float *frames = NULL; /* read once something turns out to be audible */
        for (int send = 0; send < sends->count; send++) {
            ssa_slope level = ssa_send_level(sends, send);
            level = (ssa_slope){gain.from * level.from, gain.to * level.to};
            if (level.from + level.to == 0) continue;
            if (send < SEND_GRAB && !ssa_sends_are_panned(sends, stage, channel)) continue;
            if (!frames)
                frames =
                    ssa_reader_read(reader, stage->format.kernels, channel, stage->scratch, row);
            ssa_sends_mix_channel(sends, stage, send, channel, level, frames);
        }
    }
}

void ssa_sends_glide(ssa_sends *sends, const ssa_stage *stage) {
    if (sends->is_shaped)
        ssa_shaping_finish(sends, stage);
    else
        ssa_sends_glide_pan(sends, stage, ssa_pan_pace(sends));
}
