/* Headphones: each voice through its own pair of head responses, with no block of delay.
 *
 * A voice's quantum is transformed once and multiplied by its two spectra. The products are summed
 * for each bus, which then needs one inverse for each ear, whose second half overlaps the next.
 * While a voice's spectra move, their step is summed too, and drawn as a ramp over the result.
 *
 * Voices that come from one direction, as all do that pass one door, share their responses. Their
 * samples are summed first, and so are transformed once. */
#ifndef SSA_BINAURAL_H
#define SSA_BINAURAL_H

#include "audio/strip.h"
#include "dsp/head.h"
#include "model/space.h"

/* A pair of responses on their way to a direction. They come from a pool, since only the voices
 * that are heard need any. A user that turns away from the others takes a new pair. */
typedef struct ssa_ears {
    ssa_response (*spectra)[2]; /* by partition and ear */
    float *sum;                 /* a row, of what its users have sent to `bus` */
    struct ssa_ears *next;      /* of those that are free, or of those that have a sum */
    ssa_vec3 origin, direction;
    uint32_t aimed_at, quanta; /* when it left `origin`, and how long it takes; 0 if it stands */
    uint32_t users;
    uint16_t triangle;
    uint8_t bus;
    bool has_sum;
} ssa_ears;

typedef struct ssa_binaural_bus {
    ssa_row tails[2];
    ssa_ear_sum (*sums)[2]; /* a ring of one for each partition */
} ssa_binaural_bus;

typedef struct ssa_known_ears {
    ssa_ears *ears;
    uint32_t hash; /* of their path and their bus */
} ssa_known_ears;

enum { KNOWN_EARS_BITS = 9 };

typedef struct ssa_binaural {
    ssa_row_fft row_fft;
    ssa_binaural_bus buses[SSA_MAX_BUSES];
    uint8_t quanta_left[SSA_MAX_BUSES]; /* until each has nothing more to give */
    uint32_t now, turn;                 /* this quantum's number, and its place in the rings */
    ssa_fft fft;
    ssa_head_table head;
    ssa_ears *free_ears, *summed_ears;
    ssa_known_ears known[1 << KNOWN_EARS_BITS]; /* the last to be aimed, by their hash */
} ssa_binaural;

/* Control side. Null if memory is short. */
ssa_binaural *ssa_binaural_create(const ssa_format *format, const ssa_head *head,
                                  uint32_t max_voices, ssa_arena *arena);

/* Directions this close, in radians, differ by under 0.1 microseconds between the ears. */
#define SSA_ALIKE 1e-4f

static inline bool ssa_are_alike(ssa_vec3 a, ssa_vec3 b) {
    return fabsf(a.x - b.x) + fabsf(a.y - b.y) + fabsf(a.z - b.z) < SSA_ALIKE;
}

/* Whether they can go on as they are, for a voice that is to come from `direction`. */
static inline bool ssa_ears_suit(const ssa_ears *ears, const ssa_binaural *binaural,
                                 ssa_vec3 direction) {
    return ears && ssa_are_alike(direction, ears->direction) &&
           (ears->quanta == 0 || binaural->now - ears->aimed_at < ears->quanta);
}

/* Trades a voice's ears, if it has any, for some that turn from there to a direction in the head's
 * axes. If that needs a new pair and the pool is empty, it keeps what it had. */
ssa_ears *ssa_turn_ears(ssa_binaural *binaural, const ssa_format *format, ssa_ears *old,
                        ssa_vec3 direction, ssa_bus bus);

void ssa_return_ears(ssa_binaural *binaural, ssa_ears *ears);

static inline void ssa_ears_convolve(const ssa_ears *ears, ssa_binaural *binaural,
                                     const ssa_kernels *kernels, const float *row, ssa_slope gain,
                                     ssa_bus bus) {
    uint32_t partitions = binaural->head.partitions, turn = binaural->turn;
    for (uint32_t partition = 0; partition < partitions; partition++) {
        float steps = ears->quanta ? (float)(binaural->now - ears->aimed_at + partition) : -1;
        kernels->convolve_row(&binaural->row_fft, row, gain, ears->spectra[partition], steps,
                              binaural->buses[bus].sums[turn]);
        turn = turn + 1 == partitions ? 0 : turn + 1;
    }
    binaural->quanta_left[bus] = (uint8_t)(partitions + 1);
}

static inline void ssa_binaural_mix(ssa_binaural *binaural, const ssa_kernels *kernels,
                                    ssa_ears *ears, const float *row, ssa_slope gain, ssa_bus bus) {
    if (ears->users == 1 || bus != ears->bus) {
        ssa_ears_convolve(ears, binaural, kernels, row, gain, bus);
    } else if (ears->has_sum) {
        kernels->mix(row, gain, ears->sum);
    } else {
        kernels->copy(row, gain, ears->sum);
        ears->has_sum = true;
        ears->users++; /* the list is one, so that they outlast a voice that ends */
        ears->next = binaural->summed_ears;
        binaural->summed_ears = ears;
    }
}

/* The same for half the difference of a stereo sound's channels: the right ear hears it inverted.
 * It has the responses of their mean, so the two add with no comb. */
void ssa_binaural_mix_side(ssa_binaural *binaural, const ssa_format *format, const ssa_ears *ears,
                           const float *row, ssa_slope gain, ssa_bus bus);

/* After the voices: adds what each bus has been sent to its strip. */
void ssa_binaural_finish(ssa_binaural *binaural, const ssa_format *format, ssa_strip *const *strips,
                         uint32_t bus_count);

#endif
