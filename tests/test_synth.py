"""The generated sounds, measured as an uncoloured engine plays them."""

import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ssaudio import Engine, Mix, synth

RATE = synth.SAMPLE_RATE
VARIED = [synth.explosion, synth.terminal_impact, synth.sheet_metal_impact]
ONE_SHOTS = [synth.tone, synth.chime, synth.click, synth.stamp, synth.reward, *VARIED]
MACHINES = [synth.engine_hum, synth.reactor, synth.fuel_rush, synth.sparks, synth.flame]
STEMS = ["pad", "bass", "arpeggio", "drums"]


def stem(name):
    return synth.stems()[name]


LOOPS = [*MACHINES, synth.music, *(pytest.param(partial(stem, name), id=name) for name in STEMS)]


def heard(clip):
    """The clip's left channel."""
    with Engine(RATE, mix=Mix.flat()) as engine:
        engine.master_volume = engine.sfx_volume = 1
        engine.play(clip)
        delay = engine.latency_frames
        return engine.render(delay + clip.frames)[delay:, 0].astype(float)


def spectrum(samples):
    return np.fft.rfftfreq(len(samples), 1 / RATE), np.abs(np.fft.rfft(samples)) ** 2


def strongest_hz(samples):
    hz, power = spectrum(np.pad(samples, (0, 4 * RATE)))
    return hz[power.argmax()]


def share(samples, low, high):
    hz, power = spectrum(samples)
    return power[(low <= hz) & (hz < high)].sum() / power.sum()


@pytest.mark.parametrize("make", [*ONE_SHOTS, *MACHINES, synth.music])
def test_a_sound_is_audible_with_headroom_and_no_offset(make):
    samples = heard(make())
    assert 0.3 < np.abs(samples).max() < 0.75
    assert samples.std() > 0.04
    assert abs(samples.mean()) < 1e-4


@pytest.mark.parametrize("make", ONE_SHOTS)
def test_a_one_shot_starts_and_ends_at_rest(make):
    samples = heard(make())
    assert np.abs(samples[:2]).max() < 0.002
    assert np.abs(samples[-8:]).max() < 0.001


@pytest.mark.parametrize("make", LOOPS)
def test_a_loop_bends_no_more_at_its_seam_than_around_it(make):
    samples = heard(make())
    bend = np.abs(np.diff(np.concatenate([samples[-500:], samples[:500]]), 2))
    assert bend[498:500].max() <= np.delete(bend, [498, 499]).max()


@pytest.mark.parametrize("make", [*VARIED, *MACHINES])
def test_variants_differ_and_each_is_repeatable(make):
    first = heard(make(1))
    assert np.std(first - heard(make(2))) > 0.1 * first.std()
    make.cache_clear()
    assert np.array_equal(first, heard(make(1)))


def test_asking_again_gives_the_same_clip():
    assert synth.click() is synth.click()
    assert synth.music() is synth.music()


@settings(max_examples=20, deadline=None, derandomize=True)
@given(hz=st.floats(100, 20000), seconds=st.floats(0.1, 1))
def test_a_tone_has_its_pitch_and_length(hz, seconds):
    clip = synth.tone(hz, seconds)
    assert clip.frames == round(seconds * RATE)
    assert strongest_hz(heard(clip)) == pytest.approx(hz, abs=0.5)


def test_chimes_climb_the_pentatonic_scale():
    pitches = [strongest_hz(heard(synth.chime(step))) for step in range(-1, 6)]
    assert pitches == pytest.approx([392, 440, 523.25, 587.33, 659.26, 783.99, 880], abs=1)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (partial(synth.tone, 0), "hz"),
        (partial(synth.tone, 24000), "hz"),
        (partial(synth.tone, math.nan), "hz"),
        (partial(synth.tone, 440, 0), "seconds"),
        (partial(synth.tone, 440, 1e9), "seconds"),
        (partial(synth.chime, 440), "step"),
        (partial(synth.chime, 0.5), "step"),
    ],
)
def test_a_bad_argument_is_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


@pytest.mark.parametrize("make", MACHINES)
def test_a_machine_has_bass_to_carry_through_a_suit(make):
    assert share(heard(make()), 0, 800) > 0.25


def test_sheet_metal_rings_on_after_a_terminal_has_stopped():
    assert synth.terminal_impact().duration < 0.5
    assert heard(synth.sheet_metal_impact())[RATE // 2 : RATE].std() > 0.005


def test_the_music_lasts_its_bars_and_has_treble_for_warp_to_take():
    music = synth.music()
    assert music.channels == 2
    assert music.duration == synth.BARS * synth.BEATS_PER_BAR * 60 / synth.TEMPO
    assert share(heard(music), 2000, 20000) > 0.01


def test_the_stems_add_up_to_the_music():
    stems = synth.stems()
    assert list(stems) == STEMS
    assert np.abs(sum(map(heard, stems.values())) - heard(synth.music())).max() < 1e-6


def test_a_drum_falls_on_every_beat():
    beats = heard(stem("drums")).reshape(synth.BARS * synth.BEATS_PER_BAR, -1)
    assert np.abs(beats).argmax(axis=1).max() < 0.02 * RATE
