/* OpenAL Soft, offline through ALC_SOFT_loopback. The one argument is "linear" or "sinc". */
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <string.h>
#include <strings.h>

#include "voices_workload.h"

static ALCdevice *device;
static ALuint *sources;

/* Resamplers are listed from the roughest to the best, so take the last that is of this kind. */
static ALint find_resampler(const char *kind) {
    for (ALint i = alGetInteger(AL_NUM_RESAMPLERS_SOFT) - 1; i >= 0; i--)
        for (const char *name = alGetStringiSOFT(AL_RESAMPLER_NAME_SOFT, i); *name; name++)
            if (!strncasecmp(name, kind, strlen(kind))) return i;
    require(false, "find the resampler");
    return -1;
}

static void open_device(int voices) {
    const ALCint attributes[][2] = {
        {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT},
        {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT},
        {ALC_FREQUENCY, SAMPLE_RATE},
        {ALC_MONO_SOURCES, voices},
        /* The workload has no effects, so it should pay for none. */
        {ALC_MAX_AUXILIARY_SENDS, 0},
        {ALC_HRTF_SOFT, ALC_FALSE},
        {ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE},
        {0, 0},
    };
    device = alcLoopbackOpenDeviceSOFT(NULL);
    require(device != NULL, "open a loopback device");
    ALCcontext *context = alcCreateContext(device, (const ALCint *)attributes);
    require(context && alcMakeContextCurrent(context), "make a context");
}

static void move(float (*positions)[3], int count) {
    alDeferUpdatesSOFT();
    for (int i = 0; i < count; i++) alSourcefv(sources[i], AL_POSITION, positions[i]);
    alProcessUpdatesSOFT();
}

static void mix(float *out) { alcRenderSamplesSOFT(device, out, MOVE_EVERY); }

int main(int argc, char **argv) {
    require(argc == 2, "get a resampler's name");
    workload work = read_workload();
    open_device(work.count);
    ALint resampler = find_resampler(argv[1]);

    ALuint buffers[CLIP_COUNT];
    alGenBuffers(CLIP_COUNT, buffers);
    for (int c = 0; c < CLIP_COUNT; c++)
        alBufferData(buffers[c], AL_FORMAT_MONO_FLOAT32, work.clips[c], sizeof *work.clips,
                     CLIP_RATE);

    sources = calloc(work.count, sizeof *sources);
    alGenSources(work.count, sources);
    for (int i = 0; i < work.count; i++) {
        alSourcei(sources[i], AL_BUFFER, (ALint)buffers[i % CLIP_COUNT]);
        alSourcei(sources[i], AL_LOOPING, AL_TRUE);
        alSourcei(sources[i], AL_SAMPLE_OFFSET, work.starts[i]);
        alSourcei(sources[i], AL_SOURCE_RESAMPLER_SOFT, resampler);
        alSourcef(sources[i], AL_PITCH, work.rates[i]);
    }
    alSourcePlayv(work.count, sources);
    require(alGetError() == AL_NO_ERROR, "start the voices");
    report(&work, MOVE_EVERY, move, mix);
}
