/* The audio side of one voice: its playhead and envelopes, from its start to its end.
 * A group and each of its layers is one of these too; group.h renders those. */
#ifndef SSA_PLAYBACK_H
#define SSA_PLAYBACK_H

#include "audio/doppler.h"
#include "audio/shaping.h"

#define SSA_NOT_CALM INT64_MIN

typedef enum ssa_voice_phase { VOICE_ENDED, VOICE_WAITING, VOICE_STARTED } ssa_voice_phase;

/* What every quantum needs comes first. */
typedef struct ssa_playback {
    /* Until its head gets here, nothing about the voice changes but its place and its pan. */
    _Alignas(64) int64_t calm_until;
    float level; /* gain, fade and presence together, at the end of the last quantum */
    uint8_t phase, kind;
    bool is_virtual, fresh;
    ssa_reader reader;
    int64_t end;                /* the first of `cut` and `loop_stop`, or the end of its sound */
    struct ssa_playback *group; /* a layer's */
    struct ssa_playback *next_layer; /* a list, which starts at the group */
    bool shares_sends; /* a layer that is heard through its group's, and not its own */
    bool was_calm;     /* a group or a layer, in its last quantum */
    bool is_settled;   /* a group, which ssa_group_update would change only for a gliding rate */
    bool retuned;      /* in its last quantum */
    bool is_parked;
    ssa_sends sends;
    float distance;
    ssa_point position;
    ssa_voice_settings settings;

    ssa_fader gain;
    float share; /* of its gain, which is under 1 if it started among copies of itself */
    ssa_ramp rate, bus_rate;
    ssa_ramp fade;     /* in at its start, and out at its end */
    ssa_ramp presence; /* 0 while it is paused, starved, late or virtual */
    bool fading_out, starved, bus_paused, creeping, stops_unfaded;
    bool past_cap;     /* more important voices have all the places under its cap */
    bool resting;      /* a stream out of earshot, which is not decoded */
    bool late;         /* a stream that keeps time unheard, until its decoder has caught up */
    uint64_t age;      /* how many voices had started before it */
    int64_t at;        /* its start, put off by any pause before it */
    int64_t cut;       /* the frame at which it stops unfaded */
    int64_t fade_from; /* or at which it starts to fade */
    int64_t loop_stop; /* the frame at which its last pass ends */
    ssa_voice after;   /* the voice that it awaits, which changes if that one leaves the queue */
    int64_t after_frame;
    uint32_t seeks_done;
    ssa_playhead old_head; /* fades out after a seek, while the new one fades in */
    ssa_timeline old_timeline;
    ssa_ramp old_level;
    ssa_doppler doppler;
    float doppler_shift;

    struct ssa_playback *lead; /* a group's */
    float lost_lead_rate;      /* a group's, if its lead was stopped unheard; otherwise 1 */
    int64_t origin, enter; /* where on its group's timeline a layer's sound begins, and is heard */
    bool joined;           /* a layer has been put in step with its group */
} ssa_playback;

void ssa_playback_begin(ssa_playback *voice, const ssa_stage *stage,
                        const ssa_voice_settings *settings, ssa_point position);
void ssa_playback_change(ssa_playback *voice, const ssa_stage *stage,
                         const ssa_voice_settings *settings);

/* Aims its sends again, after it or the listener has moved. */
void ssa_playback_place(ssa_playback *voice, const ssa_stage *stage);

/* Works out its step from all the rates that bear on it. */
void ssa_playback_tune(ssa_playback *voice, const ssa_stage *stage);

/* Ends its calm, after something that it follows has changed: warp, pressure, or its bus. */
void ssa_playback_wake(ssa_playback *voice, const ssa_stage *stage);

static inline bool ssa_playback_is_held(const ssa_playback *voice) {
    return voice->settings.paused || voice->bus_paused || voice->starved;
}

/* Music is listened to closely, and a file of a low rate has its images in the audible band. */
static inline bool ssa_playback_is_fine(const ssa_playback *voice, const ssa_stage *stage) {
    return stage->routes[voice->settings.bus].is_music || voice->settings.sample_rate < 32000;
}

static inline bool ssa_playback_is_leaving(const ssa_playback *voice, const ssa_stage *stage) {
    return voice->fading_out && voice->fade.quanta_left <= 2 * stage->format.glide;
}

/* A pause holds a fade that was being heard. Any other ends once the voice is held. */
static inline bool ssa_playback_ends_if_held(const ssa_playback *voice, const ssa_stage *stage) {
    return ssa_playback_is_leaving(voice, stage) ||
           (voice->fading_out && (voice->settings.stopped_while_paused || voice->starved));
}

/* The frame at which it is cut, or its last pass ends. Only a group's tails go on past that. */
static inline int64_t ssa_playback_finish(const ssa_playback *voice) {
    return earlier(voice->cut, voice->loop_stop);
}

static inline bool ssa_playback_only_rings(const ssa_playback *voice) {
    return voice->kind == VOICE_GROUP && voice->reader.head.frame >= ssa_playback_finish(voice);
}

static inline bool ssa_playback_has_faded(const ssa_playback *voice) {
    return voice->fading_out && voice->fade.quanta_left == 0;
}

/* Puts the head elsewhere, with silence before `begin`. A stream is asked for what lies there. */
void ssa_playback_jump(ssa_playback *voice, const ssa_stage *stage, ssa_playhead head,
                       int64_t begin);

/* The same, while the old place fades out. */
void ssa_playback_cross(ssa_playback *voice, const ssa_stage *stage, ssa_playhead head,
                        int64_t begin);

/* Makes a seek that has been asked for, unless the last is still fading. */
void ssa_playback_seek_if_asked(ssa_playback *voice, const ssa_stage *stage);

/* Decides whether its stop_at is a cut or a fade. */
void ssa_playback_plan_stop(ssa_playback *voice);

/* The frame of `looping` at which `voice` has had all the passes that it is to have. */
int64_t ssa_playback_find_loop_stop(const ssa_playback *voice, const ssa_playback *looping);

/* Works out `end` for a voice with a source, and takes in how far a stream has been written. */
void ssa_playback_find_end(ssa_playback *voice, const ssa_stage *stage);

/* ---- The steps of a quantum in which more than its place and pan may change ---- */

/* Aims its envelopes and sends. Gives whether the sends will be the same in the next quantum. */
bool ssa_playback_steer(ssa_playback *voice, const ssa_stage *stage);

/* Moves its envelopes on, and gives its level through this quantum. */
ssa_slope ssa_playback_next_level(ssa_playback *voice);

/* Gives a reader of the place that a seek left, and its level. Moves both on. */
ssa_reader ssa_playback_next_old_head(ssa_playback *voice, const ssa_stage *stage,
                                      ssa_slope *level);

/* Moves its head on, and works out how long it will now be calm. */
void ssa_playback_advance(ssa_playback *voice, const ssa_stage *stage, bool sends_rest);

/* All of those, for a plain voice. Gives false once it has ended. */
bool ssa_playback_render_changing(ssa_playback *voice, const ssa_stage *stage);

/* Mixes a quantum at a steady level, and moves the pan on. */
static inline void ssa_sends_mix_calm(ssa_sends *sends, const ssa_stage *stage, ssa_reader *reader,
                                      float level) {
    if (level == 0) return;
    if (sends->is_shaped) {
        ssa_shaping_mix_calm(sends, stage, reader, level);
    } else if (!ssa_sends_mix_plain(sends, stage, reader, (ssa_slope){level, level})) {
        ssa_sends_mix(sends, stage, reader, (ssa_slope){level, level});
        ssa_sends_glide(sends, stage);
    }
}

#endif
