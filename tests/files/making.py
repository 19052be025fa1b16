"""Files as people really have them, written by ffmpeg or by hand, and ffmpeg's decoding of them."""

import struct

import numpy as np

from ssaudio import load
from tests.files.ffmpeg import ffmpeg

RATE = 44100
COMMON = ["a.wav", "a.aiff", "a.flac", "a.mp3", "a.ogg", "a.opus"]


def music(frames=3 * RATE + 17):
    """Chirps under bursts of noise, which make lossy encoders switch block sizes."""
    t = np.arange(frames)[:, None] / RATE
    bursts = np.random.default_rng(1).uniform(-0.3, 0.3, (frames, 2)) * (t % 0.11 < 0.004)
    return (0.3 * np.sin(2 * np.pi * t * ([300, 500] + 40 * t)) + bursts).astype(np.float32)


def encode(target, options="", samples=None, layout="stereo"):
    """Writes the file `target` and gives it, or gives the bytes if it is "-", a pipe."""
    samples = music() if samples is None else samples
    source = f"-f f32le -ar {RATE} -channel_layout {layout} -i -"
    return ffmpeg(*source.split(), *options.split(), target, data=samples.tobytes()) or target


def decoding(path):
    """ffmpeg's own Opus decoder is only near to the standard's, so that format gets libopus."""
    is_opus = path.suffix == ".opus"
    return ["-c:a", "libopus", "-request_sample_fmt", "flt"] * is_opus + ["-i", path]


def reference(path, channels=2):
    decoded = ffmpeg(*decoding(path), "-f", "f32le", "-")
    return np.frombuffer(decoded, np.float32).reshape(-1, channels)


def samples_of(file):
    return load(file).samples


def chunk(name, body, size=None):
    return name + struct.pack("<I", len(body) if size is None else size) + body


def wav(data, *, size=None, rate=RATE, channels=1, tag=1, bits=16, before=b"", after=b""):
    block = channels * bits // 8
    header = chunk(b"fmt ", struct.pack("<HHIIHH", tag, channels, rate, rate * block, block, bits))
    return chunk(b"RIFF", b"WAVE" + header + before + chunk(b"data", data, size) + after, size)


def id3(size):
    """A tag whose picture happens to hold things that look like MP3 headers."""
    return (
        b"ID3\3\0\0"
        + bytes(size >> shift & 127 for shift in (21, 14, 7, 0))
        + (b"\xff\xfb\x90\x00" * size)[:size]
    )
