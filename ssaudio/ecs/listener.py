"""Keeps the engine's listener on a scene's Listener."""

from typing import Any

from ssaudio.ecs.components import Inside, Listener
from ssaudio.ecs.shared import Shared
from ssaudio.ecs.space import STILL, Point, Space
from ssaudio.ecs.watch.world import NO_ROW, ComponentTable, World
from ssaudio.native import lib

_AHEAD, _UP = (0, 0, -1), (0, 1, 0)
_HANDOVER = 1.0  # seconds; for a while after a change of world, both have a Listener


class ListenerState:
    """Follows the newest Listener. When that goes, `point` and `compartment` stay as they were."""

    def __init__(self, shared: Shared, world: World, space: Space) -> None:
        self.entity: int | None = None
        self.row = NO_ROW
        self.point: Point = (0, 0, 0)
        self.compartment: int | None = None
        self._shared, self._world, self._space, self._faults = shared, world, space, shared.faults
        self._listeners = ComponentTable(world, Listener)
        self._unheard_since: float | None = None
        self._posed: object = None  # its point and the pose, if only a write can change the rest

    def update(self) -> None:
        """Reads where the Listener is and how it is turned, and tells the engine of any change."""
        if self._listeners.changes():
            self._choose()
        if self.entity is None:
            return
        shared, space, row = self._shared, self._space, self.row
        self.compartment = (
            self._faults.entity(self.entity, row[Inside], "compartment") if Inside in row else None
        )
        try:
            if space.kind in row:
                self.point = space.read(row[space.kind])
        except ValueError as error:
            self._faults.report(self.entity, space.kind, error)
        if len(shared.listeners) > 1 and next(reversed(shared.listeners)) is not self:
            self._give_way()
        elif self._posed != (self.point, shared.listener_pose):
            self._pose()

    def close(self) -> None:
        self._shared.listeners.pop(self, None)

    def _pose(self) -> None:
        shared, space, self._unheard_since = self._shared, self._space, None
        try:
            listener, (x, y, z) = self.row[Listener], self.point
            forward, up, width = listener.forward, listener.up, listener.pan_width
            pose = (
                space.to_engine((x, y, z + listener.height)),
                _AHEAD if forward is None else space.direction(forward),
                _UP if up is None else space.direction(up),
                0
                if up is not None
                else lib.SSA_2D_PAN_WIDTH
                if width is None
                else width / space.units_per_meter,
            )
            if pose != shared.listener_pose:
                self._set(pose)
            is_still = type(listener) is Listener and type(forward) in STILL and type(up) in STILL
            self._posed = is_still and (self.point, shared.listener_pose)
        except Exception as error:
            self._faults.report(self.entity, Listener, error)
            self._set(
                (space.to_engine(self.point), *(shared.listener_pose[1:] or (_AHEAD, _UP, 0)))
            )

    def _set(self, pose: tuple[Any, ...]) -> None:
        self._shared.engine.set_listener(*pose[:3], pan_width=pose[3])
        self._shared.listener_pose = pose

    def _choose(self) -> None:
        (self.entity, _), self._posed = self._listeners.newest(), None
        before, self.row = self.row, self._world.row(self.entity)
        if self.row is not before:
            self.close()
            if self.entity is not None:
                self.point = (0, 0, 0)  # unless it has a position
                self._shared.listeners[self] = None
        if len(self._listeners.components) > 1:
            cause = "there is another, and only this one hears; a split screen needs one for both"
            self._faults.report(self.entity, Listener, cause)

    def _give_way(self) -> None:
        now, self._posed = self._shared.now(), None
        if self._unheard_since is None:
            self._unheard_since = now
        elif now - self._unheard_since > _HANDOVER:
            cause = "another world that ticks has a newer one, and only that one hears"
            self._faults.report(self.entity, Listener, cause)
