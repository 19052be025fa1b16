"""Machines and hazards, to play with `loop=True`. Another `seed` gives another of the same kind."""

import numpy as np

from ssaudio.media.clip import Clip
from ssaudio.synth.signals import (
    Signal,
    add,
    burst,
    clock,
    faded,
    loop,
    noise,
    remembered,
    scale,
    sine,
)

_SECONDS = 4


@remembered
def engine_hum(seed: int = 0) -> Clip:
    """Returns a ship's drive. Raise its rate with the throttle."""
    rng = np.random.default_rng(seed)
    hum = _drone(rng, scale(-15), (0.8, 1, 0.5, 0.4, 0.15, 0.2, 0, 0.08))
    return loop(hum * (1 + 0.1 * _wave(7)) + 0.2 * noise(rng, _SECONDS, 80, 500), peak=0.4)


@remembered
def reactor(seed: int = 0) -> Clip:
    """Returns a deep chord that throbs once a second."""
    rng = np.random.default_rng(seed)
    chord = _drone(rng, scale(-10), (1, 0.4, 0.2)) + _drone(rng, scale(-7), (0.6, 0.2))
    return loop(chord * (1 + 0.45 * _wave(1)) + 0.1 * noise(rng, _SECONDS, 40, 160), peak=0.4)


@remembered
def fuel_rush(seed: int = 0) -> Clip:
    """Returns liquid in a pipe, with enough bass to be felt through a suit."""
    rng = np.random.default_rng(seed)
    flow = noise(rng, _SECONDS, 150, 700) * (1 + 0.2 * noise(rng, _SECONDS, 2, 9))
    sound = flow + 0.4 * noise(rng, _SECONDS, 900, 3500)
    time = clock(0.08)
    for at, hz in rng.uniform((0, 250), (_SECONDS, 800), (60, 2)):
        bubble = sine(hz, time * (1 + 4 * time)) * np.exp(-time / 0.02)
        add(sound, 1.5 * faded(bubble, 0.003, 0.02), at)
    return loop(sound, peak=0.6)


@remembered
def sparks(seed: int = 0) -> Clip:
    """Returns a live cable: a buzz that comes and goes, and snaps."""
    rng = np.random.default_rng(seed)
    buzz = _drone(rng, scale(-5), (0.3, 0.5, 1, 0.7, 0.9, 0.5, 0.6, 0.3, 0.3))
    sound = buzz * (1 + 0.5 * np.tanh(2 * noise(rng, _SECONDS, 2, 10)))
    return loop(sound + 4 * _crackle(rng, 70, 1200, 6000), peak=0.6)


@remembered
def flame(seed: int = 0) -> Clip:
    """Returns a fluttering roar."""
    rng = np.random.default_rng(seed)
    roar = noise(rng, _SECONDS, 70, 380) * (1 + 0.3 * noise(rng, _SECONDS, 3, 14))
    hiss = 0.15 * noise(rng, _SECONDS, 600, 2500)
    return loop(roar + hiss + _crackle(rng, 25, 800, 3000), peak=0.7)


def _wave(hz: float, phase: float = 0) -> Signal:
    """Returns a sine, moved to the nearest frequency that fits the loop a whole number of times."""
    hz = round(hz * _SECONDS) / _SECONDS
    return sine(hz, clock(_SECONDS) + phase / hz)


def _drone(rng: np.random.Generator, hz: float, levels: tuple[float, ...]) -> Signal:
    harmonics = [level * _wave(hz * n, rng.random()) for n, level in enumerate(levels, 1)]
    return np.asarray(np.sum(harmonics, axis=0))


def _crackle(rng: np.random.Generator, count: int, low: float, high: float) -> Signal:
    sound = np.zeros_like(clock(_SECONDS))
    for at, level in rng.uniform((0, 0.2), (_SECONDS, 1), (count, 2)):
        add(sound, level * faded(burst(rng, low, high, 0.004, 0.03), 0.0003, 0.01), at)
    return sound
