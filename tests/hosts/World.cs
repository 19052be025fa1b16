// Passes each shape of argument to the world and back, and writes what it hears to heard.raw.
using System;
using System.IO;
using System.Runtime.InteropServices;
using static Ssaudio;
using static SsaudioWorld;

static class World
{
    static readonly ssa_occlusion Wall =
        (IntPtr user, ref ssa_point listener, ref ssa_point source) =>
            (float)(source.x - listener.x) / (int)user;

    static void Main()
    {
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        Marshal.PrelinkAll(typeof(SsaudioWorld));
        Console.WriteLine($"{Marshal.SizeOf<ssa_field>()} {Marshal.SizeOf<ssa_value>()} " +
                          $"{Marshal.SizeOf<ssa_event>()}");
        const ssa_world_output offline = ssa_world_output.SSA_WORLD_OFFLINE;
        Check(ssa_world_create(offline, IntPtr.Zero, null, out IntPtr world));
        ssa_world_destroy(world);
        var config = ssa_default_config();
        config.seed = 3;
        Check(ssa_world_create(offline, ref config, new[] { ssa_text("mix", "flat") }, out world));

        Check(ssa_world_load_bank(world, "bank.toml", true));
        byte[] file = File.ReadAllBytes("clang.wav");
        Check(ssa_world_load_bytes(world, "cläng", file, (uint)file.Length));
        Check(ssa_world_spawn(world, out int player));
        Check(ssa_world_spawn(world, out int pipe));
        Check(ssa_world_set(world, player, "Listener", ssa_vector("forward", 1, -1, 0)));
        Check(ssa_world_set(world, pipe, "Emitter", ssa_text("sound", "cläng"), ssa_none("bus")));
        Check(ssa_world_move(world, new[] { player }, new ssa_vec3[1], 1));
        Check(ssa_world_move_points(world, new[] { pipe }, new[] { new ssa_point { x = 3 } }, 1));
        Check(ssa_world_set_occlusion(world, Wall, (IntPtr)4));
        Check(ssa_world_set_parameter(world, ssa_text("surface", "glaß")));
        Check(ssa_world_get_parameter(world, "surface", out ssa_value value));
        Check(ssa_world_has(world, pipe, "Emitter", out bool has));
        Check(ssa_world_has(world, pipe, "Part", out bool lacks));
        Console.WriteLine($"{value.kind} {Text(value.text)} {has} {lacks}");

        var options = new[] { ssa_flag("on_marker", true), ssa_pair("rate", 0.9, 1.1) };
        Check(ssa_world_play(world, "line", 0, options, out ulong line));
        var block = new float[1600];
        using (var heard = new BinaryWriter(File.Create("heard.raw")))
            for (int tick = 0; tick < 30; tick++)
            {
                Check(ssa_world_tick(world));
                Check(ssa_world_render(world, block, 800));
                foreach (float sample in block) heard.Write(sample);
            }
        Check(ssa_world_poll(world, out ssa_event passed));
        Console.WriteLine($"{passed.kind} {passed.voice == line} {Text(passed.text)}");
        Check(ssa_world_explain(world, pipe, out IntPtr why));
        Console.WriteLine(Text(why).Split(' ')[0]);

        OnWarning = message => Console.WriteLine(message.Split(':')[0]);
        Check(ssa_world_set(world, pipe, "Emitter", ssa_text("sound", "missing.wav")));
        Check(ssa_world_tick(world));
        try { Check(ssa_world_set(world, 99, "Part")); }
        catch (InvalidOperationException error) { Console.WriteLine(error.Message); }
        ssa_world_destroy(world);
    }
}
