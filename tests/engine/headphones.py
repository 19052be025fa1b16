"""An engine on headphones, and what it makes of a click from each direction."""

import numpy as np

from ssaudio import Clip
from tests.engine.listening import unity

RATES = [44_100, 48_000, 96_000]


def on_headphones(**options):
    engine = unity(**options)
    engine.headphones = True
    return engine


def all_around(count):
    """Directions spread evenly over the sphere."""
    y = (2 * np.arange(count) + 1) / count - 1
    turn = np.arange(count) * np.pi * (3 - np.sqrt(5))
    return np.column_stack(
        [np.sqrt(1 - y * y) * np.sin(turn), y, np.sqrt(1 - y * y) * np.cos(turn)]
    )


def responses(directions, **options):
    """Shaped (direction, ear, frame), at a gain of 1."""
    engine = on_headphones(**options)
    click = Clip.from_array(np.ones(1, "f4"), engine.sample_rate)
    heard = []
    for direction in directions:
        engine.play(click, position=2 * np.asarray(direction), rolloff=0)
        heard.append(engine.render(1024).T)
    return np.array(heard)
