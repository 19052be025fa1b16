#include "audio/wet.h"

#include "audio/pan.h"
#include "audio/reader.h"
#include "dsp/room.h"

/* `planes` have room for a whole number of quanta. */
static void resample_room(const ssa_format *format, const ssa_source *room, double step,
                          const ssa_resampler *resampler, float *scratch, float *planes[2],
                          uint32_t frames) {
    ssa_reader reader;
    ssa_reader_init(&reader, (ssa_timeline){room, 0, room->frames, SSA_NO_LOOP, 0}, 0);
    ssa_reader_set_step(&reader, resampler, step, false);
    for (uint32_t done = 0; done < frames; done += QUANTUM, ssa_reader_advance(&reader))
        for (uint32_t side = 0; side < 2; side++) {
            ssa_row row;
            uint32_t channel = side % room->channels;
            const float *read = ssa_reader_read(&reader, format->kernels, channel, scratch, row);
            memcpy(planes[side] + done, read, sizeof row);
        }
}

ssa_wet *ssa_wet_create(const ssa_format *format, const ssa_mix *mix, uint64_t seed,
                        const ssa_resampler *resampler, float *scratch, ssa_arena *arena) {
    const ssa_source *room = mix->room ? &mix->room->source : NULL;
    double step = room ? room->sample_rate / (double)format->sample_rate : 1;
    uint32_t frames = room ? (uint32_t)ceil((double)room->frames / step) : ssa_room_frames(format);

    ssa_arena passing = {0};
    float *planes[2];
    for (int side = 0; side < 2; side++)
        planes[side] = ssa_arena_take(&passing, frames + QUANTUM, sizeof(float));
    ssa_wet *wet = ssa_arena_take(arena, 1, sizeof *wet);
    arena->failed |= passing.failed;
    if (!arena->failed) {
        if (room)
            resample_room(format, room, step, resampler, scratch, planes, frames);
        else
            ssa_room_generate(format, seed, planes[0], planes[1]);
        ssa_room_normalise(format, planes[0], planes[1], frames);
        for (int side = 0; side < 2; side++)
            ssa_convolver_init(&wet->room[side], format, planes[side], frames, side == 1, arena);
        ssa_chorus_init(&wet->chorus, format, &mix->tuning, arena);
        wet->memory_quanta = ssa_convolver_memory(&wet->room[0]) + ssa_quanta(format, 0.06f, 0);
    }
    ssa_arena_free(passing);
    return arena->failed ? NULL : wet;
}

static void fold_into(ssa_wet *wet, const ssa_format *format, ssa_row *rows, ssa_slope gain,
                      ssa_row *stereo) {
    if (gain.from == 0 && gain.to == 0) return;
    wet->awake_quanta = wet->memory_quanta;
    ssa_slope lowered = {gain.from * 0.70710678f, gain.to * 0.70710678f};
    for (uint32_t side = 0; side < 2; side++) {
        format->kernels->mix(rows[side % format->channels], gain, stereo[side]);
        if (format->channels > CENTRE) format->kernels->mix(rows[CENTRE], lowered, stereo[side]);
        for (uint32_t behind = BACK_LEFT + side; behind < format->channels; behind += 2)
            format->kernels->mix(rows[behind], lowered, stereo[side]);
    }
}

void ssa_wet_send(ssa_wet *wet, const ssa_format *format, ssa_row *rows, ssa_slope room,
                  ssa_slope chorus) {
    fold_into(wet, format, rows, room, wet->room_input);
    fold_into(wet, format, rows, chorus, wet->chorus_input);
}

bool ssa_wet_return(ssa_wet *wet, const ssa_format *format, int64_t frame, ssa_slope gain,
                    ssa_row *out) {
    if (wet->awake_quanta == 0) return false;
    wet->awake_quanta--;

    ssa_row effects[2] = {{0}};
    ssa_chorus_process(&wet->chorus, frame, wet->chorus_input, effects);
    if (format->channels == 1) gain = (ssa_slope){gain.from / 2, gain.to / 2};
    for (uint32_t side = 0; side < 2; side++) {
        ssa_convolver_process(&wet->room[side], format, wet->room_input[side], effects[side]);
        format->kernels->mix(effects[side], gain, out[side % format->channels]);
    }
    memset(wet->room_input, 0, sizeof wet->room_input);
    memset(wet->chorus_input, 0, sizeof wet->chorus_input);
    return true;
}
