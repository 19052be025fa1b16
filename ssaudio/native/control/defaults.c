/* Every number of the mix, and the range that each may take. */
#include "control/engine.h"

typedef struct number {
    float usual, lowest, highest;
} number;

static const number PARAMS[SSA_PARAM_COUNT] = {
    [SSA_PARAM_GAIN] = {1, 0, SSA_MAX_GAIN},
    [SSA_PARAM_TRIM] = {1, 0, SSA_MAX_GAIN},
    [SSA_PARAM_CUTOFF] = {SSA_CUTOFF_OPEN, 10, SSA_MAX_ENGINE_RATE / 2.0f},
    [SSA_PARAM_FILTER_MIX] = {1, 0, 1},
    [SSA_PARAM_ROOM_SEND] = {0, 0, 10},
    [SSA_PARAM_CHORUS_SEND] = {0, 0, 10},
    [SSA_PARAM_THRESHOLD_DB] = {0, -100, 0},
    [SSA_PARAM_KNEE_DB] = {6, 0, 40},
    [SSA_PARAM_RATIO] = {1, 1, 100},
    [SSA_PARAM_ATTACK] = {0.005f, 0, 1},
    [SSA_PARAM_RELEASE] = {0.15f, 0, 5},
    [SSA_PARAM_GLITCH] = {0, 0, 1},
    [SSA_PARAM_GLITCH_STEPS] = {8, 0.1f, 100},
    [SSA_PARAM_GLITCH_DEGRADE] = {1, 0, 1},
    [SSA_PARAM_GLITCH_FLANGE] = {1, 0, 1},
    [SSA_PARAM_GLITCH_STUTTER] = {1, 0, 1},
    [SSA_PARAM_GLITCH_BEEP] = {1, 0, 1},
    [SSA_PARAM_GLITCH_MIN_BITS] = {6, 1, 24},
    [SSA_PARAM_GLITCH_MAX_BITS] = {12, 1, 24},
    [SSA_PARAM_GLITCH_MIN_RATE] = {4000, 100, SSA_MAX_ENGINE_RATE},
    [SSA_PARAM_GLITCH_MAX_RATE] = {16000, 100, SSA_MAX_ENGINE_RATE},
    [SSA_PARAM_GLITCH_MIN_FLANGE] = {0.001f, 0.0001f, SSA_LONGEST_FLANGE},
    [SSA_PARAM_GLITCH_MAX_FLANGE] = {0.008f, 0.0001f, SSA_LONGEST_FLANGE},
    [SSA_PARAM_GLITCH_MIN_STUTTER] = {0.02f, 0.002f, SSA_LONGEST_STUTTER},
    [SSA_PARAM_GLITCH_MAX_STUTTER] = {0.06f, 0.002f, SSA_LONGEST_STUTTER},
    [SSA_PARAM_GLITCH_MIN_BEEP] = {800, 20, 10000},
    [SSA_PARAM_GLITCH_MAX_BEEP] = {3000, 20, 10000},
    [SSA_PARAM_MAKEUP_DB] = {0, -60, 40},
    [SSA_PARAM_AUTO_MAKEUP] = {1, 0, 1},
    [SSA_PARAM_HIGHPASS] = {SSA_HIGHPASS_OPEN, SSA_HIGHPASS_OPEN, 20000},
    [SSA_PARAM_DRIVE] = {0, 0, 1},
    [SSA_PARAM_ECHO_TIME] = {0.25f, 0.01f, LONGEST_ECHO},
    [SSA_PARAM_ECHO_FEEDBACK] = {0.3f, 0, 0.95f},
    [SSA_PARAM_ECHO_MIX] = {0, 0, 1},
    [SSA_PARAM_EQ1_HZ] = {100, 20, 20000},
    [SSA_PARAM_EQ1_GAIN_DB] = {0, -36, 24},
    [SSA_PARAM_EQ1_Q] = {1, 0.1f, 30},
    [SSA_PARAM_EQ2_HZ] = {500, 20, 20000},
    [SSA_PARAM_EQ2_GAIN_DB] = {0, -36, 24},
    [SSA_PARAM_EQ2_Q] = {1, 0.1f, 30},
    [SSA_PARAM_EQ3_HZ] = {2000, 20, 20000},
    [SSA_PARAM_EQ3_GAIN_DB] = {0, -36, 24},
    [SSA_PARAM_EQ3_Q] = {1, 0.1f, 30},
    [SSA_PARAM_EQ4_HZ] = {8000, 20, 20000},
    [SSA_PARAM_EQ4_GAIN_DB] = {0, -36, 24},
    [SSA_PARAM_EQ4_Q] = {1, 0.1f, 30},
};

#define TUNING(field) #field, offsetof(ssa_tuning, field)
#define LEVEL(field, n) #field, offsetof(ssa_tuning, field) + (n) * sizeof(float)

static const struct tuning_number {
    char name[20];
    size_t offset;
    number number;
} TUNINGS[] = {
    {TUNING(master_volume), {0.3f, 0, 1}},
    {TUNING(sfx_volume), {0.8f, 0, 1}},
    {TUNING(music_volume), {0.6f, 0, 1}},
    {TUNING(depth), {0.5f, 0, 1}},
    {TUNING(depth_trim), {0.15f, 0, 1}},
    {TUNING(depth_send), {0.2f, 0, 10}},
    {TUNING(warp_rate), {0.8f, 1.0f / SSA_MAX_SLOWDOWN, 1}},
    {TUNING(warp_cutoff), {400, 10, SSA_CUTOFF_OPEN}},
    {TUNING(warp_filter_mix), {0.5f, 0, 1}},
    {TUNING(warp_smoothing), {0.05f, 0.001f, 10}},
    {TUNING(cutoff_sweep), {0.3f, 0, 60}},
    {TUNING(chorus_left), {0.007f, 0, 0.025f}},
    {TUNING(chorus_right), {0.009f, 0, 0.025f}},
    {TUNING(chorus_swing), {0.002f, 0, 0.025f}},
    {TUNING(chorus_hz), {0.5f, 0, 10}},
    {TUNING(pressure_time), {1.5f, 0.01f, 60}},
    {TUNING(vacuum_cutoff), {200, 10, SSA_CUTOFF_OPEN}},
    {TUNING(rush_gain), {0.8f, 0, SSA_MAX_GAIN}},
    {TUNING(touch_attack), {0.03f, 0, 60}},
    {TUNING(touch_release), {0.15f, 0, 60}},
    {LEVEL(resynth_range, 0), {10, 0, 1e15f}},
    {LEVEL(resynth_range, 1), {20, 0, 1e15f}},
    {LEVEL(resynth_range, 2), {40, 0, 1e15f}},
    {LEVEL(resynth_severity, 0), {1, 0, 1}},
    {LEVEL(resynth_severity, 1), {0.6f, 0, 1}},
    {LEVEL(resynth_severity, 2), {0.3f, 0, 1}},
    {TUNING(edge), {0.1f, 0, 0.99f}},
    {TUNING(speed_of_sound), {343, 1, 1e9f}},
    {TUNING(dialogue_volume), {1, 0, 1}},
    {TUNING(occlusion_db), {12, 0, 120}},
    {TUNING(occlusion_cutoff), {600, 20, SSA_CUTOFF_OPEN}},
    {TUNING(occlusion_time), {0.1f, 0.001f, 60}},
};

enum { TUNING_COUNT = sizeof TUNINGS / sizeof *TUNINGS };

static const struct builtin_bus {
    char name[8];
    ssa_bus parent;
    ssa_slider slider;
} BUSES[SSA_BUILTIN_BUSES] = {
    [SSA_BUS_LIMITER] = {"limiter", -1, SSA_SLIDER_NONE},
    [SSA_BUS_GLUE] = {"glue", SSA_BUS_LIMITER, SSA_SLIDER_NONE},
    [SSA_BUS_GAME] = {"game", SSA_BUS_GLUE, SSA_SLIDER_SFX},
    [SSA_BUS_UI] = {"ui", SSA_BUS_GLUE, SSA_SLIDER_SFX},
    [SSA_BUS_MUSIC] = {"music", SSA_BUS_GLUE, SSA_SLIDER_MUSIC},
    [SSA_BUS_AIR] = {"air", SSA_BUS_GAME, SSA_SLIDER_NONE},
    [SSA_BUS_RESYNTH] = {"resynth", SSA_BUS_GAME, SSA_SLIDER_NONE},
    [SSA_BUS_TOUCH] = {"touch", SSA_BUS_GAME, SSA_SLIDER_NONE},
    [SSA_BUS_GRAB] = {"grab", SSA_BUS_TOUCH, SSA_SLIDER_NONE},
    [SSA_BUS_PROX] = {"prox", SSA_BUS_TOUCH, SSA_SLIDER_NONE},
    [SSA_BUS_PHYSICS] = {"physics", SSA_BUS_TOUCH, SSA_SLIDER_NONE},
};

/* A browser looks ahead 6 ms in each of these, 18 ms in all. Here it is 3.5 ms. */
static const struct compressor {
    float threshold_db, knee_db, ratio, attack, release, lookahead;
} COMPRESSORS[] = {
    [SSA_BUS_LIMITER] = {-1, 0, 20, 0.001f, 0.05f, 0.0015f},
    [SSA_BUS_GLUE] = {-18, 10, 2, 0.02f, 0.2f, 0},
    [SSA_BUS_GAME] = {-12, 6, 8, 0.003f, 0.1f, 0.002f},
    [SSA_BUS_UI] = {-8, 6, 4, 0.005f, 0.15f, 0.002f},
    [SSA_BUS_MUSIC] = {-6, 6, 3, 0.01f, 0.25f, 0.002f},
};

ssa_config ssa_default_config(void) {
    return (ssa_config){.sample_rate = 48000, .channels = 2, .max_voices = 256};
}

ssa_play_params ssa_default_play_params(void) {
    return (ssa_play_params){.after_time = HUGE_VAL,
                             .bus = SSA_BUS_AUTO,
                             .gain = 1,
                             .rate = 1,
                             .falloff = {.min_distance = SSA_USUAL_MIN_DISTANCE,
                                         .max_distance = SSA_USUAL_MAX_DISTANCE,
                                         .rolloff = 1},
                             .cone = {.inner = 90, .outer = 270, .outer_gain = 0.25f},
                             .pressure = 1};
}

ssa_layer ssa_default_layer(void) { return (ssa_layer){.bus = SSA_BUS_AUTO, .gain = 1, .rate = 1}; }

ssa_duck ssa_default_duck(void) {
    return (ssa_duck){
        .amount_db = 9, .attack = 0.01f, .release = 0.25f, .threshold_db = -50, .hold = 0.3f};
}

ssa_bus_config ssa_default_bus_config(void) {
    ssa_bus_config config = {.parent = SSA_BUS_GLUE, .slider = SSA_SLIDER_SFX};
    for (int param = 0; param < SSA_PARAM_CAPACITY; param++)
        config.params[param] = PARAMS[param].usual;
    return config;
}

static void add_duck(ssa_mix *mix, ssa_bus source, ssa_bus target, float amount_db) {
    ssa_duck *duck = &mix->ducks[mix->duck_count++];
    *duck = ssa_default_duck();
    duck->source = source;
    duck->target = target;
    duck->amount_db = amount_db;
    duck->hold = 0;
}

/* What both mixes share: the buses, and all that makes warp and space work. */
static void describe_bare_mix(ssa_mix *mix) {
    memset(mix, 0, sizeof *mix);
    mix->bus_count = SSA_BUILTIN_BUSES;
    mix->ceiling = true;
    for (int bus = 0; bus < SSA_BUILTIN_BUSES; bus++) {
        mix->buses[bus] = ssa_default_bus_config();
        memcpy(mix->buses[bus].name, BUSES[bus].name, sizeof BUSES[bus].name);
        mix->buses[bus].parent = BUSES[bus].parent;
        mix->buses[bus].slider = (int32_t)BUSES[bus].slider;
    }
    for (int i = 0; i < TUNING_COUNT; i++)
        memcpy((char *)&mix->tuning + TUNINGS[i].offset, &TUNINGS[i].number.usual, sizeof(float));
    mix->buses[SSA_BUS_MUSIC].params[SSA_PARAM_CUTOFF] = SSA_REWARD_CUTOFF;
    mix->buses[SSA_BUS_TOUCH].params[SSA_PARAM_CUTOFF] = 800;
    mix->buses[SSA_BUS_RESYNTH].params[SSA_PARAM_GLITCH] = 1;
    add_duck(mix, SSA_BUS_GRAB, SSA_BUS_PROX, 9);
    add_duck(mix, SSA_BUS_PHYSICS, SSA_BUS_GRAB, 12);
    add_duck(mix, SSA_BUS_PHYSICS, SSA_BUS_PROX, 12);
}

ssa_result ssa_flat_mix(ssa_mix *mix) {
    if (!mix) return SSA_ERROR_NULL;
    describe_bare_mix(mix);
    mix->buses[SSA_BUS_MUSIC].params[SSA_PARAM_FILTER_MIX] = 0;
    mix->tuning.master_volume = mix->tuning.sfx_volume = mix->tuning.music_volume = 1;
    mix->tuning.depth_trim = 0;
    return SSA_OK;
}

ssa_result ssa_default_mix(ssa_mix *mix) {
    if (!mix) return SSA_ERROR_NULL;
    describe_bare_mix(mix);
    for (size_t bus = 0; bus < sizeof COMPRESSORS / sizeof *COMPRESSORS; bus++) {
        float *params = mix->buses[bus].params;
        params[SSA_PARAM_THRESHOLD_DB] = COMPRESSORS[bus].threshold_db;
        params[SSA_PARAM_KNEE_DB] = COMPRESSORS[bus].knee_db;
        params[SSA_PARAM_RATIO] = COMPRESSORS[bus].ratio;
        params[SSA_PARAM_ATTACK] = COMPRESSORS[bus].attack;
        params[SSA_PARAM_RELEASE] = COMPRESSORS[bus].release;
        mix->buses[bus].lookahead = COMPRESSORS[bus].lookahead;
    }
    mix->buses[SSA_BUS_GAME].params[SSA_PARAM_CUTOFF] = 2000;
    mix->buses[SSA_BUS_MUSIC].params[SSA_PARAM_TRIM] = 0.7f;
    mix->buses[SSA_BUS_MUSIC].params[SSA_PARAM_FILTER_MIX] = 0.5f;
    mix->buses[SSA_BUS_LIMITER].params[SSA_PARAM_ROOM_SEND] = 0.1f;
    mix->buses[SSA_BUS_LIMITER].params[SSA_PARAM_CHORUS_SEND] = 0.1f;
    mix->wet = true;
    return SSA_OK;
}

ssa_result ssa_param_range(ssa_param param, float *lowest, float *highest) {
    if (!lowest || !highest) return SSA_ERROR_NULL;
    if ((uint32_t)param >= SSA_PARAM_COUNT) return SSA_ERROR_PARAM;
    *lowest = PARAMS[param].lowest;
    *highest = PARAMS[param].highest;
    return SSA_OK;
}

ssa_result ssa_param_default(ssa_param param, float *value) {
    if (!value) return SSA_ERROR_NULL;
    if ((uint32_t)param >= SSA_PARAM_COUNT) return SSA_ERROR_PARAM;
    *value = PARAMS[param].usual;
    return SSA_OK;
}

ssa_result ssa_quantity_range(ssa_quantity quantity, float *lowest, float *highest) {
    if (!lowest || !highest) return SSA_ERROR_NULL;
    if ((uint32_t)quantity >= SSA_QUANTITY_COUNT) return SSA_ERROR_PARAM;
    *lowest = SSA_QUANTITIES[quantity][0];
    *highest = SSA_QUANTITIES[quantity][1];
    return SSA_OK;
}

const char *ssa_tuning_fault(const ssa_tuning *tuning) {
    if (!tuning) return "tuning";
    for (int i = 0; i < TUNING_COUNT; i++) {
        float value;
        memcpy(&value, (const char *)tuning + TUNINGS[i].offset, sizeof value);
        if (!is_within(value, TUNINGS[i].number.lowest, TUNINGS[i].number.highest))
            return TUNINGS[i].name;
    }
    return NULL;
}

bool ssa_has_builtin_buses(const ssa_mix *mix) {
    if (mix->bus_count < SSA_BUILTIN_BUSES) return false;
    for (ssa_bus bus = 0; bus < SSA_BUILTIN_BUSES; bus++) {
        ssa_bus parent = mix->buses[bus].parent;
        bool placed =
            bus <= SSA_BUS_GLUE ? parent == bus - 1 : parent >= SSA_BUS_GLUE && parent < bus;
        if (!placed || strncmp(mix->buses[bus].name, BUSES[bus].name, sizeof BUSES[bus].name) != 0)
            return false;
    }
    return true;
}
