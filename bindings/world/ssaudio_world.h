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
 *   So are entities, in an argument or in a field: one that was never spawned, or has been deleted,
 *   is an error. Other values of a component are checked when they are used: the tick warns of a
 *   bad one once, and plays the rest. A call with a voice that has ended is harmless.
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
    SSA_FIELD_NUMBER, /* an entity or a voice too */
    SSA_FIELD_VECTOR,
    SSA_FIELD_TEXT,
    SSA_FIELD_PAIR /* a range to draw from, or a vector with no z */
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
ssa_field ssa_pair(const char *name, double x, double y);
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
    SSA_WORLD_OFFLINE   /* you tick and render in turn, at any speed, from one thread */
} ssa_world_output;

/* A null config is the default one, at the device's own rate if there is to be a device.
 * Options: units_per_meter, y_down, app (the folder for the player's volumes), device, buffer_ms,
 * and mix ("default" or "flat") in place of the config's. */
ssa_world_result ssa_world_create(ssa_world_output output, const ssa_config *config,
                                  const ssa_field *options, ssa_world **world);

/* Stop your audio callback first. Null is harmless. */
void ssa_world_destroy(ssa_world *world);

/* Runs every system. What has changed since the last tick is heard together. */
ssa_world_result ssa_world_tick(ssa_world *world);

/* Audio thread: ssa_render for the world's engine. A world with a device gives SSA_ERROR_NULL. */
ssa_result ssa_world_render(ssa_world *world, float *out, uint32_t frames);

/* What you do between these two is heard together, and other threads wait. Make both calls from one
 * thread. Batches nest. */
ssa_world_result ssa_world_begin_batch(ssa_world *world);
ssa_world_result ssa_world_end_batch(ssa_world *world);

/* The engine, for the control calls of ssaudio.h. Make them between your calls to the world, and
 * the next tick commits them. A watched bank and the inspector have threads that use the engine
 * too: with either, make them inside a batch.
 *
 * Leave ssa_add_bus, ssa_poll_ended and ssa_engine_destroy to the world; buses of your own go in a
 * bank, or in the config's mix. Markers, beats and snapshots know nothing of these calls, so stop
 * and seek a voice that reports them, and set a bus that a bank shapes, through the world. */
ssa_engine *ssa_world_engine(const ssa_world *world);

/* ---- Settings and readings ----
 *
 *   object        to read and write                        only to read
 *   "volumes"     master sfx music dialogue muted
 *                 headphones
 *   "settings"                                             path
 *   "warp"        seconds
 *   "collisions"  cooldown reference_mass variation
 *   "sounds"      cache_bytes
 *   "engine"      depth warp pressure resynthesizer        time output_delay latency_frames
 *                 music_cutoff                             sample_rate channels device
 *   "music"                                                voice time beat bar
 *   "stats"                                                voices virtual mixed steals underruns
 *                                                          load instruction_set
 *   "loudness"                                             momentary short_term integrated
 *                                                          true_peak_db
 *
 * A volume is heard at once. With an app it is stored, and is there again in the next run. */

ssa_world_result ssa_world_write(ssa_world *world, const char *object, const ssa_field *fields);
ssa_world_result ssa_world_read(ssa_world *world, const char *object, const char *field,
                                ssa_field *value);

/* Starts "loudness" afresh, or stops it and keeps its readings. Until then they are none. */
ssa_world_result ssa_world_measure_loudness(ssa_world *world, bool measure);

/* ---- The inspector: a page for a browser on this machine, which shows what is playing ---- */

/* Starts it, and prints its address. `url` may be null. A second call gives the same. */
ssa_world_result ssa_world_inspect(ssa_world *world, const char **url);

/* Writes its last minute as one HTML file, even once it has been closed. */
ssa_world_result ssa_world_save_inspector(ssa_world *world, const char *path);
ssa_world_result ssa_world_close_inspector(ssa_world *world);

/* ---- The device, of a world that has one ---- */

/* The name of each of the system's devices, and a newline after it. */
ssa_world_result ssa_world_devices(ssa_world *world, const char **names);

/* Moves to another device. Options: device (by default the system's), buffer_ms. */
ssa_world_result ssa_world_start(ssa_world *world, const ssa_field *options);

/* Stops the clock and lets go of the device, or takes it again. */
ssa_world_result ssa_world_set_suspended(ssa_world *world, bool suspended);

/* ---- Sounds: wherever one is wanted, give a path, or a name from these calls ---- */

/* Decodes a file now, such as a WAV, AIFF, FLAC, MP3, Vorbis or Opus one. */
ssa_world_result ssa_world_load(ssa_world *world, const char *name, const char *path);

/* The same for a file that you have read, as from an archive. */
ssa_world_result ssa_world_load_bytes(ssa_world *world, const char *name, const void *bytes,
                                      uint32_t size);

/* Copies interleaved samples. */
ssa_world_result ssa_world_load_samples(ssa_world *world, const char *name, const float *samples,
                                        uint32_t frames, uint32_t channels, uint32_t sample_rate);

/* Names a sound that you write as it plays, such as voice chat. It holds up to `seconds`. */
ssa_world_result ssa_world_open_live(ssa_world *world, const char *name, uint32_t channels,
                                     uint32_t sample_rate, float seconds);

/* Adds all of the samples to it, or none. `buffered`, which may be null, is given the frames that
 * are yet to play: keep more in it than your longest tick. */
ssa_world_result ssa_world_write_live(ssa_world *world, const char *name, const float *samples,
                                      uint32_t frames, uint32_t *buffered);

/* Decodes a file, or the files of a bank's sound, so that its first play does not have to. */
ssa_world_result ssa_world_preload(ssa_world *world, const char *sound);

/* Forgets a name. Its voices play on, and a live sound's ends with what has been written. */
ssa_world_result ssa_world_unload(ssa_world *world, const char *name);

/* Plays `sound` as the pressure changes, in place of the built-in rush. Null is silent. */
ssa_world_result ssa_world_replace_rush(ssa_world *world, const char *sound);

/* ---- Banks ---- */

/* Names every sound of a bank, or reads it again. With `preload`, its files are decoded now. */
ssa_world_result ssa_world_load_bank(ssa_world *world, const char *path, bool preload);

/* The same, and reads it again after each save of it or its audio. A broken save is a warning from
 * your next call, and the last good bank plays on. */
ssa_world_result ssa_world_watch_bank(ssa_world *world, const char *path, bool preload);

/* Removes its sounds and snapshots, and stops its loops. */
ssa_world_result ssa_world_unload_bank(ssa_world *world, const char *path);

/* A value for the banks' curves and switches; ssa_none takes it back. An entity's own values are
 * the fields of its "Parameters" component. */
ssa_world_result ssa_world_set_parameter(ssa_world *world, ssa_field parameter);

/* Its global value, or else its default, or else 0. */
ssa_world_result ssa_world_get_parameter(ssa_world *world, const char *name, ssa_field *value);

/* Blends in one of a bank's snapshots. Options: amount (0 blends it out), fade. */
ssa_world_result ssa_world_set_snapshot(ssa_world *world, const char *name,
                                        const ssa_field *options);

/* ---- Voices ---- */

/* A one-shot that follows `entity`, which may be 0. `voice` may be null, and is given 0 if a bank
 * has kept the play silent. Options are the keywords of Audio.play, such as position, gain, rate
 * and bus. These take another form here:
 *
 *   on_end, on_marker   flags, which ask for its events
 *   after               the number of a voice
 *   parameters, cone    a field for each part: "parameters.throttle", "cone.direction" */
ssa_world_result ssa_world_play(ssa_world *world, const char *sound, ssa_entity entity,
                                const ssa_field *options, ssa_voice *voice);

/* Fades out a voice, with all of its layers. */
ssa_world_result ssa_world_stop(ssa_world *world, ssa_voice voice, float fade);

/* Each `time` is a place on the voice's timeline. */
ssa_world_result ssa_world_stop_at(ssa_world *world, ssa_voice voice, double time, float fade);
ssa_world_result ssa_world_seek(ssa_world *world, ssa_voice voice, double time);

/* Ends it with this pass of its loop. */
ssa_world_result ssa_world_end_loop(ssa_world *world, ssa_voice voice);

/* Glides its gain in a straight line. */
ssa_world_result ssa_world_fade_to(ssa_world *world, ssa_voice voice, float gain, float seconds);

/* Fields: gain, rate, pan, occlusion, cutoff, spread, paused, priority, pressure, hazard, touch and
 * "parameters.NAME". To move a sound, play it on an entity. */
ssa_world_result ssa_world_set_voice(ssa_world *world, ssa_voice voice, const ssa_field *fields);

/* Fields: gain, rate, pan, occlusion, cutoff, spread, paused, playing, time, elapsed, name, entity,
 * level and output_gain. Once it has ended, each has its default. */
ssa_world_result ssa_world_get_voice(ssa_world *world, ssa_voice voice, const char *field,
                                     ssa_field *value);

/* In English: why it is not heard, or how it is. */
ssa_world_result ssa_world_explain_voice(ssa_world *world, ssa_voice voice, const char **text);

/* ---- Music: one track at a time. Options are those of a play, and `voice` may be null ---- */

/* Crosses to a track, and drops the queue. It loops unless told not to. Further options: sync
 * ("beat", "bar", "end" or "now") and transition. */
ssa_world_result ssa_world_play_music(ssa_world *world, const char *sound, const ssa_field *options,
                                      ssa_voice *voice);

/* Plays after the last track, with no gap. */
ssa_world_result ssa_world_queue_music(ssa_world *world, const char *sound,
                                       const ssa_field *options, ssa_voice *voice);

/* Plays over the track, from its next beat or as the option sync says. */
ssa_world_result ssa_world_play_stinger(ssa_world *world, const char *sound,
                                        const ssa_field *options, ssa_voice *voice);

/* Drops the queue too. */
ssa_world_result ssa_world_stop_music(ssa_world *world, float fade);
ssa_world_result ssa_world_set_music_paused(ssa_world *world, bool paused);
ssa_world_result ssa_world_seek_music(ssa_world *world, double time);

/* ---- Buses ---- */

/* Fields: rate, paused, muted, solo, any number of a strip such as gain, and a fade for those. */
ssa_world_result ssa_world_set_bus(ssa_world *world, const char *bus, const ssa_field *fields);

/* Those as you have set them, and level, rms, reach, output_gain, ducked, compressed, silenced. */
ssa_world_result ssa_world_get_bus(ssa_world *world, const char *bus, const char *field,
                                   ssa_field *value);

/* Fades out every voice on it and below it. */
ssa_world_result ssa_world_stop_bus(ssa_world *world, const char *bus, float fade);

/* ---- Events: each tick adds what has happened to one queue ---- */

enum { SSA_MAX_EVENTS = 1024 };

typedef enum ssa_event_kind {
    SSA_EVENT_NONE,       /* the queue is empty */
    SSA_EVENT_END,        /* `voice`, which was played with on_end, has ended in whatever way */
    SSA_EVENT_MARKER,     /* `voice`, played with on_marker, has passed `text` at `time` */
    SSA_EVENT_BEAT,       /* a track with a tempo has passed the beat `number`, from 0 */
    SSA_EVENT_BAR,        /* the same for a bar, before its first beat */
    SSA_EVENT_WARP_ENTER, /* `entity`, whose WarpState drives the music, has entered a puddle */
    SSA_EVENT_WARP_EXIT,  /* and has left it; `entity` is 0 if that was by its deletion */
    SSA_EVENT_LOST        /* the queue was full, so it dropped its oldest `number` events */
} ssa_event_kind;

/* What its kind does not name is 0, or an empty text. */
typedef struct ssa_event {
    int32_t kind; /* an ssa_event_kind */
    int32_t number;
    ssa_voice voice;
    double time;
    const char *text;
    ssa_entity entity;
    uint8_t reserved[28];
} ssa_event;

/* Takes the oldest event. You need never call it. */
ssa_world_result ssa_world_poll(ssa_world *world, ssa_event *event);

/* ---- Entities and components ---- */

ssa_world_result ssa_world_spawn(ssa_world *world, ssa_entity *entity);

/* To cut, delete the entity that has the Joint. */
ssa_world_result ssa_world_delete(ssa_world *world, ssa_entity entity);

/* Deletes every entity, as at the end of a level. No number is given out twice. */
ssa_world_result ssa_world_clear(ssa_world *world);

/* Writes these fields, and adds the component if the entity lacks it. To grab, set Hands. In a
 * field that names an entity, 0 is none: an empty hand, or the outside of a Door. */
ssa_world_result ssa_world_set(ssa_world *world, ssa_entity entity, const char *component,
                               const ssa_field *fields);

/* Harmless if the entity lacks it. */
ssa_world_result ssa_world_remove(ssa_world *world, ssa_entity entity, const char *component);

ssa_world_result ssa_world_has(ssa_world *world, ssa_entity entity, const char *component,
                               bool *has);

/* Reads one field. The component "Touches" gives the last tick's counts: "grab" and "prox", and for
 * all that is joined to the entity, "hierarchy.grab" and "hierarchy.prox". */
ssa_world_result ssa_world_get(ssa_world *world, ssa_entity entity, const char *component,
                               const char *field, ssa_field *value);

/* Sets the Position of many entities, far faster than one ssa_world_set for each. */
ssa_world_result ssa_world_move(ssa_world *world, const ssa_entity *entities,
                                const ssa_vec3 *positions, uint32_t count);

/* The same, with no loss of precision far from the origin. */
ssa_world_result ssa_world_move_points(ssa_world *world, const ssa_entity *entities,
                                       const ssa_point *points, uint32_t count);

/* Sounds each body that has an AudioMaterial. Options: intensity, position. */
ssa_world_result ssa_world_collide(ssa_world *world, ssa_entity a, ssa_entity b,
                                   const ssa_field *options);

/* Hands what `part` had on to `pieces`, which you have made; delete it afterwards. Hands move to
 * `held` or, if that is 0, to the piece nearest the listener. */
ssa_world_result ssa_world_split(ssa_world *world, ssa_entity part, const ssa_entity *pieces,
                                 uint32_t count, ssa_entity held);

/* Gives 0 for a clear line and 1 for a wall, between two points in your units. */
typedef float (*ssa_occlusion)(void *user, const ssa_point *listener, const ssa_point *source);

/* Has your own walls muffle sounds, or with null no longer. The world keeps both pointers. A tick,
 * a play or a collision calls `function` on its own thread, and that must not call the world. */
ssa_world_result ssa_world_set_occlusion(ssa_world *world, ssa_occlusion function, void *user);

/* The voice of its Emitter, Ambience, MusicTrack or last one-shot, or 0. */
ssa_world_result ssa_world_voice_of(ssa_world *world, ssa_entity entity, ssa_voice *voice);

/* In English: why an entity is not heard, or how it is. */
ssa_world_result ssa_world_explain(ssa_world *world, ssa_entity entity, const char **text);

#ifdef __cplusplus
}
#endif
#endif
