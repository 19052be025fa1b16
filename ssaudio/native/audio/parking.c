#include "audio/parking.h"

#include "audio/group.h"

void ssa_parking_init(ssa_parking *parking, ssa_playback *voices, ssa_slot_list *started,
                      ssa_arena *arena) {
    *parking = (ssa_parking){
        .voices = voices,
        .started = started,
        .parked = ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof *parking->parked),
        .places = ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof *parking->places),
        .positions = ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof *parking->positions),
    };
}

static bool has_distance(const ssa_placement *placement) {
    return placement->positioned && placement->way.length == 0;
}

/* Whether it is unheard, and an ssa_parked would hold all that decides its rank. */
static bool can_be_left(const ssa_playback *part, const ssa_stage *stage) {
    const ssa_placement *placement = &part->settings.placement;
    bool unheard = part->kind == VOICE_GROUP || (part->is_virtual && part->level == 0) ||
                   (part->kind == VOICE_LAYER && ssa_reader_is_past(&part->reader, part->end));
    bool sends_rest =
        part->shares_sends || (part->sends.count == 1 && ssa_sends_are_at_rest(&part->sends));
    return unheard && sends_rest && part->settings.cap_count == 0 && !placement->hazard &&
           !stage->routes[part->settings.bus].is_music &&
           (has_distance(placement) || !placement->has_cone);
}

static int64_t end_of_calm(const ssa_playback *whole, const ssa_stage *stage) {
    double left = (double)(whole->calm_until - whole->reader.head.frame - 1);
    double frames = left * (double)SSA_UNIT_STEP / (double)whole->reader.step;
    return stage->frame + (int64_t)fmin(frames, (double)SSA_NEVER);
}

static void park(ssa_parking *parking, const ssa_stage *stage, ssa_playback *part,
                 const ssa_playback *whole, int64_t due) {
    const ssa_placement *placement = &part->settings.placement;
    const ssa_sends *sends = part->shares_sends ? &whole->sends : &part->sends;
    uint32_t slot = ssa_slot_of(part->settings.id);
    parking->parked[parking->count] = (ssa_parked){
        .due = due,
        .age = part->age,
        .send = sends->levels[SEND_BUS].to,
        .falloff = has_distance(placement) ? placement->way.gain : sends->falloff,
        .gain = ssa_own_coming_gain(part),
        .min_distance = placement->min_distance,
        .max_distance = placement->max_distance,
        .rolloff = placement->rolloff,
        .priority = part->settings.priority,
        .slot = (uint16_t)slot,
        .whole = (uint16_t)ssa_slot_of(whole->settings.id),
        .bus = (uint8_t)part->settings.bus,
        .is_virtual = part->is_virtual,
        .has_distance = has_distance(placement),
    };
    parking->places[slot] = ++parking->count;
    parking->positions[slot] = part->position;
    part->is_parked = true;

    ssa_parked_head *head = &stage->mailbox->parked_heads[slot];
    atomic_store_explicit(&head->frame, part->reader.head.frame, memory_order_release);
    atomic_store_explicit(&head->fraction, part->reader.head.fraction, memory_order_release);
    atomic_store_explicit(&head->step, part->reader.step, memory_order_release);
    atomic_store_explicit(&head->since, stage->frame, memory_order_release);
}

static void park_if_possible(ssa_parking *parking, const ssa_stage *stage, ssa_playback *whole) {
    if (whole->kind == VOICE_LAYER || whole->reader.head.frame >= whole->calm_until) return;
    /* Its pan stands still, part of the way, and unparking would put it at the end. */
    if (whole->kind == VOICE_PLAIN && whole->sends.pan_quanta_left > 0) return;
    bool is_virtual = false; /* without one, no ranking would come to unpark it */
    EACH_PART(part, whole) {
        if (!can_be_left(part, stage)) return;
        is_virtual |= part->is_virtual;
    }
    int64_t due = end_of_calm(whole, stage);
    if (!is_virtual || ssa_is_due(due, stage)) return;
    EACH_PART(part, whole) park(parking, stage, part, whole, due);
}

void ssa_park_voices(ssa_parking *parking, const ssa_stage *stage) {
    ssa_slot_list *started = parking->started;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < started->count; i++) { /* a group comes before its layers */
        ssa_playback *voice = &parking->voices[started->slots[i]];
        if (voice->is_virtual || voice->kind == VOICE_GROUP)
            park_if_possible(parking, stage, voice);
        if (!voice->is_parked) started->slots[kept++] = started->slots[i];
    }
    started->count = kept;
}

static void unpark(ssa_parking *parking, const ssa_stage *stage, ssa_playback *part) {
    uint32_t slot = ssa_slot_of(part->settings.id), place = parking->places[slot];
    parking->parked[place - 1] = parking->parked[--parking->count];
    parking->places[parking->parked[place - 1].slot] = place;
    parking->places[slot] = 0;
    parking->started->slots[parking->started->count++] = (uint16_t)slot;

    ssa_mailbox *mailbox = stage->mailbox;
    _Atomic int64_t *since = &mailbox->parked_heads[slot].since;
    int64_t frames = stage->frame - atomic_load_explicit(since, memory_order_relaxed);
    part->reader.head = ssa_playhead_after(part->reader.head, part->reader.step, frames);
    atomic_store_explicit(&mailbox->reports[slot].frame, part->reader.head.frame,
                          memory_order_relaxed);
    atomic_store_explicit(since, 0, memory_order_release);

    part->position = parking->positions[slot];
    ssa_playback_place(part, stage);
    part->is_parked = false;
}

void ssa_unpark(ssa_parking *parking, const ssa_stage *stage, uint32_t slot) {
    if (!parking->places[slot]) return;
    EACH_PART(part, &parking->voices[parking->parked[parking->places[slot] - 1].whole])
    unpark(parking, stage, part);
}

void ssa_unpark_buses(ssa_parking *parking, const ssa_stage *stage, uint64_t buses) {
    EACH_PARKED(parked, parking)
    if (buses >> parked->bus & 1) ssa_unpark(parking, stage, parked->slot);
}
