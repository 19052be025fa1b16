/* The C face of the world: it starts Python, refuses null pointers, and passes each call on. */
#include <stdio.h>

#include "bridge.h"
#include "interpreter.h"

enum { MESSAGE_BYTES = 4096 };

bool python_serves;
static char start_failure[MESSAGE_BYTES];
static _Thread_local char message[MESSAGE_BYTES];

void keep_message(const char *text) { snprintf(message, sizeof message, "%s", text); }

const char *ssa_world_message(void) { return message; }

static int refuse(const char *function) {
    snprintf(message, sizeof message, "%s was given a null pointer", function);
    return SSA_WORLD_ERROR_ARGUMENT;
}

/* Makes the call if the pointers that it needs are there. */
#define GIVEN(pointers, call) ((pointers) ? (call) : refuse(__func__))

static void start(void) {
    const char *failure = start_python();
    if (!failure) py_wake();
    if (python_serves) call_at_exit(py_save_settings);
    snprintf(start_failure, sizeof start_failure, "%s cannot run ssaudio: %.3000s", python_name(),
             failure ? failure : message);
}

ssa_world_result ssa_world_create(ssa_world_output output, const ssa_config *config,
                                  const ssa_field *options, ssa_world **world) {
    if (!world) return refuse(__func__);
    *world = NULL;
    call_only_once(start);
    if (python_serves) return py_create(output, config, options, world);
    keep_message(start_failure);
    return SSA_WORLD_ERROR_PYTHON;
}

void ssa_world_destroy(ssa_world *world) {
    if (world) py_destroy(world);
}

ssa_result ssa_world_render(ssa_world *world, float *out, uint32_t frames) {
    return ssa_render(world && !world->has_device ? world->engine : NULL, out, frames);
}

ssa_engine *ssa_world_engine(const ssa_world *world) { return world ? world->engine : NULL; }

ssa_world_result ssa_world_tick(ssa_world *world) { return GIVEN(world, py_tick(world)); }

ssa_world_result ssa_world_load(ssa_world *world, const char *name, const char *path) {
    return GIVEN(world && name && path, py_load(world, name, path));
}

ssa_world_result ssa_world_load_samples(ssa_world *world, const char *name, const float *samples,
                                        uint32_t frames, uint32_t channels, uint32_t sample_rate) {
    return GIVEN(world && name && samples,
                 py_load_samples(world, name, samples, frames, channels, sample_rate));
}

ssa_world_result ssa_world_load_bank(ssa_world *world, const char *path, bool preload) {
    return GIVEN(world && path, py_load_bank(world, path, preload));
}

ssa_world_result ssa_world_set_parameter(ssa_world *world, ssa_field parameter) {
    return GIVEN(world && parameter.name, py_set_parameter(world, SSA_FIELDS(parameter)));
}

ssa_world_result ssa_world_set_snapshot(ssa_world *world, const char *name,
                                        const ssa_field *options) {
    return GIVEN(world && name, py_set_snapshot(world, name, options));
}

ssa_world_result ssa_world_play(ssa_world *world, const char *sound, ssa_entity entity,
                                const ssa_field *options, ssa_voice *voice) {
    ssa_voice unwanted;
    return GIVEN(world && sound, py_play(world, sound, entity, options, voice ? voice : &unwanted));
}

ssa_world_result ssa_world_stop(ssa_world *world, ssa_voice voice, float fade) {
    return GIVEN(world, py_stop(world, voice, fade));
}

ssa_world_result ssa_world_spawn(ssa_world *world, ssa_entity *entity) {
    return GIVEN(world && entity, py_spawn(world, entity));
}

ssa_world_result ssa_world_delete(ssa_world *world, ssa_entity entity) {
    return GIVEN(world, py_delete(world, entity));
}

ssa_world_result ssa_world_set(ssa_world *world, ssa_entity entity, const char *component,
                               const ssa_field *fields) {
    return GIVEN(world && component, py_set(world, entity, component, fields));
}

ssa_world_result ssa_world_remove(ssa_world *world, ssa_entity entity, const char *component) {
    return GIVEN(world && component, py_remove(world, entity, component));
}

ssa_world_result ssa_world_get(ssa_world *world, ssa_entity entity, const char *component,
                               const char *field, ssa_field *value) {
    return GIVEN(world && component && field && value,
                 py_get(world, entity, component, field, value));
}

ssa_world_result ssa_world_move(ssa_world *world, const ssa_entity *entities,
                                const ssa_vec3 *positions, uint32_t count) {
    return GIVEN(world && (!count || (entities && positions)),
                 py_move(world, entities, positions, count));
}

ssa_world_result ssa_world_collide(ssa_world *world, ssa_entity a, ssa_entity b,
                                   const ssa_field *options) {
    return GIVEN(world, py_collide(world, a, b, options));
}

ssa_world_result ssa_world_split(ssa_world *world, ssa_entity part, const ssa_entity *pieces,
                                 uint32_t count, ssa_entity held) {
    return GIVEN(world && pieces, py_split(world, part, pieces, count, held));
}

ssa_world_result ssa_world_explain(ssa_world *world, ssa_entity entity, const char **text) {
    return GIVEN(world && text, py_explain(world, entity, text));
}

ssa_field ssa_none(const char *name) { return (ssa_field){.name = name}; }

ssa_field ssa_flag(const char *name, bool flag) {
    return (ssa_field){.name = name, .kind = SSA_FIELD_FLAG, .x = flag};
}

ssa_field ssa_number(const char *name, double number) {
    return (ssa_field){.name = name, .kind = SSA_FIELD_NUMBER, .x = number};
}

ssa_field ssa_vector(const char *name, double x, double y, double z) {
    return (ssa_field){.name = name, .kind = SSA_FIELD_VECTOR, .x = x, .y = y, .z = z};
}

ssa_field ssa_text(const char *name, const char *text) {
    return (ssa_field){.name = name, .kind = text ? SSA_FIELD_TEXT : SSA_FIELD_NONE, .text = text};
}
