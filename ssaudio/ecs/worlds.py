"""A stage for each esper world that an `Audio` meets, with every system on it."""

from typing import TypeAlias

import esper

from ssaudio.ecs.space import PositionType
from ssaudio.ecs.stage import Stage
from ssaudio.ecs.systems.ambiences import AmbienceSystem
from ssaudio.ecs.systems.collisions import CollisionSystem
from ssaudio.ecs.systems.emitters import EmitterSystem
from ssaudio.ecs.systems.environment import EnvironmentSystem
from ssaudio.ecs.systems.music import MusicSystem
from ssaudio.ecs.systems.parameters import ParameterSystem
from ssaudio.ecs.systems.touch import TouchSystem
from ssaudio.ecs.systems.volumes import VolumeSystem
from ssaudio.ecs.systems.warp import WarpSystem
from ssaudio.engine.engine import Engine

Geometry: TypeAlias = tuple[PositionType, float | None, bool]
"""The `position`, `units_per_meter` and `y_down` of an `install`."""

_PATIENCE = 0.25  # seconds that other worlds may tick before one that does not has been left


class FullStage(Stage):
    """A stage with all of the systems, in the order in which they run."""

    def __init__(self, engine: Engine, geometry: Geometry) -> None:
        super().__init__(engine, *geometry)
        self.geometry = geometry
        self.volumes = VolumeSystem(self)
        self.environment = EnvironmentSystem(self)
        self.warp = WarpSystem(self)
        music = MusicSystem(self)
        self.touch = TouchSystem(self)
        self.with_voices = EmitterSystem(self), AmbienceSystem(self), music
        self.collisions = CollisionSystem(self)
        ParameterSystem(self)
        self.missed_ticks, self.missed_since = 0, 0.0  # of other worlds
        self.caught_up: object = None  # the world and its revision, when that was last done


class Stages:
    """Finds the current world's stage, and ends the scenes of worlds that have been left."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._by_world: dict[str, FullStage] = {}
        self._geometry: Geometry

    def use(self, geometry: Geometry) -> None:
        """Sets the geometry of the current world, and of those that are met later."""
        self._geometry = geometry
        stage = self._by_world.get(esper.current_world)
        if stage and stage.geometry != geometry:
            self._by_world.pop(esper.current_world).end_scene()
        if esper.current_world not in self._by_world:
            self._add()

    def current(self) -> FullStage:
        """Returns the current world's stage, as of its last tick if it has had one."""
        stage = self._by_world.get(esper.current_world) or self._add()
        if not stage.has_scene:
            with self._engine.control.lock:
                stage.sync()
        return stage

    def in_play(self) -> list[FullStage]:
        """Returns the stages whose scene has not ended."""
        return [stage for stage in self._by_world.values() if stage.has_scene]

    def tick(self) -> None:
        stage = self._by_world.get(esper.current_world) or self._add()
        stage.missed_ticks = 0
        if len(self._by_world) > 1:
            self._end_those_left(stage)
        stage.tick()

    def catch_up(self, *entities: int | None) -> FullStage:
        """Does what a sound between ticks needs for its first frame to be right. Needs the lock.

        With no entities it reads only the volumes. With any, the listener, the air and touch too.
        """
        stage = self._by_world.get(esper.current_world) or self._add()
        for entity in entities:
            if entity is not None and not hasattr(entity, "__index__"):
                raise TypeError(f"an entity is a number from esper.create_entity, not {entity!r}")
        stage.sync()
        world = stage.world
        stale = stage.caught_up != (world, world.revision)
        if stale:
            stage.volumes.step()
        if entities:
            stage.listener.update()
            if stale:
                stage.caught_up = world, world.revision
                stage.environment.catch_up()
                if stage.shared.scene_ended:
                    stage.shared.settle()
            stage.touch.catch_up(entities)
        return stage

    def close(self) -> None:
        for stage in self._by_world.values():
            stage.end_scene()
            stage.shared.settle()

    def _add(self) -> FullStage:
        for name in self._by_world.keys() - set(esper.list_worlds()):
            self._by_world.pop(name).end_scene()
        stage = self._by_world[esper.current_world] = FullStage(self._engine, self._geometry)
        return stage

    def _end_those_left(self, ticking: FullStage) -> None:
        """Counts ticks as well as time, so that one long frame does not end a world that ticks."""
        for stage in self._by_world.values():
            if stage is ticking or not stage.has_scene:
                continue
            now = stage.shared.now()
            stage.missed_since = stage.missed_since if stage.missed_ticks else now
            stage.missed_ticks += 1
            if now - stage.missed_since >= _PATIENCE and stage.missed_ticks >= len(self._by_world):
                stage.missed_ticks = 0
                stage.end_scene()
