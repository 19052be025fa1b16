"""Keeps the gains, rates, cutoffs and occlusions of layers on their curves."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

from ssaudio.bank.load.schema import Curve
from ssaudio.engine.banks import Value
from ssaudio.engine.options import SHAPING, Options
from ssaudio.errors import AudioWarning
from ssaudio.native import Struct, lib, limits

_LIMITS = {target: limits(target) for target in ("gain", "rate", "cutoff", "occlusion")}


class Level:
    """Holds one number of one layer: the bank's own, with its curves laid over it."""

    __slots__ = (
        "base",
        "curves",
        "fade",
        "highest",
        "id",
        "lowest",
        "multiplies",
        "target",
        "value",
    )

    def __init__(self, target: str, base: float, curves: Iterable[Curve]) -> None:
        self.id = 0  # the layer's, once it plays
        self.target, self.multiplies = target, target in ("gain", "rate")
        self.lowest, self.highest = _LIMITS[target]
        self.base = self.value = base
        self.curves: list[Curve] = []
        self.fade = 0.0
        for curve in curves:
            if curve.target == target:
                self.curves.append(curve)
                self.fade = max(self.fade, curve.fade)


class Follower(Protocol):
    """A voice, with the levels that have curves and its own parameters."""

    levels: list[Level]
    values: dict[str, Value]


def follow(voices: Iterable[Follower], shared: Mapping[str, Value]) -> list[Level]:
    """Works levels out from each voice's parameters and the global ones. Returns those that moved.

    Gains and rates multiply, occlusions add, and the lowest cutoff holds.
    """
    moved = []
    for voice in voices:
        for level in voice.levels:
            value = level.base
            for curve in level.curves:
                if (given := voice.values.get(curve.parameter)) is None:
                    given = shared.get(curve.parameter, 0)
                try:
                    output = curve.at(given)
                except (TypeError, ValueError):  # rare, so the usual path is spared the call
                    output = at_or_first(curve, given)
                if level.multiplies:
                    value *= output
                else:
                    value = min(value, output) if level.target == "cutoff" else value + output
            if not level.lowest <= value <= level.highest:
                value = min(max(value, level.lowest), level.highest)
            if value != level.value:
                level.value = value
                moved.append(level)
    return moved


def shaping_levels(
    voice_id: int, layers: Mapping[int, tuple[Options, tuple[Curve, ...]]]
) -> Iterator[Level]:
    """Yields these layers' cutoffs and occlusions, or the voice's if all can share a filter."""
    for target in ("cutoff", "occlusion"):
        asked = {
            id: (
                options.get(target, SHAPING[target]),
                tuple(c for c in curves if c.target == target),
            )
            for id, (options, curves) in layers.items()
        }
        if len(kinds := set(asked.values())) == 1:
            asked = {voice_id: kinds.pop()}
        for id, (base, curves) in asked.items():
            if curves:
                level = Level(target, base, curves)
                level.id = id
                yield level


def send(engine: Struct, levels: Iterable[Level], at_once: bool = False) -> None:
    """Gives the core new values: of those with no fade, all rates in one call and gains in one."""
    gain_ids, gains, rate_ids, rates = [], [], [], []
    for level in levels:
        if not level.multiplies:
            getattr(lib, f"ssa_voice_set_{level.target}")(engine, level.id, level.value)
        elif level.fade and not at_once:
            glide = lib.ssa_voice_set_gain if level.target == "gain" else lib.ssa_voice_glide_rate
            glide(engine, level.id, level.value, level.fade)
        elif level.target == "gain":
            gain_ids.append(level.id)
            gains.append(level.value)
        else:
            rate_ids.append(level.id)
            rates.append(level.value)
    lib.ssa_set_gains(engine, gain_ids, gains, len(gains))
    lib.ssa_set_rates(engine, rate_ids, rates, len(rates))


def at_or_first(curve: Curve, value: object) -> float:
    """Returns the curve's output or, with a warning, its first if the value is no number."""
    try:
        return curve.at(value)
    except (TypeError, ValueError):
        message = f"a curve follows {curve.parameter!r}, so it must be a number, not {value!r}"
        warnings.warn(message, AudioWarning, stacklevel=2)
        return curve.at(curve.xs[0])
