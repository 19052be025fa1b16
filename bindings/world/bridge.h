/* What passes between world.c and Python. Each py_* is the method of that name in
 * ssaudio/hosts/world.py, and its arguments are converted by their types. */
#include "ssaudio_world.h"

struct ssa_world {
    ssa_engine *engine;
    bool has_device;
};

/* Keeps a message for the calling thread. */
void keep_message(const char *text);

/* Set once Python has imported ssaudio. Until then every py_* would do nothing and give 0. */
extern bool python_serves;

void py_wake(void);
void py_save_settings(void);
int py_create(ssa_world_output, const ssa_config *, const ssa_field *, ssa_world **);
int py_destroy(ssa_world *);
int py_tick(ssa_world *);
int py_load(ssa_world *, const char *, const char *);
int py_load_samples(ssa_world *, const char *, const float *, uint32_t, uint32_t, uint32_t);
int py_load_bank(ssa_world *, const char *, bool);
int py_set_parameter(ssa_world *, const ssa_field *);
int py_set_snapshot(ssa_world *, const char *, const ssa_field *);
int py_play(ssa_world *, const char *, ssa_entity, const ssa_field *, ssa_voice *);
int py_stop(ssa_world *, ssa_voice, float);
int py_spawn(ssa_world *, ssa_entity *);
int py_delete(ssa_world *, ssa_entity);
int py_set(ssa_world *, ssa_entity, const char *, const ssa_field *);
int py_remove(ssa_world *, ssa_entity, const char *);
int py_get(ssa_world *, ssa_entity, const char *, const char *, ssa_field *);
int py_move(ssa_world *, const ssa_entity *, const ssa_vec3 *, uint32_t);
int py_collide(ssa_world *, ssa_entity, ssa_entity, const ssa_field *);
int py_split(ssa_world *, ssa_entity, const ssa_entity *, uint32_t, ssa_entity);
int py_explain(ssa_world *, ssa_entity, const char **);
