/* OpenAL Soft, offline through ALC_SOFT_loopback. The first argument is "linear" or "sinc", and
 * any of "hrtf", "lowpass" and "reverb" may follow. */
#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <AL/efx.h>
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

static void open_device(int voices, bool hrtf, bool reverb) {
    const ALCint attributes[][2] = {
        {ALC_FORMAT_CHANNELS_SOFT, ALC_STEREO_SOFT},
        {ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT},
        {ALC_FREQUENCY, SAMPLE_RATE},
        {ALC_MONO_SOURCES, voices},
        /* It should pay for no effect that the workload lacks. */
        {ALC_MAX_AUXILIARY_SENDS, reverb},
        {ALC_HRTF_SOFT, hrtf},
        {ALC_OUTPUT_LIMITER_SOFT, ALC_FALSE},
        {0, 0},
    };
    device = alcLoopbackOpenDeviceSOFT(NULL);
    require(device != NULL, "open a loopback device");
    ALCcontext *context = alcCreateContext(device, (const ALCint *)attributes);
    require(context && alcMakeContextCurrent(context), "make a context");
    ALCint has_hrtf = 0;
    alcGetIntegerv(device, ALC_HRTF_SOFT, 1, &has_hrtf);
    require(has_hrtf == hrtf, "set its HRTF");
}

static void add_lowpass(int count) {
    ALuint filter;
    alGenFilters(1, &filter);
    alFilteri(filter, AL_FILTER_TYPE, AL_FILTER_LOWPASS);
    alFilterf(filter, AL_LOWPASS_GAINHF, 0.25f);
    for (int i = 0; i < count; i++) alSourcei(sources[i], AL_DIRECT_FILTER, (ALint)filter);
}

static void add_reverb(int count) {
    ALuint effect, slot;
    alGenEffects(1, &effect);
    alEffecti(effect, AL_EFFECT_TYPE, AL_EFFECT_EAXREVERB);
    alGenAuxiliaryEffectSlots(1, &slot);
    alAuxiliaryEffectSloti(slot, AL_EFFECTSLOT_EFFECT, (ALint)effect);
    for (int i = 0; i < count; i++)
        alSource3i(sources[i], AL_AUXILIARY_SEND_FILTER, (ALint)slot, 0, AL_FILTER_NULL);
}

static bool is_given(const char *option, char **arguments) {
    while (*arguments && strcmp(*arguments, option) != 0) arguments++;
    return *arguments != NULL;
}

static void move(float (*positions)[3], int count) {
    alDeferUpdatesSOFT();
    for (int i = 0; i < count; i++) alSourcefv(sources[i], AL_POSITION, positions[i]);
    alProcessUpdatesSOFT();
}

static void mix(float *out) { alcRenderSamplesSOFT(device, out, MOVE_EVERY); }

int main(int argc, char **argv) {
    require(argc >= 2, "get a resampler's name");
    workload work = read_workload();
    open_device(work.count, is_given("hrtf", argv), is_given("reverb", argv));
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
    if (is_given("lowpass", argv)) add_lowpass(work.count);
    if (is_given("reverb", argv)) add_reverb(work.count);
    alSourcePlayv(work.count, sources);
    require(alGetError() == AL_NO_ERROR, "start the voices");
    report(&work, MOVE_EVERY, move, mix);
}
