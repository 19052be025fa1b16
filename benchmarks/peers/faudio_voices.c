/* FAudio has no offline mode, so we take its mix function from a dummy device and call it here. */
#include <F3DAudio.h>
#include <FAudio.h>
#include <string.h>
#include <unistd.h>

#include "voices_workload.h"

static _Atomic FAudioEngineCallEXT engine_call;
static FAudio *audio;
static FAudioMasteringVoice *master;
static FAudioSourceVoice **voices;
static F3DAUDIO_HANDLE space;
static uint32_t block;

static void capture(FAudioEngineCallEXT call, FAudio *caller, float *output, void *user) {
    (void)caller, (void)output, (void)user;
    engine_call = call;
}

static void start_voice(const workload *work, int i) {
    FAudioWaveFormatEx format = {FAUDIO_FORMAT_IEEE_FLOAT, 1, CLIP_RATE, CLIP_RATE * 4, 4, 32, 0};
    FAudioBuffer buffer = {
        .AudioBytes = sizeof *work->clips,
        .pAudioData = (uint8_t *)work->clips[i % CLIP_COUNT],
        .PlayBegin = work->starts[i],
        .PlayLength = CLIP_FRAMES - work->starts[i],
        .LoopLength = CLIP_FRAMES,
        .LoopCount = FAUDIO_LOOP_INFINITE,
    };
    require(!FAudio_CreateSourceVoice(audio, &voices[i], &format, 0, 2, 0, 0, 0), "make a voice");
    require(!FAudioSourceVoice_SubmitSourceBuffer(voices[i], &buffer, 0), "take a buffer");
    FAudioSourceVoice_SetFrequencyRatio(voices[i], work->rates[i], 0);
    FAudioSourceVoice_Start(voices[i], 0, 0);
}

static void move(float (*positions)[3], int count) {
    float matrix[2];
    F3DAUDIO_LISTENER listener = {.OrientFront.z = 1, .OrientTop.y = 1};
    F3DAUDIO_EMITTER emitter = {
        .OrientFront.z = 1, .OrientTop.y = 1, .ChannelCount = 1, .CurveDistanceScaler = 1};
    F3DAUDIO_DSP_SETTINGS dsp = {
        .pMatrixCoefficients = matrix, .SrcChannelCount = 1, .DstChannelCount = 2};
    for (int i = 0; i < count; i++) {
        const float *at = positions[i];
        emitter.Position = (F3DAUDIO_VECTOR){at[0], at[1], -at[2]}; /* its +z is ahead */
        F3DAudioCalculate(space, &listener, &emitter, F3DAUDIO_CALCULATE_MATRIX, &dsp);
        FAudioVoice_SetOutputMatrix(voices[i], master, 1, 2, matrix, 0);
    }
}

static void mix(float *out) {
    memset(out, 0, sizeof *out * 2 * block);
    engine_call(audio, out);
}

int main(void) {
    workload work = read_workload();
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    require(!FAudioCreate(&audio, 0, FAUDIO_DEFAULT_PROCESSOR), "start");
    FAudio_SetEngineProcedureEXT(audio, capture, 0);
    require(!FAudio_CreateMasteringVoice(audio, &master, 2, SAMPLE_RATE, 0, 0, 0), "open a device");
    while (!engine_call) usleep(1000);
    uint32_t rate;
    FAudio_GetProcessingQuantum(audio, &block, &rate);
    require(rate == SAMPLE_RATE, "run at the workload's rate");
    F3DAudioInitialize(SPEAKER_STEREO, 343, space);

    voices = calloc(work.count, sizeof *voices);
    for (int i = 0; i < work.count; i++) start_voice(&work, i);
    report(&work, (int)block, move, mix);
}
