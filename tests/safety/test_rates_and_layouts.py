"""Every usual engine rate, and both limits, in every layout."""

import numpy as np
import pytest

import ssaudio
from ssaudio import synth

RATES = [22050, 24000, 32000, 44100, 48000, 88200, 96000, 176400, 191999, 192000]
SIZES = [1, 1, 2, 3, 127, 128, 129, 441, 1024, 2047, 2049, 4097, 65536]

pytestmark = [
    pytest.mark.parametrize("rate", RATES),
    pytest.mark.parametrize("channels", [1, 2, 6, 8]),
]


def busy_engine(rate, channels, track):
    engine = ssaudio.Engine(rate, channels, max_voices=3)
    engine.music.play(track, rate=4)  # so that one render outlasts the stream's ring
    engine.resynthesizer = 2
    engine.play(synth.click(), bus="ui", at=0.01)
    engine.play(synth.sparks(), loop=True, position=(3, 0, 2), hazard=True, touch="grab")
    engine.play(synth.engine_hum(), loop=True, position=(-4, 0, -1), rate=3, gain=20)
    engine.render(1)
    engine.warp, engine.pressure = 1, 0
    return engine


def test_the_size_of_a_render_changes_no_sample(rate, channels, track):
    with busy_engine(rate, channels, track) as engine:
        whole = engine.render(sum(SIZES))
    with busy_engine(rate, channels, track) as engine:
        pieces = np.concatenate([engine.render(size) for size in SIZES])
    assert whole.shape == (sum(SIZES), channels)
    assert 0.05 < np.abs(whole).max() <= 1
    assert np.array_equal(pieces, whole)


def test_a_streamed_tone_keeps_its_pitch_and_level(rate, channels, track):
    mix = ssaudio.Mix.flat()
    mix.master_volume = mix.music_volume = 1
    with ssaudio.Engine(rate, channels, mix=mix) as engine:
        engine.music.play(track)
        out = engine.render(rate // 4)
    wanted = np.zeros_like(out)
    wanted[:, :2] = 0.5 * np.sin(2 * np.pi * 440 * np.arange(len(out)) / rate)[:, np.newaxis]
    assert np.abs(out - wanted)[rate // 100 :].max() < 0.5e-3
