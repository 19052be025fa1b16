#include "model/mailbox.h"

#include <string.h>

void ssa_packet_init(ssa_packet *packet, ssa_arena *arena) {
    packet->changed_voices = ssa_slot_set_make(arena);
    packet->moved_voices = ssa_slot_set_make(arena);
    packet->rerouted_voices = ssa_slot_set_make(arena);
    packet->voices = ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof *packet->voices);
    packet->positions = ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof *packet->positions);
}

void ssa_mailbox_init(ssa_mailbox *mailbox, ssa_arena *arena) {
    ssa_packet_init(&mailbox->packets[0], arena);
    ssa_packet_init(&mailbox->packets[1], arena);
    mailbox->ended_slots = ssa_arena_take(arena, SSA_MAX_LIVE_VOICES, sizeof(uint16_t));
    mailbox->parked_heads = ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof(ssa_parked_head));
    mailbox->reports = ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof *mailbox->reports);
    mailbox->details = ssa_arena_reserve(arena, SSA_MAX_LIVE_VOICES, sizeof *mailbox->details);
}

void ssa_mailbox_prepare_slot(ssa_mailbox *mailbox, ssa_packet *draft, uint32_t slot) {
    ssa_packet *packets[] = {draft, &mailbox->packets[0], &mailbox->packets[1]};
    for (int i = 0; i < 3; i++)
        packets[i]->changed_voices.places[slot] = packets[i]->moved_voices.places[slot] =
            packets[i]->rerouted_voices.places[slot] = 0;
    atomic_init(&mailbox->parked_heads[slot].since, 0);
}

static bool has_changes(const ssa_packet *packet) {
    return packet->changed_voices.count || packet->moved_voices.count ||
           packet->rerouted_voices.count || packet->changed_buses || packet->scene_changed ||
           packet->ducks_changed || packet->reverbs_changed;
}

static void mark_unchanged(ssa_packet *packet) {
    packet->changed_voices.count = packet->moved_voices.count = packet->rerouted_voices.count = 0;
    packet->changed_buses = 0;
    packet->scene_changed = packet->ducks_changed = packet->reverbs_changed = false;
}

static void copy_changes(const ssa_packet *from, ssa_packet *to) {
    for (uint32_t i = 0; i < from->changed_voices.count; i++) {
        uint32_t slot = from->changed_voices.slots[i];
        ssa_slot_set_add(&to->changed_voices, slot);
        to->voices[slot] = from->voices[slot];
        to->positions[slot] = from->positions[slot];
    }
    for (uint32_t i = 0; i < from->moved_voices.count; i++) {
        uint32_t slot = from->moved_voices.slots[i];
        ssa_slot_set_add(&to->moved_voices, slot);
        to->positions[slot] = from->positions[slot];
    }
    for (uint32_t i = 0; i < from->rerouted_voices.count; i++) {
        uint32_t slot = from->rerouted_voices.slots[i];
        ssa_slot_set_add(&to->rerouted_voices, slot);
        to->voices[slot].placement = from->voices[slot].placement;
    }
    for (uint32_t bus = 0; bus < from->scene.bus_count; bus++)
        if (from->changed_buses >> bus & 1) to->buses[bus] = from->buses[bus];
    if (from->ducks_changed) memcpy(to->ducks, from->ducks, sizeof to->ducks);
    if (from->reverbs_changed) memcpy(to->reverbs, from->reverbs, sizeof to->reverbs);
    to->scene = from->scene;
    to->changed_buses |= from->changed_buses;
    to->scene_changed |= from->scene_changed;
    to->ducks_changed |= from->ducks_changed;
    to->reverbs_changed |= from->reverbs_changed;
}

void ssa_mailbox_post(ssa_mailbox *mailbox, ssa_packet *draft) {
    if (!has_changes(draft)) return;
    ssa_packet *packet = atomic_exchange(&mailbox->posted, NULL);
    if (!packet) {
        packet = &mailbox->packets[mailbox->last_posted == &mailbox->packets[0]];
        mark_unchanged(packet);
    }
    copy_changes(draft, packet);
    mark_unchanged(draft);
    mailbox->last_posted = packet;
    atomic_store_explicit(&mailbox->posted, packet, memory_order_release);
}
