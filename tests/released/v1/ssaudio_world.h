/* ssaudio's entity systems for a host that is not Python. C99 and C++.
 *
 * The library runs the Python that `ssaudio world` built it for, so these are the very systems of
 * ssaudio.ecs. Components, their fields and all options go by their Python names.
 *
 *     ssa_world *world;
 *     ssa_world_create(SSA_WORLD_DEVICE, NULL, NULL, &world);
 *
 *     ssa_entity pipe;
 *     ssa_world_spawn(world, &pipe);
 *     ssa_world_set(world, pipe, "Position", SSA_FIELDS(ssa_number("x", 2)));
 *     ssa_world_set(world, pipe, "Emitter", SSA_FIELDS(ssa_text("sound", "rush.wav")));
 *
 *     ssa_world_tick(world);              once a game tick
 *
 * THREADS
 *   ssa_world_render belongs to the audio thread, and runs no Python. Make any other call from any
 *   other thread: they take turns. Python starts with the first world and stays until the process
 *   ends. It ignores PYTHON* variables, and leaves signals and the locale alone.
 *
 * OWNERSHIP
 *   No call keeps a pointer to your memory. Text is UTF-8. Text that you are given lasts until
 *   your next call with that world. A process may have several worlds, which share nothing.
 *
 * ERRORS
 *   A Python exception becomes a negative result, and the world goes on. Names are checked at once.
 *   Values are checked when they are used: the tick warns of a bad one once, and plays the rest.
 */
#ifndef SSAUDIO_WORLD_H
#define SSAUDIO_WORLD_H

#include "ssaudio.h"

#ifdef __cplusplus
#include <initializer_list>
extern "C" {
#endif

typedef enum ssa_world_result {
    SSA_WORLD_OK = 0,
    SSA_WORLD_WARNING = 1,         /* the call worked, but something is not heard as you meant */
    SSA_WORLD_ERROR_ARGUMENT = -1, /* a null pointer, an unknown name or entity, or a bad value */
    SSA_WORLD_ERROR_FILE = -2,     /* missing, unreadable, not audio, or a bank with mistakes */
    SSA_WORLD_ERROR_LIMIT = -3,    /* one of the core's limits, or memory */
    SSA_WORLD_ERROR_PYTHON = -4    /* Python did not start, or raised something else */
} ssa_world_result;

/* Why this thread's last result other than SSA_WORLD_OK came about. Never null. */
const char *ssa_world_message(void);

/* ---- Fields: named values ---- */

typedef enum ssa_field_kind {
    SSA_FIELD_NONE,
    SSA_FIELD_FLAG,
    SSA_FIELD_NUMBER, /* an entity too */
    SSA_FIELD_VECTOR,
    SSA_FIELD_TEXT
} ssa_field_kind;

/* A list of fields ends with one whose name is null. A null list is an empty one. */
typedef struct ssa_field {
    const char *name;
    const char *text;
    double x, y, z; /* a flag or a number is in x */
    int32_t kind;   /* an ssa_field_kind */
    uint8_t reserved[4];
} ssa_field;

ssa_field ssa_none(const char *name);
ssa_field ssa_flag(const char *name, bool flag);
ssa_field ssa_number(const char *name, double number);
ssa_field ssa_vector(const char *name, double x, double y, double z);
ssa_field ssa_text(const char *name, const char *text);

/* Makes a list, to be used as an argument. */
#ifdef __cplusplus
#define SSA_FIELDS(...) (std::initializer_list<ssa_field>{__VA_ARGS__, ssa_none(0)}.begin())
#endif
#ifndef __cplusplus
#define SSA_FIELDS(...) ((const ssa_field[]){__VA_ARGS__, ssa_none(0)})
#endif

/* ---- A world ---- */

typedef struct ssa_world ssa_world;
typedef int32_t ssa_entity; /* never 0, which means no entity */

typedef enum ssa_world_output {
    SSA_WORLD_DEVICE,   /* it plays by itself, through pyminiaudio */
    SSA_WORLD_CALLBACK, /* your audio callback renders it */
    SSA_WORLD_OFFLINE   /* you tick and render in turn, at any speed, and up to 1/4 s at a time */
} ssa_world_output;

/* A null config is the default one, at the device's own rate if there is to be a device.
 * Options: units_per_meter, y_down, app (the folder for the player's volumes), device, buffer_ms.
 */
ssa_world_result ssa_world_create(ssa_world_output output, const ssa_config *config,
                                  const ssa_field *options, ssa_world **world);

/* Stop your audio callback first. Null is harmless. */
void ssa_world_destroy(ssa_world *world);

/* Runs every system. What has changed since the last tick is heard together. */
ssa_world_result ssa_world_tick(ssa_world *world);

/* Audio thread: ssa_render for the world's engine. A world with a device gives SSA_ERROR_NULL. */
ssa_result ssa_world_render(ssa_world *world, float *out, uint32_t frames);

/* The engine, for the control calls of ssaudio.h: buses, meters, voices. Make them between your
 * calls to the world, and the next tick commits them. Leave ssa_add_bus, ssa_poll_ended and
 * ssa_engine_destroy to the world; buses of your own go in the config's mix. */
ssa_engine *ssa_world_engine(const ssa_world *world);

/* ---- Sounds: wherever one is wanted, give a path, or a name from these calls ---- */

/* Decodes a WAV, AIFF, FLAC, MP3 or Vorbis file now. */
ssa_world_result ssa_world_load(ssa_world *world, const char *name, const char *path);

/* Copies interleaved samples. */
ssa_world_result ssa_world_load_samples(ssa_world *world, const char *name, const float *samples,
                                        uint32_t frames, uint32_t channels, uint32_t sample_rate);

/* Names every sound of a bank, or reads it again. With `preload`, its files are decoded now. */
ssa_world_result ssa_world_load_bank(ssa_world *world, const char *path, bool preload);

/* A value for the banks' curves and switches; ssa_none takes it back. An entity's own values are
 * the fields of its "Parameters" component. */
ssa_world_result ssa_world_set_parameter(ssa_world *world, ssa_field parameter);

/* Blends in one of a bank's snapshots. Options: amount (0 blends it out), fade. */
ssa_world_result ssa_world_set_snapshot(ssa_world *world, const char *name,
                                        const ssa_field *options);

/* A one-shot that follows `entity`, which may be 0. Options are the keywords of Audio.play, such as
 * position, gain, rate and bus. `voice` may be null. The core's calls reach only one layer of a
 * bank's sound with it: give an Emitter any that you will steer. */
ssa_world_result ssa_world_play(ssa_world *world, const char *sound, ssa_entity entity,
                                const ssa_field *options, ssa_voice *voice);

/* Fades out a voice from ssa_world_play, with all of its layers. Harmless once it has ended. */
ssa_world_result ssa_world_stop(ssa_world *world, ssa_voice voice, float fade);

/* ---- Entities and components ---- */

ssa_world_result ssa_world_spawn(ssa_world *world, ssa_entity *entity);

/* To cut, delete the entity that has the Joint. */
ssa_world_result ssa_world_delete(ssa_world *world, ssa_entity entity);

/* Writes these fields, and adds the component if the entity lacks it. To grab, set Hands. */
ssa_world_result ssa_world_set(ssa_world *world, ssa_entity entity, const char *component,
                               const ssa_field *fields);

/* Harmless if the entity lacks it. */
ssa_world_result ssa_world_remove(ssa_world *world, ssa_entity entity, const char *component);

/* Reads one field. The component "Touches" gives the last tick's counts, "grab" and "prox". */
ssa_world_result ssa_world_get(ssa_world *world, ssa_entity entity, const char *component,
                               const char *field, ssa_field *value);

/* Sets the Position of many entities, far faster than one ssa_world_set for each. */
ssa_world_result ssa_world_move(ssa_world *world, const ssa_entity *entities,
                                const ssa_vec3 *positions, uint32_t count);

/* Sounds each body that has an AudioMaterial. Options: intensity, position. */
ssa_world_result ssa_world_collide(ssa_world *world, ssa_entity a, ssa_entity b,
                                   const ssa_field *options);

/* Hands what `part` had on to `pieces`, which you have made; delete it afterwards. Hands move to
 * `held` or, if that is 0, to the piece nearest the listener. */
ssa_world_result ssa_world_split(ssa_world *world, ssa_entity part, const ssa_entity *pieces,
                                 uint32_t count, ssa_entity held);

/* In English: why an entity is not heard, or how it is. */
ssa_world_result ssa_world_explain(ssa_world *world, ssa_entity entity, const char **text);

#ifdef __cplusplus
}
#endif
#endif
