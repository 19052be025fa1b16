#include "codec.h"

#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 15 };
enum { FROM_START, FROM_CURRENT, FROM_END }; /* both libraries number them so */

struct codec {
    const codec_input *input;
    intptr_t held;
    int64_t place; /* in what the library is shown */
    int64_t buffer_begin, buffer_end;
    char buffer[BUFFER_BYTES];
    void *sound;                            /* libsndfile's */
    _Alignas(16) unsigned char miniaudio[]; /* an ma_decoder */
};

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

/* ---- The bytes ---- */

static int64_t size_shown(void *user) {
    const codec_input *input = ((codec *)user)->input;
    return input->header_size + input->end - input->begin;
}

static int64_t tell(void *user) { return ((codec *)user)->place; }

int64_t codec_bytes_left(const codec *self) { return size_shown((void *)self) - self->place; }

static int64_t seek_bytes(int64_t offset, int origin, void *user) {
    codec *self = user;
    int64_t from = origin == FROM_END ? size_shown(self) : origin == FROM_CURRENT ? self->place : 0;
    if (offset < -from || offset > INT64_MAX - from) return -1;
    self->place = from + offset;
    bool asks_size = origin == FROM_END && offset == 0;
    return asks_size && self->input->overstates_size ? 64 * self->place : self->place;
}

/* Gives the bytes that lie in a row at the place, and how many they are. */
static int64_t peek(codec *self, const char **bytes) {
    const codec_input *input = self->input;
    if (codec_bytes_left(self) <= 0) return 0;
    if (self->place < input->header_size) {
        *bytes = input->header + self->place;
        return input->header_size - self->place;
    }
    int64_t offset = self->place - input->header_size + input->begin;
    if (offset < self->buffer_begin || offset >= self->buffer_end) {
        int64_t size = least(BUFFER_BYTES, input->end - offset);
        self->buffer_begin = self->buffer_end = offset;
        if (!file_read(input->file, self->held, offset, self->buffer, size)) return 0;
        self->buffer_end += size;
    }
    *bytes = self->buffer + (offset - self->buffer_begin);
    return self->buffer_end - offset;
}

static int64_t read_bytes(void *out, int64_t size, void *user) {
    codec *self = user;
    int64_t done = 0;
    while (done < size) {
        const char *bytes = NULL;
        int64_t count = least(peek(self, &bytes), size - done);
        if (count <= 0) break;
        memcpy((char *)out + done, bytes, (size_t)count);
        self->place += count;
        done += count;
    }
    return done;
}

/* ---- libsndfile: these structs and numbers are those of sndfile.h ---- */

typedef struct sndfile_info {
    int64_t frames;
    int sample_rate, channels, format, sections, seekable;
} sndfile_info;

typedef struct sndfile_io {
    int64_t (*size)(void *);
    int64_t (*seek)(int64_t, int, void *);
    int64_t (*read)(void *, int64_t, void *);
    void *write;
    int64_t (*tell)(void *);
} sndfile_io;

enum { READ_MODE = 0x10, GET_INFO = 0x1002, GET_SPEAKERS = 0x1100, SET_OPUS_RATE = 0x1500 };
enum { CONTAINER = 0xFFF0000, AIFF = 0x20000, ENCODING = 0xFFFF, OPUS = 0x64 };

static bool open_sndfile(codec *self, codec_format *format) {
    const sndfile_library *library = self->input->sndfile;
    sndfile_io io = {size_shown, seek_bytes, read_bytes, NULL, tell};
    sndfile_info info = {0};
    self->sound = library->open_virtual(&io, READ_MODE, &info, self);
    if (!self->sound) return false;
    if ((info.format & ENCODING) == OPUS) {
        int rate = 48000; /* its own, which loop points count in, and not that of its source */
        library->command(self->sound, SET_OPUS_RATE, &rate, sizeof rate);
        library->command(self->sound, GET_INFO, &info, sizeof info);
        library->seek(self->sound, 0, FROM_START); /* else a piece cut from a file starts early */
    }
    *format = (codec_format){(uint32_t)info.channels, (uint32_t)info.sample_rate, info.frames, {0}};
    /* For AIFF, it reads past the end of its own table. */
    if (info.channels <= SSA_MAX_CHANNELS && (info.format & CONTAINER) != AIFF)
        library->command(self->sound, GET_SPEAKERS, format->speakers,
                         info.channels * (int)sizeof(int));
    return true;
}

/* ---- miniaudio, whose results are 0 for success ---- */

enum { MINIAUDIO_AT_END = -17, MINIAUDIO_BAD_SEEK = -25 };

static codec *owner(void *decoder) {
    return (codec *)((char *)decoder - offsetof(codec, miniaudio));
}

static int on_read(void *decoder, void *out, size_t size, size_t *done) {
    *done = (size_t)read_bytes(out, (int64_t)size, owner(decoder));
    return *done || !size ? 0 : MINIAUDIO_AT_END;
}

static int on_seek(void *decoder, int64_t offset, int origin) {
    codec *self = owner(decoder);
    return seek_bytes(offset, origin, self) < 0 || codec_bytes_left(self) < 0 ? MINIAUDIO_BAD_SEEK
                                                                              : 0;
}

static bool open_miniaudio(codec *self, codec_format *format) {
    const miniaudio_library *library = self->input->miniaudio;
    if (library->init(on_read, on_seek, NULL, library->config, self->miniaudio)) return false;
    *format = (codec_format){0};
    memcpy(&format->channels, self->miniaudio + library->channels_offset, sizeof(uint32_t));
    memcpy(&format->sample_rate, self->miniaudio + library->sample_rate_offset, sizeof(uint32_t));
    return true;
}

/* ---- Either ---- */

codec *codec_open(const codec_input *input, intptr_t held, codec_format *format) {
    codec *self = calloc(1, sizeof *self + (input->miniaudio ? input->miniaudio->decoder_size : 0));
    if (!self) return NULL;
    self->input = input;
    self->held = held;
    if (input->miniaudio ? open_miniaudio(self, format) : open_sndfile(self, format)) return self;
    free(self);
    return NULL;
}

void codec_close(codec *self) {
    if (!self) return;
    if (self->sound)
        self->input->sndfile->close(self->sound);
    else
        self->input->miniaudio->uninit(self->miniaudio);
    free(self);
}

int64_t codec_read(codec *self, float *samples, int64_t frames) {
    if (self->sound) return self->input->sndfile->readf_float(self->sound, samples, frames);
    uint64_t done = 0;
    self->input->miniaudio->read_pcm_frames(self->miniaudio, samples, (uint64_t)frames, &done);
    return (int64_t)done;
}

bool codec_seek(codec *self, int64_t frame) {
    if (self->sound) return self->input->sndfile->seek(self->sound, frame, FROM_START) == frame;
    return self->input->miniaudio->seek_to_pcm_frame(self->miniaudio, (uint64_t)frame) == 0;
}
