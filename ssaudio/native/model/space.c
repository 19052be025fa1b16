#include "model/space.h"

/* Like the pan, a cone loses its direction inside min_distance, so passing through is smooth. */
float ssa_cone_gain(const ssa_placement *placement, ssa_vec3 from_listener, float distance) {
    float cosine = -dot(from_listener, placement->cone_direction) / greater(distance, 1e-12f);
    float off_axis = acosf(clamp(cosine, -1, 1)) - placement->cone_inner;
    float width = greater(placement->cone_outer - placement->cone_inner, 1e-6f);
    float outside = clamp(off_axis / width, 0, 1) * lesser(distance / placement->min_distance, 1);
    return between(1, placement->outer_gain, outside);
}

ssa_bearing ssa_follow_way(const ssa_placement *placement, ssa_bearing straight,
                           const ssa_scene_settings *settings, const ssa_tuning *tuning) {
    const ssa_way *way = &placement->way;
    ssa_bearing bearing = straight;
    if (way->length > 0) {
        ssa_vec3 to = ssa_offset(settings->listener, way->toward);
        float apart = sqrtf(dot(to, to));
        bool has_direction = apart > 1e-6f;
        float scale = way->length / (has_direction ? apart : 1);
        if (!has_direction) to = settings->scene.forward;
        to = (ssa_vec3){to.x * scale, to.y * scale, to.z * scale};
        bearing = ssa_bearing_of(placement, to, way->length, settings, tuning);
        float leaving = placement->has_cone ? sqrtf(dot(way->leaving, way->leaving)) : 0;
        bearing.cone = straight.cone;
        if (leaving > 1e-6f && placement->positioned) {
            float back = -way->length / leaving;
            ssa_vec3 along = {way->leaving.x * back, way->leaving.y * back, way->leaving.z * back};
            bearing.cone = ssa_cone_gain(placement, along, way->length);
        }
        bearing.falloff *= bearing.cone;
    }
    bearing.falloff *= way->gain;
    return bearing;
}

float ssa_strip_gain(ssa_bus bus, float volume, const float *params, const ssa_scene *scene,
                     const ssa_tuning *tuning) {
    float gain = params[SSA_PARAM_GAIN] * params[SSA_PARAM_TRIM] * volume;
    if (bus == SSA_BUS_GLUE) gain *= scene->muted ? 0 : scene->master_volume;
    if (bus == SSA_BUS_MUSIC) gain *= 1 - tuning->depth_trim * scene->depth;
    if (bus == SSA_BUS_AIR) gain *= ssa_air_gain(scene->pressure);
    return gain;
}
