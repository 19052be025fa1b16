/* The calls for headphones, walls, ways and reverbs. */
#include <string.h>

#include "audio/binaural.h"
#include "audio/reverbs.h"
#include "control/voice_calls.h"
#include "dsp/kemar.h"

/* Keeps what has been taken from the arena, and lets a later call try again. */
static ssa_result short_of_memory(ssa_engine *engine) {
    engine->arena.failed = false;
    return SSA_ERROR_MEMORY;
}

ssa_result ssa_prepare_head(ssa_engine *engine, const ssa_head *head) {
    const ssa_format *format = &engine->mixer.stage.format;
    if (format->channels != 2) return SSA_OK;
    ssa_arena for_now = {0};
    ssa_head kemar;
    if (head || ssa_kemar_head(&kemar, &for_now))
        engine->draft.scene.binaural = ssa_binaural_create(
            format, head ? head : &kemar, engine->mixer.ranking.max_voices, &engine->arena);
    ssa_arena_free(for_now);
    return engine->draft.scene.binaural ? SSA_OK : short_of_memory(engine);
}

ssa_result ssa_set_headphones(ssa_engine *engine, bool headphones) {
    if (!engine) return SSA_ERROR_NULL;
    bool unprepared = headphones && !engine->draft.scene.binaural;
    if (unprepared && ssa_prepare_head(engine, NULL)) return SSA_ERROR_MEMORY;
    engine->draft.scene.scene.headphones = headphones;
    engine->draft.scene_changed = true;
    return SSA_OK;
}

ssa_result ssa_voice_set_occlusion(ssa_engine *engine, ssa_voice voice, float occlusion) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_quantity(SSA_QUANTITY_OCCLUSION, occlusion)) return SSA_ERROR_OCCLUSION;
    EDIT_EACH (each, engine, voice) {
        each->placement.occlusion = occlusion;
        each->placement.is_shaped |= occlusion > 0;
    }
    return SSA_OK;
}

ssa_result ssa_voice_set_cutoff(ssa_engine *engine, ssa_voice voice, float hz) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_cutoff(hz)) return SSA_ERROR_CUTOFF;
    EDIT_EACH (each, engine, voice) {
        each->placement.cutoff = within_cutoffs(hz);
        each->placement.is_shaped |= hz < SSA_CUTOFF_OPEN;
    }
    return SSA_OK;
}

ssa_result ssa_voice_set_spread(ssa_engine *engine, ssa_voice voice, float spread) {
    if (!engine) return SSA_ERROR_NULL;
    if (!is_within(spread, 0, 1)) return SSA_ERROR_SPREAD;
    EDIT_EACH (each, engine, voice) {
        each->placement.spread = spread;
        each->placement.is_shaped |= spread > 0;
    }
    return SSA_OK;
}

ssa_way ssa_default_way(void) { return (ssa_way){.gain = 1}; }

static bool is_way(const ssa_way *way) {
    return is_place(vec3_of(way->toward)) && is_place(way->leaving) && way->length >= 0 &&
           is_quantity(SSA_QUANTITY_COORDINATE, way->length) && is_within(way->gain, 0, 1) &&
           is_quantity(SSA_QUANTITY_OCCLUSION, way->occlusion) && is_within(way->spread, 0, 1);
}

static bool same_way(const ssa_way *a, const ssa_way *b) {
    return a->length == b->length && (a->length == 0 || same_place(a->toward, b->toward)) &&
           a->gain == b->gain && a->occlusion == b->occlusion && a->spread == b->spread &&
           a->reverb == b->reverb && same_direction(a->leaving, b->leaving);
}

ssa_result ssa_set_ways(ssa_engine *engine, const ssa_voice *voices, const ssa_way *ways,
                        uint32_t count) {
    if (!engine || (count && (!voices || !ways))) return SSA_ERROR_NULL;
    for (uint32_t i = 0; i < count; i++)
        if (!is_way(&ways[i])) return SSA_ERROR_WAY;
    for (uint32_t i = 0; i < count; i++) {
        ssa_voice_settings *voice = ssa_find_voice(engine, voices[i]);
        if (voice && voice->group) voice = ssa_find_voice(engine, voice->group);
        if (!voice || same_way(&voice->placement.way, &ways[i])) continue;
        ssa_slot_set_add(&engine->draft.rerouted_voices, ssa_slot_of(voice->id));
        for (ssa_voice_settings *each = voice; each; each = ssa_next_layer(engine, each)) {
            each->placement.way = ways[i];
            each->placement.is_shaped = true;
        }
    }
    return SSA_OK;
}

static ssa_result check_reverbs(const ssa_reverb *reverbs, uint32_t count) {
    if (count > SSA_MAX_REVERBS) return SSA_ERROR_REVERB;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_way(&reverbs[i].way)) return SSA_ERROR_WAY;
        bool valid = reverbs[i].way.reverb && is_quantity(SSA_QUANTITY_DECAY, reverbs[i].decay);
        for (uint32_t before = 0; before < i; before++)
            valid &= reverbs[before].way.reverb != reverbs[i].way.reverb;
        if (!valid) return SSA_ERROR_REVERB;
    }
    return SSA_OK;
}

ssa_result ssa_set_reverbs(ssa_engine *engine, const ssa_reverb *reverbs, uint32_t count) {
    if (!engine || (count && !reverbs)) return SSA_ERROR_NULL;
    ssa_result result = check_reverbs(reverbs, count);
    ssa_packet *draft = &engine->draft;
    if (result || count + draft->scene.reverb_count == 0) return result;
    if (!draft->scene.reverbs)
        draft->scene.reverbs = ssa_reverbs_create(&engine->mixer.stage.format, &engine->arena);
    if (!draft->scene.reverbs) return short_of_memory(engine);
    if (count) memcpy(draft->reverbs, reverbs, count * sizeof *reverbs);
    draft->scene.reverb_count = count;
    draft->reverbs_changed = true;
    return SSA_OK;
}
