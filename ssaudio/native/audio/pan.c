#include "audio/pan.h"

/* A speaker, and its direction from the listener. */
typedef struct ring_point {
    int speaker;
    float right, ahead;
} ring_point;

/* Clockwise from the centre: at 30 and 110 degrees in 5.1, and at 30, 90 and 150 in 7.1. */
static const ring_point FIVE[] = {
    {CENTRE, 0, 1},
    {FRONT_RIGHT, 0.5f, 0.8660254f},
    {BACK_RIGHT, 0.9396926f, -0.3420201f},
    {BACK_LEFT, -0.9396926f, -0.3420201f},
    {FRONT_LEFT, -0.5f, 0.8660254f},
};
static const ring_point SEVEN[] = {
    {CENTRE, 0, 1},
    {FRONT_RIGHT, 0.5f, 0.8660254f},
    {SIDE_RIGHT, 1, 0},
    {BACK_RIGHT, 0.5f, -0.8660254f},
    {BACK_LEFT, -0.5f, -0.8660254f},
    {SIDE_LEFT, -1, 0},
    {FRONT_LEFT, -0.5f, 0.8660254f},
};

/* Between the two speakers on either side (Pulkki's vector base panning). As the direction
 * shortens, for a source that is close or overhead, its power spreads over the whole ring. */
void ssa_pan_surround(ssa_bearing bearing, uint32_t speakers, float *gains) {
    const ring_point *ring = speakers == 6 ? FIVE : SEVEN;
    uint32_t count = speakers - 1;
    float focus = lesser(sqrtf(bearing.right * bearing.right + bearing.ahead * bearing.ahead), 1);
    if (focus > 0.999999f) focus = 1; /* rounding must not leak into the far speakers */
    float spread = (1 - focus) / (float)count, everywhere = sqrtf(spread);
    for (uint32_t speaker = 0; speaker < speakers; speaker++) gains[speaker] = everywhere;
    gains[LFE] = 0;
    for (uint32_t i = 0; i < count; i++) {
        ring_point from = ring[i], to = ring[i + 1 == count ? 0 : i + 1];
        float a = bearing.ahead * to.right - bearing.right * to.ahead;
        float b = bearing.right * from.ahead - bearing.ahead * from.right;
        float power = a * a + b * b;
        if (a < 0 || b < 0 || power < 1e-20f) continue;
        gains[from.speaker] = sqrtf(spread + focus * a * a / power);
        gains[to.speaker] = sqrtf(spread + focus * b * b / power);
        return;
    }
}
