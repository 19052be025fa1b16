/* Headphones: each voice through its own pair of head responses, with no block of delay.
 *
 * A voice's quantum is transformed once and multiplied by its two spectra. The products are summed
 * for each bus, which then needs one inverse for each ear, whose second half overlaps the next.
 * While a voice's spectra move, their step is summed too, and drawn as a ramp over the result. */
#ifndef SSA_BINAURAL_H
#define SSA_BINAURAL_H

#include "audio/strip.h"
#include "dsp/head.h"
#include "model/space.h"

/* One voice's responses. They come from a pool, since only the voices that are heard need any. */
typedef struct ssa_ears {
    ssa_response (*spectra)[2]; /* by partition and ear */
    struct ssa_ears *next_free;
    ssa_vec3 direction;
    uint32_t triangle;
    uint32_t steps, steps_left;
    bool aimed;
} ssa_ears;

typedef struct ssa_binaural_bus {
    ssa_row tails[2];
    ssa_ear_sum (*sums)[2]; /* a ring of one for each partition */
} ssa_binaural_bus;

typedef struct ssa_binaural {
    ssa_row_fft row_fft;
    ssa_binaural_bus buses[SSA_MAX_BUSES];
    uint8_t quanta_left[SSA_MAX_BUSES]; /* until each has nothing more to give */
    uint32_t turn;                      /* this quantum's place in the rings */
    ssa_fft fft;
    ssa_head_table head;
    ssa_ears *free_ears;
} ssa_binaural;

/* Control side. Null if memory is short. */
ssa_binaural *ssa_binaural_create(const ssa_format *format, const ssa_head *head,
                                  uint32_t max_voices, ssa_arena *arena);

/* Null if all are in use. */
ssa_ears *ssa_take_ears(ssa_binaural *binaural);
void ssa_return_ears(ssa_binaural *binaural, ssa_ears *ears);

/* Sends them to their `direction` in so many quanta. With 0 they jump. */
void ssa_ears_aim(ssa_ears *ears, const ssa_binaural *binaural, const ssa_kernels *kernels,
                  uint32_t quanta);

/* Starts a voice's quantum: turns its responses towards a direction in the head's axes. */
static inline void ssa_ears_turn(ssa_ears *ears, const ssa_binaural *binaural,
                                 const ssa_format *format, const ssa_vec3 *direction) {
    bool was_moving = ears->steps_left > 0;
    ears->steps += was_moving;
    ears->steps_left -= was_moving;
    bool turns = ears->aimed && !same_direction(*direction, ears->direction);
    if (!turns && ears->aimed && !(was_moving && ears->steps_left == 0)) return;
    ears->direction = *direction;
    ssa_ears_aim(ears, binaural, format->kernels, turns ? format->glide : 0);
}

static inline void ssa_binaural_mix(ssa_binaural *binaural, const ssa_format *format,
                                    const ssa_ears *ears, const float *row, ssa_slope gain,
                                    ssa_bus bus) {
    uint32_t partitions = binaural->head.partitions, turn = binaural->turn;
    for (uint32_t partition = 0; partition < partitions; partition++) {
        float steps = ears->steps_left ? (float)(ears->steps + partition) : -1;
        format->kernels->convolve_row(&binaural->row_fft, row, gain, ears->spectra[partition],
                                      steps, binaural->buses[bus].sums[turn]);
        turn = turn + 1 == partitions ? 0 : turn + 1;
    }
    binaural->quanta_left[bus] = (uint8_t)(partitions + 1);
}

/* The same for half the difference of a stereo sound's channels: the right ear hears it inverted.
 * It has the responses of their mean, so the two add with no comb. */
void ssa_binaural_mix_side(ssa_binaural *binaural, const ssa_format *format, const ssa_ears *ears,
                           const float *row, ssa_slope gain, ssa_bus bus);

/* After the voices: adds what each bus has been sent to its strip. */
void ssa_binaural_finish(ssa_binaural *binaural, const ssa_format *format, ssa_strip *const *strips,
                         uint32_t bus_count);

#endif
