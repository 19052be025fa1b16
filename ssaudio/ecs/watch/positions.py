"""Polls the positions of many entities at once."""

from array import array
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ssaudio.ecs.faults import Faults
from ssaudio.ecs.space import Point, Points, Space, gather
from ssaudio.ecs.watch.world import Row, Watch, World

K = TypeVar("K", bound=Hashable)


@dataclass(slots=True)
class _Followed:
    entity: int
    row: Row
    number: float
    label: int = 0
    slot: int = -1  # if it has none


class PositionTracker(Generic[K]):
    """Follows one entity for each key, which also carries a number and a label.

    A key has a slot while its entity has a position that can be read.
    """

    def __init__(self, world: World, space: Space, faults: Faults, typecode: str = "d") -> None:
        self.keys: list[K] = []  # by slot, as are the next four
        self.entities, self.labels = array("q"), array("q")
        self.numbers: array[Any] = array(typecode)
        self._positions: list[Any] = []
        self.revision = 0  # counts changes to the slots
        self.followed: dict[K, _Followed] = {}
        self._by_entity: dict[int, dict[K, None]] = {}
        self._unreadable: dict[K, None] = {}
        self._world, self._space, self._faults = world, space, faults
        self._watch: Watch | None = None  # which slows esper a little, so it waits for a first key

    def put(self, key: K, entity: int, row: Row, number: float) -> None:
        """Adds a key, or points it at another entity."""
        if self._watch is None:
            self._watch = Watch(self._world, self._space.kind, self._by_entity)
            self._watch.noted.clear()
        if followed := self.followed.get(key):
            self._unfile(key, followed.entity)
            followed.entity, followed.row, followed.number = entity, row, number
        else:
            followed = self.followed[key] = _Followed(entity, row, number)
        if entity in self._by_entity:
            self._by_entity[entity][key] = None
        else:
            self._by_entity[entity] = {key: None}
            self._watch.noted.discard(entity)  # it is placed now
        self._place(key, followed)

    def label(self, key: K, label: int) -> None:
        """Gives a key a label in place of 0, if it is followed."""
        if followed := self.followed.get(key):
            followed.label = label
            if followed.slot >= 0:
                self.labels[followed.slot] = label

    def discard(self, key: K) -> None:
        if followed := self.followed.pop(key, None):
            self._unfile(key, followed.entity)
            self._vacate(key, followed)

    def read(self, check: bool = True) -> Points:
        """Returns the points, by slot. Without `check`, some may be out of range, or NaN."""
        if self._watch and self._watch.noted:
            for entity in self._watch.take():
                for key in self._by_entity.get(entity, ()):
                    self._place(key, self.followed[key])
        if self._unreadable:
            for key in [key for key in self._unreadable if self._read_one(key)]:
                self._place(key, self.followed[key])
        try:
            return self._space.read_all(self._positions, check)
        except Exception:  # whatever the game's own code raises; the cause is found below
            return self._read_each()

    def _read_each(self) -> Points:
        """Takes the slots from those that cannot be read, so that they do not slow the rest."""
        points = {key: self._read_one(key) for key in self.keys}
        for key, point in points.items():
            if point is None:
                self._vacate(key, self.followed[key])
                self._unreadable[key] = None
        return gather([points[key] for key in self.keys])

    def _read_one(self, key: K) -> Point | None:
        followed, kind = self.followed[key], self._space.kind
        try:
            return self._space.read(followed.row[kind]) if kind in followed.row else None
        except ValueError as error:
            self._faults.report(followed.entity, kind, error)
            return None

    def _place(self, key: K, followed: _Followed) -> None:
        """Gives a key a slot that holds its entity's position, or takes its slot if it has none."""
        if (position := followed.row.get(self._space.kind)) is None:
            self._vacate(key, followed)
        elif (slot := followed.slot) >= 0:
            self.entities[slot], self.numbers[slot] = followed.entity, followed.number
            self._positions[slot] = position
        else:
            if self._unreadable:
                self._unreadable.pop(key, None)
            followed.slot = len(self.keys)
            self.keys.append(key)
            self.entities.append(followed.entity)
            self.numbers.append(followed.number)
            self.labels.append(followed.label)
            self._positions.append(position)
            self.revision += 1

    def _vacate(self, key: K, followed: _Followed) -> None:
        """Takes a key's slot, and fills that with the last."""
        slot, followed.slot = followed.slot, -1
        if slot < 0:
            self._unreadable.pop(key, None)
            return
        last, entity, number = self.keys.pop(), self.entities.pop(), self.numbers.pop()
        label, position = self.labels.pop(), self._positions.pop()
        if slot < len(self.keys):
            self.keys[slot], self.entities[slot], self.numbers[slot] = last, entity, number
            self.followed[last].slot = slot
            self.labels[slot], self._positions[slot] = label, position
        self.revision += 1

    def _unfile(self, key: K, entity: int) -> None:
        del (keys := self._by_entity[entity])[key]
        if not keys:
            del self._by_entity[entity]
