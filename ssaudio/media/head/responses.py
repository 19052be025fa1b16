"""Turns measured responses into the short filters and delays that the core blends."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import toeplitz

from ssaudio.media.head import sphere
from ssaudio.media.head.sofa import Measurements
from ssaudio.media.head.sphere import Floats

Spectra = NDArray[np.complex128]

SAMPLE_RATE = 48_000
TAPS = 88  # with the far ear's delay, they fill one quantum
SIZE = 1024
HZ = np.fft.rfftfreq(SIZE, 1 / SAMPLE_RATE)
LOWEST, HIGHEST = 200, 20_000  # beyond these, a measurement tells of its loudspeaker
TIMED = (HZ > 100) & (HZ < 1500)  # where hearing goes by the time between the ears
LAGS = np.linspace(-1.5e-3, 1.5e-3, 301)


def design(measured: Measurements) -> tuple[Floats, Floats, Floats]:
    """Returns directions all over the sphere, with the responses and the delay of each."""
    spectra = _spectra(measured)
    levels = _log_levels(spectra, min(HIGHEST, 0.45 * measured.sample_rate))

    gaps = sphere.gaps(measured.directions)
    blends = sphere.blends(gaps, measured.directions)
    directions = np.concatenate([measured.directions, gaps])
    levels = np.concatenate([levels, np.tensordot(blends, levels, 1)])

    # Both ears get the same equaliser, which keeps the differences between them.
    diffuse_power = sphere.areas(directions) @ np.exp(2 * levels).sum(axis=1)
    levels -= np.log(diffuse_power) / 2
    batches = np.array_split(levels, len(levels) // 1000 + 1)  # all at once could take gigabytes
    responses = np.concatenate([_shortened(_minimum_phase(batch)) for batch in batches])

    # The time between the ears varies across the band, so equalising shifts it: by 13 µs on
    # average for KEMAR. Halfway is close to both the file as it is and the file equalised.
    lags = (_lags(spectra) + _lags(spectra / np.sqrt(diffuse_power))) / 2
    lags = np.concatenate([lags, blends @ lags])
    return directions, responses, lags - _lags(np.fft.rfft(responses, SIZE))


def _spectra(measured: Measurements) -> Spectra:
    """Returns the responses at each of HZ, which takes the place of resampling them."""
    seconds = np.arange(measured.responses.shape[-1]) / measured.sample_rate
    spectra = np.tensordot(measured.responses, np.exp(-2j * np.pi * np.outer(seconds, HZ)), 1)
    return np.asarray(spectra * np.exp(-2j * np.pi * measured.delays[..., np.newaxis] * HZ))


def _log_levels(spectra: Spectra, highest: float) -> Floats:
    """Returns the logarithms of the magnitudes, held flat below LOWEST and above `highest`."""
    first, last = np.searchsorted(HZ, [LOWEST, highest]) - 1
    magnitudes = abs(spectra[..., np.arange(len(HZ)).clip(first, last)])
    return np.asarray(np.log(np.maximum(magnitudes, 1e-5 * magnitudes.max())))


def _minimum_phase(levels: Floats) -> Floats:
    """Returns the responses that have these levels and are over soonest, by the cepstrum."""
    cepstra = np.fft.irfft(levels)[..., : SIZE // 2 + 1]
    cepstra[..., 1:-1] *= 2
    return np.fft.irfft(np.exp(np.fft.rfft(cepstra, SIZE)))


def _shortened(responses: Floats) -> Floats:
    """Returns the nearest responses of TAPS taps, by least squares with each octave counting alike.

    The flat bass counts more still. Simply cutting a response short would bend it by up to 2 dB.
    """
    weights = np.where(HZ <= LOWEST, 10, 1) / np.maximum(HZ, LOWEST)
    products = toeplitz(np.fft.irfft(weights))[:TAPS]
    return np.tensordot(responses, np.linalg.solve(products[:, :TAPS], products).T, 1)


def _lags(spectra: Spectra) -> Floats:
    """Returns how much later each right ear is: the peak of the ears' cross-correlation."""
    cross = spectra[:, 0, TIMED].conj() * spectra[:, 1, TIMED]
    correlation = (cross @ np.exp(2j * np.pi * np.outer(HZ[TIMED], LAGS))).real
    peaks = correlation[:, 1:-1].argmax(axis=1) + 1
    before, at, after = (correlation[np.arange(len(peaks)), peaks + i] for i in (-1, 0, 1))
    between = (after - before) / np.maximum(2 * (2 * at - before - after), np.finfo(float).tiny)
    return np.asarray(LAGS[peaks] + between.clip(-1, 1) * (LAGS[1] - LAGS[0]))
