// The warp flight as a Unity script. Put it on an object with an AudioSource, put Ssaudio.cs beside
// it, and put libssaudio in Assets/Plugins.
using System;
using UnityEngine;
using static Ssaudio;

public class WarpAudio : MonoBehaviour
{
    IntPtr engine;
    // Unity may call the filter while OnDestroy runs. Nothing else needs a lock.
    readonly object teardown = new object();

    void Awake()
    {
        var config = ssa_default_config(); // stereo, as Unity's default speaker mode is
        config.sample_rate = (uint)AudioSettings.outputSampleRate;
        Check(ssa_engine_create(ref config, out engine));
        Check(ssa_set_music_cutoff(engine, SSA_GAMEPLAY_CUTOFF));

        float[] music = MakeMusic(48000); // or AudioClip.GetData
        Check(ssa_clip_create(music, (ulong)music.Length, 1, 48000, out IntPtr clip));
        var play = ssa_default_play_params();
        play.bus = SSA_BUS_MUSIC;
        play.loop = true;
        Check(ssa_play(engine, clip, ref play, out ulong voice));
        ssa_clip_release(clip); // the voice keeps it alive
    }

    void Update()
    {
        double fromMiddle = Math.Abs(Time.timeAsDouble - 3);
        Check(ssa_set_warp(engine, (float)(4 * (1.25 - fromMiddle)))); // clamps to 0..1
        Check(ssa_commit(engine));
    }

    // On Unity's audio thread. With no engine, the call is refused and does nothing.
    void OnAudioFilterRead(float[] data, int channels)
    {
        if (channels != 2) return;
        lock (teardown) ssa_render(engine, data, (uint)(data.Length / channels));
    }

    void OnDestroy()
    {
        lock (teardown)
        {
            ssa_engine_destroy(engine);
            engine = IntPtr.Zero;
        }
    }

    static float[] MakeMusic(int rate)
    {
        double[] hz = { 220, 261.63, 329.63, 440 };
        int note = rate / 4;
        var samples = new float[rate];
        for (int i = 0; i < rate; i++)
        {
            double saw = 2 * (i * hz[i / note] / rate % 1) - 1;
            samples[i] = (float)(saw * (note - i % note) / note);
        }
        return samples;
    }
}
