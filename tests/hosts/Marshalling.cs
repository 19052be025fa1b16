// Passes each shape of argument to the core and back.
using System;
using System.Runtime.InteropServices;
using static Ssaudio;

static class Marshalling
{
    static void Main()
    {
        Check(ssa_flat_mix(out ssa_mix mix));
        Console.WriteLine($"{mix.buses[SSA_BUS_MUSIC].name} {mix.wet} {mix.ceiling}");

        var config = ssa_default_config();
        config.mix = Marshal.AllocHGlobal(
            Marshal.SizeOf<ssa_mix>());
        Marshal.StructureToPtr(mix, config.mix, false);
        Check(ssa_engine_create(ref config, out IntPtr engine));
        var strip = ssa_default_bus_config();
        strip.name = "dialogue";
        Check(ssa_add_bus(engine, ref strip, out int added));
        Check(ssa_find_bus(engine, "dialogue", out int found));
        Console.WriteLine($"{added} {found}");

        Check(ssa_clip_create(new float[100], 100, 1, 48000, out IntPtr clip));
        var play = ssa_default_play_params();
        Check(ssa_play(engine, clip, ref play, out ulong voice));
        Check(ssa_move(engine, new[] { voice }, new[] { new ssa_vec3 { x = 3, y = 4 } }, 1));
        Check(ssa_voice_set_hazard(engine, voice, true));
        Check(ssa_get_voice(engine, voice, out ssa_voice_status status));
        Console.WriteLine($"{status.distance} {status.hazard} {status.paused} {status.positioned}");
        Check(ssa_voice_set_position(engine, voice, IntPtr.Zero));
        Check(ssa_get_voice(engine, voice, out status));
        Console.WriteLine(status.positioned);

        Check(ssa_commit(engine));
        Check(ssa_render(engine, new float[9600], 4800));
        var ended = new ulong[4];
        Check(ssa_poll_ended(engine, ended, 4, out uint count));
        Console.WriteLine($"{count} {ended[0] == voice}");
        try { Check(ssa_set_warp(engine, float.NaN)); }
        catch (InvalidOperationException error) { Console.WriteLine(error.Message); }
    }
}
