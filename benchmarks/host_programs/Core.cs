// core.c, from C#.
using System;
using System.Diagnostics;
using static Ssaudio;

static class Core
{
    static double Now() => (double)Stopwatch.GetTimestamp() / Stopwatch.Frequency;

    static void Main(string[] arguments)
    {
        int count = int.Parse(arguments[0]), rounds = int.Parse(arguments[1]);
        var voices = new ulong[count];
        var positions = new ssa_vec3[count];
        var block = new float[1600];
        var config = ssa_default_config();
        var play = ssa_default_play_params();
        play.loop = play.positioned = true;
        Check(ssa_engine_create(ref config, out IntPtr engine));
        Check(ssa_clip_create(new float[48000], 48000, 1, 48000, out IntPtr clip));
        for (int i = 0; i < count; i++) Check(ssa_play(engine, clip, ref play, out voices[i]));

        for (int round = 0; round < rounds; round++)
        {
            for (int i = 0; i < count; i++)
                positions[i] = new ssa_vec3 { x = i % 40, y = round % 2, z = i / 40 % 40 };
            double begin = Now();
            Check(ssa_move(engine, voices, positions, (uint)count));
            Check(ssa_commit(engine));
            double tick = Now() - begin;
            Check(ssa_render(engine, block, 800));
            Check(ssa_get_stats(engine, out ssa_stats stats));
            Check(ssa_get_voice(engine, voices[count - 1], out ssa_voice_status last));
            begin = Now();
            for (int i = 0; i < count; i++)
                Check(ssa_voice_set_position(engine, voices[i], ref positions[i]));
            double call = (Now() - begin) / count;
            Console.WriteLine(
                FormattableString.Invariant($"{call} {tick} {stats.voices} {last.position.y}"));
        }
    }
}
