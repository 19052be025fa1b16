"""The core's reverbs, by the measures of ISO 3382."""

import functools

import numpy as np
import pytest
from pytest import approx  # noqa: PT013
from scipy import signal

import ssaudio
from ssaudio.engine.ways import REVERB, set_reverbs
from tests.engine.test_walls import RATES, SETS, flat, give_way, roughness, sine

DECAYS = [0.2, 0.6, 2, 6]


def list_reverbs(engine, *reverbs):
    listed = np.zeros(len(reverbs), REVERB)
    for index, fields in enumerate(reverbs):
        for name, value in ({"gain": 1, "decay": 1, "reverb": index + 1} | fields).items():
            listed[name][index] = value
    set_reverbs(engine.control, listed)


def ring(engine, sound, reverb=1, **options):
    """Plays it where nothing but its reverb is heard: facing away, with a tight cone."""
    cone = ssaudio.Cone((0, 0, -1), 10, 20, 0)
    with engine.batch():
        voice = engine.play(sound, position=(0, 0, -20), min_distance=6, cone=cone, **options)
        give_way(engine, voice, reverb=reverb)
    return voice


@functools.cache
def response(decay, rate=48000, **options):
    engine = flat(rate, **options)
    list_reverbs(engine, {"decay": decay})
    ring(engine, ssaudio.Clip.from_array(np.array([0.5]), rate))
    return 2 * engine.render(round(rate * (0.2 + decay))).astype(float)


def reverb_time(samples, hz, rate):
    """T30 in an octave, from Schroeder's backward integral."""
    band = signal.butter(4, [hz / 2**0.5, hz * 2**0.5], "band", fs=rate, output="sos")
    energy = (signal.sosfilt(band, samples, axis=0) ** 2).sum(axis=1)[::-1].cumsum()[::-1]
    decibels = 10 * np.log10(energy / energy[0] + 1e-30)
    [frames] = np.nonzero((decibels < -5) & (decibels > -35))
    return -60 / np.polyfit(frames / rate, decibels[frames], 1)[0]


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("decay", DECAYS)
def test_it_rings_for_its_decay_with_shorter_highs(decay, rate):
    *middle, high = (reverb_time(response(decay, rate), hz, rate) for hz in (500, 1e3, 2e3, 8e3))
    assert middle == approx([decay] * 3, rel=0.1)
    assert high < 0.8 * min(middle)


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("decay", DECAYS)
def test_its_tail_is_dense_does_not_flutter_and_differs_between_the_ears(decay, rate):
    first = round(rate * (0.05 + 0.1 * min(decay, 1)))
    tail = response(decay, rate)[first : first + round(rate * decay * 0.6)]
    tail = signal.sosfilt(signal.butter(4, 4000, fs=rate, output="sos"), tail, axis=0)
    tail *= 10 ** (3 * np.arange(len(tail)) / rate / decay)[:, None]  # undoes the decay

    # Abel and Huang's echo density, which is 1 for noise.
    windows = tail[: len(tail) // (rate // 50) * (rate // 50), 0].reshape(-1, rate // 50)
    density = (np.abs(windows) > windows.std(axis=1, keepdims=True)).mean(axis=1) / 0.3173
    assert density.min() > 0.8

    left, right = (tail / np.linalg.norm(tail, axis=0)).T
    middle = len(left) - 1
    assert np.abs(signal.correlate(left, left)[middle + rate // 200 :]).max() < 0.3
    near = slice(middle - rate // 1000, middle + rate // 1000)
    assert np.abs(signal.correlate(left, right)[near]).max() < 0.2


@pytest.mark.parametrize("decay", DECAYS)
def test_its_level_is_that_of_a_panned_voice_whatever_the_decay(decay):
    spectrum = np.abs(np.fft.rfft(response(decay), 2**19, axis=0)) ** 2
    middle = spectrum[2**19 * 300 // 48000 : 2**19 * 2000 // 48000].mean(axis=0)
    assert 10 * np.log10(middle / 0.5) == approx([0, 0], abs=1.5)


@pytest.mark.parametrize("instruction_set", SETS)
def test_each_instruction_set_gives_the_same_tail(instruction_set):
    assert response(0.6, instruction_set=instruction_set) == approx(response(0.6), abs=1e-6)


def test_in_surround_it_is_behind_as_well():
    power = (response(0.6, channels=6) ** 2).sum(axis=0)
    assert power == approx(np.array([1, 1, 0, 0, 1, 1]) * (response(0.6) ** 2).sum() / 4, rel=0.2)


def test_a_tail_carries_on_when_its_way_changes_and_then_comes_through_the_door():
    engine = flat()
    list_reverbs(engine, {"decay": 2})
    ring(engine, ssaudio.Clip.from_array(np.array([0.5]), 48000))
    engine.render(12800)
    list_reverbs(engine, {"reverb": 7}, {"reverb": 1, "decay": 2, "toward": (1, 0, 0), "length": 8})
    heard, stayed = 2 * engine.render(24000)[2000:], response(2)[14800:36800]
    assert heard == approx(np.outer(stayed.mean(axis=1), [0, 2 / 8]), abs=1e-6)


@pytest.mark.parametrize("air", ["listener", "source", "fader"])
def test_there_is_none_with_no_air_or_with_the_voices_bus_down(air):
    engine = flat()
    engine.buses.add("machines", ssaudio.Strip(parent="air", gain=air != "fader"))
    engine.pressure = air != "listener"
    list_reverbs(engine, {})
    ring(engine, sine(500), bus="machines", pressure=air != "source")
    assert not engine.render(24000).any()


def test_the_four_most_audible_run_and_changes_do_not_click():
    engine, tones = flat(), [300, 400, 500, 600, 700, 800]

    def running():
        blocks.append(engine.render(48000))
        levels = np.abs(np.fft.rfft(blocks[-1][-9600:] * np.hanning(9600)[:, None], axis=0))
        return [hz for hz in tones if levels[hz // 5].max() > 0.01]

    list_reverbs(engine, *({"gain": 0.1 if hz < 500 else 1} for hz in tones))
    voices = [
        ring(engine, sine(hz), n, loop=True, fade=0.1, gain=0.2) for n, hz in enumerate(tones, 1)
    ]
    blocks = []
    assert running() == [500, 600, 700, 800]
    list_reverbs(engine, *({"gain": 0.1 if hz > 600 else 1} for hz in tones))
    assert running() == [300, 400, 500, 600]
    give_way(engine, voices[0], reverb=2)
    running()
    list_reverbs(engine)
    assert running() == []
    assert roughness(np.concatenate(blocks)) < 0.001


@pytest.mark.parametrize(
    "reverbs", [[{}] * 17, [{"reverb": 0}], [{"decay": 0}], [{}, {"reverb": 1}]]
)
def test_a_bad_list_is_refused(reverbs):
    with pytest.raises(ValueError, match="reverbs"):
        list_reverbs(flat(), *reverbs)
