// ssaudio.h for C#, under the same names: read the header for what each call does.
// Written by generate.py. Do not edit.
using System;
using System.Runtime.InteropServices;

public static class Ssaudio
{
    const string Library = "ssaudio";

    public static void Check(ssa_result result)
    {
        if (result != ssa_result.SSA_OK)
            throw new InvalidOperationException(
                Marshal.PtrToStringAnsi(ssa_result_message(result)));
    }

    // Give it IntPtr.Zero to take the position away.
    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_position(IntPtr engine, ulong voice, IntPtr none);

    public const int SSA_VERSION_MAJOR = 0;
    public const int SSA_VERSION_MINOR = 2;
    public const int SSA_VERSION_PATCH = 0;

    public const int SSA_QUANTUM = 128;
    public const int SSA_MAX_CHANNELS = 8;
    public const int SSA_MIN_ENGINE_RATE = 22050;
    public const int SSA_MAX_ENGINE_RATE = 192000;
    public const int SSA_MIN_SOURCE_RATE = 1000;
    public const int SSA_MAX_SOURCE_RATE = 384000;
    public const int SSA_MAX_RATE = 8;
    public const int SSA_MAX_SLOWDOWN = 16;
    public const int SSA_MAX_GAIN = 1000;
    public const int SSA_MAX_SAMPLE = 1000000;
    public const int SSA_MAX_SECONDS = 1000000000;
    public const int SSA_MAX_CLIP_BYTES = 1073741824;
    public const int SSA_MAX_ROOM_SECONDS = 10;
    public const int SSA_MAX_MIXED_VOICES = 4096;
    public const int SSA_MAX_LIVE_VOICES = 65536;
    public const int SSA_MAX_BUSES = 64;
    public const int SSA_MAX_DUCKS = 128;
    public const int SSA_BUS_NAME_BYTES = 64;
    public const int SSA_PARAM_CAPACITY = 40;
    public const int SSA_EQ_BANDS = 4;
    public const int SSA_RESYNTH_LEVELS = 3;
    public const int SSA_MAX_REVERBS = 16;
    public const int SSA_RUNNING_REVERBS = 4;
    public const int SSA_MAX_HEAD_DIRECTIONS = 32768;
    public const int SSA_MAX_HEAD_TAPS = 512;
    public const int SSA_MAX_LOUDNESS_METERS = 8;
    public const int SSA_LABEL_BYTES = 96;

    public enum ssa_result
    {
        SSA_OK = 0,
        SSA_ERROR_NULL = 1,
        SSA_ERROR_MEMORY = 2,
        SSA_ERROR_NOT_FINITE = 3,
        SSA_ERROR_ENGINE_CHANNELS = 4,
        SSA_ERROR_INSTRUCTION_SET = 5,
        SSA_ERROR_BUILTIN_BUSES = 6,
        SSA_ERROR_TUNING = 7,
        SSA_ERROR_SOURCE_CHANNELS = 8,
        SSA_ERROR_EMPTY = 9,
        SSA_ERROR_SAMPLES = 10,
        SSA_ERROR_STREAM_CAPACITY = 11,
        SSA_ERROR_STREAM_FULL = 12,
        SSA_ERROR_STREAM_PLAYED = 13,
        SSA_ERROR_STREAM_LOOP = 14,
        SSA_ERROR_BUS = 15,
        SSA_ERROR_BUS_NAME = 16,
        SSA_ERROR_BUS_CONFIG = 17,
        SSA_ERROR_PARAM = 18,
        SSA_ERROR_CUTOFF = 19,
        SSA_ERROR_DUCK = 20,
        SSA_ERROR_GAIN = 21,
        SSA_ERROR_TIME = 22,
        SSA_ERROR_LOOP = 23,
        SSA_ERROR_POSITION = 24,
        SSA_ERROR_ORIENTATION = 25,
        SSA_ERROR_RANGE = 26,
        SSA_ERROR_CONE = 27,
        SSA_ERROR_DOPPLER = 28,
        SSA_ERROR_TOUCH = 29,
        SSA_ERROR_RESYNTH_LEVEL = 30,
        SSA_ERROR_PAN = 31,
        SSA_ERROR_LAYER = 32,
        SSA_ERROR_STREAM_KIND = 33,
        SSA_ERROR_OCCLUSION = 34,
        SSA_ERROR_SPREAD = 35,
        SSA_ERROR_WAY = 36,
        SSA_ERROR_REVERB = 37,
        SSA_ERROR_HEAD = 38,
        SSA_ERROR_TRUE_PEAK = 39,
        SSA_ERROR_LOUDNESS_METER = 40,
        SSA_ERROR_LIMIT_ENGINE_RATE = 100,
        SSA_ERROR_LIMIT_SOURCE_RATE = 101,
        SSA_ERROR_LIMIT_RATE = 102,
        SSA_ERROR_LIMIT_CLIP = 103,
        SSA_ERROR_LIMIT_ROOM = 104,
        SSA_ERROR_LIMIT_MIXED_VOICES = 105,
        SSA_ERROR_LIMIT_LIVE_VOICES = 106,
        SSA_ERROR_LIMIT_BUSES = 107,
        SSA_ERROR_LIMIT_DUCKS = 108,
        SSA_ERROR_LIMIT_LOUDNESS_METERS = 109,
    }

    public enum ssa_quantity
    {
        SSA_QUANTITY_GAIN = 0,
        SSA_QUANTITY_RATE = 1,
        SSA_QUANTITY_PAN = 2,
        SSA_QUANTITY_SECONDS = 3,
        SSA_QUANTITY_COORDINATE = 4,
        SSA_QUANTITY_MIN_DISTANCE = 5,
        SSA_QUANTITY_ROLLOFF = 6,
        SSA_QUANTITY_DOPPLER = 7,
        SSA_QUANTITY_LOOKAHEAD = 8,
        SSA_QUANTITY_DUCK_DB = 9,
        SSA_QUANTITY_OCCLUSION = 10,
        SSA_QUANTITY_CUTOFF = 11,
        SSA_QUANTITY_DECAY = 12,
        SSA_QUANTITY_COUNT = 13,
    }

    public const int SSA_BUS_AUTO = -1;
    public const int SSA_BUS_LIMITER = 0;
    public const int SSA_BUS_GLUE = 1;
    public const int SSA_BUS_GAME = 2;
    public const int SSA_BUS_UI = 3;
    public const int SSA_BUS_MUSIC = 4;
    public const int SSA_BUS_AIR = 5;
    public const int SSA_BUS_RESYNTH = 6;
    public const int SSA_BUS_TOUCH = 7;
    public const int SSA_BUS_GRAB = 8;
    public const int SSA_BUS_PROX = 9;
    public const int SSA_BUS_PHYSICS = 10;
    public const int SSA_BUILTIN_BUSES = 11;

    public enum ssa_slider
    {
        SSA_SLIDER_NONE = 0,
        SSA_SLIDER_SFX = 1,
        SSA_SLIDER_MUSIC = 2,
        SSA_SLIDER_DIALOGUE = 3,
    }

    public const int SSA_CUTOFF_OPEN = 20000;
    public const int SSA_HIGHPASS_OPEN = 10;

    public enum ssa_param
    {
        SSA_PARAM_GAIN = 0,
        SSA_PARAM_TRIM = 1,
        SSA_PARAM_CUTOFF = 2,
        SSA_PARAM_FILTER_MIX = 3,
        SSA_PARAM_ROOM_SEND = 4,
        SSA_PARAM_CHORUS_SEND = 5,
        SSA_PARAM_THRESHOLD_DB = 6,
        SSA_PARAM_KNEE_DB = 7,
        SSA_PARAM_RATIO = 8,
        SSA_PARAM_ATTACK = 9,
        SSA_PARAM_RELEASE = 10,
        SSA_PARAM_GLITCH = 11,
        SSA_PARAM_GLITCH_STEPS = 12,
        SSA_PARAM_GLITCH_DEGRADE = 13,
        SSA_PARAM_GLITCH_FLANGE = 14,
        SSA_PARAM_GLITCH_STUTTER = 15,
        SSA_PARAM_GLITCH_BEEP = 16,
        SSA_PARAM_GLITCH_MIN_BITS = 17,
        SSA_PARAM_GLITCH_MAX_BITS = 18,
        SSA_PARAM_GLITCH_MIN_RATE = 19,
        SSA_PARAM_GLITCH_MAX_RATE = 20,
        SSA_PARAM_GLITCH_MIN_FLANGE = 21,
        SSA_PARAM_GLITCH_MAX_FLANGE = 22,
        SSA_PARAM_GLITCH_MIN_STUTTER = 23,
        SSA_PARAM_GLITCH_MAX_STUTTER = 24,
        SSA_PARAM_GLITCH_MIN_BEEP = 25,
        SSA_PARAM_GLITCH_MAX_BEEP = 26,
        SSA_PARAM_MAKEUP_DB = 27,
        SSA_PARAM_AUTO_MAKEUP = 28,
        SSA_PARAM_HIGHPASS = 29,
        SSA_PARAM_DRIVE = 30,
        SSA_PARAM_ECHO_TIME = 31,
        SSA_PARAM_ECHO_FEEDBACK = 32,
        SSA_PARAM_ECHO_MIX = 33,
        SSA_PARAM_EQ1_HZ = 34,
        SSA_PARAM_EQ1_GAIN_DB = 35,
        SSA_PARAM_EQ1_Q = 36,
        SSA_PARAM_EQ2_HZ = 37,
        SSA_PARAM_EQ2_GAIN_DB = 38,
        SSA_PARAM_EQ2_Q = 39,
        SSA_PARAM_EQ3_HZ = 40,
        SSA_PARAM_EQ3_GAIN_DB = 41,
        SSA_PARAM_EQ3_Q = 42,
        SSA_PARAM_EQ4_HZ = 43,
        SSA_PARAM_EQ4_GAIN_DB = 44,
        SSA_PARAM_EQ4_Q = 45,
        SSA_PARAM_COUNT = 46,
    }

    public enum ssa_instruction_set
    {
        SSA_INSTRUCTIONS_BEST = 0,
        SSA_INSTRUCTIONS_BASELINE = 1,
        SSA_INSTRUCTIONS_AVX2 = 2,
        SSA_INSTRUCTIONS_AVX512 = 3,
    }

    public const int SSA_GAMEPLAY_CUTOFF = 5000;
    public const int SSA_REWARD_CUTOFF = 1000;

    public const int SSA_2D_PAN_WIDTH = 5;

    public enum ssa_touch
    {
        SSA_TOUCH_NONE = 0,
        SSA_TOUCH_GRAB = 1,
        SSA_TOUCH_PROX = 2,
        SSA_TOUCH_PHYSICS = 3,
    }

    public struct ssa_vec3
    {
        public float x;
        public float y;
        public float z;
    }

    public struct ssa_point
    {
        public double x;
        public double y;
        public double z;
    }

    public struct ssa_bus_config
    {
        [MarshalAs(UnmanagedType.ByValTStr, SizeConst = SSA_BUS_NAME_BYTES)] public string name;
        public int parent;
        public int slider;
        public float lookahead;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = SSA_PARAM_CAPACITY)] public float[] @params;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 20)] public byte[] reserved;
    }

    public struct ssa_duck
    {
        public int source;
        public int target;
        public float amount_db;
        public float attack;
        public float release;
        public float threshold_db;
        public float hold;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 4)] public byte[] reserved;
    }

    public struct ssa_tuning
    {
        public float master_volume;
        public float sfx_volume;
        public float music_volume;
        public float depth;
        public float depth_trim;
        public float depth_send;
        public float warp_rate;
        public float warp_cutoff;
        public float warp_filter_mix;
        public float warp_smoothing;
        public float cutoff_sweep;
        public float chorus_left;
        public float chorus_right;
        public float chorus_swing;
        public float chorus_hz;
        public float pressure_time;
        public float vacuum_cutoff;
        public float rush_gain;
        public float touch_attack;
        public float touch_release;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = SSA_RESYNTH_LEVELS)] public float[] resynth_range;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = SSA_RESYNTH_LEVELS)] public float[] resynth_severity;
        public float edge;
        public float speed_of_sound;
        public float occlusion_db;
        public float occlusion_cutoff;
        public float occlusion_time;
        public float dialogue_volume;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 64)] public byte[] reserved;
    }

    public struct ssa_head
    {
        public IntPtr directions;
        public IntPtr responses;
        public IntPtr delays;
        public IntPtr triangles;
        public uint direction_count;
        public uint triangle_count;
        public uint taps;
        public uint sample_rate;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 32)] public byte[] reserved;
    }

    public struct ssa_mix
    {
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = SSA_MAX_BUSES)] public ssa_bus_config[] buses;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = SSA_MAX_DUCKS)] public ssa_duck[] ducks;
        public uint bus_count;
        public uint duck_count;
        public ssa_tuning tuning;
        public IntPtr room;
        [MarshalAs(UnmanagedType.I1)] public bool wet;
        [MarshalAs(UnmanagedType.I1)] public bool ceiling;
        [MarshalAs(UnmanagedType.I1)] public bool true_peak;
        public byte unused;
        public float true_peak_db;
        public IntPtr head;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 48)] public byte[] reserved;
    }

    public struct ssa_config
    {
        public uint sample_rate;
        public uint channels;
        public uint max_voices;
        public int instruction_set;
        public ulong seed;
        public IntPtr mix;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 64)] public byte[] reserved;
    }

    public struct ssa_stats
    {
        public uint voices;
        public uint virtual_voices;
        public ulong steals;
        public ulong underruns;
        public uint latency_frames;
        public int instruction_set;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 64)] public byte[] reserved;
    }

    public struct ssa_scene
    {
        public float master_volume;
        public float sfx_volume;
        public float music_volume;
        public float depth;
        public float warp;
        public float pressure;
        public int resynthesizer;
        public ssa_vec3 position;
        public ssa_vec3 forward;
        public ssa_vec3 right;
        [MarshalAs(UnmanagedType.I1)] public bool muted;
        [MarshalAs(UnmanagedType.I1)] public bool headphones;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 2)] public byte[] unused;
        public float dialogue_volume;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 56)] public byte[] reserved;
    }

    public struct ssa_bus_status
    {
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = SSA_PARAM_CAPACITY)] public float[] @params;
        public float level;
        public float reach;
        public float ducked;
        [MarshalAs(UnmanagedType.I1)] public bool paused;
        [MarshalAs(UnmanagedType.I1)] public bool needs_air;
        [MarshalAs(UnmanagedType.I1)] public bool muted;
        [MarshalAs(UnmanagedType.I1)] public bool solo;
        public int slider;
        public float rate;
        public int parent;
        [MarshalAs(UnmanagedType.I1)] public bool silenced;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 35)] public byte[] reserved;
    }

    public struct ssa_decoder
    {
        public IntPtr read;
        public IntPtr state;
        public ulong frames;
        public uint channels;
        public uint sample_rate;
        public IntPtr rest;
        public uint frames_at_hand;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 20)] public byte[] reserved;
    }

    public struct ssa_falloff
    {
        public float min_distance;
        public float max_distance;
        public float rolloff;
        public float doppler;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 8)] public byte[] reserved;
    }

    public struct ssa_cone
    {
        public ssa_vec3 direction;
        public float inner;
        public float outer;
        public float outer_gain;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 8)] public byte[] reserved;
    }

    public struct ssa_play_params
    {
        public double start;
        public double loop_start;
        public double loop_end;
        public double at;
        public ulong after;
        public double after_time;
        public int bus;
        public int priority;
        public float gain;
        public float rate;
        public float fade_in;
        public ssa_vec3 position;
        public ssa_falloff falloff;
        public ssa_cone cone;
        public float pressure;
        public int touch;
        [MarshalAs(UnmanagedType.I1)] public bool loop;
        [MarshalAs(UnmanagedType.I1)] public bool positioned;
        [MarshalAs(UnmanagedType.I1)] public bool hazard;
        [MarshalAs(UnmanagedType.I1)] public bool paused;
        public float pan;
        public ssa_point point;
        public uint times;
        public float occlusion;
        public float cutoff;
        public float spread;
        public float pickup;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 20)] public byte[] reserved;
    }

    public struct ssa_voice_status
    {
        public double time;
        public double elapsed;
        public ssa_vec3 position;
        public float gain;
        public float rate;
        public float distance;
        public float falloff;
        public float bus_send;
        public float resynth_send;
        public float touch_send;
        public float pressure;
        public int bus;
        public int touch;
        [MarshalAs(UnmanagedType.I1)] public bool playing;
        [MarshalAs(UnmanagedType.I1)] public bool started;
        [MarshalAs(UnmanagedType.I1)] public bool stopping;
        [MarshalAs(UnmanagedType.I1)] public bool paused;
        [MarshalAs(UnmanagedType.I1)] public bool positioned;
        [MarshalAs(UnmanagedType.I1)] public bool hazard;
        [MarshalAs(UnmanagedType.I1)] public bool is_virtual;
        [MarshalAs(UnmanagedType.I1)] public bool layered;
        public uint layers;
        public double loop_start;
        public double loop_end;
        [MarshalAs(UnmanagedType.I1)] public bool waiting;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 3)] public byte[] unused;
        public float occlusion;
        public float cutoff;
        public float share;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 16)] public byte[] reserved;
    }

    public struct ssa_layer
    {
        public IntPtr clip;
        public IntPtr stream;
        public double delay;
        public double enter;
        public double loop_start;
        public double loop_end;
        public int bus;
        public float gain;
        public float rate;
        public float fade_in;
        public uint times;
        [MarshalAs(UnmanagedType.I1)] public bool loop;
        [MarshalAs(UnmanagedType.I1)] public bool from_start;
        [MarshalAs(UnmanagedType.I1)] public bool leads;
        public byte tail;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 56)] public byte[] reserved;
    }

    public struct ssa_way
    {
        public ssa_point toward;
        public float length;
        public float gain;
        public float occlusion;
        public float spread;
        public uint reverb;
        public ssa_vec3 leaving;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 8)] public byte[] reserved;
    }

    public struct ssa_reverb
    {
        public ssa_way way;
        public float decay;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 28)] public byte[] reserved;
    }

    public struct ssa_label
    {
        public ulong entity;
        [MarshalAs(UnmanagedType.ByValTStr, SizeConst = SSA_LABEL_BYTES)] public string name;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 24)] public byte[] reserved;
    }

    public struct ssa_voice_meter
    {
        public float level;
        public float output_gain;
        public float cutoff;
        public float time;
        public float distance;
        public float max_distance;
        public ssa_vec3 position;
        public int bus;
        [MarshalAs(UnmanagedType.I1)] public bool playing;
        [MarshalAs(UnmanagedType.I1)] public bool positioned;
        [MarshalAs(UnmanagedType.I1)] public bool paused;
        [MarshalAs(UnmanagedType.I1)] public bool is_virtual;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 20)] public byte[] reserved;
    }

    public struct ssa_bus_meter
    {
        public float level;
        public float rms;
        public float compressed;
        public float makeup;
        public float ducked;
        public float output_gain;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 40)] public byte[] reserved;
    }

    public struct ssa_loudness
    {
        public float momentary;
        public float short_term;
        public float integrated;
        public float true_peak_db;
        public float momentary_peak_db;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 44)] public byte[] reserved;
    }

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern uint ssa_version();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern IntPtr ssa_result_message(ssa_result result);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_quantity_range(ssa_quantity quantity, out float lowest, out float highest);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_param_range(ssa_param param, out float lowest, out float highest);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_param_default(ssa_param param, out float value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_bus_config ssa_default_bus_config();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_duck ssa_default_duck();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern IntPtr ssa_tuning_fault([In] ref ssa_tuning tuning);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_default_mix(out ssa_mix mix);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_flat_mix(out ssa_mix mix);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    [return: MarshalAs(UnmanagedType.I1)]
    public static extern bool ssa_cpu_has(ssa_instruction_set set);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_config ssa_default_config();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_engine_create([In] ref ssa_config config, out IntPtr engine);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern void ssa_engine_destroy(IntPtr engine);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_commit(IntPtr engine);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_render(IntPtr engine, [Out] float[] @out, uint frames);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_offline(IntPtr engine, [MarshalAs(UnmanagedType.I1)] bool offline);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ulong ssa_frames_rendered(IntPtr engine);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_get_stats(IntPtr engine, out ssa_stats stats);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_master_volume(IntPtr engine, float volume);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_sfx_volume(IntPtr engine, float volume);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_music_volume(IntPtr engine, float volume);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_dialogue_volume(IntPtr engine, float volume);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_muted(IntPtr engine, [MarshalAs(UnmanagedType.I1)] bool muted);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_depth(IntPtr engine, float depth);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_warp(IntPtr engine, float intensity);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_music_cutoff(IntPtr engine, float hz);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_pressure(IntPtr engine, float pressure);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_resynthesizer(IntPtr engine, int level);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_listener(IntPtr engine, [In] ref ssa_vec3 position, [In] ref ssa_vec3 forward, [In] ref ssa_vec3 up);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_listener_point(IntPtr engine, [In] ref ssa_point position, [In] ref ssa_vec3 forward, [In] ref ssa_vec3 up);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_pan_width(IntPtr engine, float metres);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_headphones(IntPtr engine, [MarshalAs(UnmanagedType.I1)] bool headphones);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_get_scene(IntPtr engine, out ssa_scene scene);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_rush_gain(IntPtr engine, float gain);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_add_bus(IntPtr engine, [In] ref ssa_bus_config config, out int bus);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_find_bus(IntPtr engine, string name, out int bus);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_bus_set(IntPtr engine, int bus, ssa_param param, float value, float seconds);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_bus_get(IntPtr engine, int bus, ssa_param param, out float value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_bus_set_rate(IntPtr engine, int bus, float rate);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_bus_set_paused(IntPtr engine, int bus, [MarshalAs(UnmanagedType.I1)] bool paused);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_bus_stop(IntPtr engine, int bus, float fade);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_bus_set_muted(IntPtr engine, int bus, [MarshalAs(UnmanagedType.I1)] bool muted);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_bus_set_solo(IntPtr engine, int bus, [MarshalAs(UnmanagedType.I1)] bool solo);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_duck(IntPtr engine, [In] ref ssa_duck duck);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_get_bus(IntPtr engine, int bus, out ssa_bus_status status);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_clip_create(float[] samples, ulong frames, uint channels, uint sample_rate, out IntPtr clip);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern void ssa_clip_release(IntPtr clip);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern IntPtr ssa_clip_samples(IntPtr clip);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_stream_create(uint capacity, uint channels, uint sample_rate, out IntPtr stream);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern void ssa_stream_release(IntPtr stream);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern uint ssa_stream_room(IntPtr stream);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern uint ssa_stream_buffered(IntPtr stream);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_stream_write(IntPtr stream, float[] samples, uint frames);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_stream_finish(IntPtr stream);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_stream_open([In] ref ssa_decoder decoder, uint capacity, out IntPtr stream);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_stream_fill(IntPtr stream);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_feeder_create(out IntPtr feeder);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern void ssa_feeder_destroy(IntPtr feeder);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_feeder_add(IntPtr feeder, IntPtr stream);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    [return: MarshalAs(UnmanagedType.I1)]
    public static extern bool ssa_feed(IntPtr feeder);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    [return: MarshalAs(UnmanagedType.I1)]
    public static extern bool ssa_stream_ended(IntPtr stream);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_play_params ssa_default_play_params();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_play(IntPtr engine, IntPtr clip, [In] ref ssa_play_params @params, out ulong voice);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_play_stream(IntPtr engine, IntPtr stream, [In] ref ssa_play_params @params, out ulong voice);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_gain(IntPtr engine, ulong voice, float gain, float seconds);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_rate(IntPtr engine, ulong voice, float rate);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_glide_rate(IntPtr engine, ulong voice, float rate, float seconds);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_pan(IntPtr engine, ulong voice, float pan);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_priority(IntPtr engine, ulong voice, int priority);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_paused(IntPtr engine, ulong voice, [MarshalAs(UnmanagedType.I1)] bool paused);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_falloff(IntPtr engine, ulong voice, [In] ref ssa_falloff falloff);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_cone(IntPtr engine, ulong voice, [In] ref ssa_cone cone);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_pressure(IntPtr engine, ulong voice, float pressure);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_hazard(IntPtr engine, ulong voice, [MarshalAs(UnmanagedType.I1)] bool hazard);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_touch(IntPtr engine, ulong voice, ssa_touch touch);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_occlusion(IntPtr engine, ulong voice, float occlusion);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_cutoff(IntPtr engine, ulong voice, float hz);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_spread(IntPtr engine, ulong voice, float spread);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_position(IntPtr engine, ulong voice, [In] ref ssa_vec3 position);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_move(IntPtr engine, ulong[] voices, ssa_vec3[] positions, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_move_points(IntPtr engine, ulong[] voices, ssa_point[] positions, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_move_axes(IntPtr engine, ulong[] voices, double[] xs, double[] ys, double[] zs, [In] ref ssa_point scale, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_gains(IntPtr engine, ulong[] voices, float[] gains, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_rates(IntPtr engine, ulong[] voices, float[] rates, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_seek(IntPtr engine, ulong voice, double time);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_stop(IntPtr engine, ulong voice, float fade);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_stop_at(IntPtr engine, ulong voice, double time, float fade);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_end_loop(IntPtr engine, ulong voice);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_get_voice(IntPtr engine, ulong voice, out ssa_voice_status status);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_weigh_voices(IntPtr engine, ulong[] voices, [Out] float[] gains, out int priorities, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_cap(IntPtr engine, ulong voice, ulong cap, uint count, [MarshalAs(UnmanagedType.I1)] bool keep_oldest);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_poll_ended(IntPtr engine, [Out] ulong[] voices, uint capacity, out uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_layer ssa_default_layer();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_play_layers(IntPtr engine, ssa_layer[] layers, uint count, [In] ref ssa_play_params @params, out ulong voice, [Out] ulong[] handles);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_add_layer(IntPtr engine, ulong voice, [In] ref ssa_layer layer, out ulong handle);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_open(IntPtr engine, ulong voice, [MarshalAs(UnmanagedType.I1)] bool open);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_get_layers(IntPtr engine, ulong voice, [Out] ulong[] handles, uint capacity);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_way ssa_default_way();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_ways(IntPtr engine, ulong[] voices, [In] ref ssa_way ways, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_set_reverbs(IntPtr engine, [In] ref ssa_reverb reverbs, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_list_voices(IntPtr engine, [Out] ulong[] voices, uint capacity, out uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_voice_set_label(IntPtr engine, ulong voice, [In] ref ssa_label label);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_get_label(IntPtr engine, ulong voice, out ssa_label label);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_meter_voices(IntPtr engine, ulong[] voices, out ssa_voice_meter meters, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_meter_bus(IntPtr engine, int bus, out ssa_bus_meter meter);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_start_loudness(IntPtr engine, out uint meter);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_stop_loudness(IntPtr engine, uint meter);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_get_loudness(IntPtr engine, uint meter, out ssa_loudness loudness);
}
