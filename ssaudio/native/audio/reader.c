#include "audio/reader.h"

#include <math.h>

void ssa_reader_init(ssa_reader *reader, ssa_timeline timeline, int64_t frame) {
    *reader = (ssa_reader){.head = {frame, 0}, .timeline = timeline};
    for (uint32_t channel = 0; timeline.source && channel < timeline.source->channels; channel++)
        reader->planes[channel] = ssa_source_plane(timeline.source, channel);
}

ssa_reader ssa_reader_of_rows(ssa_row *rows) {
    return (ssa_reader){.step = SSA_UNIT_STEP,
                        .span = QUANTUM,
                        .planes = {rows[0], rows[1]},
                        .run = {0, QUANTUM, 0}};
}

static bool may_halve(const ssa_reader *reader) {
    return reader->step == 2 * SSA_UNIT_STEP && !reader->sinc->is_fine;
}

void ssa_reader_set_step(ssa_reader *reader, const ssa_resampler *resampler, double step,
                         bool fine) {
    reader->step = (uint64_t)(step * (double)SSA_UNIT_STEP + 0.5);
    reader->sinc = ssa_resampler_sinc(resampler, reader->step, fine);
    int32_t ahead = INTERPOLATE_AHEAD + INTERPOLATE_SPARE;
    reader->behind = INTERPOLATE_BEHIND + 1;
    if (reader->sinc) { /* rounding to a row may reach the next frame */
        reader->behind = may_halve(reader) ? HALVE_BEHIND : (int32_t)reader->sinc->taps / 2;
        ahead = may_halve(reader) ? HALVE_AHEAD : reader->behind + 1;
    }
    reader->span = reader->behind + (int32_t)(reader->step * (QUANTUM - 1) >> 32) + 2 + ahead;
}

double ssa_reader_creep(ssa_reader *reader) {
    const double fastest = 1.0 / 8192;
    reader->head.fraction -= reader->head.fraction % QUANTUM; /* so that whole steps land on it */
    double fraction = reader->head.fraction / (double)SSA_UNIT_STEP;
    return fmax(-fastest, fmin((round(fraction) - fraction) / QUANTUM, fastest));
}

const float *ssa_reader_find_span(ssa_reader *reader, uint32_t channel, float *scratch) {
    int64_t frame = reader->head.frame;
    reader->run = ssa_timeline_run(&reader->timeline, frame);
    if (ssa_reader_is_within_run(reader))
        return reader->planes[channel] + (frame + reader->run.offset);
    ssa_timeline_copy(&reader->timeline, channel, frame - reader->behind, reader->span, scratch);
    return scratch + reader->behind;
}

const float *ssa_reader_read(ssa_reader *reader, const ssa_kernels *kernels, uint32_t channel,
                             float *scratch, float *row) {
    const float *span = ssa_reader_span(reader, channel, scratch);
    if (ssa_reader_is_exact(reader)) return span;
    if (may_halve(reader) && reader->head.fraction == 0)
        kernels->halve(span, row);
    else if (reader->sinc)
        kernels->resample(reader->sinc, span, reader->head.fraction, reader->step, row);
    else
        kernels->interpolate(span, reader->head.fraction, reader->step, row);
    return row;
}
