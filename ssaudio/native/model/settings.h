/* What the control side decides and the audio side obeys. It is all state and no commands, so any
 * number of changes fit in the same place, and none can be lost or reordered. */
#ifndef SSA_SETTINGS_H
#define SSA_SETTINGS_H

#include "model/source.h"

/* A voice's handle is the number of its play, above the number of its slot. */
enum { SLOT_BITS = 16 };

static inline uint32_t ssa_slot_of(ssa_voice voice) { return voice & (SSA_MAX_LIVE_VOICES - 1); }

/* A value that was last set to `origin` at once, and has since been sent on to `target`. */
typedef struct ssa_glide {
    float origin, target, seconds;
    uint32_t jumps; /* counts the times that it was set at once */
} ssa_glide;

static inline void ssa_glide_set(ssa_glide *glide, float target, float seconds) {
    bool jump = seconds == 0;
    *glide = (ssa_glide){jump ? target : glide->origin, target, seconds, glide->jumps + jump};
}

static inline bool ssa_glide_differs(ssa_glide a, ssa_glide b) {
    return a.target != b.target || a.seconds != b.seconds || (a.seconds > 0 && a.jumps != b.jumps);
}

/* Whether a glide must first visit its origin: that was set too lately to have been reached. */
static inline bool ssa_glide_detours(ssa_glide glide, ssa_glide before, bool still_moving) {
    return glide.seconds > 0 &&
           (glide.jumps != before.jumps || (before.seconds == 0 && still_moving));
}

enum { SSA_USUAL_MIN_DISTANCE = 2, SSA_USUAL_MAX_DISTANCE = 100 };

/* What decides a voice's gains, but for its position, which changes most and travels alone. */
typedef struct ssa_placement {
    float min_distance, max_distance, rolloff, doppler;
    float pan;
    bool positioned, has_cone, hazard;
    bool is_shaped;          /* it has been given any of the last four, which a plain voice skips */
    ssa_vec3 cone_direction; /* of length 1 */
    float cone_inner, cone_outer, outer_gain; /* radians from the axis */
    float occlusion, cutoff, spread;
    ssa_way way;
} ssa_placement;

/* A group is a voice with no source, whose sound is that of its layers. */
typedef enum ssa_voice_kind { VOICE_PLAIN, VOICE_GROUP, VOICE_LAYER } ssa_voice_kind;

/* Frames are on the voice's timeline, unless they say otherwise. */
typedef struct ssa_voice_settings {
    ssa_placement placement;
    ssa_bus bus;
    ssa_voice id;
    ssa_source *source;
    uint32_t sample_rate, channels; /* its source's or, for a group, its first layer's */
    int64_t start;
    ssa_loop loop;
    int64_t at; /* on the audio clock */
    ssa_voice after;
    int64_t after_frame;            /* on the timeline of `after` */
    int64_t pickup;                 /* the frames of that by which it comes early */
    int64_t seek_frame, stop_frame; /* a layer's stop is on its group's timeline */
    uint32_t seeks;                 /* a change is what asks for one */
    uint32_t times;
    ssa_glide gain;
    float rate, rate_fade, pressure;
    float fade_in, stop_fade, stop_frame_fade;
    int32_t priority, touch;
    uint64_t cap;
    uint32_t cap_count; /* 0 if it is under none */
    uint8_t kind;
    bool paused, stopping, last_pass, cap_keeps_oldest;
    bool stopped_while_paused;

    bool open, from_start, labelled;
    bool is_tail; /* a layer that is silent before its loop, and where that is past its sound */
    ssa_bus usual_bus; /* a group's, for a layer that names none; its `bus` is its first layer's */
    ssa_voice lead;    /* a group's */
    ssa_voice group;   /* a layer's */
    ssa_voice next_layer; /* a list, which starts at the group */
    int64_t delay, enter; /* a layer's, on its group's timeline */
    int64_t origin;       /* where the control side expects its sound to begin on that */
    int64_t lag;          /* a tail's: the frames by which its loop follows the one that it is of */
} ssa_voice_settings;

/* Its loop, as far as the length of its sound is known. */
static inline ssa_loop ssa_loop_of(const ssa_voice_settings *voice) {
    if (voice->is_tail) return voice->loop;
    return ssa_loop_within(voice->loop, atomic_load(&voice->source->length));
}

/* How many of a layer's frames pass for each of its group's, whose pace is that of `lead`. */
static inline double ssa_layer_pace(const ssa_voice_settings *layer,
                                    const ssa_voice_settings *group,
                                    const ssa_voice_settings *lead) {
    double pace = (double)layer->sample_rate / group->sample_rate;
    return lead ? pace * ((double)layer->rate / (double)lead->rate) : pace;
}

typedef struct ssa_bus_settings {
    ssa_glide params[SSA_PARAM_COUNT];
    float *echo_rings;
    float rate; /* these three take in the buses above it */
    bool paused, silenced;
} ssa_bus_settings;

/* Fixed when a bus is added. A parent always has a lower number than its children. */
typedef struct ssa_bus_route {
    ssa_bus parent;
    ssa_slider slider; /* that it follows, itself or through a bus above it */
    bool applies_slider, is_music, is_airborne;
} ssa_bus_route;

typedef struct ssa_scene_settings {
    ssa_scene scene;
    ssa_point listener; /* scene.position, in full */
    ssa_vec3 up;
    uint64_t above_dialogue; /* a bit for each bus whose slider a bus below it does not follow */
    float pan_width, rush_gain;
    uint32_t bus_count, duck_count, reverb_count;
    struct ssa_binaural *binaural; /* these two are made when they are first needed */
    struct ssa_reverbs *reverbs;
    struct ssa_loudness_meter *meters[SSA_MAX_LOUDNESS_METERS]; /* and so are these */
    uint32_t meter_starts[SSA_MAX_LOUDNESS_METERS]; /* counts starts and stops: odd while it runs */
} ssa_scene_settings;

#endif
