/* ssaudio: a game-audio mixer with no threads, files or globals of its own. C99 and C++.
 *
 *     ssa_config config = ssa_default_config();
 *     ssa_engine *engine;
 *     ssa_engine_create(&config, &engine);
 *
 *     ssa_clip *clip;
 *     ssa_clip_create(samples, frames, channels, sample_rate, &clip);
 *     ssa_play_params params = ssa_default_play_params();
 *     ssa_voice voice;
 *     ssa_play(engine, clip, &params, &voice);
 *     ssa_clip_release(clip);
 *     ssa_commit(engine);                 once a game tick
 *
 *     ssa_render(engine, out, frames);    in your audio callback
 *
 * TERMS
 *   A frame is one sample for each channel. A clip is a sound held in memory, and a stream is one
 *   that is written or decoded while it plays. A voice is one playing of either, or of several as
 *   its layers. Voices mix into buses, and buses into their parents.
 *   Times are seconds, and gains are linear unless named _db. Distances are metres, with +x right,
 *   +y up and -z ahead. Samples are interleaved floats, in the order FL FR FC LFE BL BR SL SR.
 *
 * THREADS
 *   ssa_render belongs to the audio thread. It never allocates, locks, waits or calls the system.
 *   Every other call that takes an engine is a control call: make them from one thread at a time.
 *   They never wait for the audio thread, and cannot fail because it is slow or stopped.
 *   Nothing is heard of them until ssa_commit, which hands all of them over together.
 *   One thread at a time, of your choice, may feed a stream. Engines share nothing but clips.
 *
 * OWNERSHIP
 *   No call keeps a pointer to your memory. Clips and streams are reference counted: release yours
 *   whenever you like, on any thread, and each voice keeps what it plays alive. A voice is a handle
 *   that needs no release. Once the voice has ended, calls with it succeed and do nothing.
 *
 * ERRORS
 *   A call that returns anything but SSA_OK has changed nothing. Null pointers, NaN and numbers out
 *   of range are all refused in this way. Volumes, depth, warp and pressure clamp to 0..1.
 *
 * CHANGES
 *   The mix is rendered in quanta of SSA_QUANTUM frames, and a commit takes effect at the next one.
 *   Changes glide, so they never click; those committed before the first frame hold from it.
 *   The same calls and seed give the same samples, however the calls to ssa_render are sized.
 *
 * COMPATIBILITY
 *   Structs never change size; new fields come out of `reserved`. Start from an ssa_default_* call.
 *   They have no hidden padding. A bool is one byte, and an enum is four.
 */
#ifndef SSAUDIO_H
#define SSAUDIO_H

#include <stdbool.h>
#include <stdint.h>

#if defined(SSA_BUILDING_SHARED) && defined(_WIN32)
#define SSA_API __declspec(dllexport)
#elif defined(SSA_BUILDING_SHARED)
#define SSA_API __attribute__((visibility("default")))
#else
#define SSA_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Version, limits and results ---- */

enum { SSA_VERSION_MAJOR = 0, SSA_VERSION_MINOR = 2, SSA_VERSION_PATCH = 0 };

/* The version of the library that is running: major * 10000 + minor * 100 + patch. */
SSA_API uint32_t ssa_version(void);

enum {
    SSA_QUANTUM = 128,
    SSA_MAX_CHANNELS = 8,
    SSA_MIN_ENGINE_RATE = 22050,
    SSA_MAX_ENGINE_RATE = 192000,
    SSA_MIN_SOURCE_RATE = 1000,
    SSA_MAX_SOURCE_RATE = 384000,
    SSA_MAX_RATE = 8,
    SSA_MAX_SLOWDOWN = 16, /* the lowest rate is one over this */
    SSA_MAX_GAIN = 1000,
    SSA_MAX_SAMPLE = 1000000, /* 120 dB above full scale, which keeps any sum of voices finite */
    SSA_MAX_SECONDS = 1000000000, /* of any time or fade */
    SSA_MAX_CLIP_BYTES = 1073741824,
    SSA_MAX_ROOM_SECONDS = 10,
    SSA_MAX_MIXED_VOICES = 4096,
    SSA_MAX_LIVE_VOICES = 65536,
    SSA_MAX_BUSES = 64,
    SSA_MAX_DUCKS = 128,
    SSA_BUS_NAME_BYTES = 64,
    SSA_PARAM_CAPACITY = 40, /* later params are in no struct: see ssa_bus_set and ssa_bus_get */
    SSA_EQ_BANDS = 4,
    SSA_RESYNTH_LEVELS = 3,
    SSA_MAX_REVERBS = 16,
    SSA_RUNNING_REVERBS = 4,
    SSA_MAX_HEAD_DIRECTIONS = 32768,
    SSA_MAX_HEAD_TAPS = 512,
    SSA_MAX_LOUDNESS_METERS = 8,
    SSA_LABEL_BYTES = 96
};

typedef enum ssa_result {
    SSA_OK = 0,
    SSA_ERROR_NULL,
    SSA_ERROR_MEMORY,
    SSA_ERROR_NOT_FINITE,
    SSA_ERROR_ENGINE_CHANNELS,
    SSA_ERROR_INSTRUCTION_SET,
    SSA_ERROR_BUILTIN_BUSES,
    SSA_ERROR_TUNING,
    SSA_ERROR_SOURCE_CHANNELS,
    SSA_ERROR_EMPTY,
    SSA_ERROR_SAMPLES,
    SSA_ERROR_STREAM_CAPACITY,
    SSA_ERROR_STREAM_FULL,
    SSA_ERROR_STREAM_PLAYED,
    SSA_ERROR_STREAM_LOOP,
    SSA_ERROR_BUS,
    SSA_ERROR_BUS_NAME,
    SSA_ERROR_BUS_CONFIG,
    SSA_ERROR_PARAM,
    SSA_ERROR_CUTOFF,
    SSA_ERROR_DUCK,
    SSA_ERROR_GAIN,
    SSA_ERROR_TIME,
    SSA_ERROR_LOOP,
    SSA_ERROR_POSITION,
    SSA_ERROR_ORIENTATION,
    SSA_ERROR_RANGE,
    SSA_ERROR_CONE,
    SSA_ERROR_DOPPLER,
    SSA_ERROR_TOUCH,
    SSA_ERROR_RESYNTH_LEVEL,
    SSA_ERROR_PAN,
    SSA_ERROR_LAYER,
    SSA_ERROR_STREAM_KIND,
    SSA_ERROR_OCCLUSION,
    SSA_ERROR_SPREAD,
    SSA_ERROR_WAY,
    SSA_ERROR_REVERB,
    SSA_ERROR_HEAD,
    SSA_ERROR_TRUE_PEAK,
    SSA_ERROR_LOUDNESS_METER,

    SSA_ERROR_LIMIT_ENGINE_RATE = 100, /* from here on, one of the limits above was passed */
    SSA_ERROR_LIMIT_SOURCE_RATE,
    SSA_ERROR_LIMIT_RATE,
    SSA_ERROR_LIMIT_CLIP,
    SSA_ERROR_LIMIT_ROOM,
    SSA_ERROR_LIMIT_MIXED_VOICES,
    SSA_ERROR_LIMIT_LIVE_VOICES,
    SSA_ERROR_LIMIT_BUSES,
    SSA_ERROR_LIMIT_DUCKS,
    SSA_ERROR_LIMIT_LOUDNESS_METERS
} ssa_result;

/* What went wrong, in English. Never null, and never to be freed. */
SSA_API const char *ssa_result_message(ssa_result result);

/* The kinds of number that the calls below take. */
typedef enum ssa_quantity {
    SSA_QUANTITY_GAIN,
    SSA_QUANTITY_RATE,
    SSA_QUANTITY_PAN,
    SSA_QUANTITY_SECONDS,
    SSA_QUANTITY_COORDINATE,
    SSA_QUANTITY_MIN_DISTANCE,
    SSA_QUANTITY_ROLLOFF,
    SSA_QUANTITY_DOPPLER,
    SSA_QUANTITY_LOOKAHEAD,
    SSA_QUANTITY_DUCK_DB,
    SSA_QUANTITY_OCCLUSION,
    SSA_QUANTITY_CUTOFF,
    SSA_QUANTITY_DECAY,
    SSA_QUANTITY_COUNT
} ssa_quantity;

/* Gives the limits within which such a number is accepted. */
SSA_API ssa_result ssa_quantity_range(ssa_quantity quantity, float *lowest, float *highest);

typedef struct ssa_engine ssa_engine;
typedef struct ssa_clip ssa_clip;
typedef struct ssa_stream ssa_stream;
typedef struct ssa_feeder ssa_feeder;
typedef uint64_t ssa_voice; /* never 0, and below 2^53, so a double holds it exactly */
typedef int32_t ssa_bus;

typedef struct ssa_vec3 {
    float x, y, z;
} ssa_vec3;

/* A position in a world so large that floats would blur it: beyond about 100 km. */
typedef struct ssa_point {
    double x, y, z;
} ssa_point;

/* ---- Describing a mix ----
 *
 *   grab, prox, physics > touch -+
 *   air -------------------------+> game -+
 *   resynth ---------------------+   ui --+> glue > limiter > ceiling > out
 *                                  music -+             room and chorus return before the ceiling
 *
 * Every bus is the same strip: glitch, high-pass, distortion, EQ, echo, gain, low-pass, compressor,
 * sends.
 */

enum {
    SSA_BUS_AUTO = -1, /* in ssa_play_params: air with a position, else game */
    SSA_BUS_LIMITER,   /* takes only the glue, so that nothing can bypass the master volume */
    SSA_BUS_GLUE,
    SSA_BUS_GAME,
    SSA_BUS_UI,
    SSA_BUS_MUSIC, /* voices on it, or below it, follow warp and never go virtual */
    SSA_BUS_AIR,   /* voices on it, or below it, need pressure */
    SSA_BUS_RESYNTH,
    SSA_BUS_TOUCH,
    SSA_BUS_GRAB,
    SSA_BUS_PROX,
    SSA_BUS_PHYSICS,
    SSA_BUILTIN_BUSES
};

/* The player's volume that a bus follows. Below a bus that follows one, it has no say, unless it is
 * the dialogue's: that takes the place of the one above. */
typedef enum ssa_slider {
    SSA_SLIDER_NONE,
    SSA_SLIDER_SFX,
    SSA_SLIDER_MUSIC,
    SSA_SLIDER_DIALOGUE
} ssa_slider;

/* A low-pass at or above the first is bypassed, and so is a high-pass at the second. */
enum { SSA_CUTOFF_OPEN = 20000, SSA_HIGHPASS_OPEN = 10 };

/* The numbers of a strip. ssa_param_range gives the limits of each. */
typedef enum ssa_param {
    SSA_PARAM_GAIN,       /* the game's own fader */
    SSA_PARAM_TRIM,       /* the designer's; it multiplies with the gain */
    SSA_PARAM_CUTOFF,     /* Hz, of a two-pole Butterworth low-pass */
    SSA_PARAM_FILTER_MIX, /* the share of the signal that is filtered */
    SSA_PARAM_ROOM_SEND,
    SSA_PARAM_CHORUS_SEND,
    SSA_PARAM_THRESHOLD_DB, /* the compressor is a browser's, make-up gain included */
    SSA_PARAM_KNEE_DB,
    SSA_PARAM_RATIO, /* 1 bypasses the compressor */
    SSA_PARAM_ATTACK,
    SSA_PARAM_RELEASE,
    SSA_PARAM_GLITCH,         /* severity, 0 to 1; 0 bypasses the effect */
    SSA_PARAM_GLITCH_STEPS,   /* a second; each step draws anew from the ranges below */
    SSA_PARAM_GLITCH_DEGRADE, /* this and the next three: how much of each stage, 0 to 1 */
    SSA_PARAM_GLITCH_FLANGE,
    SSA_PARAM_GLITCH_STUTTER,
    SSA_PARAM_GLITCH_BEEP,
    SSA_PARAM_GLITCH_MIN_BITS,
    SSA_PARAM_GLITCH_MAX_BITS,
    SSA_PARAM_GLITCH_MIN_RATE, /* Hz */
    SSA_PARAM_GLITCH_MAX_RATE,
    SSA_PARAM_GLITCH_MIN_FLANGE, /* seconds */
    SSA_PARAM_GLITCH_MAX_FLANGE,
    SSA_PARAM_GLITCH_MIN_STUTTER, /* seconds */
    SSA_PARAM_GLITCH_MAX_STUTTER,
    SSA_PARAM_GLITCH_MIN_BEEP, /* Hz */
    SSA_PARAM_GLITCH_MAX_BEEP,
    SSA_PARAM_MAKEUP_DB,   /* a gain after the compressor */
    SSA_PARAM_AUTO_MAKEUP, /* the share of a browser's make-up gain that is added to that */
    SSA_PARAM_HIGHPASS,    /* Hz, of a two-pole Butterworth high-pass */
    SSA_PARAM_DRIVE,       /* distortion, 0 to 1 */
    SSA_PARAM_ECHO_TIME,
    SSA_PARAM_ECHO_FEEDBACK,
    SSA_PARAM_ECHO_MIX, /* the gain of the first echo; 0 bypasses the effect */
    SSA_PARAM_EQ1_HZ,   /* four peaking bands; 0 dB bypasses one */
    SSA_PARAM_EQ1_GAIN_DB,
    SSA_PARAM_EQ1_Q,
    SSA_PARAM_EQ2_HZ,
    SSA_PARAM_EQ2_GAIN_DB,
    SSA_PARAM_EQ2_Q,
    SSA_PARAM_EQ3_HZ,
    SSA_PARAM_EQ3_GAIN_DB,
    SSA_PARAM_EQ3_Q,
    SSA_PARAM_EQ4_HZ,
    SSA_PARAM_EQ4_GAIN_DB,
    SSA_PARAM_EQ4_Q,
    SSA_PARAM_COUNT
} ssa_param;

SSA_API ssa_result ssa_param_range(ssa_param param, float *lowest, float *highest);

/* Gives what a colourless bus has. */
SSA_API ssa_result ssa_param_default(ssa_param param, float *value);

typedef struct ssa_bus_config {
    char name[SSA_BUS_NAME_BYTES]; /* unique, and ended by a 0 */
    ssa_bus parent;                /* an earlier bus */
    int32_t slider;                /* an ssa_slider */
    float lookahead;               /* the compressor's, up to 0.02; the bus is late by this */
    float params[SSA_PARAM_CAPACITY];
    uint8_t reserved[20];
} ssa_bus_config;

/* A colourless bus with no name, which goes to the glue and follows the sfx volume. */
SSA_API ssa_bus_config ssa_default_bus_config(void);

/* While what is heard of `source`, before the player's volumes, peaks over the threshold, and for
 * `hold` after that, `target` is lower by amount_db. */
typedef struct ssa_duck {
    ssa_bus source, target;
    float amount_db;       /* 0 to 120 */
    float attack, release; /* the time to go all the way down, and all the way back */
    float threshold_db, hold;
    uint8_t reserved[4];
} ssa_duck;

SSA_API ssa_duck ssa_default_duck(void);

/* The numbers of a mix that belong to no single bus. */
typedef struct ssa_tuning {
    float master_volume, sfx_volume, music_volume, depth; /* where these start */
    float depth_trim;      /* the share of the music's gain that full depth takes away */
    float depth_send;      /* the music's room send at full depth */
    float warp_rate;       /* the music's rate at full warp */
    float warp_cutoff;     /* Hz; where full warp takes the music's cutoff */
    float warp_filter_mix; /* the music's filtered share at full warp */
    float warp_smoothing;  /* the time constant with which the music's cutoff follows */
    float cutoff_sweep;    /* how long ssa_set_music_cutoff takes */
    float chorus_left, chorus_right, chorus_swing; /* delays, of at most 0.025 each */
    float chorus_hz;
    float pressure_time; /* how long pressure takes from 1 to 0, or back */
    float vacuum_cutoff; /* Hz; where the air's low-pass ends as pressure goes */
    float rush_gain;     /* of the rush of air that is heard while pressure changes */
    float touch_attack, touch_release;
    float resynth_range[SSA_RESYNTH_LEVELS];
    float resynth_severity[SSA_RESYNTH_LEVELS];
    float edge; /* the share of any range over which sound fades out at its end */
    float speed_of_sound;
    float occlusion_db, occlusion_cutoff; /* what one wall takes away, and the Hz that it leaves */
    float occlusion_time;                 /* how long a wall takes to come, or to go */
    float dialogue_volume;                /* where it starts */
    uint8_t reserved[64];
} ssa_tuning;

/* The name of the first number that is out of range, or null if none is. */
SSA_API const char *ssa_tuning_fault(const ssa_tuning *tuning);

/* How a head hears each direction. Between directions, the corners of a triangle are blended.
 * Each ear is to have a mean power of a half, as a panned voice has. */
typedef struct ssa_head {
    const ssa_vec3 *directions; /* of length 1 */
    const float *responses;     /* for each direction, the left ear's taps and then the right's */
    const float *delays;        /* for each, how much later the right ear is; 0.002 at most */
    /* Six numbers for each, and together they cover the sphere: its three directions, anticlockwise
     * from outside, and then the triangle that lies opposite each of those. */
    const uint16_t *triangles;
    uint32_t direction_count, triangle_count;
    uint32_t taps, sample_rate; /* responses are minimum-phase, and heard for up to 1.9 ms */
    uint8_t reserved[32];
} ssa_head;

typedef struct ssa_mix {
    ssa_bus_config buses[SSA_MAX_BUSES]; /* the built-in ones, then yours */
    ssa_duck ducks[SSA_MAX_DUCKS];
    uint32_t bus_count, duck_count;
    ssa_tuning tuning;
    const ssa_clip *room; /* an impulse response, or null to generate one */
    bool wet;             /* false leaves out the room and the chorus */
    bool ceiling;         /* turns down what is over 0.97, and never passes 1.0; adds no delay */
    bool true_peak;       /* in its place, keeps the true peak to true_peak_db; adds 144 frames */
    uint8_t unused;
    float true_peak_db;   /* -60 to 0 */
    const ssa_head *head; /* null for the built-in one, which is MIT's KEMAR */
    uint8_t reserved[48];
} ssa_mix;

/* Voiced for synthesised sound: compressors, a 2 kHz low-pass on the game bus, room and chorus. */
SSA_API ssa_result ssa_default_mix(ssa_mix *mix);

/* Plays a sound at its own level and colour: the same buses, with every volume at 1 and no effects
 * at rest. Warp, vacuum, touch and resynthesis still work. */
SSA_API ssa_result ssa_flat_mix(ssa_mix *mix);

/* ---- The engine ---- */

typedef enum ssa_instruction_set {
    SSA_INSTRUCTIONS_BEST,     /* the widest that this CPU has */
    SSA_INSTRUCTIONS_BASELINE, /* SSE2 or NEON */
    SSA_INSTRUCTIONS_AVX2,
    SSA_INSTRUCTIONS_AVX512
} ssa_instruction_set;

SSA_API bool ssa_cpu_has(ssa_instruction_set set);

typedef struct ssa_config {
    uint32_t sample_rate;
    uint32_t channels;       /* 1, 2, 6 or 8 */
    uint32_t max_voices;     /* mixed at once; the least important of the rest go virtual */
    int32_t instruction_set; /* an ssa_instruction_set */
    uint64_t seed;           /* of the room, the glitch and the rush of air */
    const ssa_mix *mix;      /* null for the default */
    uint8_t reserved[64];
} ssa_config;

/* 48 kHz, stereo, 256 voices, and the default mix, which is coloured: see ssa_flat_mix. */
SSA_API ssa_config ssa_default_config(void);

SSA_API ssa_result ssa_engine_create(const ssa_config *config, ssa_engine **engine);

/* Stop your audio callback first. Null is harmless. */
SSA_API void ssa_engine_destroy(ssa_engine *engine);

/* Publishes every call since the last commit, and frees what ended voices held. */
SSA_API ssa_result ssa_commit(ssa_engine *engine);

/* Audio thread. Writes frames * channels samples. */
SSA_API ssa_result ssa_render(ssa_engine *engine, float *out, uint32_t frames);

/* While no device waits for it, a render may wait for decoders: it fills their streams itself, so
 * they never run dry and seeks are exact. Nothing else may fill them meanwhile. Needs no commit. */
SSA_API ssa_result ssa_set_offline(ssa_engine *engine, bool offline);

/* The audio clock: the frames that ssa_render has given out. Safe on any thread. 0 for null. */
SSA_API uint64_t ssa_frames_rendered(const ssa_engine *engine);

typedef struct ssa_stats {
    uint32_t voices;         /* played and not yet ended; each layer counts as one */
    uint32_t virtual_voices; /* of those, the ones that keep time unheard for want of a place */
    uint64_t steals;         /* times that a voice has had to go virtual */
    uint64_t underruns;      /* times that a stream has run dry */
    uint32_t latency_frames; /* the look-ahead between the game bus and the output */
    int32_t instruction_set; /* the one in use */
    uint8_t reserved[64];
} ssa_stats;

SSA_API ssa_result ssa_get_stats(const ssa_engine *engine, ssa_stats *stats);

/* ---- The scene ---- */

SSA_API ssa_result ssa_set_master_volume(ssa_engine *engine, float volume);
SSA_API ssa_result ssa_set_sfx_volume(ssa_engine *engine, float volume);
SSA_API ssa_result ssa_set_music_volume(ssa_engine *engine, float volume);
SSA_API ssa_result ssa_set_dialogue_volume(ssa_engine *engine, float volume);

/* Muted output is exact zeros. The master volume is kept. */
SSA_API ssa_result ssa_set_muted(ssa_engine *engine, bool muted);

/* From close quarters (0) to deep space (1): the music gets a little quieter, and wetter. */
SSA_API ssa_result ssa_set_depth(ssa_engine *engine, float depth);

/* Slows and muffles the music. */
SSA_API ssa_result ssa_set_warp(ssa_engine *engine, float intensity);

enum { SSA_GAMEPLAY_CUTOFF = 5000, SSA_REWARD_CUTOFF = 1000 };

/* Sweeps the music's base cutoff, from which warp pulls it further down. */
SSA_API ssa_result ssa_set_music_cutoff(ssa_engine *engine, float hz);

/* The pressure at the listener. At 0 the air bus is silent. */
SSA_API ssa_result ssa_set_pressure(ssa_engine *engine, float pressure);

/* 0 for none, or 1 to 3: how far, and how cleanly, hazards are heard through a vacuum. */
SSA_API ssa_result ssa_set_resynthesizer(ssa_engine *engine, int32_t level);

/* The listener starts at the origin, facing -z with +y up. Directions may have any length. */
SSA_API ssa_result ssa_set_listener(ssa_engine *engine, const ssa_vec3 *position,
                                    const ssa_vec3 *forward, const ssa_vec3 *up);

SSA_API ssa_result ssa_set_listener_point(ssa_engine *engine, const ssa_point *position,
                                          const ssa_vec3 *forward, const ssa_vec3 *up);

/* For a 2D game: the stereo pan opens gradually, as if it were heard from this far above. Levels
 * do not change. It starts at 0, which pans by direction alone. */
enum { SSA_2D_PAN_WIDTH = 5 };
SSA_API ssa_result ssa_set_pan_width(ssa_engine *engine, float metres);

/* In stereo, each voice with a position is then heard through the mix's head. The first call that
 * turns it on prepares the head, which takes a few milliseconds. */
SSA_API ssa_result ssa_set_headphones(ssa_engine *engine, bool headphones);

/* What the calls above have last set. */
typedef struct ssa_scene {
    float master_volume, sfx_volume, music_volume, depth, warp, pressure;
    int32_t resynthesizer;
    ssa_vec3 position, forward, right; /* the listener's */
    bool muted, headphones;
    uint8_t unused[2];
    float dialogue_volume;
    uint8_t reserved[56];
} ssa_scene;

SSA_API ssa_result ssa_get_scene(const ssa_engine *engine, ssa_scene *scene);

/* Replaces the gain of the built-in rush of air; 0 if you play one of your own. */
SSA_API ssa_result ssa_set_rush_gain(ssa_engine *engine, float gain);

/* ---- Buses ---- */

/* Adds a bus to a running engine. Buses are never removed. `bus` may be null. */
SSA_API ssa_result ssa_add_bus(ssa_engine *engine, const ssa_bus_config *config, ssa_bus *bus);

SSA_API ssa_result ssa_find_bus(const ssa_engine *engine, const char *name, ssa_bus *bus);

/* Glides one number of a strip to `value`. With 0 seconds, as fast as it can without a click. */
SSA_API ssa_result ssa_bus_set(ssa_engine *engine, ssa_bus bus, ssa_param param, float value,
                               float seconds);

/* Gives one number of a strip, as last set. */
SSA_API ssa_result ssa_bus_get(const ssa_engine *engine, ssa_bus bus, ssa_param param,
                               float *value);

/* These three reach every voice on the bus and below it. One played while paused waits. Rates
 * multiply, as far as the limits of a voice's own. */
SSA_API ssa_result ssa_bus_set_rate(ssa_engine *engine, ssa_bus bus, float rate);
SSA_API ssa_result ssa_bus_set_paused(ssa_engine *engine, ssa_bus bus, bool paused);
SSA_API ssa_result ssa_bus_stop(ssa_engine *engine, ssa_bus bus, float fade);

/* For listening to part of a mix. What is sent to a muted bus, or one below it, is not heard. While
 * any bus is soloed, only what is sent to such a bus, or one below it, is. Voices carry on. */
SSA_API ssa_result ssa_bus_set_muted(ssa_engine *engine, ssa_bus bus, bool muted);
SSA_API ssa_result ssa_bus_set_solo(ssa_engine *engine, ssa_bus bus, bool solo);

/* Adds a duck, or replaces the one between the same two buses. 0 dB ends it. */
SSA_API ssa_result ssa_set_duck(ssa_engine *engine, const ssa_duck *duck);

typedef struct ssa_bus_status {
    float params[SSA_PARAM_CAPACITY]; /* as last set */
    float level;                      /* a meter: the output's peak, falling 60 dB a second */
    float reach;      /* all gains from here to the output together: faders, volumes and pressure */
    float ducked;     /* the gain that ducking leaves it now */
    bool paused;      /* itself, or through a bus above it */
    bool needs_air;   /* it is the air bus, or below it */
    bool muted, solo; /* as last set */
    int32_t slider;   /* the ssa_slider that it follows, itself or through a bus above it */
    float rate;       /* as last set */
    ssa_bus parent;   /* -1 for the limiter */
    bool silenced;    /* by a mute, or by another's solo */
    uint8_t reserved[35];
} ssa_bus_status;

SSA_API ssa_result ssa_get_bus(const ssa_engine *engine, ssa_bus bus, ssa_bus_status *status);

/* ---- Clips and streams: mono or stereo ---- */

/* Copies the samples. A clip belongs to no engine, and any number of voices can play it. */
SSA_API ssa_result ssa_clip_create(const float *samples, uint64_t frames, uint32_t channels,
                                   uint32_t sample_rate, ssa_clip **clip);
SSA_API void ssa_clip_release(ssa_clip *clip);

/* Gives its samples, one whole channel after the other, for as long as you hold it. */
SSA_API const float *ssa_clip_samples(const ssa_clip *clip);

/* A ring of `capacity` frames, 4,096 or more, for one voice. Keep at least 25 ms of playing time in
 * it. When it runs dry the voice fades out, counts an underrun, and waits for more. */
SSA_API ssa_result ssa_stream_create(uint32_t capacity, uint32_t channels, uint32_t sample_rate,
                                     ssa_stream **stream);
SSA_API void ssa_stream_release(ssa_stream *stream);

/* How many frames can be written now, and how many are written and still to play. 0 for null. */
SSA_API uint32_t ssa_stream_room(const ssa_stream *stream);
SSA_API uint32_t ssa_stream_buffered(const ssa_stream *stream);

/* Appends all of the frames or, without room for them, none. Needs no commit. */
SSA_API ssa_result ssa_stream_write(ssa_stream *stream, const float *samples, uint32_t frames);

/* The voice is to end after what has been written. Any later write, even of no frames, takes this
 * back. */
SSA_API ssa_result ssa_stream_finish(ssa_stream *stream);

/* Writes up to `frames` frames of a sound, from `frame` on, and gives how many. That is 0 only at
 * or past its end, and negative if it cannot be read, which ends the voice there. */
typedef int64_t (*ssa_read)(void *state, uint64_t frame, float *samples, uint32_t frames);

/* No read is coming for a while, so a file may be closed. `for_good` is a feeder's last call. */
typedef void (*ssa_rest)(void *state, bool for_good);

typedef struct ssa_decoder {
    ssa_read read;
    void *state;     /* must last for as long as anything fills the stream */
    uint64_t frames; /* its length, or 0 if only reading will tell */
    uint32_t channels, sample_rate;
    ssa_rest rest;           /* may be null */
    uint32_t frames_at_hand; /* so many of its first are quick to read, and the play reads them */
    uint8_t reserved[20];
} ssa_decoder;

/* A stream that asks a decoder for what it needs, so it starts, loops and seeks as a clip does.
 * Out of earshot (out of range, or virtual) it keeps time and asks for nothing. When it comes back,
 * or starts part of the way in, it keeps time until it has been filled, and then fades in. */
SSA_API ssa_result ssa_stream_open(const ssa_decoder *decoder, uint32_t capacity,
                                   ssa_stream **stream);

/* Tops such a stream up, once it has been played. Call it every 10 ms or so, from one thread. */
SSA_API ssa_result ssa_stream_fill(ssa_stream *stream);

/* A feeder does that for any number of streams, on a thread that you lend it:
 *
 *     while (running) if (!ssa_feed(feeder)) sleep_ms(5);
 */
SSA_API ssa_result ssa_feeder_create(ssa_feeder **feeder);

/* Stop your feeding thread first. Null is harmless. */
SSA_API void ssa_feeder_destroy(ssa_feeder *feeder);

/* Hands over a stream that has been played. Safe on any thread, and never waits. */
SSA_API ssa_result ssa_feeder_add(ssa_feeder *feeder, ssa_stream *stream);

/* Decodes a little for each stream that has room, and lets go of those that have ended. Gives
 * whether there may be more to do at once. */
SSA_API bool ssa_feed(ssa_feeder *feeder);

/* True once its voice has ended, so that a feeding thread needs no control call to find out. */
SSA_API bool ssa_stream_ended(const ssa_stream *stream);

/* ---- Voices ----
 *
 * A voice's timeline is its sound with the loop unrolled, in seconds of the sound itself: rate and
 * warp change how fast the voice moves along it, and not where anything lies.
 */

/* A touched voice is also heard through the suit, unpanned and at any distance or pressure. That,
 * and resynthesis, follow the faders of any buses of yours that the voice is on or below. */
typedef enum ssa_touch {
    SSA_TOUCH_NONE,
    SSA_TOUCH_GRAB,
    SSA_TOUCH_PROX,
    SSA_TOUCH_PHYSICS
} ssa_touch;

/* How a voice with a position carries. Beyond min_distance its gain is (min_distance / distance)
 * ^ rolloff, and it fades to silence at max_distance, which may be infinite. */
typedef struct ssa_falloff {
    float min_distance, max_distance, rolloff;
    float doppler; /* 0 for none, 1 for natural, up to 10; speed is derived from movement */
    uint8_t reserved[8];
} ssa_falloff;

/* Full level within `inner` degrees (the whole width) and outer_gain beyond `outer`. */
typedef struct ssa_cone {
    ssa_vec3 direction; /* all zeros for no cone */
    float inner, outer, outer_gain;
    uint8_t reserved[8];
} ssa_cone;

typedef struct ssa_play_params {
    double start;                /* where in the sound to begin */
    double loop_start, loop_end; /* a loop_end of 0 is the end of the clip */
    double at; /* when to begin, in seconds of the audio clock; if past, at once */
    /* Or begin exactly when the voice `after` reaches after_time on its timeline, or ends if that
     * is sooner. If it is already further on, join in step with it. By default after_time is
     * infinite, which queues this voice behind that one. */
    ssa_voice after;
    double after_time;
    ssa_bus bus;
    int32_t priority; /* higher keeps its place first; among equals, the louder does */
    float gain, rate;
    float fade_in; /* equal-power */
    ssa_vec3 position;
    ssa_falloff falloff;
    ssa_cone cone;
    float pressure;  /* at the source */
    int32_t touch;   /* an ssa_touch */
    bool loop;       /* not for a stream that you write: keep writing instead */
    bool positioned; /* without it, position, falloff and cone play no part */
    bool hazard;     /* the resynthesizer picks it up */
    bool paused;
    float pan;       /* without a position: -1 turns the right off, and 1 the left */
    ssa_point point; /* is added to `position` */
    uint32_t times;  /* above 0, a loop ends after this many passes */
    float occlusion; /* how many walls it is behind: each makes it quieter and duller */
    float cutoff;    /* Hz, of its own low-pass, or 0 for none */
    float spread;    /* from a point (0) to no direction at all (1) */
    float pickup;    /* begins this much of the timeline of `after` before its after_time or end */
    uint8_t reserved[20];
} ssa_play_params;

/* Plays now, at gain and rate 1, with no loop or position. The falloff is from 2 m to 100 m. */
SSA_API ssa_play_params ssa_default_play_params(void);

/* `voice` may be null. */
SSA_API ssa_result ssa_play(ssa_engine *engine, ssa_clip *clip, const ssa_play_params *params,
                            ssa_voice *voice);
SSA_API ssa_result ssa_play_stream(ssa_engine *engine, ssa_stream *stream,
                                   const ssa_play_params *params, ssa_voice *voice);

SSA_API ssa_result ssa_voice_set_gain(ssa_engine *engine, ssa_voice voice, float gain,
                                      float seconds);

/* A rate glides over 40 ms, so that a sweep is the same at any frame rate from 25 a second up. */
SSA_API ssa_result ssa_voice_set_rate(ssa_engine *engine, ssa_voice voice, float rate);

/* The same, over `seconds` if that is longer. */
SSA_API ssa_result ssa_voice_glide_rate(ssa_engine *engine, ssa_voice voice, float rate,
                                        float seconds);

SSA_API ssa_result ssa_voice_set_pan(ssa_engine *engine, ssa_voice voice, float pan);
SSA_API ssa_result ssa_voice_set_priority(ssa_engine *engine, ssa_voice voice, int32_t priority);
SSA_API ssa_result ssa_voice_set_paused(ssa_engine *engine, ssa_voice voice, bool paused);
SSA_API ssa_result ssa_voice_set_falloff(ssa_engine *engine, ssa_voice voice,
                                         const ssa_falloff *falloff);
SSA_API ssa_result ssa_voice_set_cone(ssa_engine *engine, ssa_voice voice, const ssa_cone *cone);
SSA_API ssa_result ssa_voice_set_pressure(ssa_engine *engine, ssa_voice voice, float pressure);
SSA_API ssa_result ssa_voice_set_hazard(ssa_engine *engine, ssa_voice voice, bool hazard);
SSA_API ssa_result ssa_voice_set_touch(ssa_engine *engine, ssa_voice voice, ssa_touch touch);

/* Occlusion muffles only what goes to the voice's own bus: touch and resynthesis pass through. */
SSA_API ssa_result ssa_voice_set_occlusion(ssa_engine *engine, ssa_voice voice, float occlusion);
SSA_API ssa_result ssa_voice_set_cutoff(ssa_engine *engine, ssa_voice voice, float hz);
SSA_API ssa_result ssa_voice_set_spread(ssa_engine *engine, ssa_voice voice, float spread);

/* Null takes the position away. The voice stays on its bus. */
SSA_API ssa_result ssa_voice_set_position(ssa_engine *engine, ssa_voice voice,
                                          const ssa_vec3 *position);

/* Sets many positions, gains or rates in one call. */
SSA_API ssa_result ssa_move(ssa_engine *engine, const ssa_voice *voices, const ssa_vec3 *positions,
                            uint32_t count);
SSA_API ssa_result ssa_move_points(ssa_engine *engine, const ssa_voice *voices,
                                   const ssa_point *positions, uint32_t count);
/* The same from an array for each axis, in your own units, which `scale` turns into metres. */
SSA_API ssa_result ssa_move_axes(ssa_engine *engine, const ssa_voice *voices, const double *xs,
                                 const double *ys, const double *zs, const ssa_point *scale,
                                 uint32_t count);
SSA_API ssa_result ssa_set_gains(ssa_engine *engine, const ssa_voice *voices, const float *gains,
                                 uint32_t count);
SSA_API ssa_result ssa_set_rates(ssa_engine *engine, const ssa_voice *voices, const float *rates,
                                 uint32_t count);

/* Crosses to `time` on the timeline. A stream that you write can only skip ahead, as far as has
 * been written: to seek in one, write on from the new place and skip to the first of those frames.
 */
SSA_API ssa_result ssa_voice_seek(ssa_engine *engine, ssa_voice voice, double time);

/* Fades out with equal power, and ends. With 0 seconds, as fast as it can without a click.
 * A later pause holds the fade. A voice that is paused already ends at once. */
SSA_API ssa_result ssa_voice_stop(ssa_engine *engine, ssa_voice voice, float fade);

/* The same, once the voice reaches `time` on its timeline. With 0 seconds it ends on that very
 * frame, unfaded, for another voice to carry on from. An infinite time takes the call back. */
SSA_API ssa_result ssa_voice_stop_at(ssa_engine *engine, ssa_voice voice, double time, float fade);

/* Ends the voice with the pass of its loop that it is in, or that a later seek takes it to.
 * ssa_voice_stop_at takes the call back. */
SSA_API ssa_result ssa_voice_end_loop(ssa_engine *engine, ssa_voice voice);

typedef struct ssa_voice_status {
    double time;    /* the place in the sound */
    double elapsed; /* the place on the timeline */
    ssa_vec3 position;
    float gain, rate;
    /* As they will be once all glides have landed: */
    float distance;     /* by its way */
    float falloff;      /* what distance, the cone and its way's gain leave of it */
    float bus_send;     /* the gain into its own bus */
    float resynth_send; /* into the resynth bus */
    float touch_send;   /* into its touch bus */
    float pressure;
    ssa_bus bus;
    int32_t touch;
    bool playing;  /* false once it has ended, and then the rest is all zeros */
    bool started;  /* false while it waits for its time */
    bool stopping; /* it has been told to stop, or only its tails are left */
    bool paused, positioned, hazard, is_virtual;
    bool layered;                /* then its bus, falloff and sends are its loudest layer's */
    uint32_t layers;             /* how many it has now */
    double loop_start, loop_end; /* 0 with no loop; the end is infinite until it is known */
    bool waiting; /* it has not started, and the audio thread has found that it is not yet due */
    uint8_t unused[3];
    float occlusion; /* its own and its way's together */
    float cutoff;    /* the lower of its own and that which the occlusion leaves */
    float share; /* what is left of its gain, if it started among copies of itself; otherwise 1 */
    uint8_t reserved[16];
} ssa_voice_status;

SSA_API ssa_result ssa_get_voice(const ssa_engine *engine, ssa_voice voice,
                                 ssa_voice_status *status);

/* Gives each voice's priority, and its gain to the output by its loudest route and layer, once all
 * glides have landed. The gain is -1 for one that has ended or has been told to stop. */
SSA_API ssa_result ssa_weigh_voices(const ssa_engine *engine, const ssa_voice *voices, float *gains,
                                    int32_t *priorities, uint32_t count);

/* Of the voices that are given the same `cap`, which is any number, the `count` most important are
 * heard and the rest are virtual. A count of 0 takes it back. Layers of one voice that are given
 * the same cap count as one. Among equals the newest is heard or, with `keep_oldest`, the oldest.
 */
SSA_API ssa_result ssa_voice_set_cap(ssa_engine *engine, ssa_voice voice, uint64_t cap,
                                     uint32_t count, bool keep_oldest);

/* Takes up to `capacity` voices that have ended, oldest first. Every voice is reported once, and
 * no layer is. You need never call this: only the last 2 * SSA_MAX_LIVE_VOICES reports are kept. */
SSA_API ssa_result ssa_poll_ended(ssa_engine *engine, ssa_voice *voices, uint32_t capacity,
                                  uint32_t *count);

/* ---- Layers ----
 *
 * Several sounds can play as one voice, with one place, gain, rate, pause, stop and timeline. Every
 * call above reaches all of them. The timeline keeps pace with one layer, the lead, and has its
 * loop. The voice waits while any layer's stream is dry, so they cannot part, and ends with the
 * last of them.
 *
 * Each layer has a handle too. Gain, rate, pan, priority, falloff, occlusion, cutoff, spread, stop
 * and stop_at given to that apply to the layer alone, and other changes to the whole voice. Its
 * gain and rate multiply with the voice's, and its stop_at is on the voice's timeline. A layer that
 * has played out is not `playing`, though a seek can bring it back. A seek also makes at once the
 * changes that waited for their time: each `enter`, and each layer's stop_at.
 *
 * The voice and each of its layers count towards SSA_MAX_LIVE_VOICES.
 */

typedef struct ssa_layer {
    ssa_clip *clip; /* one of these two */
    ssa_stream *stream;
    double delay; /* the place on the timeline at which its sound begins */
    double enter; /* it is unheard before this place, and then joins in step; if past, at once */
    double loop_start, loop_end;
    ssa_bus bus; /* SSA_BUS_AUTO is the one in the voice's params */
    float gain, rate;
    float fade_in;
    uint32_t times; /* above 0, its loop ends after this many passes */
    bool loop;
    bool from_start; /* `delay` counts from where it enters, so that none of it is missed */
    bool leads;      /* it takes the lead as it enters; the first layer leads in any case */
    /* With a loop, 1 plays only what follows loop_end in the sound, over each next pass. Give it
     * beside a layer that is the same but for this. 2 plays what is left for the pass after.
     * It rings on if end_loop, or a stop_at with no fade, ends the voice within 2 ms of the end of
     * a pass. A voice that is to come after this one's end starts there, over it. */
    uint8_t tail;
    uint8_t reserved[56];
} ssa_layer;

/* Plays once, on the voice's bus, at gain and rate 1. */
SSA_API ssa_layer ssa_default_layer(void);

/* The loop in `params` plays no part. `voice` and `handles`, one for each layer, may be null. */
SSA_API ssa_result ssa_play_layers(ssa_engine *engine, const ssa_layer *layers, uint32_t count,
                                   const ssa_play_params *params, ssa_voice *voice,
                                   ssa_voice *handles);

/* Adds to a voice from ssa_play_layers. `handle` may be null, and gets 0 if the voice has ended. */
SSA_API ssa_result ssa_add_layer(ssa_engine *engine, ssa_voice voice, const ssa_layer *layer,
                                 ssa_voice *handle);

/* An open voice keeps time in silence once its layers have ended, and waits for more. */
SSA_API ssa_result ssa_voice_set_open(ssa_engine *engine, ssa_voice voice, bool open);

/* Writes the handles of as many of a voice's layers as fit. Its status says how many it has. */
SSA_API ssa_result ssa_get_layers(const ssa_engine *engine, ssa_voice voice, ssa_voice *handles,
                                  uint32_t capacity);

/* ---- Ways and reverbs ----
 *
 * The core knows no walls or doors. A host that does tells it the way that each sound takes, and
 * which reverbs can be heard. Every change glides.
 */

/* How sound gets to the listener. Like occlusion, it takes nothing from touch or resynthesis. */
typedef struct ssa_way {
    ssa_point toward; /* it seems to come from this direction, such as a door's */
    float length;     /* and from this far; 0 for its own position, or none if it has none */
    float gain;       /* 0 to 1: what thin air leaves. The resynthesizer makes up for the rest */
    float occlusion;  /* these two add to the voice's own */
    float spread;
    uint32_t reverb;  /* your number for the reverb that it rings in, or 0 for none */
    ssa_vec3 leaving; /* the direction in which it leaves its source, for a cone; or all zeros */
    uint8_t reserved[8];
} ssa_way;

/* The straight way, which a voice starts with: a gain of 1, and the rest zeros. */
SSA_API ssa_way ssa_default_way(void);

SSA_API ssa_result ssa_set_ways(ssa_engine *engine, const ssa_voice *voices, const ssa_way *ways,
                                uint32_t count);

/* A reverb takes the voices on the air bus, or below it, whose way has its number. They ring at the
 * same level wherever they are within their range, and before any occlusion. It returns on the air
 * bus by its own way: all around with a length of 0, and otherwise as a voice would from there. */
typedef struct ssa_reverb {
    ssa_way way; /* `reverb` is its number */
    float decay; /* the seconds in which it falls by 60 dB, from 0.1 to 30 */
    uint8_t reserved[28];
} ssa_reverb;

/* Replaces the list of reverbs, of up to SSA_MAX_REVERBS. One that stays in it keeps its tail. The
 * SSA_RUNNING_REVERBS most audible run, and the others cost nothing. */
SSA_API ssa_result ssa_set_reverbs(ssa_engine *engine, const ssa_reverb *reverbs, uint32_t count);

/* ---- Looking inside ---- */

/* Writes the handles of as many live voices as fit, with no layers, and gives how many are live. */
SSA_API ssa_result ssa_list_voices(const ssa_engine *engine, ssa_voice *voices, uint32_t capacity,
                                   uint32_t *count);

/* Your own words for a voice, which the core only keeps. */
typedef struct ssa_label {
    uint64_t entity;
    char name[SSA_LABEL_BYTES]; /* ended by a 0 */
    uint8_t reserved[24];
} ssa_label;

SSA_API ssa_result ssa_voice_set_label(ssa_engine *engine, ssa_voice voice, const ssa_label *label);

/* Gives all zeros for a voice that has no label, or has ended. */
SSA_API ssa_result ssa_get_label(const ssa_engine *engine, ssa_voice voice, ssa_label *label);

/* A voice as it is heard now. The powers of its routes and layers add, and all but the first two
 * figures are of the loudest. Those two leave out its pan, and what filters take away. */
typedef struct ssa_voice_meter {
    float level;       /* the peak of its sound within 25 ms or so, as that reaches the output */
    float output_gain; /* every fade, loss, fader, duck and compressor on its way there */
    float cutoff;      /* Hz, of the lowest low-pass on its way */
    float time, distance, max_distance;
    ssa_vec3 position;
    ssa_bus bus;
    bool playing; /* false once it has ended, and then the rest is all zeros */
    bool positioned, paused, is_virtual;
    uint8_t reserved[20];
} ssa_voice_meter;

SSA_API ssa_result ssa_meter_voices(const ssa_engine *engine, const ssa_voice *voices,
                                    ssa_voice_meter *meters, uint32_t count);

typedef struct ssa_bus_meter {
    float level;       /* the peak of its output, falling 60 dB a second */
    float rms;         /* of all its channels together, over the last 0.3 s or so */
    float compressed;  /* the gain that its compressor leaves it now, before make-up */
    float makeup;      /* the gain after that */
    float ducked;      /* the gain that ducking leaves it now */
    float output_gain; /* all gains from its voices to the output, those of the buses above too */
    uint8_t reserved[40];
} ssa_bus_meter;

/* The limiter's is of the output itself, and its `compressed` takes in the ceiling. */
SSA_API ssa_result ssa_meter_bus(const ssa_engine *engine, ssa_bus bus, ssa_bus_meter *meter);

/* The output's loudness by ITU-R BS.1770, in LUFS, which is renewed every 0.1 s. Silence is
 * -INFINITY. Every surround channel counts 1.5 dB more, and the LFE not at all. */
typedef struct ssa_loudness {
    float momentary, short_term; /* of the last 0.4 s, and of the last 3 s */
    float integrated;            /* since the meter started, gated */
    float true_peak_db;          /* since then too */
    float momentary_peak_db;     /* the true peak of the last 0.4 s */
    uint8_t reserved[44];
} ssa_loudness;

/* Starts a meter, at the next commit. It costs the audio thread time until it is stopped, and then
 * its number may be given out again. */
SSA_API ssa_result ssa_start_loudness(ssa_engine *engine, uint32_t *meter);
SSA_API ssa_result ssa_stop_loudness(ssa_engine *engine, uint32_t meter);
SSA_API ssa_result ssa_get_loudness(const ssa_engine *engine, uint32_t meter,
                                    ssa_loudness *loudness);

#ifdef __cplusplus
}
#endif
#endif
