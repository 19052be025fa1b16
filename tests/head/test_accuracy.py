"""What the engine renders on headphones, against the SOFA file that its head came from."""

from functools import cache

import numpy as np
import pytest
import sofar

from ssaudio import load_head
from tests.engine.headphones import RATES, all_around, responses
from tests.engine.listening import SETS, db, rms, unity_mix
from tests.head.files import kemar, made_up, rings, towards, write

THIRD_OCTAVES = 1000 * 2 ** (np.arange(-7, 13) / 3)  # from 200 Hz to 16 kHz
HZ = np.arange(0, 20_000, 10)
each_rate = pytest.mark.parametrize("rate", RATES)
each_set = pytest.mark.parametrize("instruction_set", SETS)


def spectra(taps, rate):
    return np.fft.rfft(taps, rate // 10)[..., : len(HZ)]


def band_powers(spectra):
    bands = [
        (centre / 2 ** (1 / 6) <= HZ) & (centre * 2 ** (1 / 6) > HZ) for centre in THIRD_OCTAVES
    ]
    return np.stack([np.mean(abs(spectra[..., band]) ** 2, axis=-1) for band in bands], axis=-1)


def level_differences(spectra):
    powers = band_powers(spectra)
    return 10 * np.log10(powers[:, 0] / powers[:, 1])


def time_differences(spectra):
    """µs, to the peak of the ears' cross-correlation from 100 Hz to 1.5 kHz."""
    band, lags = slice(10, 150), np.arange(-1000, 1000)
    cross = spectra[:, 1, band] * spectra[:, 0, band].conj()
    return lags[(cross @ np.exp(2e-6j * np.pi * HZ[band, None] * lags)).real.argmax(axis=1)]


def mean_error(measure, heard, truth):
    return abs(measure(heard) - measure(truth)).mean()


@cache
def measured():
    sofa = sofar.read_sofa(kemar(), verify=False, verbose=False)
    return towards(sofa.SourcePosition), spectra(sofa.Data_IR, int(sofa.Data_SamplingRate))


def rendered(directions, rate, **options):
    return spectra(responses(directions, sample_rate=rate, **options), rate)


@each_rate
@each_set
def test_the_built_in_head_is_kemar(rate, instruction_set):
    directions, truth = measured()
    heard = rendered(directions, rate, instruction_set=instruction_set)
    equalised = truth / np.sqrt(np.mean(abs(truth) ** 2, axis=(0, 1)))
    for reference in (truth, equalised):
        assert mean_error(time_differences, heard, reference) < 10
        assert mean_error(level_differences, heard, reference) < 0.7
    # Front, back and height are told by each ear's own spectrum, less what all directions share.
    colours = 10 * np.log10(band_powers(heard) / band_powers(truth))
    assert abs(colours - colours.mean(axis=(0, 1))).mean() < 0.7


@each_rate
def test_its_diffuse_field_is_flat_with_half_the_power_in_each_ear(rate):
    powers = band_powers(rendered(all_around(500), rate)).mean(axis=0)
    assert abs(10 * np.log10(powers / 0.5)).max() < 0.5


@each_rate
def test_it_is_flat_below_200_hz(rate):
    lows = 20 * np.log10(abs(rendered(all_around(100), rate)[..., HZ <= 200]))
    assert np.ptp(lows, axis=-1).max() < 1


@each_rate
def test_below_its_measurements_it_goes_on_smoothly(rate):
    down = towards([(90, up) for up in range(-40, -91, -5)])
    heard = rendered(down, rate)
    times = time_differences(heard)
    assert (np.diff(times) < 0).all()
    assert np.diff(times).min() > -100
    assert abs(times[-1]) <= 1
    assert abs(np.diff(10 * np.log10(band_powers(heard).mean(axis=-1)), axis=0)).max() < 3


def test_the_built_in_head_sounds_as_its_file_does_when_loaded():
    directions = all_around(200)
    loaded = responses(directions, mix=unity_mix(head=load_head(kemar())))
    assert db(rms(responses(directions) - loaded) / rms(loaded)) < -50  # its 16 bits


@each_rate
@each_set
def test_a_loaded_head_is_heard_at_its_directions_and_between_them(tmp_path, rate, instruction_set):
    mix = unity_mix(head=load_head(write(tmp_path / "ears.sofa", rings(range(-85, 86, 10), 10))))
    angles = np.random.default_rng(0).uniform((0, -85), (360, 85), (100, 2))
    heard = rendered(towards(angles), rate, mix=mix, instruction_set=instruction_set)
    truth = spectra(made_up(angles), 48_000)
    assert mean_error(time_differences, heard, truth) < 5
    assert mean_error(level_differences, heard, truth) < 0.15
