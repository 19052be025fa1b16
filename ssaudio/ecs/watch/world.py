"""Watches esper's current world for what comes, goes and is written.

This file alone reads esper's tables directly. Its queries are rebuilt whenever any entity comes or
goes, which takes longer than a whole tick should, and they cannot tell when a world is cleared.

It leaves two things in a world's table of which entities have which type. In place of the set for
each of our own types it puts a subclass, so that a bullet does not cost a scan of every Part. And
under a type that no component has it puts an empty set, the mark of a *scene*: one world, from when
it is made or cleared until it is cleared or deleted. The mark dies with the scene, which tells us
of that at once, even if nothing ticks again.
"""

import sys
import weakref
from collections import deque
from collections.abc import Callable, Set
from functools import partial
from itertools import compress
from operator import is_not, itemgetter
from typing import Any, Generic, TypeAlias, TypeVar

import esper

from ssaudio.ecs.watch.change_tracking import Component

C = TypeVar("C", bound=Component)

Row: TypeAlias = dict[type, Any]
"""An entity's components by type. It stays readable after the entity has gone."""

NO_ROW: Row = {}
_NONE: Set[int] = frozenset()
_MARK = type(None)
_CHANGES_KEPT = 1024


class _Members(set[int]):
    """Notes the two calls by which esper adds, replaces and removes a component."""

    def __init__(self, entities: set[int]) -> None:
        super().__init__(entities)
        self.version = object()
        self.recent: deque[tuple[object, Any]] = deque(maxlen=_CHANGES_KEPT)  # version, entity

    def add(self, entity: int) -> None:
        self.recent.append((self.version, entity))
        self.version = object()
        super().add(entity)

    def discard(self, entity: object) -> None:
        self.recent.append((self.version, entity))
        self.version = object()
        super().discard(entity)

    def changed_since(self, version: object) -> Set[int]:
        """Returns the entities that have changed or, if that is too long ago to tell, them all."""
        changed: set[int] = set()
        if version is self.version:
            return changed
        for before, entity in reversed(self.recent):
            changed.add(entity)
            if before is version:
                return changed
        return self

    def __reduce__(self) -> tuple[type, tuple[list[int]]]:
        return set, (list(self),)  # a saved game holds nothing of this


def has_processor(processor: esper.Processor) -> bool:
    """Returns True if the current world runs it. `get_processor` misses a list that was emptied."""
    return processor in esper._processors


def _unless_exiting(call: Callable[[], None], is_exiting: Callable[[], bool], _: object) -> None:
    if not is_exiting():  # by then the modules that it needs may have gone
        call()


class World:
    """Shows the current scene as of the last `sync`. An entity whose deletion is pending has gone.

    `on_end` is called as the scene is cleared or deleted.
    """

    def __init__(self, on_end: Callable[[], None]) -> None:
        mark = esper._components.setdefault(_MARK, set())
        self.scene = weakref.ref(mark)  # the same object for everyone who watches this scene
        self.entities: dict[int, Row] = esper._entities  # the same object even after a clearing
        self.revision = 0  # counts changes to which entity has which component
        self.writes: list[dict[int, str]] = []  # for each table, those that it has yet to report
        self.tables: list[ComponentTable[Any]] = []
        self._ending = weakref.ref(mark, partial(_unless_exiting, on_end, sys.is_finalizing))
        self._dying: Set[int] = esper._dead_entities  # which only grows, until the canary changes
        self._dying_count = 0
        self._canary: object = None

    def sync(self) -> bool:
        """Takes in any change of structure. Returns False if another scene is the current one."""
        canary = esper.get_component(_MARK)  # always empty, and replaced at any such change
        if canary is not self._canary or len(self._dying) != self._dying_count:
            if esper._components.get(_MARK, _NONE) is not self.scene():
                return False
            self._canary, self._dying = canary, esper._dead_entities
            self._dying_count = len(self._dying)
            self.revision += 1
        return True

    def close(self) -> None:
        """Stops watching the scene and its components."""
        del self._ending
        for table in self.tables:
            for entity, component in table.components.items():
                del component._watchers[table, entity]

    def row(self, entity: int | None) -> Row:
        if entity is None or entity in self._dying:
            return NO_ROW
        return self.entities.get(entity, NO_ROW)

    def having(self, kind: type) -> Set[int]:
        """Returns the entities that have a component of this type."""
        members = esper._components.get(kind, _NONE)
        return members if members.isdisjoint(self._dying) else members - self._dying

    def stamp(self, kind: type) -> tuple[object, Set[int]] | None:
        """Returns a value that stays equal while the same entities have the same of this type."""
        if (members := esper._components.get(kind)) is None:
            return None
        if not isinstance(members, _Members):
            members = esper._components[kind] = _Members(members)
        return members.version, members & self._dying


class ComponentTable(Generic[C]):
    """Holds the components of one type, oldest first, as of the last call to `changes`."""

    def __init__(self, world: World, kind: type[C]) -> None:
        self.components: dict[int, C] = {}
        self._world = world
        self._kind = kind
        self._rows: dict[int, Row] = {}  # in the same order
        self._entities: set[int] = set()
        self._written: dict[int, str] = {}
        self._revision = 0
        self._stamp: tuple[object, Set[int]] | None = None
        world.tables.append(self)
        world.writes.append(self._written)

    def changes(self) -> list[tuple[int, C | None, C | None]]:
        """Returns (entity, old, new) for removals, arrivals, then writes, where old is new."""
        if self._revision == self._world.revision and not self._written:
            return []
        changes = self._rescan() if self._revision != self._world.revision else []
        for entity in list(self._written):
            del self._written[entity]
            if (component := self.components.get(entity)) is not None:
                changes.append((entity, component, component))
        return changes

    @property
    def stale(self) -> bool:
        """Whether `changes` may have any."""
        return self._stamp != self._world.stamp(self._kind) or bool(self._written)

    def unreported(self) -> Set[int]:
        """Returns every entity whose component may be new or written, and leaves `changes` be."""
        members = esper._components.get(self._kind, _NONE)
        if self._stamp and isinstance(members, _Members):
            members = members.changed_since(self._stamp[0])
        return self._written.keys() | members

    def newest(self) -> tuple[int, C] | tuple[None, None]:
        return next(reversed(self.components.items()), (None, None))

    def _rescan(self) -> list[tuple[int, C | None, C | None]]:
        world, kind = self._world, self._kind
        self._revision = world.revision
        before, self._stamp = self._stamp, world.stamp(kind)
        if self._stamp == before:
            return []

        present = world.having(kind)
        changes = [self._remove(entity) for entity in self._entities - present]
        current = map(itemgetter(kind), self._rows.values())
        replaced = compress(self.components, map(is_not, current, self.components.values()))
        changes += [self._remove(entity) for entity in list(replaced)]
        if len(present) > len(self._entities):
            new = sorted(present - self._entities)
            new.sort(key=lambda entity: world.entities[entity][kind]._serial)
            changes += [self._add(entity) for entity in new]
        return changes

    def _add(self, entity: int) -> tuple[int, C | None, C | None]:
        row = self._rows[entity] = self._world.entities[entity]
        component = self.components[entity] = row[self._kind]
        component._watchers[self, entity] = partial(self._written.__setitem__, entity)
        self._entities.add(entity)
        return entity, None, component

    def _remove(self, entity: int) -> tuple[int, C | None, C | None]:
        component = self.components.pop(entity)
        del component._watchers[self, entity], self._rows[entity]
        self._entities.remove(entity)
        self._written.pop(entity, None)
        return entity, component, None
