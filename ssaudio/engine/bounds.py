"""How loud a sound can be at most, which is known without playing it."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from ssaudio.engine.options import Options, falloff_of


class Bounds(NamedTuple):
    """Holds for every take, layer and case of a sound that is played at a position."""

    gain: float
    min_distance: float
    max_distance: float
    rolloff: float
    buses: frozenset[str]
    cap: int | None = None  # on the plays of the whole sound


def bounds_of(options: Options) -> Bounds:
    """Returns the bounds of one take that has these options."""
    near, far, rolloff, _ = falloff_of(options)
    return Bounds(1, near, far, rolloff, frozenset([options.get("bus", "air")]))


def widest(choices: Iterable[Bounds]) -> Bounds:
    """Returns bounds that hold for any of the choices."""
    gains, nears, fars, rolloffs, buses, _ = zip(*choices, strict=True)
    return Bounds(max(gains), max(nears), max(fars), min(rolloffs), frozenset().union(*buses))


PLAIN = bounds_of({})
UNBOUNDED = PLAIN._replace(gain=math.inf, max_distance=math.inf)
