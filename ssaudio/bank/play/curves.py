"""The gain and the rate of each layer, as the game, the bank and its curves together make them."""

import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from ssaudio.bank.load.schema import Curve, Value
from ssaudio.engine.control import Control
from ssaudio.errors import AudioWarning
from ssaudio.native import lib

if TYPE_CHECKING:
    from ssaudio.bank.play.voice import LayeredVoice

_LIMITS = {"gain": (0, lib.SSA_MAX_GAIN), "rate": (1 / lib.SSA_MAX_SLOWDOWN, lib.SSA_MAX_RATE)}


class Dial:
    """The gain or the rate of one of the core's voices."""

    __slots__ = ("base", "curves", "fade", "highest", "id", "is_gain", "level", "lowest")

    def __init__(self, target: str, id: int) -> None:
        self.id = id
        self.is_gain = target == "gain"
        self.lowest, self.highest = _LIMITS[target]
        self.base = 1.0  # all but the curves
        self.curves: tuple[Curve, ...] = ()
        self.fade = 0.0
        self.level: float | None = None  # as the core has it

    def follow(self, base: float, curves: Iterable[Curve]) -> None:
        self.base = base
        self.curves = tuple(curve for curve in curves if (curve.target == "gain") == self.is_gain)
        self.fade = max((curve.fade for curve in self.curves), default=0)


def turn(
    control: Control,
    voices: Iterable["LayeredVoice"],
    shared: Mapping[str, Value],
    fade: float | None = None,
) -> None:
    """Brings the voices' dials up to date, over `fade` or else their curves' own. Needs a batch.

    It runs for every voice whose parameters move, so the core gets two calls for all of them.
    """
    gain_ids, gains, rate_ids, rates = [], [], [], []
    for voice in voices:
        own = voice.values
        for dial in voice.dials:
            level = dial.base
            for curve in dial.curves:
                if (value := own.get(curve.parameter)) is None:
                    value = shared.get(curve.parameter, 0)
                try:
                    level *= curve.at(value)
                except (TypeError, ValueError):
                    level *= at_or_first(curve, value)
            if level == dial.level:
                continue
            starting, dial.level = dial.level is None, level
            if not dial.lowest <= level <= dial.highest:
                level = min(max(level, dial.lowest), dial.highest)
            if not dial.is_gain:
                rate_ids.append(dial.id)
                rates.append(level)
            elif not starting and (fade or (fade is None and (dial.fade or voice.fades_until))):
                seconds = fade or max(dial.fade, voice.fade_left())
                lib.ssa_voice_set_gain(control.engine, dial.id, level, seconds)
            else:
                gain_ids.append(dial.id)
                gains.append(level)
    if gains:
        lib.ssa_set_gains(control.engine, gain_ids, gains, len(gains))
    if rates:
        lib.ssa_set_rates(control.engine, rate_ids, rates, len(rates))


def at_or_first(curve: Curve, value: object) -> float:
    """A value that is no number must not stop the other sounds."""
    try:
        return curve.at(value)
    except (TypeError, ValueError):
        message = f"a curve follows {curve.parameter!r}, so it must be a number, not {value!r}"
        warnings.warn(message, AudioWarning, stacklevel=2)
        return curve.at(curve.xs[0])
