#include "audio/mixer.h"

#include "audio/binaural.h"
#include "audio/copies.h"
#include "audio/cue.h"
#include "audio/denormals.h"
#include "audio/group.h"
#include "audio/reverbs.h"
#include "audio/shaping.h"
#include "model/stream.h"

void ssa_mixer_init(ssa_mixer *mixer, const ssa_config *config, const ssa_mix *mix,
                    const ssa_kernels *kernels, ssa_mailbox *mailbox, ssa_arena *arena) {
    ssa_stage *stage = &mixer->stage;
    ssa_format *format = &stage->format;
    *format = (ssa_format){.kernels = kernels,
                           .channels = config->channels,
                           .sample_rate = (float)config->sample_rate,
                           .quantum_seconds = QUANTUM / (float)config->sample_rate};
    format->glide = ssa_quanta(format, 0.019f, 1);
    format->declick = ssa_quanta(format, 0.008f, 2);
    stage->tuning = mix->tuning;
    stage->mailbox = mailbox;
    stage->scratch = ssa_arena_take(arena, LONGEST_SPAN, sizeof(float));
    stage->rows = ssa_arena_take(arena, 3, sizeof(ssa_row));
    ssa_resampler_init(&stage->resampler, format, arena);

    size_t live = SSA_MAX_LIVE_VOICES;
    mixer->voices = ssa_arena_reserve(arena, live, sizeof *mixer->voices);
    mixer->shapings = ssa_arena_reserve(arena, live, sizeof *mixer->shapings);
    mixer->waiting.slots = ssa_arena_reserve(arena, live, sizeof(uint16_t));
    mixer->started.slots = ssa_arena_reserve(arena, live, sizeof(uint16_t));
    ssa_parking_init(&mixer->parking, mixer->voices, &mixer->started, arena);
    mixer->ranking.keys = ssa_arena_reserve(arena, live, sizeof(uint64_t));
    mixer->ranking.rivals = ssa_arena_reserve(arena, live, sizeof(ssa_rival));
    mixer->ranking.max_voices = config->max_voices;
    if (!arena->failed) ssa_buses_init(&mixer->buses, stage, mix, config->seed, arena);
}

void ssa_mixer_prepare_slot(ssa_mixer *mixer, uint32_t slot) {
    memset(&mixer->voices[slot], 0, sizeof(ssa_playback));
    mixer->voices[slot].sends.shaping = memset(&mixer->shapings[slot], 0, sizeof(ssa_shaping));
    mixer->parking.parked[slot] = (ssa_parked){0};
    mixer->parking.places[slot] = 0;
    mixer->parking.positions[slot] = (ssa_point){0, 0, 0};
}

static void apply_voice(ssa_mixer *mixer, const ssa_packet *packet, uint32_t slot) {
    ssa_playback *voice = &mixer->voices[slot];
    const ssa_voice_settings *settings = &packet->voices[slot];
    if (settings->id != voice->settings.id) {
        ssa_playback_begin(voice, &mixer->stage, settings, packet->positions[slot]);
        mixer->waiting.slots[mixer->waiting.count++] = (uint16_t)slot;
        ssa_playback *group = &mixer->voices[ssa_slot_of(settings->group)];
        if (settings->group && group->settings.id == settings->group && group->phase != VOICE_ENDED)
            ssa_group_add(group, voice, &mixer->stage);
    } else if (voice->phase != VOICE_ENDED) {
        ssa_unpark(&mixer->parking, &mixer->stage, slot);
        voice->position = packet->positions[slot];
        if (settings->paused != voice->settings.paused) mixer->quanta_until_ranking = 0;
        mixer->ranking.has_caps |= settings->cap_count > 0;
        ssa_playback_change(voice, &mixer->stage, settings);
    }
}

static void place_with_layers(ssa_playback *voice, const ssa_stage *stage) {
    ssa_playback_place(voice, stage);
    if (voice->kind == VOICE_GROUP)
        EACH_LAYER (layer, voice) ssa_playback_place(layer, stage);
}

static void reroute(ssa_playback *voice, const ssa_placement *placement) {
    EACH_PART(part, voice) {
        part->settings.placement.way = placement->way;
        part->settings.placement.is_shaped |= placement->is_shaped;
        if (!part->shares_sends) part->calm_until = SSA_NOT_CALM;
    }
}

/* In each list of slots a layer must follow its group. It is quickest close behind, so only those
 * that are ahead of theirs in the packet wait for a second pass. */
static void apply_voices(ssa_mixer *mixer, const ssa_packet *packet, bool place) {
    const ssa_slot_set *changed = &packet->changed_voices;
    for (int second = 0; second < 2; second++)
        for (uint32_t i = 0; i < changed->count; i++) {
            ssa_voice group = packet->voices[changed->slots[i]].group;
            bool waits = group && ssa_slot_set_place(changed, ssa_slot_of(group)) > i;
            if (waits == second) apply_voice(mixer, packet, changed->slots[i]);
        }
    for (uint32_t i = 0; i < packet->rerouted_voices.count; i++) {
        uint32_t slot = packet->rerouted_voices.slots[i];
        ssa_playback *voice = &mixer->voices[slot];
        if (voice->phase == VOICE_ENDED || voice->kind == VOICE_LAYER) continue; /* a later play */
        ssa_unpark(&mixer->parking, &mixer->stage, slot);
        reroute(voice, &packet->voices[slot].placement);
        if (place) place_with_layers(voice, &mixer->stage);
    }
    for (uint32_t i = 0; i < packet->moved_voices.count; i++) {
        uint32_t slot = packet->moved_voices.slots[i];
        if (mixer->parking.places[slot]) {
            mixer->parking.positions[slot] = packet->positions[slot];
            continue;
        }
        ssa_playback *voice = &mixer->voices[slot];
        voice->position = packet->positions[slot];
        if (place && voice->phase != VOICE_ENDED) place_with_layers(voice, &mixer->stage);
    }
}

static void apply(ssa_mixer *mixer, const ssa_packet *packet) {
    ssa_stage *stage = &mixer->stage;
    const ssa_scene *was = &stage->settings.scene, *is = &packet->scene.scene;
    bool place_all = !same_place(stage->settings.listener, packet->scene.listener) ||
                     !same_direction(was->forward, is->forward) ||
                     !same_direction(was->right, is->right) ||
                     stage->settings.pan_width != packet->scene.pan_width ||
                     was->resynthesizer != is->resynthesizer || was->headphones != is->headphones;
    bool wake_music = was->warp != is->warp, pressure_changes = was->pressure != is->pressure;
    uint64_t retimed = 0; /* a bit for each bus whose pause or rate changes */
    for (uint32_t bus = 0; bus < stage->settings.bus_count; bus++) {
        if (!(packet->changed_buses >> bus & 1)) continue;
        bool pause_changes = packet->buses[bus].paused != stage->strips[bus]->paused;
        if (pause_changes) mixer->quanta_until_ranking = 0;
        mixer->pause_changed |= pause_changes;
        if (pause_changes || packet->buses[bus].rate != stage->strips[bus]->rate)
            retimed |= (uint64_t)1 << bus;
    }

    stage->settings = packet->scene;
    ssa_buses_apply(&mixer->buses, stage, packet);
    apply_voices(mixer, packet, !place_all);
    if (stage->settings.reverbs && (place_all || packet->reverbs_changed))
        ssa_reverbs_apply(stage->settings.reverbs, stage,
                          packet->reverbs_changed ? packet->reverbs : NULL);

    if (retimed) ssa_unpark_buses(&mixer->parking, stage, retimed);
    bool wake_all = pressure_changes || retimed;
    const ssa_slot_list lists[] = {mixer->waiting, mixer->started};
    for (int list = 0; list < 2 && (place_all || wake_music || wake_all); list++)
        for (uint32_t i = 0; i < lists[list].count; i++) {
            ssa_playback *voice = &mixer->voices[lists[list].slots[i]];
            const ssa_placement *placement = &voice->settings.placement;
            if (place_all && (placement->positioned || placement->hazard || placement->is_shaped))
                ssa_playback_place(voice, stage);
            if (wake_all || (wake_music && stage->routes[voice->settings.bus].is_music))
                ssa_playback_wake(voice, stage);
        }
}

static void end_voice(ssa_mixer *mixer, uint32_t slot) {
    ssa_playback *voice = &mixer->voices[slot];
    voice->phase = VOICE_ENDED;
    mixer->virtual_voices -= voice->is_virtual;
    if (voice->sends.is_shaped) ssa_shaping_rest(&voice->sends, &mixer->stage);
    ssa_source *source = voice->settings.source;
    if (source && source->is_stream) atomic_store(&ssa_stream_of(source)->voice_ended, true);
    if (source)
        atomic_fetch_add_explicit(&mixer->stage.mailbox->sources_ended, 1, memory_order_relaxed);
    if (voice->kind == VOICE_GROUP)
        EACH_LAYER (layer, voice) layer->group = NULL;
    ssa_mailbox_report_end(mixer->stage.mailbox, slot);
}

static void report_frame(ssa_mixer *mixer, uint32_t slot) {
    atomic_store_explicit(&mixer->stage.mailbox->reports[slot].frame,
                          mixer->voices[slot].reader.head.frame, memory_order_relaxed);
}

static void report_state(ssa_mixer *mixer, uint32_t slot) {
    const ssa_playback *voice = &mixer->voices[slot];
    uint32_t state = REPORT_STARTED | (voice->is_virtual ? REPORT_VIRTUAL : 0);
    if (ssa_playback_only_rings(voice)) state |= REPORT_RINGING;
    if (voice->kind != VOICE_LAYER)
        state |= voice->seeks_done << REPORT_SEEK_SHIFT;
    else if (ssa_layer_is_idle(voice))
        state = ssa_reader_is_early(&voice->reader) ? REPORT_WAITING : REPORT_ENDED;
    ssa_mailbox *mailbox = mixer->stage.mailbox;
    float pressure = (voice->shares_sends && voice->group ? voice->group : voice)->sends.pressure;
    if (voice->share < 1 || pressure != voice->settings.pressure) {
        state |= REPORT_DETAILED;
        atomic_store_explicit(&mailbox->details[slot].share, voice->share, memory_order_relaxed);
        atomic_store_explicit(&mailbox->details[slot].pressure, pressure, memory_order_relaxed);
    }
    report_frame(mixer, slot);
    atomic_store_explicit(&mailbox->reports[slot].level, voice->level, memory_order_relaxed);
    atomic_store_explicit(&mailbox->reports[slot].state, state, memory_order_release);
}

/* A voice that is queued behind one that was stopped while it waited moves up into its place. */
static ssa_playback *find_awaited(const ssa_mixer *mixer, ssa_playback *voice) {
    while (voice->after) {
        ssa_playback *awaited = &mixer->voices[ssa_slot_of(voice->after)];
        if (awaited->settings.id != voice->after) break;
        if (awaited->phase != VOICE_ENDED) return awaited;
        if (!awaited->fresh || voice->after_frame != SSA_NEVER) break;
        voice->after = awaited->after;
        voice->after_frame = awaited->after_frame;
    }
    return NULL;
}

/* Takes in what may have changed with no commit: a stream's ring, or a group's layers. */
static void refresh(ssa_playback *voice, const ssa_stage *stage) {
    if (voice->kind == VOICE_GROUP) {
        if (voice->reader.head.frame >= voice->calm_until) ssa_group_update(voice, stage);
    } else if (voice->kind == VOICE_PLAIN && voice->settings.source->is_stream) {
        ssa_playback_find_end(voice, stage);
    }
}

static void start_if_due(ssa_mixer *mixer, ssa_playback *voice) {
    const ssa_stage *stage = &mixer->stage;
    if (voice->kind == VOICE_LAYER) {
        if (voice->group && voice->group->phase == VOICE_STARTED) {
            if (!voice->joined) ssa_group_update(voice->group, stage);
            if (voice->group) voice->phase = VOICE_STARTED; /* that drops one that was stopped */
        }
        return;
    }
    /* A stopped voice still starts if it is due now, and its fade is worth hearing. */
    if (ssa_playback_is_leaving(voice, stage) || (voice->fading_out && voice->after)) return;
    ssa_playback *awaited = find_awaited(mixer, voice);
    if (awaited && awaited->phase == VOICE_STARTED) {
        ssa_unpark(&mixer->parking, stage, ssa_slot_of(awaited->settings.id));
        refresh(awaited, stage);
    }
    refresh(voice, stage);
    ssa_cue_voice(voice, awaited, stage);
}

static void start_voices(ssa_mixer *mixer) {
    uint32_t kept = 0, before = mixer->started.count;
    for (uint32_t i = 0; i < mixer->waiting.count; i++) {
        uint16_t slot = mixer->waiting.slots[i];
        ssa_playback *voice = &mixer->voices[slot];
        start_if_due(mixer, voice);
        if (voice->phase == VOICE_STARTED) {
            mixer->started.slots[mixer->started.count++] = slot;
            voice->age = mixer->voices_started++;
            mixer->quanta_until_ranking = 0;
            mixer->ranking.has_caps |= voice->settings.cap_count > 0;
        } else if (voice->kind == VOICE_LAYER ? !voice->group : voice->fading_out) {
            end_voice(mixer, slot);
        } else {
            mixer->waiting.slots[kept++] = slot;
            atomic_store_explicit(&mixer->stage.mailbox->reports[slot].state, REPORT_WAITING,
                                  memory_order_relaxed);
        }
    }
    mixer->waiting.count = kept;
    if (mixer->pause_changed) before = 0; /* a layer can be started, and yet wait for its bus */
    mixer->pause_changed = false;
    if (mixer->started.count - before > 2)
        ssa_share_out_copies(mixer->ranking.rivals, &mixer->stage, mixer->voices,
                             mixer->started.slots + before, mixer->started.count - before);
}

static void rank_voices(ssa_mixer *mixer) {
    bool all_fit = mixer->started.count <= mixer->ranking.max_voices && !mixer->ranking.has_caps;
    if (all_fit && mixer->virtual_voices == 0) return;
    if (mixer->quanta_until_ranking-- > 0) return;
    mixer->quanta_until_ranking = mixer->stage.format.glide;
    mixer->virtual_voices += ssa_rank_voices(&mixer->ranking, &mixer->stage, &mixer->parking);
    ssa_park_voices(&mixer->parking, &mixer->stage);
}

/* Gives false once the voice has ended. A layer has been rendered by its group. */
static bool render_voice(ssa_playback *voice, const ssa_stage *stage) {
    if (voice->kind == VOICE_LAYER) return voice->group;
    if (voice->kind == VOICE_GROUP) return ssa_group_render(voice, stage);
    return ssa_playback_render_changing(voice, stage);
}

enum { CACHE_LINE = 64 };

static inline void prefetch_between(const void *from, const void *to) {
    for (const char *line = from; line < (const char *)to; line += CACHE_LINE) SSA_PREFETCH(line);
}

/* Asks for what a voice will need, as far as its first lines tell. */
static inline void prefetch(const ssa_playback *voice) {
    if (voice->level > 0) ssa_reader_prefetch(&voice->reader);
    if (voice->sends.is_shaped)
        prefetch_between(voice->sends.shaping, &voice->sends.shaping->own.design);
}

static void render_voices(ssa_mixer *mixer) {
    enum { LOOK_AHEAD = 6, FIRST_LINES = 4 * CACHE_LINE };
    uint16_t *slots = mixer->started.slots;
    uint32_t kept = 0, count = mixer->started.count;
    for (uint32_t i = 0; i < count; i++) {
        if (i + 2 * LOOK_AHEAD < count) {
            const ssa_playback *far = &mixer->voices[slots[i + 2 * LOOK_AHEAD]];
            prefetch_between(far, (const char *)far + FIRST_LINES);
        }
        if (i + LOOK_AHEAD < count) prefetch(&mixer->voices[slots[i + LOOK_AHEAD]]);
        uint16_t slot = slots[i];
        ssa_playback *voice = &mixer->voices[slot];
        if (voice->reader.head.frame < voice->calm_until && voice->kind == VOICE_PLAIN) {
            ssa_sends_mix_calm(&voice->sends, &mixer->stage, &voice->reader, voice->level);
            ssa_reader_advance(&voice->reader);
            report_frame(mixer, slot);
        } else if (render_voice(voice, &mixer->stage)) {
            (voice->was_calm ? report_frame : report_state)(mixer, slot);
        } else {
            end_voice(mixer, slot);
            continue;
        }
        slots[kept++] = slot;
    }
    mixer->started.count = kept;
}

static void render_quantum(ssa_mixer *mixer, float *out) {
    ssa_stage *stage = &mixer->stage;
    const ssa_packet *packet = ssa_mailbox_collect(stage->mailbox);
    if (packet) apply(mixer, packet);
    if (stage->settings.bus_count ==
        0) { /* the first packet is being added to; time waits for it */
        memset(out, 0, stage->format.channels * sizeof(ssa_row));
        return;
    }
    ssa_strip_controls before[SSA_MAX_BUSES];
    ssa_buses_steer(&mixer->buses, stage, before);
    start_voices(mixer);
    rank_voices(mixer);
    render_voices(mixer);
    if (stage->settings.reverbs) ssa_reverbs_render(stage->settings.reverbs, stage);
    if (stage->settings.binaural)
        ssa_binaural_finish(stage->settings.binaural, &stage->format, stage->strips,
                            stage->settings.bus_count);
    ssa_buses_render(&mixer->buses, stage, before, out);
    stage->frame += QUANTUM;
    atomic_store_explicit(&stage->mailbox->frames_mixed, stage->frame, memory_order_release);
}

void ssa_mixer_render(ssa_mixer *mixer, float *out, uint32_t frames) {
    ssa_float_mode host_mode = ssa_flush_denormals();
    size_t channels = mixer->stage.format.channels;
    for (uint32_t left = frames, taken; left > 0; left -= taken, out += taken * channels) {
        if (mixer->carried_frames == 0 && left >= QUANTUM) {
            render_quantum(mixer, out);
            taken = QUANTUM;
            continue;
        }
        if (mixer->carried_frames == 0) {
            render_quantum(mixer, mixer->carry);
            mixer->carried_frames = QUANTUM;
        }
        taken = left < mixer->carried_frames ? left : mixer->carried_frames;
        memcpy(out, mixer->carry + (QUANTUM - mixer->carried_frames) * channels,
               taken * channels * sizeof(float));
        mixer->carried_frames -= taken;
    }
    ssa_mailbox *mailbox = mixer->stage.mailbox;
    uint64_t clock = (uint64_t)later(mixer->stage.frame - mixer->carried_frames, 0);
    atomic_store_explicit(&mailbox->virtual_voices, mixer->virtual_voices, memory_order_relaxed);
    atomic_store_explicit(&mailbox->frames_rendered, clock, memory_order_release);
    ssa_restore_float_mode(host_mode);
}
