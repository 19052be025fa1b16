"""Sounds to play once. Each `variant` is a slightly different take of the same thing."""

import numpy as np

from ssaudio.media.clip import Clip
from ssaudio.synth.signals import (
    SAMPLE_RATE,
    Signal,
    add,
    burst,
    clock,
    faded,
    frames,
    one_shot,
    remembered,
    ring,
    scale,
    sine,
    thump,
)

_LONGEST_TONE = 600
_CHIME_STEPS = range(-15, 16)


@remembered
def tone(hz: float = 440, seconds: float = 1) -> Clip:
    """Returns a sine at half of full scale, faded over 5 ms at each end."""
    if not 0 < hz < SAMPLE_RATE / 2:
        raise ValueError(f"hz must be above 0 and below {SAMPLE_RATE // 2} (got {hz!r})")
    if not 0.001 <= seconds <= _LONGEST_TONE:
        raise ValueError(f"seconds must be from 0.001 to {_LONGEST_TONE} (got {seconds!r})")
    return Clip.from_array(faded(0.5 * sine(hz, clock(seconds)), 0.005, 0.005), SAMPLE_RATE)


@remembered
def chime(step: int = 0) -> Clip:
    """Returns a weapon's chime. `step` climbs a pentatonic scale from 440 Hz, five an octave."""
    if step not in _CHIME_STEPS:
        lowest, highest = _CHIME_STEPS[0], _CHIME_STEPS[-1]
        raise ValueError(f"step must be a whole number from {lowest} to {highest} (got {step!r})")
    hz = scale(int(step))
    return one_shot(_bell(hz, 0.11, 0.6) + 0.4 * thump(3 * hz, hz / 2, 0.025, 0.6), peak=0.5)


@remembered
def click() -> Clip:
    """Returns a button."""
    return one_shot(ring([(scale(10), 1, 0.008), (scale(18), 0.3, 0.004)], 0.06), 0.35, 0.0005)


@remembered
def stamp() -> Clip:
    """Returns a choice, confirmed: a rubber stamp on a desk."""
    slap = burst(np.random.default_rng(0), 900, 3500, 0.012, 0.3)
    desk = ring([(scale(-5), 0.5, 0.04), (scale(-2), 0.3, 0.03)], 0.3)
    return one_shot(thump(240, scale(-10), 0.05, 0.3) + desk + 0.25 * slap, 0.6, 0.001)


@remembered
def reward() -> Clip:
    """Returns five rising bells."""
    sound = np.zeros(frames(1.7))
    for order, step in enumerate((1, 3, 4, 6, 8)):
        add(sound, faded(_bell(scale(step), 0.14 + 0.04 * order, 1.3), 0.003, 0.3), 0.085 * order)
    return one_shot(sound, peak=0.5)


@remembered
def explosion(variant: int = 0) -> Clip:
    """Returns a soft, deep boom."""
    rng = np.random.default_rng(variant)
    body = burst(rng, 50, rng.uniform(250, 400), 0.22, 1.2)
    crack = burst(rng, 400, 1800, 0.05, 1.2)
    return one_shot(body + 0.5 * crack + 2 * thump(160, scale(-15), 0.15, 1.2), 0.7, 0.004)


@remembered
def terminal_impact(variant: int = 0) -> Clip:
    """Returns a boxy knock, a rattle of keys and a startled two-note bleep."""
    rng = np.random.default_rng(variant)
    case = [(hz * rng.uniform(0.94, 1.06), 1.0, 0.03) for hz in (150, 240, 395)]
    sound = ring(case, 0.45)
    for at in rng.uniform(0.01, 0.09, 5):
        add(sound, 0.15 * faded(burst(rng, 700, 2200, 0.004, 0.03), 0.0005, 0.01), at)
    for at, step in ((0.1, 6), (0.2, 3)):
        add(sound, 0.5 * faded(sine(scale(step), clock(0.08)), 0.005, 0.02), at)
    return one_shot(sound, 0.7, 0.001)


@remembered
def sheet_metal_impact(variant: int = 0) -> Clip:
    """Returns a thin plate that rings on. Each variant strikes it in another place."""
    rng = np.random.default_rng(variant)
    x, y = rng.uniform(0.15, 0.4, 2)
    modes = []
    for m, n in np.ndindex(4, 4):  # a plate on its edges rings at (m / width)² + (n / height)²
        hz = scale(-5) * ((m + 1) ** 2 + 1.7 * (n + 1) ** 2) / 2.7
        level = np.sin(np.pi * (m + 1) * x) * np.sin(np.pi * (n + 1) * y)
        modes.append((hz, level, 0.4 * (220 / hz) ** 0.4))
    return one_shot(ring(modes, 1.4) + burst(rng, 1000, 5000, 0.01, 1.4), 0.7, 0.001)


def _bell(hz: float, decay: float, seconds: float) -> Signal:
    partials = ((1, 1), (2, 0.35), (3, 0.15), (4.2, 0.06))
    return ring([(hz * ratio, level, decay / ratio**0.7) for ratio, level in partials], seconds)
