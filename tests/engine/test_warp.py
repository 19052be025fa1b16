"""Music that slows and muffles."""

import numpy as np
import pytest
from scipy.optimize import brentq

from ssaudio import GAMEPLAY_CUTOFF, REWARD_CUTOFF, Engine, Mix
from tests.engine.listening import (
    RATE,
    butterworth,
    hear,
    level_at,
    pitch,
    steady,
    tone,
    unity,
    unity_mix,
)

PROBE = 12_000


def probed(**settings):
    """An engine whose music is all filtered, and not slowed, playing a tone above the cutoff."""
    mix = unity_mix(warp_rate=1, warp_filter_mix=1)
    mix.buses["music"].filter_mix = 1
    engine = Engine(mix=mix)
    for name, value in settings.items():
        setattr(engine, name, value)
    engine.music.play(tone(PROBE, level=1))
    hear(engine, 0.2)
    return engine


def cutoff(samples):
    gain = level_at(samples[-48:, 0], PROBE)
    return brentq(lambda hz: abs(butterworth(PROBE, hz)) - gain, 10, 20_000)


@pytest.mark.parametrize(
    ("warp", "hz", "muffled"), [(0, 1000, 1000), (0.5, 900, 632), (1, 800, 400)]
)
def test_warp_lowers_the_pitch_and_the_cutoff_together(warp, hz, muffled):
    def heard(filter_mix):
        mix = Mix.default()
        mix.wet = False
        if filter_mix is not None:
            mix.buses["music"].filter_mix = mix.warp_filter_mix = filter_mix
        engine = Engine(mix=mix)
        engine.music.play(tone(1000, level=0.1))
        hear(engine, 0.2)
        engine.warp = warp
        return hear(engine, 1.5)[RATE:, 0]

    assert pitch(heard(None)) == pytest.approx(hz, abs=0.01)
    half_filtered = level_at(heard(None), hz) / level_at(heard(0), hz)
    assert half_filtered == pytest.approx(abs(0.5 + 0.5 * butterworth(hz, muffled)), rel=0.002)
    assert cutoff(hear(probed(warp=warp), 0.1)) == pytest.approx(muffled, abs=1)


def test_a_track_that_starts_inside_a_puddle_starts_warped():
    engine = unity()
    engine.warp = 1
    hear(engine, 0.2)
    voice = engine.music.play(tone(1000))
    assert pitch(hear(engine, 0.2)[:, 0]) == pytest.approx(800, abs=0.1)
    assert voice.time == pytest.approx(0.16, abs=1e-4)


def test_warp_reaches_every_voice_on_the_music_bus_and_no_other():
    engine = unity()
    voices = [engine.play(steady(), bus=bus) for bus in ("music", "music", "game", "ui")]
    engine.warp = 1
    hear(engine, 0.4)
    assert [voice.time for voice in voices] == pytest.approx([0.32, 0.32, 0.4, 0.4], abs=1e-4)


@pytest.mark.parametrize("warp", [0, 0.5, 1])
def test_in_the_flat_mix_the_filtered_share_is_half_the_warp(warp):
    engine, hz = unity(), 2000 * (1 - 0.2 * warp)
    engine.warp = warp
    engine.music.play(tone(2000, level=1))
    expected = abs(1 + warp / 2 * (butterworth(hz, 1000 * 0.4**warp) - 1))
    assert level_at(hear(engine, 0.3)[4800:, 0], hz) == pytest.approx(expected, rel=0.004)


def test_the_base_sweeps_exponentially_and_writing_it_again_disturbs_nothing():
    engine = probed()
    assert engine.music_cutoff == REWARD_CUTOFF
    expected = 1000
    for tick in range(40):
        engine.music_cutoff, engine.warp = GAMEPLAY_CUTOFF, 0
        for frame in range(768 * tick, 768 * (tick + 1)):
            base = 1000 * 5 ** min(frame / RATE / 0.3, 1)
            expected += (base - expected) / (0.05 * RATE)
        assert cutoff(engine.render(768)) == pytest.approx(expected, rel=0.01)


def test_at_full_warp_the_cutoff_stays_while_the_base_moves():
    engine = probed(warp=1)
    engine.music_cutoff = GAMEPLAY_CUTOFF
    assert [cutoff(hear(engine, 0.05)) for _ in range(10)] == pytest.approx([400] * 10, abs=1)


def test_warp_never_raises_a_base_that_is_already_low():
    assert cutoff(hear(probed(music_cutoff=250, warp=1), 0.1)) == pytest.approx(250, abs=1)


def test_warp_can_be_set_with_no_track_and_after_close():
    engine = Engine()
    engine.warp = 0.5
    assert not np.any(engine.render(1000))
    engine.close()
    engine.warp = 1
    assert engine.warp == 0.5
