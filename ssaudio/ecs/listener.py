"""Keeps the engine's listener on the newest Listener."""

from ssaudio.ecs.components import Inside, Listener
from ssaudio.ecs.faults import BAD_DATA, Faults
from ssaudio.ecs.space import Point, Space
from ssaudio.ecs.watch.world import NO_ROW, Table, World
from ssaudio.engine.engine import Engine


class Ears:
    """When the Listener goes, `point` and `compartment` stay as they were."""

    def __init__(self, engine: Engine, world: World, space: Space, faults: Faults) -> None:
        self.entity: int | None = None
        self.row = NO_ROW
        self.point: Point = (0, 0, 0)
        self.compartment: int | None = None
        self.placed = False  # whether there has ever been a Listener
        self._engine, self._world, self._space, self._faults = engine, world, space, faults
        self._listeners = Table(world, Listener)
        self._pose: list[Point] = []
        self._visit = 0

    def update(self) -> None:
        if self._listeners.changes():
            self.entity, _ = self._listeners.newest()
            before, self.row = self.row, self._world.row(self.entity)
            if self.entity is not None and self.row is not before:
                self.point = (0, 0, 0)  # unless it has a position
        if self._visit != self._world.visit:
            self._visit, self.compartment = self._world.visit, None
        if self.entity is None:
            return
        self.placed = True
        self.compartment = self._faults.entity(self.entity, self.row.get(Inside), "compartment")
        space = self._space
        try:
            if space.kind in self.row:
                self.point = space.read(self.row[space.kind])
        except ValueError as error:
            self._faults.report(self.entity, space.kind, error)
        try:
            self._turn(self.row[Listener])
        except BAD_DATA as error:
            self._faults.report(self.entity, Listener, error)
            self._pose = [space.to_engine(self.point), *self._pose[1:]]
            self._engine.set_listener(*self._pose)

    def _turn(self, listener: Listener) -> None:
        space, (x, y, z) = self._space, self.point
        pose = [
            space.to_engine((x, y, z + listener.height)),
            (0, 0, -1) if listener.forward is None else space.direction(listener.forward),
            (0, 1, 0) if listener.up is None else space.direction(listener.up),
        ]
        if pose != self._pose:
            self._engine.set_listener(*pose)
            self._pose = pose
