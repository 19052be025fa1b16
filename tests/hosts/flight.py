"""The warp flight of bindings/, in Python."""

from functools import cache

import numpy as np
from scipy.io import wavfile

import ssaudio
from tests.hosts.building import assert_identical


def music():
    i = np.arange(48000)
    hz = np.repeat([220, 261.63, 329.63, 440], 12000)
    saw = 2 * (i * hz / 48000 % 1) - 1
    return ssaudio.Clip.from_array(saw * (12000 - i % 12000) / 12000, 48000)


@cache
def flight():
    with ssaudio.Engine() as engine:
        engine.music_cutoff = ssaudio.GAMEPLAY_CUTOFF
        engine.music.play(music())
        blocks = []
        for tick in range(360):
            engine.warp = 4 * (1.25 - abs(tick / 60 - 3))
            blocks.append(engine.render(800))
    return np.concatenate(blocks)


def assert_flew(folder):
    rate, samples = wavfile.read(folder / "warp_flight.wav")
    assert rate == 48000
    assert_identical(samples, flight())
