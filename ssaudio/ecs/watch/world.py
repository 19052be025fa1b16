"""Watches esper's current world for what comes, goes and is written.

This file alone reads esper's tables directly. Its queries are rebuilt whenever any entity comes or
goes, which takes longer than a whole tick should, and they cannot tell when ids start again at 1.
It also puts a subclass in place of esper's set of the entities that have one of our types, so
that a bullet does not cost a scan of every Part. The game's own types are left as they are.
"""

from collections.abc import Set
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


class _Members(set[int]):
    """Notes the two calls by which esper adds, replaces and removes a component."""

    def __init__(self, entities: set[int]) -> None:
        super().__init__(entities)
        self.version = object()

    def add(self, entity: int) -> None:
        self.version = object()
        super().add(entity)

    def discard(self, entity: object) -> None:
        self.version = object()
        super().discard(entity)

    def __reduce__(self) -> tuple[type, tuple[list[int]]]:
        return set, (list(self),)  # a saved game holds nothing of this


class World:
    """The current world as of the last `sync`. An entity whose deletion is pending has gone."""

    def __init__(self) -> None:
        self.entities: dict[int, Row] = {}  # the same object for as long as a world lasts
        self.scene: object = None  # the same object until a world is cleared: its ids are unique
        self.visit = 0  # counts changes of scene
        self.revision = 0  # counts changes to which entity has which component
        self._members: dict[type, set[int]] = {}
        self._dying = _NONE
        self._canary: object = None

    def sync(self) -> None:
        canary = esper.get_component(World)  # always empty, and replaced at any change of structure
        if canary is not self._canary or esper._dead_entities != self._dying:
            self._canary, self._dying = canary, frozenset(esper._dead_entities)
            self._look_at(esper._entities, esper._components, esper._entity_count)

    def look_away(self) -> None:
        """Sees an empty world until the next `sync`."""
        self._canary = None
        self._look_at({}, {}, object())

    def row(self, entity: int | None) -> Row:
        if entity is None or entity in self._dying:
            return NO_ROW
        return self.entities.get(entity, NO_ROW)

    def having(self, kind: type) -> Set[int]:
        members = self._members.get(kind, _NONE)
        return members if members.isdisjoint(self._dying) else members - self._dying

    def stamp(self, kind: type) -> object:
        """Stays equal for as long as the same entities have the same components of this type."""
        if (members := self._members.get(kind)) is None:
            return self.visit
        if not isinstance(members, _Members):
            members = self._members[kind] = _Members(members)
        return self.visit, members.version, members & self._dying

    def _look_at(self, entities: dict[int, Row], members: dict[type, set[int]], scene: Any) -> None:
        self.visit += scene is not self.scene
        self.revision += 1
        self.entities, self._members, self.scene = entities, members, scene


class Table(Generic[C]):
    """The components of one type, oldest first, as of the last call to `changes`."""

    def __init__(self, world: World, kind: type[C]) -> None:
        self.components: dict[int, C] = {}
        self._world = world
        self._kind = kind
        self._rows: dict[int, Row] = {}  # in the same order
        self._entities: set[int] = set()
        self._written: dict[int, str] = {}
        self._revision = self._visit = 0
        self._stamp: object = None

    def changes(self) -> list[tuple[int, C | None, C | None]]:
        """(entity, old, new) for removals, then arrivals, then writes, where `old is new`."""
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

    def newest(self) -> tuple[int, C] | tuple[None, None]:
        return next(reversed(self.components.items()), (None, None))

    def _rescan(self) -> list[tuple[int, C | None, C | None]]:
        world, kind = self._world, self._kind
        same_scene = self._visit == world.visit
        self._revision, self._visit = world.revision, world.visit
        before, self._stamp = self._stamp, world.stamp(kind)
        if self._stamp == before:
            return []

        present = world.having(kind)
        gone = self._entities - present if same_scene else self._entities
        changes = [self._remove(entity) for entity in list(gone)]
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
