"""Polls the positions of many entities at once."""

import math
from array import array
from collections.abc import Hashable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ssaudio.ecs.faults import Faults
from ssaudio.ecs.space import UNREADABLE, Point, Space
from ssaudio.ecs.watch.world import Row, World

K = TypeVar("K", bound=Hashable)


class Tracker(Generic[K]):
    """Each key follows one entity and carries one number. Those with a position have a slot."""

    def __init__(self, world: World, space: Space, faults: Faults) -> None:
        self.keys: list[K] = []  # by slot, as are the next four
        self.numbers = array("d")
        self._entities: list[int] = []
        self._rows: list[Row] = []
        self._positions: list[Any] = []
        self.slots: dict[K, int] = {}
        self.revision = 0  # counts changes to the slots
        self._unplaced: dict[K, tuple[int, Row, float]] = {}
        self._world, self._space, self._faults = world, space, faults
        self._world_revision = 0

    def put(self, key: K, entity: int, row: Row, number: float) -> None:
        kind = self._space.kind
        if kind not in row:
            self.discard(key)
            self._unplaced[key] = entity, row, number
        elif (slot := self.slots.get(key)) is not None:
            self.numbers[slot], self._entities[slot] = number, entity
            self._rows[slot], self._positions[slot] = row, row[kind]
        else:
            self._unplaced.pop(key, None)
            self.slots[key] = len(self.keys)
            self.keys.append(key)
            self.numbers.append(number)
            self._entities.append(entity)
            self._rows.append(row)
            self._positions.append(row[kind])
            self.revision += 1

    def discard(self, key: K) -> None:
        self._unplaced.pop(key, None)
        if (slot := self.slots.get(key)) is None:
            return
        self.slots[self.keys[-1]] = slot
        del self.slots[key]
        column: Any
        for column in (self.keys, self.numbers, self._entities, self._rows, self._positions):
            column[slot] = column[-1]
            column.pop()
        self.revision += 1

    def read(self) -> tuple[NDArray[np.float64], bool]:
        """The points, shaped (3, slots), and whether all are good. A bad one is infinite."""
        if self._world_revision != self._world.revision:
            self._world_revision = self._world.revision
            self._find_positions()
        if not self._positions:
            return np.zeros((3, 0)), True
        try:
            points = self._space.read_all(self._positions)
            if -self._space.limit <= points.min() and points.max() <= self._space.limit:
                return points, True
            suspects = np.flatnonzero(~(np.abs(points) <= self._space.limit).all(axis=0)).tolist()
        except UNREADABLE:
            points = np.zeros((3, len(self._positions)))
            suspects = list(range(len(self._positions)))
        for slot in suspects:
            try:
                points[:, slot] = self._space.read(self._positions[slot])
            except ValueError as error:
                points[:, slot] = math.inf
                self._faults.report(self._entities[slot], self._space.kind, error)
        return points, False

    def _find_positions(self) -> None:
        """A position may have been added, replaced or removed."""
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
