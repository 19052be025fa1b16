/* Plays a timeline at any step, a quantum at a time. */
#ifndef SSA_READER_H
#define SSA_READER_H

#include "dsp/maths.h"
#include "dsp/resampler.h"
#include "model/timeline.h"

#if defined(_MSC_VER) && defined(SSA_X86)
#include <xmmintrin.h>
#define SSA_PREFETCH(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
#elif defined(_MSC_VER)
#include <intrin.h>
#define SSA_PREFETCH(address) __prefetch(address)
#else
/* Without the asm, GCC finds that a function which only prefetches does nothing, and drops it. */
#define SSA_PREFETCH(address)                                                                      \
    do {                                                                                           \
        __builtin_prefetch(address);                                                               \
        __asm__ volatile("");                                                                      \
    } while (0)
#endif

typedef struct ssa_playhead {
    int64_t frame;
    uint32_t fraction;
} ssa_playhead;

static inline double ssa_playhead_place(ssa_playhead head) {
    return (double)head.frame + head.fraction / (double)SSA_UNIT_STEP;
}

/* Moves a head by any number of frames, whole or not. */
static inline ssa_playhead ssa_playhead_from(int64_t frame, double frames_on) {
    double whole = floor(frames_on), fraction = (frames_on - whole) * (double)SSA_UNIT_STEP;
    return (ssa_playhead){frame + (int64_t)whole, (uint32_t)fmin(fraction, UINT32_MAX)};
}

typedef struct ssa_reader {
    ssa_playhead head;
    uint64_t step;
    int32_t behind, span; /* a quantum reads `span` frames, from `behind` frames before the head */
    const ssa_sinc *sinc;
    const float *planes[2];
    ssa_run run; /* the last one used */
    ssa_timeline timeline;
} ssa_reader;

/* With no source, it only keeps time. */
void ssa_reader_init(ssa_reader *reader, ssa_timeline timeline, int64_t frame);

/* Reads one quantum that is in two rows already. */
ssa_reader ssa_reader_of_rows(ssa_row *rows);

/* `step` is in source frames. */
void ssa_reader_set_step(ssa_reader *reader, const ssa_resampler *resampler, double step,
                         bool fine);

/* What to add to a step of 1 for the next quantum, to bring the head onto the nearest frame, where
 * samples pass unchanged again. It bends the pitch by 0.2 cents at most. */
double ssa_reader_creep(ssa_reader *reader);

/* The kernels read one contiguous span: the source itself where they can, and otherwise a copy in
 * `scratch`, which holds LONGEST_SPAN frames. Gives the head's place in that span. */
const float *ssa_reader_find_span(ssa_reader *reader, uint32_t channel, float *scratch);

static inline bool ssa_reader_is_within_run(const ssa_reader *reader) {
    int64_t first = reader->head.frame - reader->behind;
    return first >= reader->run.begin && first + reader->span <= reader->run.end;
}

static inline const float *ssa_reader_span(ssa_reader *reader, uint32_t channel, float *scratch) {
    if (!ssa_reader_is_within_run(reader)) return ssa_reader_find_span(reader, channel, scratch);
    return reader->planes[channel] + (reader->head.frame + reader->run.offset);
}

/* At one frame a frame, and on a frame, samples pass unchanged. */
static inline bool ssa_reader_is_exact(const ssa_reader *reader) {
    return reader->step == SSA_UNIT_STEP && reader->head.fraction == 0;
}

/* Rounds a distance by which `reader` is to follow `leader`, if that lets its samples pass
 * unchanged: half a frame's error is a small price for that. */
static inline double ssa_reader_following(const ssa_reader *reader, const ssa_reader *leader,
                                          double frames) {
    bool rounds = reader->step == SSA_UNIT_STEP && leader->step != SSA_UNIT_STEP;
    return rounds ? floor(frames + 0.5) : frames;
}

/* Whether this quantum is all before the timeline begins. */
static inline bool ssa_reader_is_early(const ssa_reader *reader) {
    return reader->head.frame - reader->behind + reader->span <= reader->timeline.begin;
}

/* Whether a fade-in may move. One that began ahead of an entry in mid-sound would leave a click. */
static inline bool ssa_reader_may_fade_in(const ssa_reader *reader) {
    int64_t begin = reader->timeline.begin;
    return !ssa_reader_is_early(reader) && (begin <= 0 || reader->head.frame >= begin);
}

/* Whether all up to `end` has been played. The resampler rings on for a few frames. */
static inline bool ssa_reader_is_past(const ssa_reader *reader, int64_t end) {
    return reader->head.frame - (ssa_reader_is_exact(reader) ? 0 : reader->behind) >= end;
}

/* A quantum of one channel, which is in `row` or in the span. */
const float *ssa_reader_read(ssa_reader *reader, const ssa_kernels *kernels, uint32_t channel,
                             float *scratch, float *row);

/* Exactly where a head is after so many frames of output, of which there may be over 2^32. */
static inline ssa_playhead ssa_playhead_after(ssa_playhead head, uint64_t step, int64_t frames) {
    uint64_t few = (uint64_t)frames & UINT32_MAX,
             fraction = head.fraction + (step & UINT32_MAX) * few;
    uint64_t whole = step * ((uint64_t)frames >> 32) + (step >> 32) * few + (fraction >> 32);
    return (ssa_playhead){head.frame + (int64_t)whole, (uint32_t)fraction};
}

static inline void ssa_reader_advance(ssa_reader *reader) {
    reader->head = ssa_playhead_after(reader->head, reader->step, QUANTUM);
}

/* With hundreds of voices in turn, the CPU cannot guess where each will read. */
static inline void ssa_reader_prefetch(const ssa_reader *reader) {
    enum { LINE = 16, USUAL = QUANTUM * 3 / 2, MOST = 5 * QUANTUM };
    int64_t first = reader->head.frame - reader->behind, count = earlier(reader->span, MOST);
    if (first < reader->run.begin || first + later(count, USUAL) > reader->run.end) return;
    for (int channel = 0; channel < 2 && reader->planes[channel]; channel++) {
        const float *next = reader->planes[channel] + (first + reader->run.offset);
        /* The first count never varies, so most voices cost no branch that is hard to guess. */
        for (int i = 0; i < USUAL; i += LINE) SSA_PREFETCH(next + i);
        for (int i = USUAL; i < count; i += LINE) SSA_PREFETCH(next + i);
    }
}

#endif
