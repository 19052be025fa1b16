#include "audio/cue.h"

/* In the voice's own source frames. Negative if it should have started already. */
static double frames_until_start(const ssa_playback *voice, const ssa_playback *awaited,
                                 const ssa_stage *stage) {
    double step = (double)voice->reader.step;
    double until_time = (double)later(voice->at - stage->frame, 0) * step / (double)SSA_UNIT_STEP;
    if (!awaited) return until_time;

    ssa_playhead head = awaited->reader.head;
    int64_t end = earlier(awaited->end, ssa_playback_finish(awaited));
    int64_t cue = earlier(voice->after_frame, end) - voice->settings.pickup;
    double until_cue = (double)(cue - head.frame) - head.fraction / (double)SSA_UNIT_STEP;
    until_cue *= step / (double)awaited->reader.step;
    until_cue = ssa_reader_following(&voice->reader, &awaited->reader, until_cue);
    return until_time > 0 && until_time > until_cue ? until_time : until_cue;
}

void ssa_cue_voice(ssa_playback *voice, const ssa_playback *awaited, const ssa_stage *stage) {
    if (ssa_playback_is_held(voice)) {
        if (voice->at > stage->frame && !voice->starved) voice->at += QUANTUM;
        return;
    }
    if (awaited && (awaited->phase == VOICE_WAITING || ssa_playback_is_held(awaited))) return;

    ssa_reader *reader = &voice->reader;
    double latest = (double)SSA_MAX_SECONDS * voice->settings.sample_rate;
    double lead = fmax(frames_until_start(voice, awaited, stage), -latest);
    double quantum = (double)(reader->step * QUANTUM) / (double)SSA_UNIT_STEP;
    if (lead >= quantum + reader->behind) return; /* the resampler sees a start coming */

    bool from_the_top = (reader->head.frame == 0 || voice->settings.after) && !voice->seeks_done;
    ssa_playback_jump(voice, stage, ssa_playhead_from(reader->head.frame, -lead),
                      reader->timeline.begin);
    voice->presence = ssa_ramp_at(from_the_top && lead > -1 ? 1 : 0);
    voice->phase = VOICE_STARTED;
    ssa_sends_next(&voice->sends, stage, &voice->settings, true);
}
