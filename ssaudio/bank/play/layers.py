"""Works out what one play of a sound is made of: which takes, how loud and how fast."""

import random
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from ssaudio.bank.load.reader import DEFAULT_CASE, case_name
from ssaudio.bank.load.schema import Curve, Design, Range, Sound, Value
from ssaudio.engine.tempo import Meter
from ssaudio.engine.voice import MAX_DISTANCE
from ssaudio.errors import AudioWarning

Route: TypeAlias = tuple[str, ...]
"""The children that lead from a sound down to one of its parts."""


@dataclass(slots=True)
class Part:
    """One voice's worth, with all that the sounds above it add."""

    take: str = ""
    gain: float = 1
    rate: float = 1
    delay: float = 0
    options: dict[str, Any] = field(default_factory=dict)
    curves: tuple[Curve, ...] = ()


class Dice:
    """Draws for a whole engine, never the same choice twice running."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self._last: dict[tuple[object, str], str] = {}

    def choose(self, design: Design, sound: Sound, choices: list[str]) -> str:
        key = design.path, sound.key
        last = self._last.get(key)
        others = [choice for choice in choices if choice != last]
        self._last[key] = choice = self.rng.choice(others or choices)
        return choice


class Plan:
    """It remembers its draws, so making it again changes only what the bank or a switch has."""

    def __init__(self, dice: Dice) -> None:
        self.parts: dict[Route, Part] = {}
        self.switches: dict[str, Value | None] = {}  # the values that chose among cases
        self.limited: dict[Route, Sound] = {}  # those with a cooldown or a cap
        self.meter: Meter | None = None
        self._dice = dice
        self._shares: dict[tuple[Route, str], float] = {}
        self._choices: dict[Route, str] = {}

    def make(self, design: Design, sound: Sound, value_of: Callable[[str], Value | None]) -> None:
        self.parts, self.switches, self.limited, self.meter = {}, {}, {}, None
        self._add(design, sound, value_of, (), Part())

    def is_stale(self, value_of: Callable[[str], Value | None]) -> bool:
        return any(value_of(name) != value for name, value in self.switches.items())

    def _add(
        self,
        design: Design,
        sound: Sound,
        value_of: Callable[[str], Value | None],
        route: Route,
        above: Part,
    ) -> None:
        self.meter = self.meter or sound.meter
        if sound.cooldown or sound.max_instances:
            self.limited[route] = sound
        rate = self._draw(route, "rate", sound.rate)
        part = Part(
            gain=above.gain * 10 ** (self._draw(route, "gain", sound.gain_db) / 20),
            rate=above.rate * rate * 2 ** (self._draw(route, "pitch", sound.pitch) / 12),
            delay=above.delay + self._draw(route, "delay", sound.delay),
            options=above.options | sound.options,
            curves=above.curves + sound.curves,
        )
        if sound.takes:
            part.take = self._choose(design, sound, route, list(sound.takes))
            self.parts[route] = part
            return
        names = list(sound.children)
        if sound.switch is not None:
            self.switches[sound.switch] = value = value_of(sound.switch)
            names = [_case(sound, value)]
        elif not sound.layered:
            names = [self._choose(design, sound, route, names)]
        for name in names:
            self._add(design, design.resolve(sound.children[name]), value_of, (*route, name), part)

    def _draw(self, route: Route, name: str, ends: Range) -> float:
        low, high = ends
        if low == high:
            return low
        if (route, name) not in self._shares:
            self._shares[route, name] = self._dice.rng.random()
        return low + (high - low) * self._shares[route, name]

    def _choose(self, design: Design, sound: Sound, route: Route, choices: list[str]) -> str:
        if self._choices.get(route) not in choices:
            only = len(choices) == 1
            self._choices[route] = choices[0] if only else self._dice.choose(design, sound, choices)
        return self._choices[route]


def settle(part: Part, defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """The keywords for a part's voice: the caller's, over the bank's, over the defaults."""
    options = {**defaults, **part.options, **given}
    if part.options.get("loop") is False:  # an Emitter asks for a loop unless it is told not to
        options["loop"] = False
    near, far = options.get("min_distance"), options.get("max_distance")
    if near is not None and far is not None and near > far:
        if "min_distance" not in given:
            options["min_distance"] = far
        elif "max_distance" not in given:
            options["max_distance"] = near
    elif near is not None and far is None and "min_distance" not in given:
        options["max_distance"] = max(2 * near, MAX_DISTANCE)
    return options


def _case(sound: Sound, value: Value | None) -> str:
    if value is not None and (name := case_name(value)) in sound.children:
        return name
    if DEFAULT_CASE in sound.children:
        return DEFAULT_CASE
    first = next(iter(sound.children))
    if value is not None:
        message = f"{sound.key} has no case for {sound.switch} = {value!r}, so it plays {first!r}"
        warnings.warn(message, AudioWarning, stacklevel=2)
    return first
