/* What voices and buses share on the audio side. */
#ifndef SSA_STAGE_H
#define SSA_STAGE_H

#include "audio/strip.h"
#include "dsp/resampler.h"
#include "model/mailbox.h"

/* What voices have sent to one reverb in this quantum. */
typedef struct ssa_reverb_input {
    _Alignas(64) ssa_row row;
    bool has_input;
} ssa_reverb_input;

typedef struct ssa_stage {
    /* Fixed once made. The control side reads these too, and fills in a bus before it is posted. */
    ssa_format format;
    ssa_tuning tuning;
    ssa_resampler resampler;
    ssa_mailbox *mailbox;
    ssa_bus_route routes[SSA_MAX_BUSES];
    ssa_strip *strips[SSA_MAX_BUSES];

    int64_t frame; /* at the start of this quantum */
    ssa_scene_settings settings;
    float pressure; /* the listener's, on its way to the setting */
    float *scratch; /* LONGEST_SPAN frames */
    ssa_row *rows;  /* three, for the voice that is being shaped */
    ssa_reverb_input *reverb_inputs;
    uint32_t reverb_numbers[SSA_MAX_REVERBS]; /* of those that are listed, and then zeros */
} ssa_stage;

/* A reverb's place in the list, or -1. With no early exit, there is no branch to guess. */
static inline int ssa_find_reverb(const ssa_stage *stage, uint32_t number) {
    int after = 0;
    for (int i = 0; i < SSA_MAX_REVERBS; i++)
        after |= -(stage->reverb_numbers[i] == number) & (i + 1);
    return number ? after - 1 : -1;
}

static inline bool ssa_hears_binaurally(const ssa_stage *stage) {
    return stage->settings.scene.headphones && stage->settings.binaural;
}

/* The most that a pressure changes in a quantum. */
static inline float ssa_pressure_pace(const ssa_stage *stage) {
    return stage->format.quantum_seconds / stage->tuning.pressure_time;
}

#endif
