/* The C face of the world: it starts Python, refuses null pointers, and passes each call on. */
#include <stdio.h>

#include "bridge.h"
#include "interpreter.h"

enum { MESSAGE_BYTES = 4096 };

static bool python_serves;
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
    python_serves = !failure;
    if (python_serves)
        call_at_exit(py_save_settings);
    else
        snprintf(start_failure, sizeof start_failure, "%.1000s cannot run ssaudio: %.3000s",
                 python_name(), failure);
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

ssa_world_result ssa_world_begin_batch(ssa_world *world) {
    return GIVEN(world, py_begin_batch(world));
}

ssa_world_result ssa_world_end_batch(ssa_world *world) { return GIVEN(world, py_end_batch(world)); }

ssa_world_result ssa_world_write(ssa_world *world, const char *object, const ssa_field *fields) {
    return GIVEN(world && object, py_write(world, object, fields));
}

ssa_world_result ssa_world_read(ssa_world *world, const char *object, const char *field,
                                ssa_field *value) {
    if (value) *value = (ssa_field){0};
    return GIVEN(world && object && field && value, py_read(world, object, field, value));
}

ssa_world_result ssa_world_measure_loudness(ssa_world *world, bool measure) {
    return GIVEN(world, py_measure_loudness(world, measure));
}

ssa_world_result ssa_world_inspect(ssa_world *world, const char **url) {
    return GIVEN(world, py_inspect(world, url));
}

ssa_world_result ssa_world_save_inspector(ssa_world *world, const char *path) {
    return GIVEN(world && path, py_save_inspector(world, path));
}

ssa_world_result ssa_world_close_inspector(ssa_world *world) {
    return GIVEN(world, py_close_inspector(world));
}

ssa_world_result ssa_world_devices(ssa_world *world, const char **names) {
    return GIVEN(world && names, py_devices(world, names));
}

ssa_world_result ssa_world_start(ssa_world *world, const ssa_field *options) {
    return GIVEN(world, py_start(world, options));
}

ssa_world_result ssa_world_set_suspended(ssa_world *world, bool suspended) {
    return GIVEN(world, py_set_suspended(world, suspended));
}

ssa_world_result ssa_world_load(ssa_world *world, const char *name, const char *path) {
    return GIVEN(world && name && path, py_load(world, name, path));
}

ssa_world_result ssa_world_load_bytes(ssa_world *world, const char *name, const void *bytes,
                                      uint32_t size) {
    return GIVEN(world && name && bytes, py_load_bytes(world, name, bytes, size));
}

ssa_world_result ssa_world_load_samples(ssa_world *world, const char *name, const float *samples,
                                        uint32_t frames, uint32_t channels, uint32_t sample_rate) {
    return GIVEN(world && name && samples,
                 py_load_samples(world, name, samples, frames, channels, sample_rate));
}

ssa_world_result ssa_world_open_live(ssa_world *world, const char *name, uint32_t channels,
                                     uint32_t sample_rate, float seconds) {
    return GIVEN(world && name, py_open_live(world, name, channels, sample_rate, seconds));
}

ssa_world_result ssa_world_write_live(ssa_world *world, const char *name, const float *samples,
                                      uint32_t frames, uint32_t *buffered) {
    return GIVEN(world && name && (samples || !frames),
                 py_write_live(world, name, samples, frames, buffered));
}

ssa_world_result ssa_world_preload(ssa_world *world, const char *sound) {
    return GIVEN(world && sound, py_preload(world, sound));
}

ssa_world_result ssa_world_unload(ssa_world *world, const char *name) {
    return GIVEN(world && name, py_unload(world, name));
}

ssa_world_result ssa_world_replace_rush(ssa_world *world, const char *sound) {
    return GIVEN(world, py_replace_rush(world, sound));
}

ssa_world_result ssa_world_load_bank(ssa_world *world, const char *path, bool preload) {
    return GIVEN(world && path, py_load_bank(world, path, preload));
}

ssa_world_result ssa_world_watch_bank(ssa_world *world, const char *path, bool preload) {
    return GIVEN(world && path, py_watch_bank(world, path, preload));
}

ssa_world_result ssa_world_unload_bank(ssa_world *world, const char *path) {
    return GIVEN(world && path, py_unload_bank(world, path));
}

ssa_world_result ssa_world_set_parameter(ssa_world *world, ssa_field parameter) {
    return GIVEN(world && parameter.name, py_set_parameter(world, SSA_FIELDS(parameter)));
}

ssa_world_result ssa_world_get_parameter(ssa_world *world, const char *name, ssa_field *value) {
    if (value) *value = (ssa_field){0};
    return GIVEN(world && name && value, py_get_parameter(world, name, value));
}

ssa_world_result ssa_world_set_snapshot(ssa_world *world, const char *name,
                                        const ssa_field *options) {
    return GIVEN(world && name, py_set_snapshot(world, name, options));
}

ssa_world_result ssa_world_play(ssa_world *world, const char *sound, ssa_entity entity,
                                const ssa_field *options, ssa_voice *voice) {
    return GIVEN(world && sound, py_play(world, sound, entity, options, voice));
}

ssa_world_result ssa_world_stop(ssa_world *world, ssa_voice voice, float fade) {
    return GIVEN(world, py_stop(world, voice, fade));
}

ssa_world_result ssa_world_stop_at(ssa_world *world, ssa_voice voice, double time, float fade) {
    return GIVEN(world, py_stop_at(world, voice, time, fade));
}

ssa_world_result ssa_world_seek(ssa_world *world, ssa_voice voice, double time) {
    return GIVEN(world, py_seek(world, voice, time));
}

ssa_world_result ssa_world_end_loop(ssa_world *world, ssa_voice voice) {
    return GIVEN(world, py_end_loop(world, voice));
}

ssa_world_result ssa_world_fade_to(ssa_world *world, ssa_voice voice, float gain, float seconds) {
    return GIVEN(world, py_fade_to(world, voice, gain, seconds));
}

ssa_world_result ssa_world_set_voice(ssa_world *world, ssa_voice voice, const ssa_field *fields) {
    return GIVEN(world, py_set_voice(world, voice, fields));
}

ssa_world_result ssa_world_get_voice(ssa_world *world, ssa_voice voice, const char *field,
                                     ssa_field *value) {
    if (value) *value = (ssa_field){0};
    return GIVEN(world && field && value, py_get_voice(world, voice, field, value));
}

ssa_world_result ssa_world_explain_voice(ssa_world *world, ssa_voice voice, const char **text) {
    return GIVEN(world && text, py_explain_voice(world, voice, text));
}

ssa_world_result ssa_world_play_music(ssa_world *world, const char *sound, const ssa_field *options,
                                      ssa_voice *voice) {
    return GIVEN(world && sound, py_play_music(world, sound, options, voice));
}

ssa_world_result ssa_world_queue_music(ssa_world *world, const char *sound,
                                       const ssa_field *options, ssa_voice *voice) {
    return GIVEN(world && sound, py_queue_music(world, sound, options, voice));
}

ssa_world_result ssa_world_play_stinger(ssa_world *world, const char *sound,
                                        const ssa_field *options, ssa_voice *voice) {
    return GIVEN(world && sound, py_play_stinger(world, sound, options, voice));
}

ssa_world_result ssa_world_stop_music(ssa_world *world, float fade) {
    return GIVEN(world, py_stop_music(world, fade));
}

ssa_world_result ssa_world_set_music_paused(ssa_world *world, bool paused) {
    return GIVEN(world, py_set_music_paused(world, paused));
}

ssa_world_result ssa_world_seek_music(ssa_world *world, double time) {
    return GIVEN(world, py_seek_music(world, time));
}

ssa_world_result ssa_world_set_bus(ssa_world *world, const char *bus, const ssa_field *fields) {
    return GIVEN(world && bus, py_set_bus(world, bus, fields));
}

ssa_world_result ssa_world_get_bus(ssa_world *world, const char *bus, const char *field,
                                   ssa_field *value) {
    if (value) *value = (ssa_field){0};
    return GIVEN(world && bus && field && value, py_get_bus(world, bus, field, value));
}

ssa_world_result ssa_world_stop_bus(ssa_world *world, const char *bus, float fade) {
    return GIVEN(world && bus, py_stop_bus(world, bus, fade));
}

ssa_world_result ssa_world_poll(ssa_world *world, ssa_event *event) {
    if (event) *event = (ssa_event){.text = ""};
    return GIVEN(world && event, py_poll(world, event));
}

ssa_world_result ssa_world_spawn(ssa_world *world, ssa_entity *entity) {
    return GIVEN(world && entity, py_spawn(world, entity));
}

ssa_world_result ssa_world_delete(ssa_world *world, ssa_entity entity) {
    return GIVEN(world, py_delete(world, entity));
}

ssa_world_result ssa_world_clear(ssa_world *world) { return GIVEN(world, py_clear(world)); }

ssa_world_result ssa_world_set(ssa_world *world, ssa_entity entity, const char *component,
                               const ssa_field *fields) {
    return GIVEN(world && component, py_set(world, entity, component, fields));
}

ssa_world_result ssa_world_remove(ssa_world *world, ssa_entity entity, const char *component) {
    return GIVEN(world && component, py_remove(world, entity, component));
}

ssa_world_result ssa_world_has(ssa_world *world, ssa_entity entity, const char *component,
                               bool *has) {
    return GIVEN(world && component && has, py_has(world, entity, component, has));
}

ssa_world_result ssa_world_get(ssa_world *world, ssa_entity entity, const char *component,
                               const char *field, ssa_field *value) {
    if (value) *value = (ssa_field){0};
    return GIVEN(world && component && field && value,
                 py_get(world, entity, component, field, value));
}

ssa_world_result ssa_world_move(ssa_world *world, const ssa_entity *entities,
                                const ssa_vec3 *positions, uint32_t count) {
    return GIVEN(world && (!count || (entities && positions)),
                 py_move(world, entities, positions, count));
}

ssa_world_result ssa_world_move_points(ssa_world *world, const ssa_entity *entities,
                                       const ssa_point *points, uint32_t count) {
    return GIVEN(world && (!count || (entities && points)),
                 py_move_points(world, entities, points, count));
}

ssa_world_result ssa_world_collide(ssa_world *world, ssa_entity a, ssa_entity b,
                                   const ssa_field *options) {
    return GIVEN(world, py_collide(world, a, b, options));
}

ssa_world_result ssa_world_split(ssa_world *world, ssa_entity part, const ssa_entity *pieces,
                                 uint32_t count, ssa_entity held) {
    return GIVEN(world && pieces, py_split(world, part, pieces, count, held));
}

ssa_world_result ssa_world_set_occlusion(ssa_world *world, ssa_occlusion function, void *user) {
    return GIVEN(world, py_set_occlusion(world, function, user));
}

ssa_world_result ssa_world_voice_of(ssa_world *world, ssa_entity entity, ssa_voice *voice) {
    return GIVEN(world && voice, py_voice_of(world, entity, voice));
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

ssa_field ssa_pair(const char *name, double x, double y) {
    return (ssa_field){.name = name, .kind = SSA_FIELD_PAIR, .x = x, .y = y};
}

ssa_field ssa_vector(const char *name, double x, double y, double z) {
    return (ssa_field){.name = name, .kind = SSA_FIELD_VECTOR, .x = x, .y = y, .z = z};
}

ssa_field ssa_text(const char *name, const char *text) {
    return (ssa_field){.name = name, .kind = text ? SSA_FIELD_TEXT : SSA_FIELD_NONE, .text = text};
}
