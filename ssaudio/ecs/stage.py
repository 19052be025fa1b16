"""What the systems share, and the shape of a tick."""

import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

import esper

from ssaudio.ecs.components import Position
from ssaudio.ecs.faults import BAD_DATA, Faults
from ssaudio.ecs.listener import Ears
from ssaudio.ecs.sources import Sources
from ssaudio.ecs.space import PositionType, Space
from ssaudio.ecs.watch.world import World
from ssaudio.engine.engine import Engine
from ssaudio.errors import AudioWarning

_TICKS_UNHEARD = 60  # before a warning; a test may tick a few times before it renders


class Stage:
    """An engine, the world that drives it, the listener, and the sounds that are in the world."""

    def __init__(
        self,
        engine: Engine,
        position: PositionType = Position,
        units_per_meter: float = 1,
        y_down: bool = True,
    ) -> None:
        if not isinstance(engine, Engine):
            raise TypeError(f"engine must be an Engine, not {engine!r}")
        self.engine = engine
        self.world = World()
        self.space = Space(position, units_per_meter, y_down)
        self.after_tick: deque[Callable[[], object]] = deque()  # the game's code, and warnings
        self.faults = Faults(self.after_tick)
        self.ears = Ears(engine, self.world, self.space, self.faults)
        self.sources = Sources(engine, self.world, self.space, self.faults, self.ears)
        self._ticks = 0
        self._clock_offset: float | None = None

    def now(self) -> float:
        """The engine's time offline. Once it has started, the wall's, carrying on from there."""
        if not self.engine.started:
            return self.engine.time
        if self._clock_offset is None:
            self._clock_offset = self.engine.time - time.monotonic()
        return time.monotonic() + self._clock_offset

    def tick(self, systems: Iterable["System"]) -> None:
        """The systems' changes reach the audio thread together, and then the game's code runs."""
        engine = self.engine
        if engine.closed:
            return
        with engine.batch():
            self.world.sync()
            self.run(systems)
        self._ticks += 1
        if self._ticks == _TICKS_UNHEARD and not engine.started and not engine.time:
            message = "nothing is heard: call engine.start(), or engine.render() to work offline"
            warnings.warn(message, AudioWarning, stacklevel=2)
        self.finish()
        engine.update()

    def run(self, systems: Iterable["System"]) -> None:
        self.begin()
        for system in systems:
            system.step()
        self.sources.move()

    def begin(self) -> None:
        self.ears.update()
        self.sources.begin()

    def finish(self) -> None:
        while self.after_tick:
            self.after_tick.popleft()()


class System(esper.Processor):
    """`install` runs them all. To add only some, give each the same `Stage`."""

    def __init__(self, stage: Stage | Engine) -> None:
        self.stage = stage if isinstance(stage, Stage) else Stage(stage)
        self.setup()

    def setup(self) -> None:
        """Makes the system's own state."""

    def step(self) -> None:
        """The system's share of a tick."""

    def process(self, *args: Any, **kwargs: Any) -> None:
        self.stage.tick([self])


class Knob:
    """One of the engine's settings, as components ask for it.

    Only a change is passed on, so that whatever the game sets on the engine directly holds.
    """

    def __init__(self, stage: Stage, name: str, rest: float | None) -> None:
        self._stage, self._name, self._rest = stage, name, rest
        self._value: float | None = None

    def turn(self, value: float | None, entity: int | None, kind: type) -> None:
        """With None, it goes back to rest, if it has one."""
        if value == self._value:
            return
        self._value = value
        try:
            if (target := self._rest if value is None else value) is not None:
                setattr(self._stage.engine, self._name, target)
        except BAD_DATA as error:
            self._stage.faults.report(entity, kind, error)
