/* A source as one voice sees it: silence, then the sound with its loop unrolled, then silence.
 * A stream's ring is a loop over all of its frames, which ends where the writer has got to. */
#ifndef SSA_TIMELINE_H
#define SSA_TIMELINE_H

#include "model/settings.h"

typedef struct ssa_timeline {
    const ssa_source *source;
    int64_t begin, end;
    ssa_loop loop;
    int64_t shift; /* added to a frame, before the loop is unrolled */
} ssa_timeline;

/* A stretch of the timeline that lies in order in the source: frame n is at n + offset. */
typedef struct ssa_run {
    int64_t begin, end, offset;
} ssa_run;

/* Empty where the timeline is silent. */
ssa_run ssa_timeline_run(const ssa_timeline *timeline, int64_t frame);

void ssa_timeline_copy(const ssa_timeline *timeline, uint32_t channel, int64_t first, int64_t count,
                       float *out);

#endif
