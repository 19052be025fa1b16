/* Takes virtual voices out of the mixer's round, for as long as nothing changes but their place.
 *
 * A calm voice's head moves by the same step in every frame, so where it is can be worked out at
 * any time. A few numbers are kept close together, which tell the ranking how loud it could be.
 * Whoever needs more of it than that unparks it first. A group and its layers come and go together.
 */
#ifndef SSA_PARKING_H
#define SSA_PARKING_H

#include "audio/rivals.h"

typedef struct ssa_parked {
    int64_t due; /* on the audio clock: its calm lasts until then */
    uint64_t age;
    float send, falloff, gain; /* the falloff is the part that its distance does not decide */
    float min_distance, max_distance, rolloff;
    int32_t priority;
    uint16_t slot, whole; /* the second is its group's, or its own */
    uint8_t bus;
    bool is_virtual, has_distance;
} ssa_parked;

typedef struct ssa_parking {
    ssa_playback *voices;   /* the mixer's, by slot */
    ssa_slot_list *started; /* the mixer's, which they leave and come back to */
    ssa_parked *parked;
    uint32_t count;
    uint32_t *places;     /* by slot: 1 more than its place in `parked`, or 0 */
    ssa_point *positions; /* by slot */
} ssa_parking;

/* From the end, as the last takes the place of one that is unparked. Some may be met twice. */
#define EACH_PARKED(each, parking)                                                                 \
    for (uint32_t left = (parking)->count; left > 0;                                               \
         left = (uint32_t)earlier(left - 1, (parking)->count))                                     \
        for (const ssa_parked *(each) = (parking)->parked + left - 1; (each); (each) = NULL)

/* Control side. */
void ssa_parking_init(ssa_parking *parking, ssa_playback *voices, ssa_slot_list *started,
                      ssa_arena *arena);

/* Parks each started voice that can be. */
void ssa_park_voices(ssa_parking *parking, const ssa_stage *stage);

/* Brings a voice up to date and back into the round, if it is parked. */
void ssa_unpark(ssa_parking *parking, const ssa_stage *stage, uint32_t slot);

/* The same for all that are on some buses, given as a bit for each. */
void ssa_unpark_buses(ssa_parking *parking, const ssa_stage *stage, uint64_t buses);

/* Whether a calm that lasts until `due` may be over before the next ranking. */
static inline bool ssa_is_due(int64_t due, const ssa_stage *stage) {
    return due <= stage->frame + (int64_t)(stage->format.glide + 2) * QUANTUM;
}

/* What ssa_coming_gain would give, to the last bit, but for a cone, which could lower it. */
static inline float ssa_parked_gain(const ssa_parking *parking, const ssa_stage *stage,
                                    const ssa_parked *parked) {
    float falloff = parked->falloff;
    if (parked->has_distance) {
        ssa_vec3 offset = ssa_offset(stage->settings.listener, parking->positions[parked->whole]);
        falloff *= ssa_falloff_at(sqrtf(dot(offset, offset)), parked->min_distance,
                                  parked->max_distance, parked->rolloff, &stage->tuning);
    }
    return parked->send * stage->strips[parked->bus]->reach * falloff * parked->gain;
}

#endif
