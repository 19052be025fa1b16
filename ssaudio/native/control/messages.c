#include "ssaudio.h"

const char *ssa_result_message(ssa_result result) {
    switch (result) {
    case SSA_OK: return "no error";
    case SSA_ERROR_NULL: return "a pointer is null";
    case SSA_ERROR_MEMORY: return "out of memory";
    case SSA_ERROR_NOT_FINITE:
        return "a volume, depth, warp or pressure must be finite, not NaN or infinite";
    case SSA_ERROR_ENGINE_CHANNELS: return "an engine has 1, 2, 6 or 8 channels";
    case SSA_ERROR_INSTRUCTION_SET: return "this CPU does not have that instruction set";
    case SSA_ERROR_BUILTIN_BUSES:
        return "a mix must begin with the built-in buses, in their order, and only the glue may go "
               "to the limiter";
    case SSA_ERROR_TUNING: return "a number of the mix is out of range; ssa_tuning_fault names it";
    case SSA_ERROR_SOURCE_CHANNELS: return "a clip or stream has 1 or 2 channels";
    case SSA_ERROR_EMPTY: return "a clip cannot be empty";
    case SSA_ERROR_SAMPLES:
        return "samples must be finite, not NaN or infinite, and within a million times full scale";
    case SSA_ERROR_STREAM_CAPACITY:
        return "a stream needs a capacity of at least 4,096 frames, and at most 1 GiB";
    case SSA_ERROR_STREAM_FULL: return "the stream has no room for that many frames";
    case SSA_ERROR_STREAM_PLAYED: return "a stream can be played, or given to a feeder, only once";
    case SSA_ERROR_STREAM_LOOP:
        return "a stream that you write cannot loop: keep writing to it instead";
    case SSA_ERROR_BUS:
        return "there is no such bus, or it is the limiter, which takes only the glue";
    case SSA_ERROR_BUS_NAME: return "a bus needs a name of its own, of 1 to 63 bytes";
    case SSA_ERROR_BUS_CONFIG: return "a bus needs a known slider, and a lookahead of 0 to 0.02 s";
    case SSA_ERROR_PARAM:
        return "a bus's parameter is unknown, or out of range; ssa_param_range gives the range";
    case SSA_ERROR_CUTOFF: return "a cutoff must be a finite frequency above 0 Hz";
    case SSA_ERROR_OCCLUSION: return "occlusion must be from 0 to 10, where 1 is a wall";
    case SSA_ERROR_SPREAD: return "spread must be from 0 (a point) to 1 (no direction)";
    case SSA_ERROR_WAY:
        return "a way needs a finite place and length, a gain and spread from 0 to 1, and an "
               "occlusion from 0 to 10";
    case SSA_ERROR_REVERB:
        return "there may be 16 reverbs, each with a number of its own above 0, and a decay from "
               "0.1 to 30 seconds";
    case SSA_ERROR_HEAD:
        return "a head needs 4 to 32,768 directions of length 1, anticlockwise triangles of them, "
               "finite responses of up to 512 taps, delays within 2 ms, and an engine's sample "
               "rate";
    case SSA_ERROR_TRUE_PEAK: return "true_peak_db must be from -60 to 0";
    case SSA_ERROR_DUCK:
        return "a duck needs two different buses, 0 to 120 dB, a threshold from -200 to 0 dB, and "
               "finite times that are not "
               "negative";
    case SSA_ERROR_GAIN: return "a gain must be a finite number from 0 to 1,000";
    case SSA_ERROR_TIME:
        return "a time or fade must be a finite number of seconds, from 0 to a billion";
    case SSA_ERROR_LOOP: return "a loop must lie within its sound, with loop_start before loop_end";
    case SSA_ERROR_POSITION: return "a position must be finite, not NaN, and within 1e15 metres";
    case SSA_ERROR_ORIENTATION:
        return "the listener's forward and up must be finite, not zero, and not parallel";
    case SSA_ERROR_RANGE:
        return "min_distance must be finite and above 0, max_distance no less than it, and rolloff "
               "from 0 to 10";
    case SSA_ERROR_CONE:
        return "a cone needs a finite direction, 0 <= inner <= outer <= 360 degrees, and an "
               "outer_gain from 0 to 1";
    case SSA_ERROR_DOPPLER: return "doppler must be from 0 to 10";
    case SSA_ERROR_TOUCH: return "there is no such touch route";
    case SSA_ERROR_RESYNTH_LEVEL: return "a resynthesizer's level is 1, 2 or 3, or 0 for none";
    case SSA_ERROR_PAN:
        return "a pan must be from -1 (left) to 1 (right), and a pan width finite and not negative";
    case SSA_ERROR_LAYER:
        return "a layer plays one clip or one stream, in a voice from ssa_play_layers";
    case SSA_ERROR_STREAM_KIND:
        return "a stream with a decoder is filled, and one without is written to";
    case SSA_ERROR_LOUDNESS_METER: return "there is no such loudness meter";
    case SSA_ERROR_LIMIT_ENGINE_RATE:
        return "an engine's sample rate must be within the limits of 22,050 and 192,000 Hz";
    case SSA_ERROR_LIMIT_SOURCE_RATE:
        return "a sound's sample rate must be within the limits of 1,000 and 384,000 Hz";
    case SSA_ERROR_LIMIT_RATE:
        return "a playback rate must be finite, and within the limits of 1/16 and 8";
    case SSA_ERROR_LIMIT_CLIP:
        return "a clip is over the limit of 1 GiB of samples; stream it instead";
    case SSA_ERROR_LIMIT_ROOM: return "the room's impulse response is over the limit of 10 s";
    case SSA_ERROR_LIMIT_MIXED_VOICES: return "max_voices must be within the limits of 1 and 4,096";
    case SSA_ERROR_LIMIT_LIVE_VOICES: return "the limit of 65,536 live voices has been reached";
    case SSA_ERROR_LIMIT_BUSES: return "the limit is 64 buses, the 11 built-in ones included";
    case SSA_ERROR_LIMIT_DUCKS: return "the limit is 128 ducks";
    case SSA_ERROR_LIMIT_LOUDNESS_METERS: return "the limit is 8 loudness meters at once";
    }
    return "unknown result";
}
