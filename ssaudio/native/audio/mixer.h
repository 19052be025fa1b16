/* The audio side of an engine. */
#ifndef SSA_MIXER_H
#define SSA_MIXER_H

#include "audio/buses.h"
#include "audio/ranking.h"

typedef struct ssa_mixer {
    ssa_stage stage;
    ssa_buses buses;
    ssa_playback *voices; /* by slot */
    ssa_shaping *shapings;
    ssa_slot_list waiting, started; /* kept in order, so that one's end changes no sum of others */
    ssa_parking parking;
    uint64_t voices_started;
    ssa_ranking ranking;
    uint32_t virtual_voices, quanta_until_ranking;
    bool pause_changed; /* a bus's, in this quantum */

    float carry[QUANTUM * SSA_MAX_CHANNELS]; /* the last quantum, if it was not all taken */
    uint32_t carried_frames;
} ssa_mixer;

/* Control side. Expects zeroed memory, and a config and mix that have been checked. */
void ssa_mixer_init(ssa_mixer *mixer, const ssa_config *config, const ssa_mix *mix,
                    const ssa_kernels *kernels, ssa_mailbox *mailbox, ssa_arena *arena);

/* Control side, before a slot is first used, so that the audio thread takes no page fault. */
void ssa_mixer_prepare_slot(ssa_mixer *mixer, uint32_t slot);

void ssa_mixer_render(ssa_mixer *mixer, float *out, uint32_t frames);

#endif
