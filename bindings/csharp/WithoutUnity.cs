// Stands in for Unity: runs WarpAudio for six seconds, to warp_flight.wav.
//
//     mcs -out:flight.exe *.cs && LD_LIBRARY_PATH="$(ssaudio config --libdir)" mono flight.exe
using System.IO;
using System.Reflection;
using System.Text;

namespace UnityEngine
{
    public class MonoBehaviour { }
    public static class AudioSettings { public const int outputSampleRate = 48000; }
    public static class Time { public static double timeAsDouble; }

    static class Player
    {
        const int Rate = AudioSettings.outputSampleRate, TicksASecond = 60, Seconds = 6;

        static void Main()
        {
            var script = new WarpAudio();
            var block = new float[2 * Rate / TicksASecond];
            using (var wav = new BinaryWriter(File.Create("warp_flight.wav")))
            {
                Chunk(wav, "RIFF", 36 + 8 * Seconds * Rate);
                Chunk(wav, "WAVEfmt ", 16, 0x20003, Rate, 8 * Rate, 0x200008); // stereo floats
                Chunk(wav, "data", 8 * Seconds * Rate);
                Send(script, "Awake");
                for (int tick = 0; tick < Seconds * TicksASecond; tick++)
                {
                    Time.timeAsDouble = (double)tick / TicksASecond;
                    Send(script, "Update");
                    Send(script, "OnAudioFilterRead", block, 2);
                    foreach (float sample in block) wav.Write(sample);
                }
                Send(script, "OnDestroy");
            }
        }

        static void Send(object script, string message, params object[] arguments) =>
            script.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)
                .Invoke(script, arguments);

        static void Chunk(BinaryWriter wav, string name, params int[] words)
        {
            wav.Write(Encoding.ASCII.GetBytes(name));
            foreach (int word in words) wav.Write(word);
        }
    }
}
