"""All that an engine and its sound banks know of each other.

`ssaudio.bank` is built on the engine, so the engine cannot import it. The package's root joins the
two, by setting `Engine.start_banks`.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

from ssaudio.engine.bus import Buses
from ssaudio.engine.launcher import Launcher
from ssaudio.engine.mix import Duck
from ssaudio.engine.music import Music
from ssaudio.engine.voice import Voice

Value: TypeAlias = float | str
"""A parameter's value: a number for a curve, or a name for a switch."""

ENGINE_PARAMETERS = ("warp", "depth", "pressure")


@dataclass(frozen=True, slots=True)
class BankHost:
    """The parts of an engine that its banks may use."""

    launcher: Launcher
    buses: Buses
    music: Music
    ducks: list[Duck]  # the mix's own


@dataclass(frozen=True, slots=True)
class Tunable:
    """Describes a parameter or a snapshot, for a slider or a menu."""

    kind: Literal["parameter", "snapshot", "setting"]  # the last is one of the engine's own
    name: str
    value: Value | None
    lowest: float = 0
    highest: float = 1
    cases: tuple[str, ...] = ()  # of a switch on names, which has no range


class LoadedBank(Protocol):
    """What `engine.load_bank` returns."""

    reloads: int
    error: Exception | None

    @property
    def sounds(self) -> list[str]: ...
    @property
    def snapshots(self) -> list[str]: ...
    def preload(self, *names: str) -> None: ...
    def reload(self) -> None: ...
    def unload(self) -> None: ...


class Banks(Protocol):
    """The banks of one engine. `ssaudio.bank.play.runtime` says what each call does."""

    def load(self, path: str | os.PathLike[str], preload: bool, watch: bool) -> LoadedBank: ...
    def get_parameter(self, name: str) -> Value: ...
    def set_parameter(self, name: str, value: Value | None) -> None: ...
    def set_measured(self, name: str, value: Value | None) -> None: ...
    def set_voice_parameters(self, pairs: Iterable[tuple[Voice, dict[str, Value]]]) -> None: ...
    def set_snapshot(self, name: str, amount: float, fade: float | None) -> None: ...
    def tunables(self) -> list[Tunable]: ...
    def try_parameter(self, name: str, value: Value | None) -> None: ...
    def try_snapshot(self, name: str, amount: float | None) -> None: ...
    def measure_distances(self) -> None: ...
    def close(self) -> None: ...
