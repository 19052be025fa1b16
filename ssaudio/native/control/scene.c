/* The calls that set what holds for a whole engine. */
#include "control/engine.h"

static ssa_scene *edit_scene(ssa_engine *engine) {
    engine->draft.scene_changed = true;
    return &engine->draft.scene.scene;
}

static ssa_result set_share(ssa_engine *engine, size_t field, float value) {
    if (!engine) return SSA_ERROR_NULL;
    if (!isfinite(value)) return SSA_ERROR_NOT_FINITE;
    value = clamp(value, 0, 1);
    memcpy((char *)edit_scene(engine) + field, &value, sizeof value);
    return SSA_OK;
}

ssa_result ssa_set_master_volume(ssa_engine *engine, float volume) {
    return set_share(engine, offsetof(ssa_scene, master_volume), volume);
}

ssa_result ssa_set_sfx_volume(ssa_engine *engine, float volume) {
    return set_share(engine, offsetof(ssa_scene, sfx_volume), volume);
}

ssa_result ssa_set_music_volume(ssa_engine *engine, float volume) {
    return set_share(engine, offsetof(ssa_scene, music_volume), volume);
}

ssa_result ssa_set_dialogue_volume(ssa_engine *engine, float volume) {
    return set_share(engine, offsetof(ssa_scene, dialogue_volume), volume);
}

ssa_result ssa_set_depth(ssa_engine *engine, float depth) {
    return set_share(engine, offsetof(ssa_scene, depth), depth);
}

ssa_result ssa_set_warp(ssa_engine *engine, float intensity) {
    return set_share(engine, offsetof(ssa_scene, warp), intensity);
}

ssa_result ssa_set_pressure(ssa_engine *engine, float pressure) {
    return set_share(engine, offsetof(ssa_scene, pressure), pressure);
}

ssa_result ssa_set_muted(ssa_engine *engine, bool muted) {
    if (!engine) return SSA_ERROR_NULL;
    edit_scene(engine)->muted = muted;
    return SSA_OK;
}

ssa_result ssa_set_music_cutoff(ssa_engine *engine, float hz) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_cutoff(hz)) return SSA_ERROR_CUTOFF;
    float lowest, highest;
    ssa_param_range(SSA_PARAM_CUTOFF, &lowest, &highest);
    float sweep = ssa_frames_rendered(engine) ? engine->mixer.stage.tuning.cutoff_sweep : 0;
    return ssa_bus_set(engine, SSA_BUS_MUSIC, SSA_PARAM_CUTOFF, clamp(hz, lowest, highest), sweep);
}

ssa_result ssa_set_resynthesizer(ssa_engine *engine, int32_t level) {
    if (!engine) return SSA_ERROR_NULL;
    if (level < 0 || level > SSA_RESYNTH_LEVELS) return SSA_ERROR_RESYNTH_LEVEL;
    edit_scene(engine)->resynthesizer = level;
    return SSA_OK;
}

ssa_result ssa_set_rush_gain(ssa_engine *engine, float gain) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_gain(gain)) return SSA_ERROR_GAIN;
    engine->draft.scene.rush_gain = gain;
    engine->draft.scene_changed = true;
    return SSA_OK;
}

ssa_vec3 ssa_normalised(ssa_vec3 v) {
    float length = sqrtf(dot(v, v));
    if (length < 1e-15f) return (ssa_vec3){0, 0, 0};
    return (ssa_vec3){v.x / length, v.y / length, v.z / length};
}

ssa_result ssa_set_listener_point(ssa_engine *engine, const ssa_point *position,
                                  const ssa_vec3 *forward, const ssa_vec3 *up) {
    if (!engine || !position || !forward || !up) return SSA_ERROR_NULL;
    if (!is_place(vec3_of(*position))) return SSA_ERROR_POSITION;
    if (!is_place(*forward) || !is_place(*up)) return SSA_ERROR_ORIENTATION;
    ssa_vec3 f = ssa_normalised(*forward), u = ssa_normalised(*up);
    ssa_vec3 right = cross(f, u);
    if (dot(right, right) < 1e-12f) return SSA_ERROR_ORIENTATION;
    ssa_scene *scene = edit_scene(engine);
    engine->draft.scene.listener = *position;
    scene->position = vec3_of(*position);
    scene->forward = f;
    scene->right = ssa_normalised(right);
    engine->draft.scene.up = cross(scene->right, f);
    return SSA_OK;
}

ssa_result ssa_set_listener(ssa_engine *engine, const ssa_vec3 *position, const ssa_vec3 *forward,
                            const ssa_vec3 *up) {
    if (!position) return SSA_ERROR_NULL;
    ssa_point point = point_of(*position);
    return ssa_set_listener_point(engine, &point, forward, up);
}

ssa_result ssa_set_pan_width(ssa_engine *engine, float metres) {
    if (!engine) return SSA_ERROR_NULL;
    if (metres != 0 && !is_quantity(SSA_QUANTITY_MIN_DISTANCE, metres)) return SSA_ERROR_PAN;
    engine->draft.scene.pan_width = metres;
    engine->draft.scene_changed = true;
    return SSA_OK;
}

ssa_result ssa_get_scene(const ssa_engine *engine, ssa_scene *scene) {
    if (!engine || !scene) return SSA_ERROR_NULL;
    *scene = engine->draft.scene.scene;
    return SSA_OK;
}
