/* Reads a file as mono or stereo, exactly, from any frame. It needs no Python. */
#ifndef SSA_DECODER_H
#define SSA_DECODER_H

#include "codec.h"

/* What the decoders of one file share. It must outlast them. */
typedef struct sound_file {
    codec_input input;
    uint32_t channels; /* in the file */
    int64_t frames;    /* 0 if only reading will tell */
    int64_t padding;   /* the frames that the library gives before the sound */
    int64_t preroll;   /* the frames that it takes to settle after a seek */
    int64_t last_seek; /* the furthest frame that it seeks to rightly */
    int64_t near;      /* it is not asked to skip fewer frames than this */
    int64_t most_left; /* if above 0, the bytes that can lie unread after the last frame */
    double fold[SSA_MAX_CHANNELS][2];
    const float *opening; /* the first frames, decoded already */
    int64_t opening_frames;
} sound_file;

typedef enum decoder_fault {
    DECODER_NO_FAULT,
    DECODER_BAD_HEADER,
    DECODER_ENDS_EARLY,
    DECODER_BAD_SAMPLES
} decoder_fault;

typedef struct file_decoder file_decoder;

/* Null if memory is short. */
file_decoder *decoder_create(const sound_file *sound);
void decoder_destroy(file_decoder *decoder);

/* Opens the file now, and not at the first read, to learn its format. */
bool decoder_open(file_decoder *decoder, codec_format *format);

/* An ssa_read and an ssa_rest. Fewer frames than are asked for come only at the end or a fault. */
int64_t decoder_read(void *state, uint64_t frame, float *samples, uint32_t frames);
void decoder_rest(void *state, bool for_good);

/* These two are safe on any thread. Once it is done with, its feeder will not touch it again. */
decoder_fault decoder_get_fault(const file_decoder *decoder);
bool decoder_is_done_with(const file_decoder *decoder);

#endif
