/* What the control side decides and the audio side obeys. It is all state and no commands, so any
 * number of changes fit in the same place, and none can be lost or reordered. */
#ifndef SSA_SETTINGS_H
#define SSA_SETTINGS_H

#include "model/source.h"

/* A voice's handle is the number of its play, above the number of its slot. */
enum { SLOT_BITS = 16 };

static inline uint32_t ssa_slot_of(ssa_voice voice) { return voice & (SSA_MAX_LIVE_VOICES - 1); }

/* `origin` is where a glide begins if the audio side has seen no earlier value. */
typedef struct ssa_glide {
    float origin, target, seconds;
} ssa_glide;

static inline void ssa_glide_set(ssa_glide *glide, float target, float seconds) {
    *glide = (ssa_glide){seconds > 0 ? glide->origin : target, target, seconds};
}

static inline bool ssa_glide_differs(ssa_glide a, ssa_glide b) {
    return a.target != b.target || a.seconds != b.seconds;
}

/* What decides a voice's gains, but for its position, which changes most and travels alone. */
typedef struct ssa_placement {
    float min_distance, max_distance, rolloff, doppler;
    bool positioned, has_cone, hazard;
    ssa_vec3 cone_direction;                  /* of length 1 */
    float cone_inner, cone_outer, outer_gain; /* radians from the axis */
} ssa_placement;

/* Frames are on the voice's timeline, except for `at`. */
typedef struct ssa_voice_settings {
    ssa_placement placement;
    ssa_bus bus;
    ssa_voice id;
    ssa_source *source;
    int64_t start, loop_start, loop_end; /* with no loop, its end is SSA_NEVER */
    int64_t at;
    ssa_voice after;
    int64_t after_frame; /* on the timeline of `after` */
    int64_t seek_frame, stop_frame;
    uint32_t seeks; /* a change is what asks for one */
    ssa_glide gain;
    float rate, pressure;
    float fade_in, stop_fade, stop_frame_fade;
    int32_t priority, touch;
    bool paused, stopping;
} ssa_voice_settings;

typedef struct ssa_bus_settings {
    ssa_glide params[SSA_PARAM_COUNT];
    bool paused; /* itself, or through a bus above it */
} ssa_bus_settings;

/* Fixed when a bus is added. A parent always has a lower number than its children. */
typedef struct ssa_bus_route {
    ssa_bus parent;
    ssa_slider slider;
    bool below_slider, is_music, is_airborne;
} ssa_bus_route;

typedef struct ssa_scene_settings {
    ssa_scene scene;
    float rush_gain;
    uint32_t bus_count, duck_count;
} ssa_scene_settings;

#endif
