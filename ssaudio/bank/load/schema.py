"""What a bank says, as plain data. Every `key` is a place in its file, such as `sounds.laser`."""

import math
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeAlias

from ssaudio.bank.load.languages import language_name
from ssaudio.engine.banks import ENGINE_PARAMETERS, Value
from ssaudio.engine.mix import Duck
from ssaudio.engine.options import Options
from ssaudio.engine.tempo import Sync, Tempo
from ssaudio.media.marker import Marker

Range: TypeAlias = tuple[float, float]

DEFAULT_CASE = "default"
RANDOM = "random"  # as a start: anywhere in the sound
DISTANCE = "distance"
MEASURED_PARAMETERS = (*ENGINE_PARAMETERS, DISTANCE)
"""The engine keeps these current, so nothing else may set them."""


@dataclass(frozen=True, slots=True)
class Curve:
    """Maps a parameter to a target: in straight lines between points, and level beyond them."""

    parameter: str
    target: str  # a sound's "gain", "rate", "cutoff" or "occlusion", or a setting of a bus
    xs: tuple[float, ...]
    ys: tuple[float, ...]  # their logarithms, if it is `exponential`
    exponential: bool
    fade: float
    _lines: tuple[tuple[float, ...], ...] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        points = pairwise(zip(self.xs, self.ys, strict=True))
        lines = [(x0, y0, x1 - x0, y1 - y0) for (x0, y0), (x1, y1) in points]
        object.__setattr__(self, "_lines", ((), *lines, ()))  # by the count of points passed

    def at(self, x: Any) -> float:
        """Returns the output for an input. Raises TypeError for anything but a number."""
        if line := self._lines[passed := bisect(self.xs, x)]:
            x0, y0, run, rise = line
            y: float = y0 + rise * (x - x0) / run
        elif x != x:
            raise TypeError("not a number")
        else:
            y = self.ys[-1 if passed else 0]
        return math.exp(y) if self.exponential else y


@dataclass(slots=True)
class SoundSchema:
    """Describes a sound: one of its `takes`, or else its `children`, as sounds or their names."""

    key: str
    takes: tuple[str, ...] = ()  # full paths, and generated sounds
    children: dict[str, "SoundSchema | str"] = field(default_factory=dict)
    layered: bool = False  # all of the children play
    switch: str | None = None  # or this parameter names one; with neither, one is drawn
    steps: tuple[tuple[float, str], ...] = ()  # the cases that are numbers, lowest first
    translated: bool = False  # its cases are languages
    weights: tuple[float, ...] = ()  # of its takes or children, in a draw
    sequence: bool = False  # they take turns instead
    chance: float = 1
    ranges: dict[str, Range] = field(default_factory=dict)  # gain, gain_db, pitch, rate and delay
    options: Options = field(default_factory=dict)
    voice_options: Options = field(default_factory=dict)  # those that no layer can have alone
    markers: tuple[Marker, ...] | None = None  # in place of its files' cue points
    curves: tuple[Curve, ...] = ()
    max_instances: int | None = None
    when_full: str | None = None
    cooldown: float = 0
    tempo: Tempo | None = None
    sync: Sync | None = None
    crossfade: float | None = None
    transitions: dict[str, str] = field(default_factory=dict)  # segments, by the track before

    def case_for(self, value: Value | None) -> str | None:
        """Returns the case that a value of its switch chooses, if there is one."""
        if value is not None:
            name = language_name(value) if self.translated else case_name(value)
            if name in self.children:
                return name
            if self.steps and not isinstance(value, str | bool):
                reached = [name for step, name in self.steps if step <= value]
                if reached or DEFAULT_CASE not in self.children:
                    return reached[-1] if reached else self.steps[0][1]
        return DEFAULT_CASE if DEFAULT_CASE in self.children else None


@dataclass(slots=True)
class BusSchema:
    key: str
    fixed: dict[str, Any]  # what cannot change once the bus exists: parent, slider, lookahead
    settings: dict[str, float]  # named as in `Strip`
    curves: tuple[Curve, ...]


@dataclass(slots=True)
class SnapshotSchema:
    buses: dict[str, dict[str, float]]
    fade_in: float
    fade_out: float
    curve: Curve | None  # a parameter may blend it in


@dataclass(slots=True)
class BankSchema:
    path: Path
    is_empty: bool = False
    parameters: dict[str, Value] = field(default_factory=dict)
    sounds: dict[str, SoundSchema] = field(default_factory=dict)
    buses: dict[str, BusSchema] = field(default_factory=dict)  # a parent comes before its children
    ducks: list[Duck] = field(default_factory=list)
    snapshots: dict[str, SnapshotSchema] = field(default_factory=dict)
    curved: set[str] = field(default_factory=set)  # the parameters that have to be numbers
    switches: list[SoundSchema] = field(default_factory=list)
    gaps: list[tuple[str, str]] = field(default_factory=list)  # keys, and what a language lacks

    @property
    def followed(self) -> set[str]:
        """Every parameter that a curve or a switch follows."""
        return self.curved | {sound.switch for sound in self.switches if sound.switch}

    def foreign_takes(self, language: Value | None) -> set[str]:
        """Returns the takes that only other languages play."""
        own: set[str] = set()
        foreign: set[str] = set()
        for sound in self.switches:
            for name, case in sound.children.items() if sound.translated else ():
                is_own = name == (sound.case_for(language) or next(iter(sound.children)))
                (own if is_own else foreign).update(self.resolve(case).takes)
        return foreign - own

    def resolve(self, child: SoundSchema | str) -> SoundSchema:
        return self.sounds[child] if isinstance(child, str) else child

    def leaves(self, *roots: SoundSchema) -> Iterator[tuple[SoundSchema, Options]]:
        """Yields each sound with takes, at or below the roots, and the options that reach it."""
        waiting = [(root, root.options) for root in reversed(roots)]
        seen = set()
        while waiting:
            sound, options = waiting.pop()
            if (visit := (sound.key, *sorted(options.items()))) not in seen:
                seen.add(visit)
                if sound.takes:
                    yield sound, options
                children = map(self.resolve, reversed(sound.children.values()))
                waiting += [(child, options | child.options) for child in children]


def case_name(value: Value) -> str:
    """Returns the key in `cases` that a parameter's value chooses."""
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else str(value).removesuffix(".0")
