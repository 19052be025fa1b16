"""All that an engine, the ECS above it, and the inspector know of each other.

`ssaudio.inspector` is built on the engine, and is imported only when it is asked for. The package's
root joins the two, by setting `Engine.start_inspector`.
"""

import os
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from ssaudio.engine.voice import Voice

Landmark = tuple[int, float, float, float]
"""An entity, its x and z in the engine's metres, and a puddle's radius or how open a door is."""


class Landmarks(NamedTuple):
    puddles: list[Landmark]
    doors: list[Landmark]


class Passage(NamedTuple):
    """Describes one sound's way, for `explain`."""

    doors: list[int]  # their entities, from the source to the listener
    blocked: str | None  # why it carries nothing
    rings: bool  # whether the reverb of its room can be heard


class GameView(Protocol):
    """What a game's world adds to the engine's own account. It is asked on the game's thread."""

    def circumstances(self, voice: Voice) -> tuple[Passage, list[str]]: ...
    def landmarks(self) -> Landmarks: ...


class OpenInspector(Protocol):
    """What `engine.inspect` returns. `ssaudio.inspector.inspector` says what each call does."""

    @property
    def url(self) -> str: ...
    def save(self, path: str | os.PathLike[str]) -> None: ...
    def close(self) -> None: ...
    def after_tick(self, view: GameView) -> None: ...
    def in_steps(self, frames: int) -> Iterator[slice]: ...
