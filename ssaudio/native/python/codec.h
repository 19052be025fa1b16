/* The libraries that decode files, called through pointers that Python has looked up. */
#ifndef SSA_CODEC_H
#define SSA_CODEC_H

#include <stddef.h>

#include "file.h"
#include "ssaudio.h"

typedef struct sndfile_library {
    void *(*open_virtual)(void *io, int mode, void *info, void *user);
    int64_t (*readf_float)(void *sound, float *samples, int64_t frames);
    int64_t (*seek)(void *sound, int64_t frame, int whence);
    int (*command)(void *sound, int command, void *data, int size);
    int (*close)(void *sound);
} sndfile_library;

typedef int (*miniaudio_on_read)(void *decoder, void *out, size_t size, size_t *done);
typedef int (*miniaudio_on_seek)(void *decoder, int64_t offset, int origin);

typedef struct miniaudio_library {
    int (*init)(miniaudio_on_read read, miniaudio_on_seek seek, void *user, const void *config,
                void *decoder);
    int (*read_pcm_frames)(void *decoder, void *samples, uint64_t frames, uint64_t *done);
    int (*seek_to_pcm_frame)(void *decoder, uint64_t frame);
    int (*uninit)(void *decoder);
    const void *config;
    size_t decoder_size, channels_offset, sample_rate_offset; /* of an ma_decoder */
} miniaudio_library;

/* What a library is shown as a file: `header`, and then the real one from `begin` to `end`. */
typedef struct codec_input {
    const sndfile_library *sndfile; /* one of these two */
    const miniaudio_library *miniaudio;
    const file_bytes *file;
    const char *header;
    int64_t header_size, begin, end;
    bool overstates_size; /* for a library that guesses a length from that, and stops there */
} codec_input;

typedef struct codec_format {
    uint32_t channels, sample_rate;
    int64_t frames;                     /* 0 if the library does not say */
    int32_t speakers[SSA_MAX_CHANNELS]; /* libsndfile's numbers for them, or zeros */
} codec_format;

typedef struct codec codec;

/* Null if it cannot be opened. `held` is from file_hold, and stays the caller's. */
codec *codec_open(const codec_input *input, intptr_t held, codec_format *format);
void codec_close(codec *self);

int64_t codec_read(codec *self, float *samples, int64_t frames);
bool codec_seek(codec *self, int64_t frame);

/* How many bytes the library has yet to ask for. */
int64_t codec_bytes_left(const codec *self);

#endif
