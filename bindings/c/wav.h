/* Saves stereo floats as a WAV file, on a little-endian machine. Gives a status for main. */
#include <stdint.h>
#include <stdio.h>

static int save_wav(const char *path, const float *samples, uint32_t frames, uint32_t rate) {
    enum { RIFF = 0x46464952, WAVE = 0x45564157, FMT = 0x20746d66, DATA = 0x61746164 };
    enum { FLOAT_STEREO = 3 | 2 << 16, FRAME_BYTES = 8, BYTES_AND_BITS = FRAME_BYTES | 32 << 16 };
    uint32_t size = frames * FRAME_BYTES;
    uint32_t header[] = {RIFF, 36 + size,          WAVE,           FMT,  16,  FLOAT_STEREO,
                         rate, rate * FRAME_BYTES, BYTES_AND_BITS, DATA, size};
    FILE *file = fopen(path, "wb");
    if (file && fwrite(header, sizeof header, 1, file) && fwrite(samples, size, 1, file) &&
        fclose(file) == 0)
        return 0;
    perror(path);
    return 1;
}
