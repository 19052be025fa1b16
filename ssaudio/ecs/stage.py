"""What the systems of one world share, the shape of a tick, and the end of a scene."""

import warnings
from typing import Any

import esper

from ssaudio.ecs.components import Position
from ssaudio.ecs.listener import ListenerState
from ssaudio.ecs.shared import Shared
from ssaudio.ecs.sources import Sources
from ssaudio.ecs.space import PositionType, Space
from ssaudio.ecs.watch.world import Watch, World
from ssaudio.ecs.ways import Ways
from ssaudio.engine.engine import Engine
from ssaudio.errors import AudioWarning

_TICKS_UNHEARD = 60  # before a warning; a test may tick a few times before it renders


class Stage:
    """Runs systems on one scene at a time: an esper world, until it is cleared, deleted or left.

    It alone notices that a scene has ended. Each system is then closed, and set up afresh for the
    next, so none has to tell one scene from another.
    """

    world: World
    listener: ListenerState
    sources: Sources
    ways: Ways

    def __init__(
        self,
        engine: Engine,
        position: PositionType = Position,
        units_per_meter: float | None = None,
        y_down: bool = True,
    ) -> None:
        self.shared = Shared.of(engine)
        self.engine, self.faults = engine, self.shared.faults
        self.space = Space(position, units_per_meter, y_down)
        self.systems: list[System] = []
        self.has_scene = False
        self._ticking = False
        self._ticks = 0
        self._awake: list[System] = []
        self._woken_for: object = None

    def sync(self) -> None:
        """Looks at the current world, and starts a new scene if it has to. Needs the lock."""
        if self.has_scene and self.world.sync():
            return
        self.end_scene()
        self.world = World(on_end=self._scene_gone)
        self.world.sync()
        self.listener = ListenerState(self.shared, self.world, self.space)
        self.sources = Sources(self.shared, self.world, self.space)
        self.ways = Ways(self.shared, self.world, self.space, self.listener, self.sources)
        self.has_scene = True
        for system in self.systems:
            self.set_up(system)

    def set_up(self, system: "System") -> None:
        """Readies a system for the scene. It sleeps until a type that it watches appears there."""
        first, system.awake = len(self.world.watches), False
        system.setup()
        system.watches, self._woken_for = self.world.watches[first:], None

    def end_scene(self) -> None:
        """Fades the scene's loops, and withdraws all that it has asked of the engine."""
        if not self.has_scene:
            return
        self.has_scene, self.shared.scene_ended = False, True
        with self.engine.batch():
            for setting in self.shared.settings.values():
                setting.asked.pop(self, None)
            for system in self.systems:
                system.close()
            self.ways.close()
            self.sources.close()
            self.listener.close()
            self.world.close()

    def tick(self, only: "System | None" = None) -> None:
        """Steps one system or all, in one batch, and then runs the game's hooks."""
        engine, shared = self.engine, self.shared
        if engine.closed:
            return
        engine.control.batched(self._step, only)
        self._ticks += 1
        if self._ticks == _TICKS_UNHEARD and not engine.started and not engine.time:
            message = "nothing is heard: call engine.start(), or engine.render() to work offline"
            warnings.warn(message, AudioWarning, stacklevel=2)
        shared.finish_tick()
        engine.launcher.run_callbacks()

    def _step(self, only: "System | None") -> None:
        self.sync()
        if self._woken_for is not self.world.members:
            self._woken_for = self.world.members
            for system in self.systems:
                system.awake |= not system.watches or any(w.in_use for w in system.watches)
            self._awake = [system for system in self.systems if system.awake]
        try:
            self._ticking = True
            self.listener.update()
            for system in self._awake:
                if only is None or system is only:
                    system.step()
            ways = self.ways
            if ways.rooms.in_use or ways.in_use or self.shared.occlusion is not None:
                ways.update()
            else:
                self.sources.move()
        finally:
            self._ticking = False
        if self.shared.scene_ended:
            self.shared.settle()

    def _scene_gone(self) -> None:
        """Ends the scene as esper lets go of it, since a menu may follow that never ticks.

        The air is left as it is until the next tick, as the next level may have none either.
        """
        if not self._ticking:  # or else the next `sync` sees to it
            self.end_scene()
            self.shared.settings["warp"].apply()


class System(esper.Processor):
    """Does one job in each tick. `install` runs them all; to add only some, share one `Stage`."""

    awake: bool
    watches: list[Watch]  # those that `setup` made

    def __init__(self, stage: Stage | Engine) -> None:
        self.stage = stage if isinstance(stage, Stage) else Stage(stage)
        self.stage.systems.append(self)
        if self.stage.has_scene:
            self.stage.set_up(self)

    def setup(self) -> None:
        """Makes the system's state for a new scene."""

    def step(self) -> None:
        """Does the system's share of a tick."""

    def close(self) -> None:
        """Stops what it started in a scene that has ended. It must not look at the world."""

    def process(self, *args: Any, **kwargs: Any) -> None:
        self.stage.tick(self)
