"""What the ECS keeps for one engine. It outlasts every scene, and all worlds share it."""

import itertools
import time
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from ssaudio.ecs.components import MusicTrack
from ssaudio.ecs.faults import Faults
from ssaudio.ecs.volumes import Volumes
from ssaudio.ecs.weak_map import WeakMap
from ssaudio.engine.engine import Engine
from ssaudio.engine.hooks import Hook
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import Voice


class Spot(NamedTuple):
    """Is a position as `audio.occlusion` is given it, in the game's units and axes."""

    x: float
    y: float
    z: float


Occlusion: TypeAlias = Callable[[Spot, Spot], float]


@dataclass(slots=True)
class WarpSettings:
    """What `audio.warp` holds."""

    seconds: float = 0.25  # how long the tween takes from 0 to 1, or back
    on_enter: Hook = field(default_factory=Hook)
    on_exit: Hook = field(default_factory=Hook)


@dataclass(slots=True)
class CollisionSettings:
    """What `audio.collisions` holds."""

    cooldown: float = 0.05  # a pair that keeps colliding sounds at most this often
    reference_mass: float = 10.0  # the kilograms at which a sound plays as it was recorded
    variation: float = 0.02  # how far the rate strays either way, so that repeats differ


@dataclass(slots=True)
class CurrentTrack:
    """The MusicTrack that was played last. Its music plays on when its world is left."""

    component: MusicTrack | None = None
    asked: tuple[Any, ...] | None = None  # its sound and its loop, as they were then
    sound: Sound | None = None  # the last that did start, with its voice
    voices: Sequence[Voice] = ()  # and any that is queued to carry its loop on
    fault: str | None = None  # why the last that was asked for did not
    entity: int | None = None
    home: object = None  # its world's table of entities
    in_charge: object = None  # its system, until that one's scene ends

    @property
    def voice(self) -> Voice | None:
        """The voice that it is to end with."""
        return self.voices[-1] if self.voices else None


class EngineSetting:
    """Gives one of the engine's settings the value that a scene has asked for last.

    Only a change is passed on, so that whatever the game sets on the engine directly holds.
    """

    def __init__(self, engine: Engine, faults: Faults, name: str, rest: float | None) -> None:
        self.asked: dict[Hashable, float] = {}  # by who asked; the latest is last
        self._engine, self._faults, self._name, self._rest = engine, faults, name, rest
        self._value: float | None = None

    def ask(self, who: Hashable, value: float | None, entity: int | None, kind: type) -> None:
        """Asks for a value or, with None, no longer does. A fault is that component's."""
        try:
            if value != self.asked.get(who):
                self.asked.pop(who, None)
                if value is not None:
                    self.asked[who] = value
                self.apply()
        except Exception as error:
            self.asked.pop(who, None)
            self._faults.report(entity, kind, error)

    def apply(self) -> None:
        """Passes on the latest value or, if nobody asks for any, goes back to rest."""
        value = next(reversed(self.asked.values()), None)
        if value != self._value:
            if (target := self._rest if value is None else value) is not None:
                setattr(self._engine, self._name, target)
            self._value = value


class Shared:
    """Holds the hooks, the volumes, the music and the settings that scenes ask of the engine."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.audio: Any = None  # the engine's one `Audio`, once it has been installed
        self.after_tick: deque[Callable[[], object]] = deque()  # the game's code, and warnings
        self.faults = faults = Faults(self.after_tick)
        self.volumes = Volumes(engine, faults)
        self.warp, self.collisions, self.track = WarpSettings(), CollisionSettings(), CurrentTrack()
        rests = {"depth": engine.mix.depth, "pressure": 1, "resynthesizer": 0, "warp": 0}
        self.settings = {k: EngineSetting(engine, faults, k, rest) for k, rest in rests.items()}
        self.music_cutoff = EngineSetting(engine, faults, "music_cutoff", None)
        self.scene_ended = False  # since the last tick, so a setting may have to go back to rest
        self.listeners: dict[Any, None] = {}  # of each scene that has one; the last one hears
        self.listener_pose: tuple[Any, ...] = ()  # as the engine has it; empty until there is one
        self.spent = WeakMap[object]()  # the scene in which each one-shot Emitter has played
        self.occlusion: Occlusion | None = None
        self.faulty_occlusion: Occlusion | None = None  # the last that has had its warning
        self.reverbs: dict[object, NDArray[Any]] = {}  # those that each scene has listed
        self.serials = itertools.count(1)  # number the reverbs, as entities repeat between scenes
        self._clock_offset: float | None = None

    @classmethod
    def of(cls, engine: Engine) -> "Shared":
        """Returns the engine's, which it makes the first time."""
        if not isinstance(engine, Engine):
            raise TypeError(f"engine must be an Engine, not {engine!r}")
        shared: Shared = engine.ecs_state or cls(engine)
        engine.ecs_state = shared
        return shared

    def now(self) -> float:
        """Returns the engine's time offline. Once it has started, the wall's carries on from it."""
        if not self.engine.started:
            return self.engine.time
        if self._clock_offset is None:
            self._clock_offset = self.engine.time - time.monotonic()
        return time.monotonic() + self._clock_offset

    def settle(self) -> None:
        """Lets the settings that only an ended scene asked for go back to rest."""
        self.scene_ended = False
        for setting in self.settings.values():
            setting.apply()

    def finish_tick(self) -> None:
        """Runs the game's hooks, and gives the warnings."""
        while self.after_tick:
            self.after_tick.popleft()()
