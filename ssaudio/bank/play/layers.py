"""Chooses the layers of one play of a sound: which takes, how loud, how fast and how late."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from ssaudio.bank.load.assets import Asset
from ssaudio.bank.load.schema import DEFAULT_CASE, Curve, SoundSchema, case_name
from ssaudio.bank.play.bank import Bank
from ssaudio.bank.play.curves import Level
from ssaudio.engine.banks import Value
from ssaudio.engine.launcher import Launcher
from ssaudio.engine.options import Options, merge
from ssaudio.engine.tempo import Tempo
from ssaudio.errors import AudioWarning

Branch: TypeAlias = tuple[str, ...]
"""The children that lead from a sound down to one within it."""


@dataclass(eq=False, slots=True)
class Layer:
    """One take, with all that the sounds above it add."""

    branch: Branch
    asset: Asset
    gain: float
    rate: float
    delay: float
    bank_options: Options
    curves: tuple[Curve, ...]
    # Set by its voice:
    options: Options = None  # type: ignore[assignment]  # with the game's and the defaults
    loops: bool = False
    levels: tuple[Level, ...] = ()  # its gain and its rate, if it has curves
    id: int = 0  # the core's handle; 0 if it was left out
    origin: float = 0  # the place on the voice's timeline at which its sound begins

    def is_within(self, branch: Branch) -> bool:
        return self.branch[: len(branch)] == branch


class Choices:
    """Remembers the random draws of one play, so that choosing again changes only what must."""

    __slots__ = ("_launcher", "bank", "draws", "layers", "limited", "switches", "tempo")

    def __init__(self, launcher: Launcher, bank: Bank) -> None:
        self.bank = bank
        self.layers: list[Layer] = []
        self.switches: dict[str, Value | None] = {}  # the values that chose among cases
        self.limited: dict[Branch, SoundSchema] = {}  # the sounds with a cooldown or a cap
        self.tempo: Tempo | None = None
        self._launcher = launcher
        self.draws: dict[tuple[Branch, str], float | str] = {}

    def choose(self, sound: SoundSchema, value_of: Callable[[str], Value | None]) -> None:
        """Walks down a sound to its takes, and fills in the attributes above."""
        self.layers, self.switches, self.limited, self.tempo = [], {}, {}, None
        waiting: list[tuple[SoundSchema, Branch, float, float, float, Options, tuple[Curve, ...]]]
        waiting = [(sound, (), 1, 1, 0, {}, ())]
        while waiting:
            sound, branch, gain, rate, delay, options, curves = waiting.pop()
            self.tempo = self.tempo or sound.tempo
            if sound.cooldown or sound.max_instances:
                self.limited[branch] = sound
            for name, (low, high) in sound.ranges.items():
                value = low if low == high else low + (high - low) * self._share(branch, name)
                if name == "gain_db":
                    gain *= 10 ** (value / 20)
                elif name == "delay":
                    delay += value
                else:
                    rate *= 2 ** (value / 12) if name == "pitch" else value
            if sound.options:
                options = merge(options, sound.options) if options else sound.options
            curves += sound.curves

            names = sound.takes or tuple(sound.children)
            if sound.switch is not None:
                self.switches[sound.switch] = switched = value_of(sound.switch)
                names = (_case(sound, switched),)
            elif len(names) > 1 and not sound.layered:
                names = (self._pick(sound, branch, names),)
            if sound.takes:
                asset = self.bank.assets[names[0]]
                self.layers.append(Layer(branch, asset, gain, rate, delay, options, curves))
                continue
            for name in reversed(names):
                if isinstance(child := sound.children[name], str):
                    child = self.bank.schema.sounds[child]
                waiting.append((child, (*branch, name), gain, rate, delay, options, curves))

    def _share(self, branch: Branch, name: str) -> float:
        if (branch, name) not in self.draws:
            self.draws[branch, name] = self._launcher.random.random()
        return float(self.draws[branch, name])

    def _pick(self, sound: SoundSchema, branch: Branch, names: tuple[str, ...]) -> str:
        if self.draws.get((branch, "")) not in names:
            picker = self._launcher.sounds.picker
            self.draws[branch, ""] = picker.pick((self.bank.path, sound.key), names)
        return str(self.draws[branch, ""])


def _case(sound: SoundSchema, value: Value | None) -> str:
    if value is not None and (name := case_name(value)) in sound.children:
        return name
    if DEFAULT_CASE in sound.children:
        return DEFAULT_CASE
    first = next(iter(sound.children))
    if value is not None:
        message = f"{sound.key} has no case for {sound.switch} = {value!r}, so it plays {first!r}"
        warnings.warn(message, AudioWarning, stacklevel=2)
    return first
