/* The control side of an engine. Calls edit a draft, and a commit posts what they changed. */
#ifndef SSA_ENGINE_H
#define SSA_ENGINE_H

#include "audio/mixer.h"

enum { ENDINGS_KEPT = 2 * SSA_MAX_LIVE_VOICES };

typedef struct ssa_bus_record {
    char name[SSA_BUS_NAME_BYTES];
    float rate; /* these are its own */
    bool paused, muted, solo;
} ssa_bus_record;

struct ssa_engine {
    ssa_mixer mixer;
    ssa_mailbox mailbox;
    ssa_arena arena;
    ssa_packet draft;
    uint64_t random;
    ssa_bus_record buses[SSA_MAX_BUSES];

    ssa_voice *occupants; /* by slot; 0 in a free one */
    bool *has_position;   /* by slot: one of its own. A move then need not fetch its settings */
    uint16_t *free_slots;
    uint32_t slots_used, free_count; /* ever, and of those now */
    uint64_t plays, sources_played;  /* the second leaves out groups */
    ssa_voice_settings ended_voice;  /* takes the changes to any voice that has gone */

    ssa_label *labels; /* by slot; made when the first is set */

    ssa_voice *endings; /* a ring of the reports that the host has yet to take */
    uint64_t endings_written, endings_read;
    uint64_t reclaimed; /* of the mailbox's ended slots */
};

/* False for NaN. */
static inline bool in_range(double value, double lowest, double highest) {
    return value >= lowest && value <= highest;
}

static inline bool is_within(float value, float lowest, float highest) {
    return value >= lowest && value <= highest;
}

static const float SSA_QUANTITIES[SSA_QUANTITY_COUNT][2] = {
    [SSA_QUANTITY_GAIN] = {0, SSA_MAX_GAIN},
    [SSA_QUANTITY_RATE] = {1.0f / SSA_MAX_SLOWDOWN, SSA_MAX_RATE},
    [SSA_QUANTITY_PAN] = {-1, 1},
    [SSA_QUANTITY_SECONDS] = {0, (float)SSA_MAX_SECONDS},
    [SSA_QUANTITY_COORDINATE] = {-1e15f, 1e15f}, /* the square of any distance is finite */
    [SSA_QUANTITY_MIN_DISTANCE] = {1e-9f, 1e15f},
    [SSA_QUANTITY_ROLLOFF] = {0, 10},
    [SSA_QUANTITY_DOPPLER] = {0, 10},
    [SSA_QUANTITY_LOOKAHEAD] = {0, 0.02f},
    [SSA_QUANTITY_DUCK_DB] = {0, 120},
    [SSA_QUANTITY_OCCLUSION] = {0, 10},
    [SSA_QUANTITY_CUTOFF] = {20, SSA_CUTOFF_OPEN},
    [SSA_QUANTITY_DECAY] = {0.1f, 30},
};

static inline bool is_quantity(ssa_quantity quantity, float value) {
    return is_within(value, SSA_QUANTITIES[quantity][0], SSA_QUANTITIES[quantity][1]);
}

static inline bool is_gain(float gain) { return is_quantity(SSA_QUANTITY_GAIN, gain); }
static inline bool is_rate(float rate) { return is_quantity(SSA_QUANTITY_RATE, rate); }
static inline bool is_time(double seconds) { return in_range(seconds, 0, SSA_MAX_SECONDS); }
static inline bool is_fade(float seconds) { return is_time((double)seconds); }

static inline bool is_cutoff(float hz) { return hz > 0 && isfinite(hz); }

static inline float within_cutoffs(float hz) {
    return clamp(hz, SSA_QUANTITIES[SSA_QUANTITY_CUTOFF][0], SSA_CUTOFF_OPEN);
}

static inline ssa_point point_of(ssa_vec3 v) {
    return (ssa_point){(double)v.x, (double)v.y, (double)v.z};
}

static inline bool is_place(ssa_vec3 v) {
    float most = SSA_QUANTITIES[SSA_QUANTITY_COORDINATE][1];
    return (fabsf(v.x) <= most) & (fabsf(v.y) <= most) & (fabsf(v.z) <= most);
}

static inline ssa_vec3 vec3_of(ssa_point p) {
    return (ssa_vec3){(float)p.x, (float)p.y, (float)p.z};
}

static inline bool is_bus(const ssa_engine *engine, ssa_bus bus) {
    return bus >= 0 && (uint32_t)bus < engine->draft.scene.bus_count;
}

/* All zeros for a vector with no length. */
ssa_vec3 ssa_normalised(ssa_vec3 v);

/* The draft of a voice that has not been reclaimed, or null. */
static inline ssa_voice_settings *ssa_find_voice(const ssa_engine *engine, ssa_voice voice) {
    uint32_t slot = ssa_slot_of(voice);
    bool live = voice && slot < engine->slots_used && engine->occupants[slot] == voice;
    return live ? &engine->draft.voices[slot] : NULL;
}

/* The layer that follows a group, or another layer, in the group's list. */
static inline ssa_voice_settings *ssa_next_layer(const ssa_engine *engine,
                                                 const ssa_voice_settings *before) {
    return ssa_find_voice(engine, before->next_layer);
}

/* Frees the slots and sources of the voices that the audio thread has finished with. */
void ssa_reclaim_voices(ssa_engine *engine);

/* ssa_add_bus without the rules that the built-in buses are exempt from. */
ssa_result ssa_append_bus(ssa_engine *engine, const ssa_bus_config *config);

/* The faders, as last set, of the buses that the host has added, from this one up. */
float ssa_added_gain(const ssa_engine *engine, ssa_bus bus);

/* Readies headphones with this head or, for null, the built-in one. */
ssa_result ssa_prepare_head(ssa_engine *engine, const ssa_head *head);

/* Whether a mix keeps the built-in buses where they belong. */
bool ssa_has_builtin_buses(const ssa_mix *mix);

#endif
