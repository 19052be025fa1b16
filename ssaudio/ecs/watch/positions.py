"""Polls the positions of many entities at once."""

from array import array
from collections.abc import Hashable
from contextlib import suppress
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ssaudio.ecs.faults import Faults
from ssaudio.ecs.space import Point, Space
from ssaudio.ecs.watch.world import Row, World

K = TypeVar("K", bound=Hashable)


class PositionTracker(Generic[K]):
    """Follows one entity for each key, which also carries a number.

    A key has a slot while its entity has a position that can be read.
    """

    def __init__(self, world: World, space: Space, faults: Faults) -> None:
        self.keys: list[K] = []  # by slot, as are the next four
        self.numbers = array("d")
        self._entities: list[int] = []
        self._rows: list[Row] = []
        self._positions: list[Any] = []
        self.slots: dict[K, int] = {}
        self.revision = 0  # counts changes to the slots
        self._unplaced: dict[K, tuple[int, Row, float]] = {}
        self._unreadable: dict[K, tuple[int, Row, float]] = {}
        self._world, self._space, self._faults = world, space, faults
        self._world_revision = 0

    @property
    def is_busy(self) -> bool:
        """Whether it has any key."""
        return bool(self.keys or self._unplaced or self._unreadable)

    def put(self, key: K, entity: int, row: Row, number: float) -> None:
        """Adds a key, or points it at another entity."""
        kind = self._space.kind
        if kind not in row:
            self.discard(key)
            self._unplaced[key] = entity, row, number
        elif (slot := self.slots.get(key)) is not None:
            self.numbers[slot], self._entities[slot] = number, entity
            self._rows[slot], self._positions[slot] = row, row[kind]
        else:
            self._unplaced.pop(key, None)
            self._unreadable.pop(key, None)
            self.slots[key] = len(self.keys)
            self.keys.append(key)
            self.numbers.append(number)
            self._entities.append(entity)
            self._rows.append(row)
            self._positions.append(row[kind])
            self.revision += 1

    def discard(self, key: K) -> None:
        self._unplaced.pop(key, None)
        self._unreadable.pop(key, None)
        if (slot := self.slots.get(key)) is None:
            return
        self.slots[self.keys[-1]] = slot
        del self.slots[key]
        column: Any
        for column in (self.keys, self.numbers, self._entities, self._rows, self._positions):
            column[slot] = column[-1]
            column.pop()
        self.revision += 1

    def read(self) -> NDArray[np.float64]:
        """Returns the points, shaped (3, slots)."""
        if self._world_revision != self._world.revision:
            self._world_revision = self._world.revision
            self._find_positions()
        if self._unreadable:
            for key, (entity, row, number) in list(self._unreadable.items()):
                if self._read_one(entity, row):
                    self.put(key, entity, row, number)
        if self._positions:
            with suppress(Exception):  # whatever the game's own code raises; the cause is below
                points = self._space.read_all(self._positions)
                if -self._space.limit <= points.min() and points.max() <= self._space.limit:
                    return points
        return self._read_each()

    def _read_each(self) -> NDArray[np.float64]:
        """Takes the slots from those that cannot be read, so that they do not slow the rest."""
        points = {}
        columns = self.keys, self._entities, self._rows, self.numbers
        for key, entity, row, number in list(zip(*columns, strict=True)):
            points[key] = self._read_one(entity, row)
            if points[key] is None:
                self.discard(key)
                self._unreadable[key] = entity, row, number
        return np.array([points[key] for key in self.keys]).reshape(-1, 3).T

    def _read_one(self, entity: int, row: Row) -> Point | None:
        try:
            return self._space.read(row[self._space.kind]) if self._space.kind in row else None
        except ValueError as error:
            self._faults.report(entity, self._space.kind, error)
            return None

    def _find_positions(self) -> None:
        """Looks again for each position, since any may have been added, replaced or removed."""
        kind = self._space.kind
        for key in [key for key, (_, row, _) in self._unplaced.items() if kind in row]:
            self.put(key, *self._unplaced[key])
        try:
            self._positions = [row[kind] for row in self._rows]
        except KeyError:
            for slot in reversed(range(len(self.keys))):
                self.put(
                    self.keys[slot], self._entities[slot], self._rows[slot], self.numbers[slot]
                )


def distances(points: NDArray[np.float64], origin: Point) -> NDArray[np.float64]:
    offsets = points - np.reshape(origin, (3, 1))
    return np.sqrt(np.einsum("ij,ij->j", offsets, offsets))  # type: ignore[no-any-return]
