#include "audio/cue.h"

/* In the voice's own source frames. Negative if it should have started already. */
static double frames_until_start(const ssa_player *voice, const ssa_player *leader,
                                 const ssa_stage *stage) {
    double step = (double)voice->reader.step;
    double until_time = (double)later(voice->at - stage->frame, 0) * step / (double)SSA_UNIT_STEP;
    if (!leader) return until_time;

    ssa_playhead head = leader->reader.head;
    int64_t cue = earlier(voice->after_frame, ssa_player_end(leader));
    double until_cue = (double)(cue - head.frame) - head.fraction / (double)SSA_UNIT_STEP;
    until_cue *= step / (double)leader->reader.step;
    /* Half a frame's error is a small price for samples that pass unchanged. */
    if (voice->reader.step == SSA_UNIT_STEP && leader->reader.step != SSA_UNIT_STEP)
        until_cue = floor(until_cue + 0.5);
    return until_time > 0 && until_time > until_cue ? until_time : until_cue;
}

void ssa_cue_voice(ssa_player *voice, const ssa_player *leader, const ssa_stage *stage) {
    if (voice->settings.source->is_stream) ssa_player_check_stream(voice, stage);
    if (ssa_player_is_held(voice)) {
        if (voice->at > stage->frame && !voice->starved) voice->at += QUANTUM;
        return;
    }
    if (leader && (leader->phase == VOICE_WAITING || ssa_player_is_held(leader))) return;

    ssa_reader *reader = &voice->reader;
    double latest = (double)SSA_MAX_SECONDS * voice->settings.source->sample_rate;
    double lead = fmax(frames_until_start(voice, leader, stage), -latest);
    double quantum = (double)(reader->step * QUANTUM) / (double)SSA_UNIT_STEP;
    if (lead >= quantum + reader->behind) return; /* the resampler sees a start coming */

    bool from_the_top = reader->head.frame == 0 || voice->settings.after;
    double whole = floor(-lead);
    reader->head.frame += (int64_t)whole;
    reader->head.fraction = (uint32_t)fmin((-lead - whole) * (double)SSA_UNIT_STEP, UINT32_MAX);
    voice->presence = ssa_ramp_at(from_the_top && lead > -1 ? 1 : 0);
    voice->phase = VOICE_STARTED;
    ssa_sends_next(&voice->sends, stage, &voice->settings, true);
}
