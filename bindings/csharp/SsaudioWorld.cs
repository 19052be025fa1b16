// ssaudio_world.h for C#, under the same names: read the header for what each call does.
// A list of fields is an array, with no last field to end it. It needs Ssaudio.cs.
// Written by generate.py. Do not edit.
using System;
using System.Runtime.InteropServices;
using static Ssaudio;

public static class SsaudioWorld
{
    const string Library = "ssaudio_world";

    public static Action<string> OnWarning = message => Console.Error.WriteLine(message);

    // Throws an error's message, and gives a warning's to OnWarning.
    public static void Check(ssa_world_result result)
    {
        if (result < 0) throw new InvalidOperationException(Text(ssa_world_message()));
        if (result > 0) OnWarning(Text(ssa_world_message()));
    }

    // Copies text that a call has given.
    public static string Text(IntPtr text) => Marshal.PtrToStringUTF8(text);

    // What you give. What you are given is an ssa_value.
    public struct ssa_field
    {
        [MarshalAs(UnmanagedType.LPUTF8Str)] public string name;
        [MarshalAs(UnmanagedType.LPUTF8Str)] public string text;
        public double x, y, z;
        public ssa_field_kind kind;
        public int reserved;
    }

    public static ssa_field ssa_none(string name) => new ssa_field { name = name };

    public static ssa_field ssa_flag(string name, bool flag) =>
        new ssa_field { name = name, kind = ssa_field_kind.SSA_FIELD_FLAG, x = flag ? 1 : 0 };

    public static ssa_field ssa_number(string name, double number) =>
        new ssa_field { name = name, kind = ssa_field_kind.SSA_FIELD_NUMBER, x = number };

    public static ssa_field ssa_pair(string name, double x, double y) =>
        new ssa_field { name = name, kind = ssa_field_kind.SSA_FIELD_PAIR, x = x, y = y };

    public static ssa_field ssa_vector(string name, double x, double y, double z) =>
        new ssa_field
        { name = name, kind = ssa_field_kind.SSA_FIELD_VECTOR, x = x, y = y, z = z };

    public static ssa_field ssa_text(string name, string text) => text == null ? ssa_none(name) :
        new ssa_field { name = name, kind = ssa_field_kind.SSA_FIELD_TEXT, text = text };

    static ssa_field[] Ended(ssa_field[] fields)
    {
        if (fields != null) Array.Resize(ref fields, fields.Length + 1);
        return fields;
    }

    // Keep yours in a field while the world has it, or it may be collected.
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate float ssa_occlusion(
        IntPtr user, [In] ref ssa_point listener, [In] ref ssa_point source);

    public enum ssa_world_result
    {
        SSA_WORLD_OK = 0,
        SSA_WORLD_WARNING = 1,
        SSA_WORLD_ERROR_ARGUMENT = -1,
        SSA_WORLD_ERROR_FILE = -2,
        SSA_WORLD_ERROR_LIMIT = -3,
        SSA_WORLD_ERROR_PYTHON = -4,
    }

    public enum ssa_field_kind
    {
        SSA_FIELD_NONE = 0,
        SSA_FIELD_FLAG = 1,
        SSA_FIELD_NUMBER = 2,
        SSA_FIELD_VECTOR = 3,
        SSA_FIELD_TEXT = 4,
        SSA_FIELD_PAIR = 5,
    }

    public enum ssa_world_output
    {
        SSA_WORLD_DEVICE = 0,
        SSA_WORLD_CALLBACK = 1,
        SSA_WORLD_OFFLINE = 2,
    }

    public const int SSA_MAX_EVENTS = 1024;

    public enum ssa_event_kind
    {
        SSA_EVENT_NONE = 0,
        SSA_EVENT_END = 1,
        SSA_EVENT_MARKER = 2,
        SSA_EVENT_BEAT = 3,
        SSA_EVENT_BAR = 4,
        SSA_EVENT_WARP_ENTER = 5,
        SSA_EVENT_WARP_EXIT = 6,
        SSA_EVENT_LOST = 7,
    }

    public struct ssa_value
    {
        public IntPtr name;
        public IntPtr text;
        public double x;
        public double y;
        public double z;
        public ssa_field_kind kind;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 4)] public byte[] reserved;
    }

    public struct ssa_event
    {
        public ssa_event_kind kind;
        public int number;
        public ulong voice;
        public double time;
        public IntPtr text;
        public int entity;
        [MarshalAs(UnmanagedType.ByValArray, SizeConst = 28)] public byte[] reserved;
    }

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern IntPtr ssa_world_message();

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_create")]
    static extern ssa_world_result raw_ssa_world_create(ssa_world_output output, [In] ref ssa_config config, ssa_field[] options, out IntPtr world);
    public static ssa_world_result ssa_world_create(ssa_world_output output, ref ssa_config config, ssa_field[] options, out IntPtr world) =>
        raw_ssa_world_create(output, ref config, Ended(options), out world);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern void ssa_world_destroy(IntPtr world);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_tick(IntPtr world);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_result ssa_world_render(IntPtr world, [Out] float[] @out, uint frames);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_begin_batch(IntPtr world);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_end_batch(IntPtr world);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern IntPtr ssa_world_engine(IntPtr world);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_write")]
    static extern ssa_world_result raw_ssa_world_write(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string @object, ssa_field[] fields);
    public static ssa_world_result ssa_world_write(IntPtr world, string @object, params ssa_field[] fields) =>
        raw_ssa_world_write(world, @object, Ended(fields));

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_read(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string @object, [MarshalAs(UnmanagedType.LPUTF8Str)] string field, out ssa_value value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_measure_loudness(IntPtr world, [MarshalAs(UnmanagedType.I1)] bool measure);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_inspect(IntPtr world, out IntPtr url);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_save_inspector(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_close_inspector(IntPtr world);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_devices(IntPtr world, out IntPtr names);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_start")]
    static extern ssa_world_result raw_ssa_world_start(IntPtr world, ssa_field[] options);
    public static ssa_world_result ssa_world_start(IntPtr world, params ssa_field[] options) =>
        raw_ssa_world_start(world, Ended(options));

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_set_suspended(IntPtr world, [MarshalAs(UnmanagedType.I1)] bool suspended);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_load(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, [MarshalAs(UnmanagedType.LPUTF8Str)] string path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_load_bytes(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, byte[] bytes, uint size);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_load_samples(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, float[] samples, uint frames, uint channels, uint sample_rate);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_open_live(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, uint channels, uint sample_rate, float seconds);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_write_live(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, float[] samples, uint frames, out uint buffered);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_preload(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string sound);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_unload(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string name);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_replace_rush(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string sound);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_load_bank(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string path, [MarshalAs(UnmanagedType.I1)] bool preload);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_watch_bank(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string path, [MarshalAs(UnmanagedType.I1)] bool preload);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_unload_bank(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string path);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_set_parameter(IntPtr world, ssa_field parameter);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_get_parameter(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, out ssa_value value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_set_snapshot")]
    static extern ssa_world_result raw_ssa_world_set_snapshot(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string name, ssa_field[] options);
    public static ssa_world_result ssa_world_set_snapshot(IntPtr world, string name, params ssa_field[] options) =>
        raw_ssa_world_set_snapshot(world, name, Ended(options));

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_play")]
    static extern ssa_world_result raw_ssa_world_play(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string sound, int entity, ssa_field[] options, out ulong voice);
    public static ssa_world_result ssa_world_play(IntPtr world, string sound, int entity, ssa_field[] options, out ulong voice) =>
        raw_ssa_world_play(world, sound, entity, Ended(options), out voice);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_stop(IntPtr world, ulong voice, float fade);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_stop_at(IntPtr world, ulong voice, double time, float fade);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_seek(IntPtr world, ulong voice, double time);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_end_loop(IntPtr world, ulong voice);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_fade_to(IntPtr world, ulong voice, float gain, float seconds);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_set_voice")]
    static extern ssa_world_result raw_ssa_world_set_voice(IntPtr world, ulong voice, ssa_field[] fields);
    public static ssa_world_result ssa_world_set_voice(IntPtr world, ulong voice, params ssa_field[] fields) =>
        raw_ssa_world_set_voice(world, voice, Ended(fields));

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_get_voice(IntPtr world, ulong voice, [MarshalAs(UnmanagedType.LPUTF8Str)] string field, out ssa_value value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_explain_voice(IntPtr world, ulong voice, out IntPtr text);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_play_music")]
    static extern ssa_world_result raw_ssa_world_play_music(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string sound, ssa_field[] options, out ulong voice);
    public static ssa_world_result ssa_world_play_music(IntPtr world, string sound, ssa_field[] options, out ulong voice) =>
        raw_ssa_world_play_music(world, sound, Ended(options), out voice);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_queue_music")]
    static extern ssa_world_result raw_ssa_world_queue_music(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string sound, ssa_field[] options, out ulong voice);
    public static ssa_world_result ssa_world_queue_music(IntPtr world, string sound, ssa_field[] options, out ulong voice) =>
        raw_ssa_world_queue_music(world, sound, Ended(options), out voice);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_play_stinger")]
    static extern ssa_world_result raw_ssa_world_play_stinger(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string sound, ssa_field[] options, out ulong voice);
    public static ssa_world_result ssa_world_play_stinger(IntPtr world, string sound, ssa_field[] options, out ulong voice) =>
        raw_ssa_world_play_stinger(world, sound, Ended(options), out voice);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_stop_music(IntPtr world, float fade);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_set_music_paused(IntPtr world, [MarshalAs(UnmanagedType.I1)] bool paused);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_seek_music(IntPtr world, double time);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_set_bus")]
    static extern ssa_world_result raw_ssa_world_set_bus(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string bus, ssa_field[] fields);
    public static ssa_world_result ssa_world_set_bus(IntPtr world, string bus, params ssa_field[] fields) =>
        raw_ssa_world_set_bus(world, bus, Ended(fields));

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_get_bus(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string bus, [MarshalAs(UnmanagedType.LPUTF8Str)] string field, out ssa_value value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_stop_bus(IntPtr world, [MarshalAs(UnmanagedType.LPUTF8Str)] string bus, float fade);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_poll(IntPtr world, out ssa_event @event);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_spawn(IntPtr world, out int entity);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_delete(IntPtr world, int entity);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_clear(IntPtr world);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_set")]
    static extern ssa_world_result raw_ssa_world_set(IntPtr world, int entity, [MarshalAs(UnmanagedType.LPUTF8Str)] string component, ssa_field[] fields);
    public static ssa_world_result ssa_world_set(IntPtr world, int entity, string component, params ssa_field[] fields) =>
        raw_ssa_world_set(world, entity, component, Ended(fields));

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_remove(IntPtr world, int entity, [MarshalAs(UnmanagedType.LPUTF8Str)] string component);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_has(IntPtr world, int entity, [MarshalAs(UnmanagedType.LPUTF8Str)] string component, [MarshalAs(UnmanagedType.I1)] out bool has);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_get(IntPtr world, int entity, [MarshalAs(UnmanagedType.LPUTF8Str)] string component, [MarshalAs(UnmanagedType.LPUTF8Str)] string field, out ssa_value value);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_move(IntPtr world, int[] entities, ssa_vec3[] positions, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_move_points(IntPtr world, int[] entities, ssa_point[] points, uint count);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_collide")]
    static extern ssa_world_result raw_ssa_world_collide(IntPtr world, int a, int b, ssa_field[] options);
    public static ssa_world_result ssa_world_collide(IntPtr world, int a, int b, params ssa_field[] options) =>
        raw_ssa_world_collide(world, a, b, Ended(options));

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_split(IntPtr world, int part, int[] pieces, uint count, int held);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_set_occlusion(IntPtr world, ssa_occlusion function, IntPtr user);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_voice_of(IntPtr world, int entity, out ulong voice);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
    public static extern ssa_world_result ssa_world_explain(IntPtr world, int entity, out IntPtr text);

    [DllImport(Library, CallingConvention = CallingConvention.Cdecl, EntryPoint = "ssa_world_create")]
    static extern ssa_world_result raw_ssa_world_create(ssa_world_output output, IntPtr no_config, ssa_field[] options, out IntPtr world);
    public static ssa_world_result ssa_world_create(ssa_world_output output, IntPtr no_config, ssa_field[] options, out IntPtr world) =>
        raw_ssa_world_create(output, no_config, Ended(options), out world);
}
