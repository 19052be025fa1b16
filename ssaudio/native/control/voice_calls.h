/* What starting a voice and changing one both need. */
#ifndef SSA_VOICE_CALLS_H
#define SSA_VOICE_CALLS_H

#include "control/engine.h"

static inline bool is_touch(int32_t touch) { return in_range(touch, 0, SSA_TOUCH_PHYSICS); }
static inline bool is_time_or_never(double seconds) {
    return is_time(seconds) || seconds == HUGE_VAL;
}

static inline int64_t frame_at(double seconds, uint32_t sample_rate) {
    return seconds == HUGE_VAL ? SSA_NEVER : (int64_t)(seconds * sample_rate + 0.5);
}

/* The draft of a voice, marked as changed. One that has ended gets a stand-in that nothing reads,
 * so its calls are checked like any other's and do nothing. */
ssa_voice_settings *ssa_edit_voice(ssa_engine *engine, ssa_voice voice);

static inline ssa_voice_settings *edit_next(ssa_engine *engine, const ssa_voice_settings *before,
                                            ssa_voice voice) {
    bool more = before->next_layer && (before->kind == VOICE_GROUP || before->id != voice);
    return more ? ssa_edit_voice(engine, before->next_layer) : NULL;
}

/* Edits a voice and then, if it is a group, each of its layers. */
#define EDIT_EACH(each, engine, voice)                                                             \
    for (ssa_voice_settings * (each) = ssa_edit_voice(engine, voice); (each);                      \
         (each) = edit_next(engine, each, voice))

/* Where a voice is on its timeline, as far as the control side can tell. */
int64_t ssa_voice_frame(const ssa_engine *engine, const ssa_voice_settings *voice);

/* What the audio thread last reported of it: the REPORT_ flags. */
static inline uint32_t ssa_voice_state(const ssa_engine *engine, const ssa_voice_settings *voice) {
    return atomic_load(&engine->mailbox.reports[ssa_slot_of(voice->id)].state);
}

/* Fills in the place and the sends of a plain voice or a layer, as they would be at this gain and
 * pressure. `whole` is the voice itself, or the layer's group. */
void ssa_read_route(const ssa_engine *engine, const ssa_voice_settings *voice,
                    const ssa_voice_settings *whole, float gain, float pressure,
                    ssa_voice_status *status);

/* Each leaves `placement` alone unless it gives SSA_OK. */
ssa_result ssa_place_falloff(ssa_placement *placement, const ssa_falloff *falloff);
ssa_result ssa_place_cone(ssa_placement *placement, const ssa_cone *cone);

#endif
