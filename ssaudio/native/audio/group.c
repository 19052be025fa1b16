#include "audio/group.h"

/* The frame of `to` that will be played together with a frame of `from`, at their present steps. */
static int64_t matching_frame(const ssa_playback *from, int64_t frame, const ssa_playback *to) {
    if (frame >= SSA_NEVER) return SSA_NEVER;
    double ahead = (double)frame - ssa_playhead_place(from->reader.head);
    double place = ssa_playhead_place(to->reader.head) +
                   ahead * ((double)to->reader.step / (double)from->reader.step);
    return (int64_t)fmax(fmin(floor(place + 0.5), (double)SSA_NEVER / 2), -1e18);
}

static bool has_the_groups_route(const ssa_playback *layer) {
    const ssa_voice_settings *own = &layer->settings, *group = &layer->group->settings;
    const ssa_placement *a = &own->placement, *b = &group->placement;
    return own->bus == group->bus && own->channels == group->channels && a->pan == b->pan &&
           a->rolloff == b->rolloff && a->min_distance == b->min_distance &&
           a->max_distance == b->max_distance && a->occlusion == b->occlusion &&
           a->cutoff == b->cutoff && a->spread == b->spread;
}

void ssa_group_add(ssa_playback *group, ssa_playback *layer, const ssa_stage *stage) {
    layer->group = group;
    layer->next_layer = group->next_layer;
    group->next_layer = layer;
    layer->shares_sends = has_the_groups_route(layer);
    layer->doppler = group->doppler;
    ssa_playback_plan_stop(layer);
    ssa_playback_place(layer, stage);
    ssa_playback_wake(layer, stage);
}

static void remove_layer(ssa_playback *group, ssa_playback **link) {
    ssa_playback *layer = *link;
    *link = layer->next_layer;
    layer->group = NULL;
    if (group->lead == layer) group->lead = NULL;
    group->calm_until = SSA_NOT_CALM;
    group->is_settled = false;
}

/* ---- Keeping in step ---- */

/* Finds the lead that it is to have. The one before leads on until this one enters. */
static ssa_playback *find_lead(const ssa_playback *group) {
    EACH_LAYER (layer, group)
        if (layer->settings.id == group->settings.lead) return layer;
    return NULL;
}

static void follow_lead(ssa_playback *group, ssa_playback *lead, const ssa_stage *stage) {
    if (lead && lead != group->lead && (!group->lead || group->reader.head.frame >= lead->enter)) {
        group->lead = lead;
        if (!ssa_playback_only_rings(group)) group->loop_stop = SSA_NEVER;
    }
    if (!group->lead) return;
    double step = (double)group->lead->reader.step / (double)SSA_UNIT_STEP;
    double pace = ssa_layer_pace(&group->lead->settings, &group->settings, NULL);
    ssa_reader_set_step(&group->reader, &stage->resampler, step / pace,
                        ssa_playback_is_fine(group->lead, stage));
}

/* Where a layer's head belongs, and the first of its frames that is heard. */
static ssa_playhead find_head(const ssa_playback *layer, const ssa_playback *lead, int64_t *begin) {
    const ssa_playback *group = layer->group;
    double pace = ssa_layer_pace(&layer->settings, &group->settings, lead ? &lead->settings : NULL);
    double entered = ssa_playhead_place(group->reader.head) - (double)layer->enter;
    double first = (double)(layer->enter - layer->origin) * pace;
    if (entered < 0) pace = (double)layer->reader.step / (double)group->reader.step;
    *begin =
        later((int64_t)(first + 0.5), layer->settings.is_tail ? layer->settings.loop.start : 0);
    double place = ssa_reader_following(&layer->reader, &group->reader, first + entered * pace);
    return ssa_playhead_from(0, fmin(place, (double)SSA_NEVER / 2));
}

static void time_entry(ssa_playback *layer) {
    const ssa_voice_settings *settings = &layer->settings;
    const ssa_reader *clock = &layer->group->reader;
    int64_t enter = later(settings->enter, clock->timeline.begin);
    layer->origin = settings->delay + (settings->from_start ? later(enter, clock->head.frame) : 0);
    layer->enter = later(enter, layer->origin);
}

static void keep_in_step(ssa_playback *layer, const ssa_playback *lead, const ssa_stage *stage) {
    const ssa_playback *group = layer->group;
    int64_t begin;
    bool sought = layer->seeks_done != group->seeks_done;
    layer->seeks_done = group->seeks_done;
    if (!layer->joined) {
        ssa_playhead head = find_head(layer, lead, &begin);
        ssa_playback_jump(layer, stage, head, begin);
        layer->presence = ssa_ramp_at(group->fresh || head.frame <= begin ? 1 : 0);
        if (layer->settings.is_tail && begin == layer->settings.loop.start)
            layer->fade = ssa_ramp_at(1); /* it takes over from the end of a pass */
        layer->joined = true;
        ssa_sends_next(&layer->sends, stage, &layer->settings, true);
    } else if (sought && !layer->fading_out) {
        ssa_playhead head = find_head(layer, lead, &begin);
        ssa_playback_cross(layer, stage, head, begin);
        if (head.frame < begin) layer->presence = ssa_ramp_at(1); /* it has its own start */
    } else if (group->reader.head.frame < layer->enter && !layer->fading_out) {
        layer->reader.head = find_head(layer, lead, &begin); /* the rates may have moved apart */
    }
    ssa_playback_wake(layer, stage);
}

/* A layer's frame at which the group finishes or, if that ends a pass, its tail has rung out. */
static int64_t find_layer_finish(const ssa_playback *layer) {
    const ssa_voice_settings *own = &layer->settings;
    int64_t frame = matching_frame(layer->group, ssa_playback_finish(layer->group), layer);
    if (!own->is_tail || frame == SSA_NEVER) return frame;
    int64_t near = own->sample_rate / 500, pass = own->loop.end - own->loop.start;
    int64_t played = frame + near - (own->loop.start - own->lag);
    if (played < pass || played % pass > 2 * near) return frame;
    int64_t silence = later(own->loop.end - atomic_load(&own->source->length), 0);
    return frame + near - played % pass + own->lag - silence;
}

/* A layer's own stop is on the group's timeline, as is a cut that falls within the tails. */
static void find_layer_end(ssa_playback *layer, const ssa_stage *stage) {
    const ssa_playback *group = layer->group;
    int64_t stop = layer->settings.stop_frame;
    int64_t cut = group->cut > group->loop_stop ? group->cut : SSA_NEVER;
    if (layer->stops_unfaded) cut = earlier(cut, stop);
    layer->cut = earlier(matching_frame(group, cut, layer), find_layer_finish(layer));
    layer->fade_from = layer->stops_unfaded ? SSA_NEVER : matching_frame(group, stop, layer);
    ssa_playback_find_end(layer, stage);
}

static void find_group_end(ssa_playback *group, const ssa_stage *stage) {
    if (group->loop_stop == SSA_NEVER && group->lead)
        group->loop_stop =
            matching_frame(group->lead, ssa_playback_find_loop_stop(group, group->lead), group);
    group->end = group->settings.open ? ssa_playback_finish(group) : 0;
    EACH_LAYER (layer, group) {
        find_layer_end(layer, stage);
        group->end = later(group->end, matching_frame(layer, layer->end, group));
    }
}

/* Holds it for any stream that is dry, but for a bus only if that leaves no layer to play. */
static void find_holds(ssa_playback *group) {
    group->starved = false;
    group->bus_paused = group->next_layer || group->sends.bus->paused;
    EACH_LAYER (layer, group) {
        group->starved |= layer->starved && !layer->fading_out && !layer->bus_paused &&
                          !ssa_reader_is_early(&layer->reader);
        group->bus_paused &= layer->bus_paused;
    }
}

static void follow_changes(ssa_playback *layer, const ssa_stage *stage) {
    const ssa_playback *group = layer->group;
    if (layer->shares_sends && !has_the_groups_route(layer)) {
        layer->shares_sends = false;
        ssa_shaping *own = layer->sends.shaping;
        layer->sends = group->sends;
        layer->sends.shaping = memcpy(own, group->sends.shaping, sizeof *own);
        own->ears = NULL;
        ssa_playback_place(layer, stage);
    }
    bool settled = layer->settings.from_start && !ssa_reader_is_early(&layer->reader);
    if (!layer->joined || (layer->seeks_done != group->seeks_done && !settled)) time_entry(layer);
    ssa_playback_wake(layer, stage);
}

/* Whether time alone can change nothing that an update looks at, but for a gliding rate. */
static bool has_settled(const ssa_playback *group, const ssa_playback *lead) {
    bool settled = group->phase == VOICE_STARTED && group->lead == lead &&
                   !ssa_playback_is_held(group) && group->seeks_done == group->settings.seeks;
    EACH_LAYER (layer, group)
        settled &= !layer->settings.source->is_stream && !layer->bus_paused &&
                   group->reader.head.frame >= layer->enter;
    return settled;
}

/* All of an update that a settled group needs. */
static void keep_pace(ssa_playback *group, const ssa_stage *stage) {
    bool retuned = group->retuned;
    EACH_LAYER (layer, group) retuned |= layer->retuned;
    if (!retuned) return;
    EACH_LAYER (layer, group) {
        if (group->retuned) ssa_playback_tune(layer, stage);
        layer->calm_until = SSA_NOT_CALM;
    }
    follow_lead(group, group->lead, stage);
    find_group_end(group, stage);
}

void ssa_group_update(ssa_playback *group, const ssa_stage *stage) {
    ssa_playback_seek_if_asked(group, stage);
    for (ssa_playback **link = &group->next_layer; *link;) {
        if ((*link)->fading_out && !(*link)->joined) {
            if ((*link)->settings.id == group->settings.lead && group->fresh) {
                group->lost_lead_rate = (*link)->settings.rate; /* delays were timed by that */
                ssa_playback_wake(group, stage);
            }
            remove_layer(group, link);
        } else {
            follow_changes(*link, stage);
            link = &(*link)->next_layer;
        }
    }
    ssa_playback *lead = find_lead(group);
    follow_lead(group, lead, stage);
    if (group->phase == VOICE_STARTED) {
        EACH_LAYER (layer, group) keep_in_step(layer, lead, stage);
        follow_lead(group, lead, stage); /* whose new place may have set it creeping */
        find_group_end(group, stage);
    } else {
        EACH_LAYER (layer, group) ssa_playback_find_end(layer, stage);
    }
    find_holds(group);
    group->is_settled = has_settled(group, lead);
}

/* ---- Rendering ---- */

/* The sum of the layers that share the group's sends. */
typedef struct layer_sum {
    _Alignas(64) ssa_row rows[2];
    ssa_slope group_level;
    bool used;
} layer_sum;

/* Such a layer needs no sum. */
static bool is_alone(const ssa_playback *layer) {
    return layer->group->next_layer == layer && !layer->next_layer;
}

static void mix_layer(ssa_playback *layer, const ssa_stage *stage, ssa_reader *reader,
                      ssa_slope level, layer_sum *sum) {
    ssa_slope heard = {level.from * sum->group_level.from, level.to * sum->group_level.to};
    if (!layer->shares_sends || is_alone(layer)) {
        ssa_sends_mix(&(layer->shares_sends ? layer->group : layer)->sends, stage, reader, heard);
        return;
    }
    if (level.from + level.to == 0 || sum->group_level.from + sum->group_level.to == 0 ||
        ssa_sends_are_silent(&layer->group->sends))
        return;
    const ssa_kernels *kernels = stage->format.kernels;
    for (uint32_t channel = 0; channel < layer->sends.source_channels; channel++) {
        _Alignas(64) ssa_row row;
        const float *frames = ssa_reader_read(reader, kernels, channel, stage->scratch, row);
        (sum->used ? kernels->mix : kernels->copy)(frames, level, sum->rows[channel]);
    }
    sum->used = true;
}

static void send_sum(ssa_playback *group, const ssa_stage *stage, layer_sum *sum) {
    if (sum->used) {
        ssa_reader rows = ssa_reader_of_rows(sum->rows);
        ssa_sends_mix(&group->sends, stage, &rows, sum->group_level);
    }
    ssa_sends_glide(&group->sends, stage);
}

static void render_calm_layer(ssa_playback *layer, const ssa_stage *stage, layer_sum *sum) {
    if (!ssa_layer_is_idle(layer))
        mix_layer(layer, stage, &layer->reader, (ssa_slope){layer->level, layer->level}, sum);
    if (!layer->shares_sends) ssa_sends_glide(&layer->sends, stage);
    ssa_reader_advance(&layer->reader);
}

static void render_calm(ssa_playback *group, const ssa_stage *stage) {
    ssa_playback *only = group->next_layer;
    ssa_reader_advance(&group->reader);
    if (only && is_alone(only) && only->shares_sends && only->level > 0) {
        ssa_sends_mix_calm(&group->sends, stage, &only->reader, only->level * group->level);
        ssa_reader_advance(&only->reader);
        return;
    }
    layer_sum sum;
    sum.group_level = (ssa_slope){group->level, group->level};
    sum.used = false;
    EACH_LAYER (layer, group) render_calm_layer(layer, stage, &sum);
    send_sum(group, stage, &sum);
}

/* Mixes a layer and moves it on. Only a pause of its own bus may part it from the others. */
static void render_layer(ssa_playback *layer, const ssa_stage *stage, layer_sum *sum) {
    if (layer->reader.head.frame < layer->calm_until) {
        render_calm_layer(layer, stage, sum);
        return;
    }
    bool sends_rest = ssa_playback_steer(layer, stage);
    ssa_slope level;
    if (layer->old_level.value > 0) {
        ssa_reader old = ssa_playback_next_old_head(layer, stage, &level);
        mix_layer(layer, stage, &old, level, sum);
    }
    level = ssa_playback_next_level(layer);
    if (!ssa_layer_is_idle(layer)) mix_layer(layer, stage, &layer->reader, level, sum);
    if (!layer->shares_sends) ssa_sends_glide(&layer->sends, stage);
    bool stands = layer->bus_paused && !layer->group->bus_paused && level.from == 0;
    if (!stands) ssa_playback_advance(layer, stage, sends_rest);
}

static bool has_been_stopped(const ssa_playback *layer, const ssa_stage *stage) {
    const ssa_playback *group = layer->group;
    bool dropped = ssa_playback_is_held(group) && group->level == 0 &&
                   (group->starved || ssa_playback_ends_if_held(layer, stage));
    if (layer->fading_out && (layer->fade.quanta_left == 0 || ssa_layer_is_idle(layer) || dropped))
        return layer->old_level.value == 0;
    return layer->stops_unfaded && layer->settings.stop_frame != SSA_NEVER &&
           ssa_reader_is_past(&layer->reader, layer->cut);
}

/* Lets go of the layers that have been stopped. Gives whether any of the rest has more to play. */
static bool review_layers(ssa_playback *group, const ssa_stage *stage) {
    bool more = group->settings.open && group->reader.head.frame < group->end;
    for (ssa_playback **link = &group->next_layer; *link;) {
        ssa_playback *layer = *link;
        if (has_been_stopped(layer, stage)) {
            remove_layer(group, link);
            continue;
        }
        link = &layer->next_layer;
        /* Even one that has played out: it may set the pace, and a seek may bring it back. */
        if (layer->calm_until == SSA_NOT_CALM) group->calm_until = SSA_NOT_CALM;
        if (ssa_reader_is_past(&layer->reader, layer->end) && !layer->fading_out &&
            layer->settings.stop_frame == SSA_NEVER)
            continue;
        more |= !ssa_reader_is_past(&layer->reader, layer->end);
        bool calm = layer->calm_until != SSA_NOT_CALM && !ssa_reader_is_early(&layer->reader);
        int64_t until = calm ? matching_frame(layer, layer->calm_until, group) - 1 : SSA_NOT_CALM;
        group->calm_until = earlier(group->calm_until, until);
    }
    return more;
}

bool ssa_group_render(ssa_playback *group, const ssa_stage *stage) {
    group->was_calm = group->reader.head.frame < group->calm_until;
    EACH_LAYER (layer, group)
        layer->was_calm = group->was_calm && !ssa_reader_is_early(&layer->reader);
    if (group->was_calm) {
        render_calm(group, stage);
        return true;
    }
    (group->is_settled ? keep_pace : ssa_group_update)(group, stage);
    bool sends_rest = ssa_playback_steer(group, stage), held = ssa_playback_is_held(group);
    layer_sum sum;
    sum.used = false;
    /* Its old head is never heard. It only holds off another seek while the layers' fade. */
    if (group->old_level.value > 0) ssa_playback_next_old_head(group, stage, &sum.group_level);
    if (held && group->presence.value == 0) {
        EACH_LAYER (layer, group) {
            layer->old_level = ssa_ramp_at(0);
            if (!layer->shares_sends) ssa_sends_glide(&layer->sends, stage);
        }
        ssa_sends_glide(&group->sends, stage);
        review_layers(group, stage);
        return !ssa_playback_ends_if_held(group, stage) || ssa_sends_ring(&group->sends);
    }

    sum.group_level = ssa_playback_next_level(group);
    EACH_LAYER (layer, group) render_layer(layer, stage, &sum);
    send_sum(group, stage, &sum);
    ssa_playback_advance(group, stage, sends_rest);
    bool over = !review_layers(group, stage) && !held;
    bool rings = ssa_sends_ring(&group->sends);
    EACH_LAYER (layer, group) rings |= over && ssa_sends_ring(&layer->sends);
    return !(over || ssa_playback_has_faded(group)) || group->old_level.value > 0 || rings;
}
