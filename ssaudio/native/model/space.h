/* How distance, direction and air set a voice's gains. The audio side plays these, and the control
 * side reports them. */
#ifndef SSA_SPACE_H
#define SSA_SPACE_H

#include "dsp/maths.h"
#include "model/settings.h"

static inline bool same_direction(ssa_vec3 a, ssa_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool same_place(ssa_point a, ssa_point b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline ssa_vec3 ssa_offset(ssa_point from, ssa_point to) {
    return (ssa_vec3){(float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z)};
}

/* A voice as the listener finds it. */
typedef struct ssa_bearing {
    float distance;
    float falloff, cone;       /* the first takes in the second */
    float aside;               /* metres to the right */
    float right, ahead, above; /* a direction, which shortens to nothing inside min_distance */
} ssa_bearing;

#define SSA_NO_BEARING ((ssa_bearing){.falloff = 1, .cone = 1})

/* 1 within a range, fading to 0 over its last share. */
static inline float ssa_within_range(float distance, float range, float edge) {
    if (distance <= range * (1 - edge)) return 1;
    return distance >= range ? 0 : smoothstep((range - distance) / (range * edge));
}

float ssa_cone_gain(const ssa_placement *placement, ssa_vec3 from_listener, float distance);

static inline float ssa_falloff_at(float distance, float min_distance, float max_distance,
                                   float rolloff, const ssa_tuning *tuning) {
    float falloff = min_distance * (1 / greater(distance, min_distance));
    if (rolloff != 1) falloff = powf(falloff, rolloff);
    return falloff * ssa_within_range(distance, max_distance, tuning->edge);
}

/* Leaves out the cone. `distance` is the offset's length. */
static inline ssa_bearing ssa_bearing_of(const ssa_placement *placement, ssa_vec3 offset,
                                         float distance, const ssa_scene_settings *settings,
                                         const ssa_tuning *tuning) {
    float per_metre = 1 / greater(distance, placement->min_distance);
    float falloff = ssa_falloff_at(distance, placement->min_distance, placement->max_distance,
                                   placement->rolloff, tuning);
    float aside = dot(offset, settings->scene.right);
    return (ssa_bearing){.distance = distance,
                         .falloff = falloff,
                         .cone = 1,
                         .aside = aside,
                         .right = aside * per_metre,
                         .ahead = dot(offset, settings->scene.forward) * per_metre,
                         .above = dot(offset, settings->up) * per_metre};
}

/* In a straight line. */
static inline ssa_bearing ssa_find_bearing(const ssa_placement *placement, ssa_point position,
                                           const ssa_scene_settings *settings,
                                           const ssa_tuning *tuning) {
    if (!placement->positioned) return SSA_NO_BEARING;
    ssa_vec3 offset = ssa_offset(settings->listener, position);
    ssa_bearing bearing =
        ssa_bearing_of(placement, offset, sqrtf(dot(offset, offset)), settings, tuning);
    if (placement->has_cone) {
        bearing.cone = ssa_cone_gain(placement, offset, bearing.distance);
        bearing.falloff *= bearing.cone;
    }
    return bearing;
}

/* By its way, whose gain is then part of the falloff. */
ssa_bearing ssa_follow_way(const ssa_placement *placement, ssa_bearing straight,
                           const ssa_scene_settings *settings, const ssa_tuning *tuning);

static inline float ssa_occlusion_gain(float occlusion, const ssa_tuning *tuning) {
    return occlusion == 0 ? 1 : powf(10, -occlusion * tuning->occlusion_db / 20);
}

/* Even in pitch as far as one wall. Further ones lower it little, as they dull the same highs. */
static inline float ssa_occlusion_cutoff(float occlusion, const ssa_tuning *tuning) {
    if (occlusion > 1) return greater(tuning->occlusion_cutoff / sqrtf(occlusion), 20);
    return SSA_CUTOFF_OPEN * powf(tuning->occlusion_cutoff / SSA_CUTOFF_OPEN, occlusion);
}

/* The share of a voice that the resynthesizer can pick up. */
static inline float ssa_resynth_reach(const ssa_placement *placement, float distance,
                                      const ssa_scene *scene, const ssa_tuning *tuning) {
    if (!placement->hazard || scene->resynthesizer == 0) return 0;
    return ssa_within_range(distance, tuning->resynth_range[scene->resynthesizer - 1],
                            tuning->edge);
}

/* The resynthesizer makes up for the thinner of the two airs. */
static inline float ssa_vacuum_between(float listener_pressure, float source_pressure) {
    return 1 - lesser(listener_pressure, source_pressure);
}

/* The level holds up while the first of the air goes, so that the highs go first. */
static inline float ssa_air_gain(float pressure) { return quarter_sine(pressure); }

/* The one pressure that would take as much as all the air on a way does. */
static inline float ssa_way_pressure(const ssa_way *way) {
    return way->gain < 1 ? asinf(way->gain) / SSA_HALF_PI_F : 1;
}

/* What the air at a source leaves of its send to its own bus. */
static inline float ssa_source_air_gain(const ssa_bus_route *route, float pressure) {
    return route->is_airborne ? ssa_air_gain(pressure) : 1;
}

/* Steepest at full pressure: under the game bus's low-pass, a plain sweep would start unheard. */
static inline float ssa_air_cutoff(float pressure, const ssa_tuning *tuning) {
    if (pressure == 1) return SSA_CUTOFF_OPEN;
    return SSA_CUTOFF_OPEN * powf(tuning->vacuum_cutoff / SSA_CUTOFF_OPEN, sqrtf(1 - pressure));
}

static inline float ssa_slider_volume(ssa_slider slider, const ssa_scene *scene) {
    const float volumes[] = {1, scene->sfx_volume, scene->music_volume, scene->dialogue_volume};
    return volumes[slider];
}

/* A strip's whole gain at a slider's volume, before ducking. `params` is indexed by ssa_param. */
float ssa_strip_gain(ssa_bus bus, float volume, const float *params, const ssa_scene *scene,
                     const ssa_tuning *tuning);

#endif
