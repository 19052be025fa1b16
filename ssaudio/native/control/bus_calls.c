/* The calls that add, change and read buses. */
#include "control/engine.h"

static bool is_param_value(ssa_param param, float value) {
    float lowest, highest;
    return ssa_param_range(param, &lowest, &highest) == SSA_OK && is_within(value, lowest, highest);
}

static ssa_result check_bus(const ssa_engine *engine, const ssa_bus_config *config) {
    if (engine->draft.scene.bus_count == SSA_MAX_BUSES) return SSA_ERROR_LIMIT_BUSES;
    ssa_bus namesake;
    if (!config->name[0] || !memchr(config->name, 0, sizeof config->name) ||
        ssa_find_bus(engine, config->name, &namesake) == SSA_OK)
        return SSA_ERROR_BUS_NAME;
    if (config->slider < SSA_SLIDER_NONE || config->slider > SSA_SLIDER_DIALOGUE ||
        !is_quantity(SSA_QUANTITY_LOOKAHEAD, config->lookahead))
        return SSA_ERROR_BUS_CONFIG;
    for (int param = 0; param < SSA_PARAM_CAPACITY; param++)
        if (!is_param_value((ssa_param)param, config->params[param])) return SSA_ERROR_PARAM;
    return SSA_OK;
}

/* Works out the pause and the rate that reach a bus, and each later one, from above. */
static void pass_down(ssa_engine *engine, ssa_bus bus) {
    ssa_bus_settings *buses = engine->draft.buses;
    for (; is_bus(engine, bus); bus++) {
        ssa_bus parent = engine->mixer.stage.routes[bus].parent;
        buses[bus].paused = engine->buses[bus].paused || (parent >= 0 && buses[parent].paused);
        float rate = engine->buses[bus].rate * (parent >= 0 ? buses[parent].rate : 1);
        buses[bus].rate = clamp(rate, 1e-6f, 1e6f);
        engine->draft.changed_buses |= (uint64_t)1 << bus;
    }
}

/* Works out which buses are silenced. A solo reaches every one of them. */
static void find_silenced(ssa_engine *engine) {
    uint64_t muted = 0, soloed = 0;
    for (ssa_bus bus = 0; is_bus(engine, bus); bus++) {
        ssa_bus above = bus == SSA_BUS_LIMITER ? bus : engine->mixer.stage.routes[bus].parent;
        muted |= (engine->buses[bus].muted | (muted >> above & 1)) << bus;
        soloed |= (engine->buses[bus].solo | (soloed >> above & 1)) << bus;
    }
    for (ssa_bus bus = 0; is_bus(engine, bus); bus++) {
        bool silenced = (muted | (soloed ? ~soloed : 0)) >> bus & 1;
        engine->draft.changed_buses |= (uint64_t)(silenced != engine->draft.buses[bus].silenced)
                                       << bus;
        engine->draft.buses[bus].silenced = silenced;
    }
}

/* An echo's memory is taken when it is first turned up. */
static ssa_result prepare_echo(ssa_engine *engine, ssa_bus bus, float mix) {
    const ssa_format *format = &engine->mixer.stage.format;
    float **rings = &engine->draft.buses[bus].echo_rings;
    if (mix == 0 || *rings) return SSA_OK;
    *rings =
        ssa_arena_take(&engine->arena, format->channels, ssa_echo_frames(format) * sizeof(float));
    engine->arena.failed = false;
    return *rings ? SSA_OK : SSA_ERROR_MEMORY;
}

static void route(ssa_engine *engine, ssa_bus bus, const ssa_bus_config *config) {
    ssa_bus_route *routes = engine->mixer.stage.routes;
    ssa_bus parent = config->parent;
    ssa_bus_route above = parent >= 0 ? routes[parent] : (ssa_bus_route){.parent = -1};
    bool names_its_own = above.slider == SSA_SLIDER_NONE || config->slider == SSA_SLIDER_DIALOGUE;
    routes[bus] = (ssa_bus_route){
        .parent = parent,
        .slider = names_its_own ? (ssa_slider)config->slider : above.slider,
        .is_music = bus == SSA_BUS_MUSIC || above.is_music,
        .is_airborne = bus == SSA_BUS_AIR || above.is_airborne,
    };
    routes[bus].applies_slider = routes[bus].slider != above.slider;
    for (; routes[bus].applies_slider && parent >= 0 && routes[parent].slider;
         parent = routes[parent].parent)
        engine->draft.scene.above_dialogue |= (uint64_t)1 << parent;
}

ssa_result ssa_append_bus(ssa_engine *engine, const ssa_bus_config *config) {
    ssa_result result = check_bus(engine, config);
    if (result) return result;
    ssa_stage *stage = &engine->mixer.stage;
    ssa_packet *draft = &engine->draft;
    ssa_bus bus = (ssa_bus)draft->scene.bus_count;
    uint64_t seed = engine->random + (uint64_t)bus;
    stage->strips[bus] =
        ssa_strip_create(&stage->format, config->lookahead, random_bits(&seed), &engine->arena);
    engine->arena.failed = false; /* there may be memory again by the next try */
    if (!stage->strips[bus] || prepare_echo(engine, bus, config->params[SSA_PARAM_ECHO_MIX]))
        return SSA_ERROR_MEMORY;

    route(engine, bus, config);
    memcpy(engine->buses[bus].name, config->name, sizeof config->name);
    for (int param = 0; param < SSA_PARAM_COUNT; param++) {
        float value;
        ssa_param_default((ssa_param)param, &value);
        if (param < SSA_PARAM_CAPACITY) value = config->params[param];
        ssa_glide_set(&draft->buses[bus].params[param], value, 0);
    }
    engine->buses[bus].rate = 1;
    atomic_store(&engine->mailbox.buses[bus].ducked, 1);
    atomic_store(&engine->mailbox.buses[bus].faders, -1);
    atomic_store(&engine->mailbox.buses[bus].cutoff, SSA_CUTOFF_OPEN);
    draft->scene.bus_count++;
    find_silenced(engine);
    pass_down(engine, bus);
    return SSA_OK;
}

ssa_result ssa_add_bus(ssa_engine *engine, const ssa_bus_config *config, ssa_bus *bus) {
    if (!engine || !config) return SSA_ERROR_NULL;
    if (!is_bus(engine, config->parent) || config->parent == SSA_BUS_LIMITER) return SSA_ERROR_BUS;
    ssa_result result = ssa_append_bus(engine, config);
    if (!result && bus) *bus = (ssa_bus)engine->draft.scene.bus_count - 1;
    return result;
}

ssa_result ssa_find_bus(const ssa_engine *engine, const char *name, ssa_bus *bus) {
    if (!engine || !name || !bus) return SSA_ERROR_NULL;
    for (ssa_bus candidate = 0; is_bus(engine, candidate); candidate++)
        if (strcmp(engine->buses[candidate].name, name) == 0) {
            *bus = candidate;
            return SSA_OK;
        }
    return SSA_ERROR_BUS;
}

static ssa_result check_target(const ssa_engine *engine, ssa_bus bus) {
    if (!engine) return SSA_ERROR_NULL;
    return is_bus(engine, bus) ? SSA_OK : SSA_ERROR_BUS;
}

ssa_result ssa_bus_set(ssa_engine *engine, ssa_bus bus, ssa_param param, float value,
                       float seconds) {
    ssa_result result = check_target(engine, bus);
    if (result) return result;
    if (!is_param_value(param, value)) return SSA_ERROR_PARAM;
    if (!is_fade(seconds)) return SSA_ERROR_TIME;
    if (param == SSA_PARAM_ECHO_MIX && prepare_echo(engine, bus, value)) return SSA_ERROR_MEMORY;
    ssa_glide_set(&engine->draft.buses[bus].params[param], value, seconds);
    engine->draft.changed_buses |= (uint64_t)1 << bus;
    return SSA_OK;
}

ssa_result ssa_bus_get(const ssa_engine *engine, ssa_bus bus, ssa_param param, float *value) {
    ssa_result result = value ? check_target(engine, bus) : SSA_ERROR_NULL;
    if (result) return result;
    if ((uint32_t)param >= SSA_PARAM_COUNT) return SSA_ERROR_PARAM;
    *value = engine->draft.buses[bus].params[param].target;
    return SSA_OK;
}

float ssa_added_gain(const ssa_engine *engine, ssa_bus bus) {
    float gain = 1;
    for (; bus >= SSA_BUILTIN_BUSES; bus = engine->mixer.stage.routes[bus].parent) {
        const ssa_glide *params = engine->draft.buses[bus].params;
        gain = lesser(gain * params[SSA_PARAM_GAIN].target * params[SSA_PARAM_TRIM].target,
                      SSA_MAX_GAIN);
    }
    return gain;
}

static bool is_at_or_below(const ssa_engine *engine, ssa_bus bus, ssa_bus ancestor) {
    while (bus > ancestor) bus = engine->mixer.stage.routes[bus].parent;
    return bus == ancestor;
}

ssa_result ssa_bus_set_paused(ssa_engine *engine, ssa_bus bus, bool paused) {
    ssa_result result = check_target(engine, bus);
    if (result) return result;
    engine->buses[bus].paused = paused;
    pass_down(engine, bus);
    return SSA_OK;
}

ssa_result ssa_bus_set_muted(ssa_engine *engine, ssa_bus bus, bool muted) {
    ssa_result result = check_target(engine, bus);
    if (result) return result;
    engine->buses[bus].muted = muted;
    find_silenced(engine);
    return SSA_OK;
}

ssa_result ssa_bus_set_solo(ssa_engine *engine, ssa_bus bus, bool solo) {
    ssa_result result = check_target(engine, bus);
    if (result) return result;
    engine->buses[bus].solo = solo;
    find_silenced(engine);
    return SSA_OK;
}

ssa_result ssa_bus_set_rate(ssa_engine *engine, ssa_bus bus, float rate) {
    ssa_result result = check_target(engine, bus);
    if (result) return result;
    if (!is_rate(rate)) return SSA_ERROR_LIMIT_RATE;
    engine->buses[bus].rate = rate;
    pass_down(engine, bus);
    return SSA_OK;
}

/* A group is on a bus if all of its layers are. */
static bool plays_on(const ssa_engine *engine, const ssa_voice_settings *voice, ssa_bus bus) {
    if (voice->kind != VOICE_GROUP || !voice->next_layer)
        return is_at_or_below(engine, voice->bus, bus);
    while ((voice = ssa_next_layer(engine, voice)))
        if (!is_at_or_below(engine, voice->bus, bus)) return false;
    return true;
}

ssa_result ssa_bus_stop(ssa_engine *engine, ssa_bus bus, float fade) {
    ssa_result result = check_target(engine, bus);
    if (result) return result;
    if (!is_fade(fade)) return SSA_ERROR_TIME;
    for (uint32_t slot = 0; slot < engine->slots_used; slot++) {
        const ssa_voice_settings *voice = &engine->draft.voices[slot];
        if (!engine->occupants[slot] || !plays_on(engine, voice, bus)) continue;
        const ssa_voice_settings *group = ssa_find_voice(engine, voice->group);
        if (!group || !plays_on(engine, group, bus)) ssa_voice_stop(engine, voice->id, fade);
    }
    return SSA_OK;
}

ssa_result ssa_set_duck(ssa_engine *engine, const ssa_duck *duck) {
    if (!engine || !duck) return SSA_ERROR_NULL;
    if (!is_bus(engine, duck->source) || !is_bus(engine, duck->target)) return SSA_ERROR_BUS;
    if (duck->source == duck->target || !is_quantity(SSA_QUANTITY_DUCK_DB, duck->amount_db) ||
        !is_within(duck->threshold_db, -200, 0) || !is_fade(duck->hold) || !is_fade(duck->attack) ||
        !is_fade(duck->release))
        return SSA_ERROR_DUCK;
    ssa_packet *draft = &engine->draft;
    uint32_t place = 0;
    while (place < draft->scene.duck_count && (draft->ducks[place].source != duck->source ||
                                               draft->ducks[place].target != duck->target))
        place++;
    if (place == SSA_MAX_DUCKS) return SSA_ERROR_LIMIT_DUCKS;
    draft->scene.duck_count += place == draft->scene.duck_count;
    draft->ducks[place] = *duck;
    draft->ducks_changed = true;
    return SSA_OK;
}

static void read_params(const ssa_engine *engine, ssa_bus bus, float *params) {
    for (int param = 0; param < SSA_PARAM_CAPACITY; param++)
        params[param] = engine->draft.buses[bus].params[param].target;
}

ssa_result ssa_get_bus(const ssa_engine *engine, ssa_bus bus, ssa_bus_status *status) {
    ssa_result result = status ? check_target(engine, bus) : SSA_ERROR_NULL;
    if (result) return result;
    *status = (ssa_bus_status){.level = atomic_load(&engine->mailbox.buses[bus].peak),
                               .reach = 1,
                               .ducked = atomic_load(&engine->mailbox.buses[bus].ducked),
                               .paused = engine->draft.buses[bus].paused,
                               .needs_air = engine->mixer.stage.routes[bus].is_airborne,
                               .muted = engine->buses[bus].muted,
                               .solo = engine->buses[bus].solo,
                               .rate = engine->buses[bus].rate,
                               .parent = engine->mixer.stage.routes[bus].parent,
                               .silenced = engine->draft.buses[bus].silenced};
    read_params(engine, bus, status->params);
    const ssa_stage *stage = &engine->mixer.stage;
    const ssa_scene *scene = &engine->draft.scene.scene;
    status->slider = (int32_t)stage->routes[bus].slider;
    status->reach = ssa_slider_volume(stage->routes[bus].slider, scene);
    for (; bus >= 0; bus = stage->routes[bus].parent) {
        float params[SSA_PARAM_CAPACITY];
        read_params(engine, bus, params);
        float gain = ssa_strip_gain(bus, 1, params, scene, &stage->tuning);
        status->reach = lesser(status->reach * gain, 1e9f);
    }
    return SSA_OK;
}
