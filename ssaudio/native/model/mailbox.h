/* All that crosses between the control side and the audio thread. Neither ever waits.
 *
 * Commits travel in two packets. To commit, the control side takes back the packet that it posted
 * last and adds to it. If that one has gone, the audio thread must have finished with the other, so
 * the other is emptied and used. A commit therefore arrives whole, and any number of them fit. */
#ifndef SSA_MAILBOX_H
#define SSA_MAILBOX_H

#include "model/settings.h"
#include "model/slot_set.h"

/* Everything that can be set, and which parts of it have been. */
typedef struct ssa_packet {
    ssa_slot_set changed_voices, moved_voices;
    ssa_slot_set rerouted_voices; /* have a new way, which is their layers' too */
    uint64_t changed_buses;       /* a bit for each */
    bool scene_changed, ducks_changed, reverbs_changed;

    ssa_voice_settings *voices; /* by slot */
    ssa_point *positions;
    ssa_scene_settings scene;
    ssa_bus_settings buses[SSA_MAX_BUSES];
    ssa_duck ducks[SSA_MAX_DUCKS];
    ssa_reverb reverbs[SSA_MAX_REVERBS];
} ssa_packet;

enum { REPORT_STARTED = 1, REPORT_VIRTUAL = 2, REPORT_ENDED = 4, REPORT_WAITING = 8 };
enum { REPORT_DETAILED = 16, REPORT_RINGING = 32, REPORT_SEEK_SHIFT = 6 };

typedef struct ssa_voice_report {
    _Atomic int64_t frame;
    _Atomic uint32_t state; /* the flags above, under the number of seeks done */
    _Atomic float level;    /* its gain, fade and presence together */
} ssa_voice_report;

/* What few voices have to report, kept apart so that the rest lie close together. */
typedef struct ssa_voice_detail {
    _Atomic float share, pressure;
} ssa_voice_detail;

typedef struct ssa_bus_report {
    _Atomic float faders; /* all gains from its voices to the output but the compressors'; or -1 */
    _Atomic float peak, power, ducked;
    _Atomic float cutoff;      /* of its low-pass, unless most of the signal passes that by */
    _Atomic float compression; /* 1 less the compressor's g */
} ssa_bus_report;

/* Where a parked voice's head was at the frame `since`, which is 0 for any other. That is stored
 * last and cleared first, so if it reads the same before and after the rest, they belong together.
 */
typedef struct ssa_parked_head {
    _Atomic int64_t since, frame;
    _Atomic uint64_t step;
    _Atomic uint32_t fraction;
} ssa_parked_head;

typedef struct ssa_mailbox {
    ssa_packet packets[2];
    ssa_packet *last_posted;
    _Atomic(ssa_packet *) posted;

    /* The way back. A slot is not reused until it has been read here, so the ring cannot fill. */
    uint16_t *ended_slots;
    _Atomic uint64_t ended_count;
    ssa_voice_report *reports; /* by slot */
    ssa_voice_detail *details; /* by slot, for those whose report says so */
    _Atomic uint64_t frames_rendered, steals, underruns;
    ssa_parked_head *parked_heads;  /* by slot */
    _Atomic int64_t frames_mixed;   /* whole quanta, which the host may not have taken all of */
    _Atomic uint64_t sources_ended; /* plain voices and layers */
    _Atomic bool offline;           /* the one setting that bypasses commits */
    _Atomic uint32_t virtual_voices;
    ssa_bus_report buses[SSA_MAX_BUSES];
    _Atomic float ceiling_loss; /* 1 less its gain */
} ssa_mailbox;

/* Both expect zeroed memory. */
void ssa_packet_init(ssa_packet *packet, ssa_arena *arena);
void ssa_mailbox_init(ssa_mailbox *mailbox, ssa_arena *arena);

/* Control side, before a slot is first used. */
void ssa_mailbox_prepare_slot(ssa_mailbox *mailbox, ssa_packet *draft, uint32_t slot);

/* Control side. Sends what has changed in `draft`, and marks it unchanged. */
void ssa_mailbox_post(ssa_mailbox *mailbox, ssa_packet *draft);

/* Audio thread. The packet is its own until the next call that gives one. */
static inline const ssa_packet *ssa_mailbox_collect(ssa_mailbox *mailbox) {
    if (!atomic_load_explicit(&mailbox->posted, memory_order_relaxed)) return NULL;
    return atomic_exchange(&mailbox->posted, NULL);
}

/* Audio thread. The slot and the voice's source are not its own any more. */
static inline void ssa_mailbox_report_end(ssa_mailbox *mailbox, uint32_t slot) {
    uint64_t count = atomic_load_explicit(&mailbox->ended_count, memory_order_relaxed);
    atomic_store_explicit(&mailbox->reports[slot].state, REPORT_ENDED, memory_order_relaxed);
    mailbox->ended_slots[count % SSA_MAX_LIVE_VOICES] = (uint16_t)slot;
    atomic_store_explicit(&mailbox->ended_count, count + 1, memory_order_release);
}

#endif
