"""All that an engine, and the ECS above it, know of the inspector.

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


class GameView(Protocol):
    """What a game's world adds to the engine's own account. It is asked on the game's thread."""

    def explain(self, voice: Voice) -> str: ...
    def landmarks(self) -> Landmarks: ...


class OpenInspector(Protocol):
    """What `engine.inspect` returns. `ssaudio.inspector.inspector` says what each call does."""

    @property
    def url(self) -> str: ...
    def save(self, path: str | os.PathLike[str]) -> None: ...
    def close(self) -> None: ...
    def after_tick(self, view: GameView) -> None: ...
    def in_steps(self, frames: int) -> Iterator[slice]: ...
