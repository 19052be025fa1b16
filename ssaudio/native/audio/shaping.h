/* What the sends hand over for a voice that has a low-pass, a way, a head or a reverb. */
#ifndef SSA_SHAPING_H
#define SSA_SHAPING_H

#include "audio/sends.h"

void ssa_shaping_place(ssa_sends *sends, const ssa_stage *stage, const ssa_placement *placement,
                       ssa_bearing straight, uint32_t quanta);

/* Moves the low-passes on, and lowers `bus_level` for walls. Gives whether they have landed. */
bool ssa_shaping_next(ssa_sends *sends, const ssa_stage *stage, const ssa_placement *placement,
                      bool first, float *bus_level);

/* Adds to the stage's rows, so that the filters run once even while a seek has two heads. */
void ssa_shaping_gather(ssa_sends *sends, const ssa_stage *stage, ssa_reader *reader,
                        ssa_slope gain);

/* Filters what has been gathered, sends it, and moves the pan on. */
void ssa_shaping_finish(ssa_sends *sends, const ssa_stage *stage);

/* Both of those, at a steady gain. */
void ssa_shaping_mix_calm(ssa_sends *sends, const ssa_stage *stage, ssa_reader *reader, float gain);

/* Gives back its ears and forgets its sound, as it is unheard or has ended. */
void ssa_shaping_rest(ssa_sends *sends, const ssa_stage *stage);

/* Aims the pan and the resynth send. With 0 quanta they jump. */
static inline void ssa_sends_place(ssa_sends *sends, const ssa_stage *stage,
                                   const ssa_placement *placement, ssa_bearing bearing,
                                   uint32_t quanta) {
    if (placement->is_shaped || sends->is_shaped || stage->settings.scene.headphones) {
        ssa_shaping_place(sends, stage, placement, bearing, quanta);
        return;
    }
    if (placement->positioned)
        ssa_sends_aim_pan(sends, stage, placement, bearing, 1, 0, quanta);
    else
        ssa_sends_aim_pan(sends, stage, placement, bearing, 0, 1, quanta);
    float reach =
        ssa_resynth_reach(placement, bearing.distance, &stage->settings.scene, &stage->tuning);
    ssa_ramp_follow(&sends->resynth_reach, reach, quanta);
}

#endif
