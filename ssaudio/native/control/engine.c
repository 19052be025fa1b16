/* An engine's life, and the calls that cross between its two sides. */
#include "control/engine.h"

#include "dsp/head.h"
#include "model/stream.h"

uint32_t ssa_version(void) {
    return SSA_VERSION_MAJOR * 10000 + SSA_VERSION_MINOR * 100 + SSA_VERSION_PATCH;
}

static ssa_result check_config(const ssa_config *config, const ssa_mix *mix) {
    if (!in_range(config->sample_rate, SSA_MIN_ENGINE_RATE, SSA_MAX_ENGINE_RATE))
        return SSA_ERROR_LIMIT_ENGINE_RATE;
    uint32_t channels = config->channels;
    if (channels != 1 && channels != 2 && channels != 6 && channels != 8)
        return SSA_ERROR_ENGINE_CHANNELS;
    if (!in_range(config->max_voices, 1, SSA_MAX_MIXED_VOICES)) return SSA_ERROR_LIMIT_MIXED_VOICES;
    if (mix->bus_count > SSA_MAX_BUSES) return SSA_ERROR_LIMIT_BUSES;
    if (mix->duck_count > SSA_MAX_DUCKS) return SSA_ERROR_LIMIT_DUCKS;
    if (!ssa_has_builtin_buses(mix)) return SSA_ERROR_BUILTIN_BUSES;
    if (ssa_tuning_fault(&mix->tuning)) return SSA_ERROR_TUNING;
    if (mix->true_peak && !is_within(mix->true_peak_db, -60, 0)) return SSA_ERROR_TRUE_PEAK;
    if (mix->head && !ssa_head_is_valid(mix->head)) return SSA_ERROR_HEAD;
    const ssa_source *room = mix->room ? &mix->room->source : NULL;
    if (room && room->frames > (int64_t)SSA_MAX_ROOM_SECONDS * room->sample_rate)
        return SSA_ERROR_LIMIT_ROOM;
    return SSA_OK;
}

static ssa_result build(ssa_engine *engine, const ssa_config *config, const ssa_mix *mix) {
    const ssa_kernels *kernels = ssa_choose_kernels((ssa_instruction_set)config->instruction_set);
    if (!kernels) return SSA_ERROR_INSTRUCTION_SET;
    ssa_arena *arena = &engine->arena;
    ssa_mailbox_init(&engine->mailbox, arena);
    ssa_packet_init(&engine->draft, arena);
    ssa_mixer_init(&engine->mixer, config, mix, kernels, &engine->mailbox, arena);
    engine->occupants = ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof(ssa_voice));
    engine->has_position = ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof(bool));
    engine->free_slots = ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof(uint16_t));
    engine->endings = ssa_arena_reserve(arena, ENDINGS_KEPT, sizeof(ssa_voice));
    if (arena->failed) return SSA_ERROR_MEMORY;

    const ssa_tuning *tuning = &mix->tuning;
    engine->random = ~config->seed;
    engine->draft.scene.rush_gain = tuning->rush_gain;
    engine->draft.scene.scene = (ssa_scene){.master_volume = tuning->master_volume,
                                            .sfx_volume = tuning->sfx_volume,
                                            .music_volume = tuning->music_volume,
                                            .dialogue_volume = tuning->dialogue_volume,
                                            .depth = tuning->depth,
                                            .pressure = 1,
                                            .forward = {0, 0, -1},
                                            .right = {1, 0, 0}};
    engine->draft.scene.up = (ssa_vec3){0, 1, 0};
    ssa_result result = mix->head ? ssa_prepare_head(engine, mix->head) : SSA_OK;
    for (uint32_t bus = 0; !result && bus < mix->bus_count; bus++)
        result = bus < SSA_BUILTIN_BUSES ? ssa_append_bus(engine, &mix->buses[bus])
                                         : ssa_add_bus(engine, &mix->buses[bus], NULL);
    for (uint32_t i = 0; !result && i < mix->duck_count; i++)
        result = ssa_set_duck(engine, &mix->ducks[i]);
    return result ? result : ssa_commit(engine);
}

static ssa_result create(const ssa_config *config, const ssa_mix *mix, ssa_engine **engine) {
    ssa_result result = check_config(config, mix);
    if (result) return result;
    ssa_arena arena = {0};
    ssa_engine *made = ssa_arena_take(&arena, 1, sizeof *made);
    if (!made) return SSA_ERROR_MEMORY;
    made->arena = arena;
    result = build(made, config, mix);
    if (result)
        ssa_engine_destroy(made);
    else
        *engine = made;
    return result;
}

ssa_result ssa_engine_create(const ssa_config *config, ssa_engine **engine) {
    if (!config || !engine) return SSA_ERROR_NULL;
    if (config->mix) return create(config, config->mix, engine);
    ssa_mix mix;
    ssa_default_mix(&mix);
    return create(config, &mix, engine);
}

void ssa_engine_destroy(ssa_engine *engine) {
    if (!engine) return;
    for (uint32_t slot = 0; slot < engine->slots_used; slot++) {
        ssa_source *source = engine->occupants[slot] ? engine->draft.voices[slot].source : NULL;
        if (!source) continue;
        if (source->is_stream) atomic_store(&ssa_stream_of(source)->voice_ended, true);
        ssa_source_release(source);
    }
    ssa_arena_free(engine->arena);
}

static void unlink_layer(ssa_engine *engine, const ssa_voice_settings *layer) {
    ssa_voice_settings *before = ssa_find_voice(engine, layer->group);
    while (before && before->next_layer != layer->id) before = ssa_next_layer(engine, before);
    if (before) before->next_layer = layer->next_layer;
}

void ssa_reclaim_voices(ssa_engine *engine) {
    uint64_t ended = atomic_load_explicit(&engine->mailbox.ended_count, memory_order_acquire);
    for (; engine->reclaimed < ended; engine->reclaimed++) {
        uint16_t slot = engine->mailbox.ended_slots[engine->reclaimed % SSA_MAX_LIVE_VOICES];
        const ssa_voice_settings *voice = &engine->draft.voices[slot];
        if (voice->kind == VOICE_LAYER)
            unlink_layer(engine, voice);
        else
            engine->endings[engine->endings_written++ % ENDINGS_KEPT] = voice->id;
        engine->occupants[slot] = 0;
        engine->free_slots[engine->free_count++] = slot;
        if (voice->source) ssa_source_release(voice->source);
    }
}

ssa_result ssa_commit(ssa_engine *engine) {
    if (!engine) return SSA_ERROR_NULL;
    ssa_mailbox_post(&engine->mailbox, &engine->draft);
    ssa_reclaim_voices(engine);
    return SSA_OK;
}

ssa_result ssa_poll_ended(ssa_engine *engine, ssa_voice *voices, uint32_t capacity,
                          uint32_t *count) {
    if (!engine || !voices || !count) return SSA_ERROR_NULL;
    ssa_reclaim_voices(engine);
    if (engine->endings_written - engine->endings_read > ENDINGS_KEPT)
        engine->endings_read = engine->endings_written - ENDINGS_KEPT;
    for (*count = 0; *count < capacity && engine->endings_read < engine->endings_written;)
        voices[(*count)++] = engine->endings[engine->endings_read++ % ENDINGS_KEPT];
    return SSA_OK;
}

ssa_result ssa_render(ssa_engine *engine, float *out, uint32_t frames) {
    if (!engine || (!out && frames)) return SSA_ERROR_NULL;
    ssa_mixer_render(&engine->mixer, out, frames);
    return SSA_OK;
}

ssa_result ssa_set_offline(ssa_engine *engine, bool offline) {
    if (!engine) return SSA_ERROR_NULL;
    atomic_store(&engine->mailbox.offline, offline);
    return SSA_OK;
}

uint64_t ssa_frames_rendered(const ssa_engine *engine) {
    return engine ? atomic_load(&engine->mailbox.frames_rendered) : 0;
}

ssa_result ssa_get_stats(const ssa_engine *engine, ssa_stats *stats) {
    if (!engine || !stats) return SSA_ERROR_NULL;
    const ssa_mailbox *mailbox = &engine->mailbox;
    const ssa_stage *stage = &engine->mixer.stage;
    uint32_t voices = (uint32_t)(engine->sources_played - atomic_load(&mailbox->sources_ended));
    *stats = (ssa_stats){
        .voices = voices,
        .virtual_voices = (uint32_t)earlier(atomic_load(&mailbox->virtual_voices), voices),
        .steals = atomic_load(&mailbox->steals),
        .underruns = atomic_load(&mailbox->underruns),
        .instruction_set = (int32_t)stage->format.kernels->instruction_set,
    };
    if (engine->mixer.buses.ceiling.true_peak) stats->latency_frames = TRUE_PEAK_DELAY;
    for (ssa_bus bus = SSA_BUS_GAME; bus >= 0; bus = stage->routes[bus].parent)
        stats->latency_frames += stage->strips[bus]->compressor.delay;
    return SSA_OK;
}
