#include "decoder.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_FRAMES = 1024 };

struct file_decoder {
    const sound_file *sound;
    intptr_t held;
    codec *codec;     /* null until it is needed */
    int64_t position; /* as the library counts */
    _Atomic int fault;
    _Atomic bool done_with;
};

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }

file_decoder *decoder_create(const sound_file *sound) {
    file_decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder) return NULL;
    decoder->sound = sound;
    decoder->held = file_hold(sound->input.file);
    return decoder;
}

void decoder_rest(void *state, bool for_good) {
    file_decoder *decoder = state;
    codec_close(decoder->codec);
    file_let_go(decoder->held);
    decoder->codec = NULL;
    decoder->held = FILE_NOT_HELD;
    atomic_store(&decoder->done_with, for_good);
}

void decoder_destroy(file_decoder *decoder) {
    decoder_rest(decoder, true);
    free(decoder);
}

decoder_fault decoder_get_fault(const file_decoder *decoder) {
    return (decoder_fault)atomic_load(&decoder->fault);
}

bool decoder_is_done_with(const file_decoder *decoder) { return atomic_load(&decoder->done_with); }

static bool fail(file_decoder *decoder, decoder_fault fault) {
    atomic_store(&decoder->fault, fault);
    return false;
}

bool decoder_open(file_decoder *decoder, codec_format *format) {
    const sound_file *sound = decoder->sound;
    codec_close(decoder->codec);
    if (decoder->held == FILE_NOT_HELD) decoder->held = file_hold(sound->input.file);
    decoder->codec = codec_open(&sound->input, decoder->held, format);
    decoder->position = 0;
    if (decoder->codec && (!sound->channels || sound->channels == format->channels)) return true;
    codec_close(decoder->codec);
    decoder->codec = NULL;
    return fail(decoder, DECODER_BAD_HEADER);
}

static bool rewind_file(file_decoder *decoder) {
    codec_format format;
    return (decoder->codec && decoder->position == 0) || decoder_open(decoder, &format);
}

/* Seeks to where the library can be trusted to, and decodes from there. False if it falls short. */
static bool go_to(file_decoder *decoder, int64_t target, float *scratch) {
    const sound_file *sound = decoder->sound;
    if (!decoder->codec && !rewind_file(decoder)) return false;
    int64_t aim = least(target - sound->preroll, sound->last_seek);
    if (target < decoder->position || aim > decoder->position + sound->near) {
        bool tries = aim > sound->near, landed = tries && codec_seek(decoder->codec, aim);
        decoder->position = landed ? aim : INT64_MAX / 2;
        if (!landed && ((tries && !sound->frames) || !rewind_file(decoder))) return false;
    }
    while (decoder->position < target) {
        int64_t read =
            codec_read(decoder->codec, scratch, least(BLOCK_FRAMES, target - decoder->position));
        if (read <= 0) return false;
        decoder->position += read;
    }
    return true;
}

static void fold(const sound_file *sound, const float *wide, int64_t frames, float *out) {
    for (int64_t frame = 0; frame < frames; frame++, wide += sound->channels)
        for (int side = 0; side < 2; side++) {
            double sum = 0;
            for (uint32_t c = 0; c < sound->channels; c++) sum += wide[c] * sound->fold[c][side];
            *out++ = (float)sum;
        }
}

static bool are_sound(const float *samples, int64_t count) {
    int faults = 0; /* no early exit, so that the compiler can use vectors */
    for (int64_t i = 0; i < count; i++) faults |= !(fabsf(samples[i]) <= SSA_MAX_SAMPLE);
    return !faults;
}

/* Gives the frames decoded, which are 0 at the end and negative for a fault. */
static int64_t decode_block(file_decoder *decoder, int64_t frame, float *out, int64_t frames) {
    const sound_file *sound = decoder->sound;
    float scratch[BLOCK_FRAMES * SSA_MAX_CHANNELS];
    float *samples = sound->channels > 2 ? scratch : out;
    bool arrived = go_to(decoder, frame + sound->padding, scratch);
    if (!decoder->codec) return -1;
    int64_t read = arrived ? codec_read(decoder->codec, samples, least(frames, BLOCK_FRAMES)) : 0;
    if (sound->most_left && frame + read == sound->frames &&
        codec_bytes_left(decoder->codec) > sound->most_left)
        read = 0; /* the length was that of only one of several joined files */
    if (read <= 0) {
        /* With no length to go by, damage shows as a stop that leaves much of the file unread. */
        bool early = sound->frames || (arrived && codec_bytes_left(decoder->codec) > 8192);
        if (early) fail(decoder, DECODER_ENDS_EARLY);
        return early ? -1 : 0;
    }
    decoder->position += read;
    if (samples == scratch) fold(sound, scratch, read, out);
    if (are_sound(samples, read * sound->channels)) return read;
    fail(decoder, DECODER_BAD_SAMPLES);
    return -1;
}

int64_t decoder_read(void *state, uint64_t frame, float *samples, uint32_t frames) {
    file_decoder *decoder = state;
    const sound_file *sound = decoder->sound;
    int64_t first = (int64_t)frame, channels = least(sound->channels, 2), done = 0;
    int64_t wanted = sound->frames ? least(frames, sound->frames - first) : frames;
    if (first < sound->opening_frames) {
        done = least(wanted, sound->opening_frames - first);
        memcpy(samples, sound->opening + first * channels,
               (size_t)(done * channels) * sizeof(float));
    }
    while (done < wanted) {
        int64_t read =
            decode_block(decoder, first + done, samples + done * channels, wanted - done);
        if (read <= 0) return done ? done : read;
        done += read;
    }
    return done;
}
