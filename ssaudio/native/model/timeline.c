#include "model/timeline.h"

#include <string.h>

#include "dsp/maths.h"

/* The run, with any silence that fills a loop out past the end of its sound. */
static ssa_run padded_run(const ssa_timeline *timeline, int64_t frame) {
    if (frame < timeline->begin || frame >= timeline->end) return (ssa_run){0, 0, 0};
    int64_t shift = timeline->shift;
    int64_t offset = ssa_frame_in_sound(timeline->loop, frame + shift) - frame;
    int64_t begin = offset == shift ? -shift : timeline->loop.start - offset;
    return (ssa_run){later(begin, timeline->begin),
                     earlier(timeline->loop.end - offset, timeline->end), offset};
}

ssa_run ssa_timeline_run(const ssa_timeline *timeline, int64_t frame) {
    ssa_run run = padded_run(timeline, frame);
    run.end = earlier(run.end, timeline->source->frames - run.offset);
    return run;
}

static void copy_sound(const ssa_timeline *timeline, const float *plane, int64_t first,
                       int64_t count, float *out) {
    int64_t loop = later(timeline->loop.end - timeline->loop.start, 1);
    int64_t loop_from = later(timeline->loop.start - timeline->shift - first, 0);
    int64_t done = 0;
    while (done < count && done - loop_from < loop) {
        ssa_run run = padded_run(timeline, first + done);
        int64_t frames = earlier(run.end - first, count) - done;
        int64_t from = earlier(first + done + run.offset, timeline->source->frames);
        int64_t sound = earlier(frames, timeline->source->frames - from);
        memcpy(out + done, plane + from, (size_t)sound * sizeof(float));
        if (sound < frames) memset(out + done + sound, 0, (size_t)(frames - sound) * sizeof(float));
        done += frames;
    }
    /* Once a whole pass is here, a short loop doubles what there is. */
    for (int64_t passes = loop; done < count; passes *= 2) {
        int64_t frames = earlier(passes, count - done);
        memcpy(out + done, out + done - passes, (size_t)frames * sizeof(float));
        done += frames;
    }
}

void ssa_timeline_copy(const ssa_timeline *timeline, uint32_t channel, int64_t first, int64_t count,
                       float *out) {
    int64_t before = earlier(later(timeline->begin - first, 0), count);
    int64_t sound = later(earlier(timeline->end - first, count) - before, 0);
    memset(out, 0, (size_t)before * sizeof(float));
    copy_sound(timeline, ssa_source_plane(timeline->source, channel), first + before, sound,
               out + before);
    memset(out + before + sound, 0, (size_t)(count - before - sound) * sizeof(float));
}
