"""What the generated sounds are built from. Arrays are (frames,) or (frames, 2)."""

from collections.abc import Callable, Iterable
from functools import lru_cache, wraps
from typing import ParamSpec, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from ssaudio.media.clip import Clip

Signal: TypeAlias = NDArray[np.float64]
Mode: TypeAlias = tuple[float, float, float]
"""One way in which a body rings: its Hz, its level and its decay time."""

P = ParamSpec("P")
R = TypeVar("R")

SAMPLE_RATE = 48_000
_PENTATONIC = (0, 3, 5, 7, 10)


def remembered(make: Callable[P, R]) -> Callable[P, R]:
    """Caches as `lru_cache` does, and names a clip after the function that makes it."""

    @wraps(make)
    def named(*args: P.args, **kwargs: P.kwargs) -> R:
        if isinstance(made := make(*args, **kwargs), Clip):
            made.name = make.__name__
        return made

    return cast("Callable[P, R]", lru_cache(maxsize=32)(named))


def frames(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)


def clock(seconds: float) -> Signal:
    """Returns the time of each frame."""
    return np.arange(frames(seconds), dtype=np.float64) / SAMPLE_RATE


def pitch(semitones: float) -> float:
    """Returns Hz, counted from the A at 440 Hz."""
    return 440 * 2 ** (semitones / 12)


def scale(step: int) -> float:
    """Returns the Hz of a step of the A minor pentatonic scale, counted from the A at 440 Hz."""
    octave, degree = divmod(step, len(_PENTATONIC))
    return pitch(12 * octave + _PENTATONIC[degree])


def sine(hz: float, time: Signal) -> Signal:
    return np.sin(2 * np.pi * hz * time)


def ring(modes: Iterable[Mode], seconds: float) -> Signal:
    """Returns a struck body."""
    time = clock(seconds)
    sound = np.zeros_like(time)
    for hz, level, decay in modes:
        sound += level * sine(hz, time) * np.exp(-time / decay)
    return sound


def thump(start_hz: float, end_hz: float, decay: float, seconds: float) -> Signal:
    """Returns a drum skin, whose pitch drops as it dies away."""
    time = clock(seconds)
    hz = end_hz + (start_hz - end_hz) * np.exp(-3 * time / decay)
    return np.sin(2 * np.pi * np.cumsum(hz) / SAMPLE_RATE) * np.exp(-time / decay)


def noise(rng: np.random.Generator, seconds: float, low: float, high: float) -> Signal:
    """Returns a band of noise with an RMS of 1. Built as a spectrum, so it loops with no seam."""
    hz = np.fft.rfftfreq(frames(seconds), 1 / SAMPLE_RATE)
    band = hz**2 / np.sqrt((hz**4 + low**4) * (1 + (hz / high) ** 6))
    sound = np.fft.irfft(band * np.exp(2j * np.pi * rng.random(len(hz))), frames(seconds))
    return sound / float(sound.std())


def burst(
    rng: np.random.Generator, low: float, high: float, decay: float, seconds: float
) -> Signal:
    """Returns a band of noise that dies away."""
    return noise(rng, seconds, low, high) * np.exp(-clock(seconds) / decay)


def faded(sound: Signal, attack: float, release: float) -> Signal:
    """Returns mono `sound` with raised-cosine ends, so that it starts and stops at zero."""
    time = np.arange(len(sound)) / SAMPLE_RATE
    edges = np.minimum(1, np.minimum(time / attack, time[::-1] / release))
    return np.asarray(sound * np.sin(np.pi / 2 * edges) ** 2)


def add(track: Signal, sound: Signal, at: float) -> None:
    """Mixes `sound` in. What runs off the end comes round to the start, as it would in a loop."""
    start = frames(at) % len(track)
    head, tail = sound[: len(track) - start], sound[len(track) - start :]
    track[start : start + len(head)] += head
    track[: len(tail)] += tail


def one_shot(sound: Signal, peak: float, attack: float = 0.002) -> Clip:
    """Fades the ends, and takes out any offset without lifting them."""
    sound = faded(sound, attack, 0.3 * len(sound) / SAMPLE_RATE)
    window = np.hanning(len(sound))
    return _normalised(sound - window * sound.sum() / window.sum(), peak)


def loop(sound: Signal, peak: float) -> Clip:
    return _normalised(sound - sound.mean(), peak)


def _normalised(sound: Signal, peak: float) -> Clip:
    return Clip.from_array(sound * peak / np.abs(sound).max(), SAMPLE_RATE)
