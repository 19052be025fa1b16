/* What passes between world.c and Python. Each py_* is the method of that name in
 * ssaudio/hosts/world.py, and its arguments are converted by their types. What it gives is stored
 * through the last, unless that is null. */
#include "ssaudio_world.h"

struct ssa_world {
    ssa_engine *engine;
    bool has_device;
};

/* Keeps a message for the calling thread. */
void keep_message(const char *text);

void py_save_settings(void);
int py_create(ssa_world_output, const ssa_config *, const ssa_field *, ssa_world **);
int py_destroy(ssa_world *);
int py_tick(ssa_world *);
int py_begin_batch(ssa_world *);
int py_end_batch(ssa_world *);
int py_write(ssa_world *, const char *, const ssa_field *);
int py_read(ssa_world *, const char *, const char *, ssa_field *);
int py_measure_loudness(ssa_world *, bool);
int py_inspect(ssa_world *, const char **);
int py_save_inspector(ssa_world *, const char *);
int py_close_inspector(ssa_world *);
int py_devices(ssa_world *, const char **);
int py_start(ssa_world *, const ssa_field *);
int py_set_suspended(ssa_world *, bool);
int py_load(ssa_world *, const char *, const char *);
int py_load_bytes(ssa_world *, const char *, const void *, uint32_t);
int py_load_samples(ssa_world *, const char *, const float *, uint32_t, uint32_t, uint32_t);
int py_open_live(ssa_world *, const char *, uint32_t, uint32_t, float);
int py_write_live(ssa_world *, const char *, const float *, uint32_t, uint32_t *);
int py_preload(ssa_world *, const char *);
int py_unload(ssa_world *, const char *);
int py_replace_rush(ssa_world *, const char *);
int py_load_bank(ssa_world *, const char *, bool);
int py_watch_bank(ssa_world *, const char *, bool);
int py_unload_bank(ssa_world *, const char *);
int py_set_parameter(ssa_world *, const ssa_field *);
int py_get_parameter(ssa_world *, const char *, ssa_field *);
int py_set_snapshot(ssa_world *, const char *, const ssa_field *);
int py_play(ssa_world *, const char *, ssa_entity, const ssa_field *, ssa_voice *);
int py_stop(ssa_world *, ssa_voice, float);
int py_stop_at(ssa_world *, ssa_voice, double, float);
int py_seek(ssa_world *, ssa_voice, double);
int py_end_loop(ssa_world *, ssa_voice);
int py_fade_to(ssa_world *, ssa_voice, float, float);
int py_set_voice(ssa_world *, ssa_voice, const ssa_field *);
int py_get_voice(ssa_world *, ssa_voice, const char *, ssa_field *);
int py_explain_voice(ssa_world *, ssa_voice, const char **);
int py_play_music(ssa_world *, const char *, const ssa_field *, ssa_voice *);
int py_queue_music(ssa_world *, const char *, const ssa_field *, ssa_voice *);
int py_play_stinger(ssa_world *, const char *, const ssa_field *, ssa_voice *);
int py_stop_music(ssa_world *, float);
int py_set_music_paused(ssa_world *, bool);
int py_seek_music(ssa_world *, double);
int py_set_bus(ssa_world *, const char *, const ssa_field *);
int py_get_bus(ssa_world *, const char *, const char *, ssa_field *);
int py_stop_bus(ssa_world *, const char *, float);
int py_poll(ssa_world *, ssa_event *);
int py_spawn(ssa_world *, ssa_entity *);
int py_delete(ssa_world *, ssa_entity);
int py_clear(ssa_world *);
int py_set(ssa_world *, ssa_entity, const char *, const ssa_field *);
int py_remove(ssa_world *, ssa_entity, const char *);
int py_has(ssa_world *, ssa_entity, const char *, bool *);
int py_get(ssa_world *, ssa_entity, const char *, const char *, ssa_field *);
int py_move(ssa_world *, const ssa_entity *, const ssa_vec3 *, uint32_t);
int py_move_points(ssa_world *, const ssa_entity *, const ssa_point *, uint32_t);
int py_collide(ssa_world *, ssa_entity, ssa_entity, const ssa_field *);
int py_split(ssa_world *, ssa_entity, const ssa_entity *, uint32_t, ssa_entity);
int py_set_occlusion(ssa_world *, ssa_occlusion, void *);
int py_voice_of(ssa_world *, ssa_entity, ssa_voice *);
int py_explain(ssa_world *, ssa_entity, const char **);
