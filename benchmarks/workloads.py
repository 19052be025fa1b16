"""The work that ssaudio and its peers are all given. Output is stereo at `SAMPLE_RATE`.

voices:  looping mono voices, all positioned, mixed and moved, with no bus effects. The figure is
         ns of CPU time for each voice and frame, in the best of `VOICE_ROUNDS`.
mix:     the default mix with looping stereo music, and the same voices on `bus_of` their index.
         The figure is times real time, in the best of `MIX_ROUNDS`.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 48_000
CLIP_RATE = 44_100
CLIP_COUNT = 32
CLIP_FRAMES = 66_150
POSE_COUNT = 16
MOVE_EVERY = 768  # frames, about one game tick

VOICE_COUNT = 1024
VOICE_ROUNDS = 20
VOICE_ROUND_FRAMES = 32 * MOVE_EVERY

MIX_VOICE_COUNTS = (0, 32, 256)
MIX_ROUNDS = 3
MIX_ROUND_FRAMES = 5 * SAMPLE_RATE

RNG = np.random.default_rng(3)


@dataclass(frozen=True)
class Voices:
    """Voice i loops clip `i % CLIP_COUNT`. At move n it goes to `poses[n % POSE_COUNT, i]`."""

    starts: NDArray[np.int32]  # the frame of its clip at which each begins
    rates: NDArray[np.float32]
    poses: NDArray[np.float32]  # (POSE_COUNT, count, 3), in metres around a listener at the origin


def voices(count: int) -> Voices:
    rng = np.random.default_rng(1)
    index = np.arange(count)
    sway = np.sin(2 * np.pi * np.arange(POSE_COUNT) / POSE_COUNT)[:, np.newaxis]
    angle = index * np.pi * (3 - np.sqrt(5)) + 0.2 * sway  # the golden angle spreads them evenly
    distance = 2 + index % 32 * 0.25 + 0.3 * sway
    axes = distance * np.sin(angle), np.full_like(angle, 0.5), -distance * np.cos(angle)
    return Voices(
        starts=rng.integers(0, CLIP_FRAMES - 2000, count, np.int32),
        rates=rng.uniform(0.8, 1.25, count).astype(np.float32),
        poses=np.stack(axes, axis=-1).astype(np.float32),
    )


def clips() -> NDArray[np.float32]:
    """Mono noise at `CLIP_RATE`, shaped (CLIP_COUNT, CLIP_FRAMES)."""
    noise = np.random.default_rng(0).uniform(-0.04, 0.04, (CLIP_COUNT, CLIP_FRAMES))
    return noise.astype(np.float32)


def music() -> NDArray[np.float32]:
    """Four seconds of stereo at `SAMPLE_RATE`: a pulsing chord over noise, peaking near 0 dBFS."""
    time = np.arange(4 * SAMPLE_RATE)[:, np.newaxis] / SAMPLE_RATE
    chord = sum(np.sin(2 * np.pi * (hz + np.array([0, 1])) * time) for hz in (110, 262, 330, 440))
    noise = np.random.default_rng(2).uniform(-1, 1, (len(time), 2))
    return np.asarray(0.2 * (chord + noise) * np.exp(-3 * (time % 0.5)), np.float32)


def bus_of(voice: int) -> str:
    return "ui" if voice % 4 == 3 else "game"


def noise(frames: int, channels: int = 1) -> NDArray[np.float64]:
    return RNG.uniform(-0.04, 0.04, (frames, channels))
