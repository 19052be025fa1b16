/* The gain from each channel of a source to each speaker. */
#ifndef SSA_PAN_H
#define SSA_PAN_H

#include "model/space.h"

enum { FRONT_LEFT, FRONT_RIGHT, CENTRE, LFE, BACK_LEFT, BACK_RIGHT, SIDE_LEFT, SIDE_RIGHT };

/* Without a position: mono goes to both fronts at full level, and stereo stays as it is. */
static inline float ssa_unpanned_gain(uint32_t source_channels, uint32_t source_channel,
                                      uint32_t speakers, uint32_t speaker) {
    if (speakers == 1) return 1 / (float)source_channels;
    return speaker <= FRONT_RIGHT && (source_channels == 1 || source_channel == speaker) ? 1 : 0;
}

/* A manual pan turns the far side down, so that it can never make a sound clip. */
static inline float ssa_balance_gain(float pan, uint32_t speakers, uint32_t speaker) {
    return speakers == 1 ? 1 : lesser(1, speaker == FRONT_LEFT ? 1 - pan : 1 + pan);
}

/* How far right a source seems from `width` above, by the stereophonic law of sines. */
static inline float ssa_right_from_above(ssa_bearing bearing, float width) {
    float sine = bearing.aside / sqrtf(bearing.distance * bearing.distance + width * width);
    float right = 2 * sine / (1 + sine * sine);
    return fabsf(right) < fabsf(bearing.right) ? right : bearing.right;
}

void ssa_pan_surround(ssa_bearing bearing, uint32_t speakers, float *gains);

/* The squares of the gains add up to 1. In stereo this is the law of Web Audio's PannerNode. */
static inline void ssa_pan(ssa_bearing bearing, float width, uint32_t speakers, float *gains) {
    if (speakers == 2) {
        if (width > 0) bearing.right = ssa_right_from_above(bearing, width);
        float right = clamp(0.5f + 0.5f * bearing.right, 0, 1);
        gains[FRONT_LEFT] = sqrtf(1 - right);
        gains[FRONT_RIGHT] = sqrtf(right);
    } else if (speakers == 1) {
        gains[0] = 1;
    } else {
        ssa_pan_surround(bearing, speakers, gains);
    }
}

#endif
