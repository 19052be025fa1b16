"""Keeps the gains, rates, cutoffs and occlusions of layers on their curves."""

import warnings
from collections.abc import Iterable, Iterator, Mapping

from ssaudio.bank.load.schema import Curve
from ssaudio.engine.banks import Value
from ssaudio.engine.options import SHAPING, Options
from ssaudio.errors import AudioWarning
from ssaudio.native import Struct, lib, limits

_LIMITS = {target: limits(target) for target in ("gain", "rate", "cutoff", "occlusion")}


class Level:
    """The gain or the rate of one layer: the bank's own number, times its curves."""

    __slots__ = ("base", "curves", "fade", "highest", "id", "lowest", "target", "value")

    def __init__(self, target: str, base: float, curves: Iterable[Curve]) -> None:
        self.id = 0  # the layer's, once it plays
        self.target = target
        self.lowest, self.highest = _LIMITS[target]
        self.base = self.value = base
        self.curves = [curve for curve in curves if curve.target == target]
        self.fade = max([curve.fade for curve in self.curves], default=0)

    def follow(self, own: Mapping[str, Value], shared: Mapping[str, Value]) -> bool:
        """Works `value` out from a voice's own parameters and the global ones. True if it moved."""
        level = self.base
        for curve in self.curves:
            if (value := own.get(curve.parameter)) is None:
                value = shared.get(curve.parameter, 0)
            try:
                level *= curve.at(value)
            except (TypeError, ValueError):  # rare, so the usual path is spared the call
                level *= at_or_first(curve, value)
        if not self.lowest <= level <= self.highest:
            level = min(max(level, self.lowest), self.highest)
        moved, self.value = level != self.value, level
        return moved


class ShapingLevel(Level):
    """A cutoff, which is the lowest of its number and its curves, or an occlusion: their sum."""

    __slots__ = ()

    def follow(self, own: Mapping[str, Value], shared: Mapping[str, Value]) -> bool:
        values = [
            self.base,
            *(
                at_or_first(c, own.get(c.parameter, shared.get(c.parameter, 0)))
                for c in self.curves
            ),
        ]
        level = min(min(values) if self.target == "cutoff" else sum(values), self.highest)
        moved, self.value = level != self.value, level
        return moved


def shaping_levels(
    voice_id: int, layers: Mapping[int, tuple[Options, tuple[Curve, ...]]]
) -> Iterator[ShapingLevel]:
    """Yields those of these layers. If all agree it is the voice's, so that they share a filter."""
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
                level = ShapingLevel(target, base, curves)
                level.id = id
                yield level


def send(engine: Struct, levels: Iterable[Level], at_once: bool = False) -> None:
    """Gives the core new values: of those with no fade, all rates in one call and gains in one."""
    gain_ids, gains, rate_ids, rates = [], [], [], []
    for level in levels:
        if level.target == "rate" and level.fade and not at_once:
            lib.ssa_voice_glide_rate(engine, level.id, level.value, level.fade)
        elif level.target == "rate":
            rate_ids.append(level.id)
            rates.append(level.value)
        elif level.target != "gain":
            getattr(lib, f"ssa_voice_set_{level.target}")(engine, level.id, level.value)
        elif level.fade and not at_once:
            lib.ssa_voice_set_gain(engine, level.id, level.value, level.fade)
        else:
            gain_ids.append(level.id)
            gains.append(level.value)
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
