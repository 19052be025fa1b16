"""A world that drives an offline engine, and ways to measure what comes out."""

import functools

import esper
import numpy as np
import pytest

import ssaudio
from ssaudio import ecs

RATE = 48000
TICK = 480
LEVEL = 0.25
CENTRE = 0.5**0.5  # of a positioned sound in each speaker
LEFT, RIGHT = 0, 1


@functools.cache
def tone(hz, seconds=1.0):
    time = np.arange(round(seconds * RATE)) / RATE
    return ssaudio.Clip.from_array(LEVEL * np.sin(2 * np.pi * hz * time), RATE)


def level(samples, hz, channel=None):
    """The gain at which `tone(hz)` is in the samples: in one channel, or in all by power."""
    window = np.hanning(len(samples))
    probe = window * np.exp(-2j * np.pi * hz * np.arange(len(samples)) / RATE)
    gains = 2 * np.abs(probe @ samples) / window.sum() / LEVEL
    return float(np.linalg.norm(gains) if channel is None else gains[channel])


def side(samples, hz=500):
    left, right = level(samples, hz, LEFT), level(samples, hz, RIGHT)
    return (
        "centre" if left == pytest.approx(right, rel=0.01) else "left" if left > right else "right"
    )


def pitch(samples):
    size = 2**20
    spectrum = np.fft.rfft(samples.sum(axis=1) * np.hanning(len(samples)), size)
    return np.abs(spectrum).argmax() * RATE / size


def through_suit(hz):
    """The `level` of a touched tone: both speakers in full, behind an 800 Hz Butterworth."""
    return 2**0.5 / (1 + (hz / 800) ** 4) ** 0.5


def silent(samples):
    return np.abs(samples).max() < 1e-6


def fresh_world():
    esper.switch_world("between tests")
    for name in esper.list_worlds():
        if name != esper.current_world:
            esper.delete_world(name)
    esper.switch_world("default")


class Game:
    """A flat mix at full volume, so that gains can be checked by hand."""

    def __init__(self, max_voices=256, **options):
        mix = ssaudio.Mix.flat()
        mix.master_volume = mix.sfx_volume = mix.music_volume = 1
        mix.rush_gain = 0
        self.engine = ssaudio.Engine(RATE, max_voices=max_voices, mix=mix)
        self.audio = ecs.install(self.engine, **{"units_per_meter": 1, **options})

    def run(self, seconds, each_tick=lambda: None):
        blocks = []
        for _ in range(round(seconds * RATE / TICK)):
            each_tick()
            esper.process()
            blocks.append(self.engine.render(TICK))
        return np.concatenate(blocks)

    def hear(self, after=0.3):
        """A fifth of a second, once changes have had time to land."""
        self.run(after)
        return self.run(0.2)

    def level(self, hz, after=0.3):
        return level(self.hear(after), hz)
