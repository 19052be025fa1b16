/* The audio side of one voice: its playhead and envelopes, from its start to its end. */
#ifndef SSA_PLAYER_H
#define SSA_PLAYER_H

#include "audio/doppler.h"
#include "audio/sends.h"

typedef enum ssa_voice_phase { VOICE_ENDED, VOICE_WAITING, VOICE_STARTED } ssa_voice_phase;

/* What every quantum needs comes first. */
typedef struct ssa_player {
    /* Until its head gets here, nothing about the voice changes but its place and its pan. */
    _Alignas(64) int64_t calm_until;
    float level; /* gain, fade and presence together, at the end of the last quantum */
    uint8_t phase;
    bool is_virtual, fresh, starved, creeping;
    ssa_reader reader;
    ssa_sends sends;

    ssa_vec3 position;
    float distance;
    ssa_voice_settings settings;

    ssa_ramp gain;
    ssa_ramp fade;     /* in at its start, and out at its end */
    ssa_ramp presence; /* 0 while it is paused, starved or virtual */
    bool fading_out;
    int64_t at;      /* its start, put off by any pause before it */
    int64_t cut;     /* the frame at which it ends unfaded */
    ssa_voice after; /* its leader, which changes if that one leaves the queue */
    int64_t after_frame;
    uint32_t seeks_done;
    ssa_playhead old_head; /* fades out after a seek, while the new one fades in */
    ssa_timeline old_timeline;
    ssa_ramp old_level;
    ssa_doppler doppler;
    float doppler_shift;
} ssa_player;

void ssa_player_begin(ssa_player *voice, const ssa_stage *stage, const ssa_voice_settings *settings,
                      ssa_vec3 position);
void ssa_player_change(ssa_player *voice, const ssa_stage *stage,
                       const ssa_voice_settings *settings);

/* After it, or the listener, has moved. */
void ssa_player_place(ssa_player *voice, const ssa_stage *stage);

/* After something that it follows has changed: warp, pressure, or its bus's pause. */
void ssa_player_wake(ssa_player *voice, const ssa_stage *stage);

static inline bool ssa_player_is_held(const ssa_player *voice) {
    return voice->settings.paused || voice->sends.bus->paused || voice->starved;
}

static inline bool ssa_player_is_leaving(const ssa_player *voice, const ssa_stage *stage) {
    return voice->fading_out && voice->fade.quanta_left <= 2 * stage->format.glide;
}

/* Takes in how far a stream has been fed. */
void ssa_player_check_stream(ssa_player *voice, const ssa_stage *stage);

/* The frame on its timeline at which it is known to end. */
int64_t ssa_player_end(const ssa_player *voice);

/* A quantum in which more than its place and pan may change. Gives false once it has ended. */
bool ssa_player_render_changing(ssa_player *voice, const ssa_stage *stage);

static inline void ssa_player_render_calm(ssa_player *voice, const ssa_stage *stage) {
    if (voice->level > 0 &&
        !ssa_sends_mix_plain(&voice->sends, stage, &voice->reader, voice->level)) {
        ssa_sends_mix(&voice->sends, stage, &voice->reader,
                      (ssa_slope){voice->level, voice->level});
        ssa_sends_glide(&voice->sends, stage);
    }
    ssa_reader_advance(&voice->reader);
}

#endif
