"""Watches esper's current world for what comes, goes and is written.

This file alone reads esper's tables directly. Its queries are rebuilt whenever any entity comes or
goes, which takes longer than a whole tick should, and they cannot tell when a world is cleared.

It leaves two things in a world's table of which entities have which type. In place of the set for
each type that we watch it puts a subclass, so that a bullet does not cost a scan of every Part. And
under a type that no component has it puts an empty set, the mark of a *scene*: one world, from when
it is made or cleared until it is cleared or deleted. The mark dies with the scene, which tells us
of that at once, even if nothing ticks again.
"""

import sys
import weakref
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from functools import partial
from typing import Any, Generic, TypeAlias, TypeVar

import esper

from ssaudio.ecs.watch.change_tracking import Component

C = TypeVar("C", bound=Component)

Row: TypeAlias = dict[type, Any]
"""An entity's components by type. It stays readable after the entity has gone."""

NO_ROW: Row = {}
_NONE: Set[int] = frozenset()
_MARK = type(None)


class _Members(set[int]):
    """Tells its watches of the two calls by which esper adds, replaces and removes a component."""

    def __init__(self, entities: set[int]) -> None:
        super().__init__(entities)
        self.watches: list[Watch] = []

    def add(self, entity: int) -> None:
        set.add(self, entity)
        for watch in self.watches:
            watch.noted.add(entity)

    def discard(self, entity: Any) -> None:
        set.discard(self, entity)
        for watch in self.watches:
            if entity in watch.known:
                watch.noted.add(entity)
            else:  # so that a watch which nobody reads is never larger than the world
                watch.noted.discard(entity)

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
        self.revision = 0  # counts changes to which entity has what, and writes to what tables hold
        self.dying: Set[int] = esper._dead_entities  # which only grows, until the canary changes
        self.deaths = 0  # counts the changes that have left any entity dying
        self.watches: list[Watch] = []
        self.kinds: list[type] = []  # by watch, as is the next
        self.members: list[_Members | None] = []  # a new list whenever any changes
        self._ending = weakref.ref(mark, partial(_unless_exiting, on_end, sys.is_finalizing))
        self._dying_count = 0
        self._canary: object = None

    def sync(self) -> bool:
        """Takes in any change of structure. Returns False if another scene is the current one."""
        canary = esper.get_component(_MARK)  # always empty, and replaced at any such change
        if canary is not self._canary or len(self.dying) != self._dying_count:
            if esper._components.get(_MARK, _NONE) is not self.scene():
                return False
            self._canary, self.dying = canary, esper._dead_entities
            self._dying_count = len(self.dying)
            self.revision += 1
            self.deaths += self._dying_count > 0
            # esper drops a set as it empties, and later makes another.
            if list(map(esper._components.get, self.kinds)) != self.members:
                self.members = [watch.attach() for watch in self.watches]
        return True

    def close(self) -> None:
        """Stops watching the scene and its components."""
        del self._ending
        for watch in self.watches:
            watch.close()

    def row(self, entity: int | None) -> Row:
        if entity is None or entity in self.dying:
            return NO_ROW
        return self.entities.get(entity, NO_ROW)


class Watch:
    """Notes the entities that gain, lose or replace a component of one type.

    `known` holds those whose losses matter. Its owner keeps that up to date.
    """

    def __init__(self, world: World, kind: type, known: Mapping[int, object]) -> None:
        self.kind, self.known = kind, known
        self.noted: set[int] = set()
        self.in_use = False  # whether the scene has ever had a component of its type
        self._members: _Members | None = None
        self._world, self._deaths = world, 0
        world.watches.append(self)
        world.kinds.append(kind)
        world.members.append(self.attach())

    def attach(self) -> _Members | None:
        """Returns esper's present set for its type. If that is new, all of it is news."""
        members = esper._components.get(self.kind)
        if members is not None and members is not self._members:
            if not isinstance(members, _Members):
                members = esper._components[self.kind] = _Members(members)
            members.watches.append(self)
            self.noted |= members
            self.in_use = True
        self._members = members
        return members

    def close(self) -> None:
        if self._members is not None:
            self._members.watches.remove(self)

    def take(self) -> list[int]:
        """Returns the noted entities in order, and forgets them."""
        taken = sorted(self.noted)
        self.noted.clear()
        return taken

    def has_news(self) -> bool:
        """Notes the known entities whose deletion is pending. Returns True if any is noted."""
        if self._deaths != self._world.deaths:
            self._deaths = self._world.deaths
            self.noted |= self.known.keys() & self._world.dying
        return bool(self.noted)


Change: TypeAlias = tuple[int, C | None, C | None]
"""An entity, with the component that it had and the one that it has."""


class ComponentTable(Watch, Generic[C]):
    """Holds the components of one type, oldest first, as of the last call to `moves`."""

    def __init__(self, world: World, kind: type[C]) -> None:
        self.components: dict[int, C] = {}
        self.written: defaultdict[str, dict[int, C]] = defaultdict(dict)  # by field
        super().__init__(world, kind, self.components)

    def changes(self) -> Sequence[Change[C]]:
        """Returns the moves, and then the components that were written, where old is new."""
        if not (self.noted or self.written or self._deaths != self._world.deaths):
            return ()
        changes = self.moves()
        written = {entity: c for field in self.writes().values() for entity, c in field.items()}
        return changes + [(entity, c, c) for entity, c in written.items()]

    def moves(self) -> list[Change[C]]:
        """Returns the removals, and then the arrivals."""
        if not self.has_news():
            return []
        moves, arrivals = [], []
        for entity in self.take():
            old, new = self.components.get(entity), self._world.row(entity).get(self.kind)
            if old is not new and old is not None:
                moves.append(self._remove(entity))
            if old is not new and new is not None:
                arrivals.append((new._serial, entity, new))
        for _, entity, new in sorted(arrivals):
            moves.append(self._add(entity, new))
        return moves

    def writes(self) -> dict[str, dict[int, C]]:
        """Returns the components that have been written since the last call, by field."""
        return {name: self.written.pop(name) for name in list(self.written)}

    def newest(self) -> tuple[int, C] | tuple[None, None]:
        return next(reversed(self.components.items()), (None, None))

    def close(self) -> None:
        super().close()
        for entity, component in self.components.items():
            del component._watchers[self, entity]

    def _add(self, entity: int, component: C) -> Change[C]:
        self.components[entity] = component
        component._watchers[self, entity] = partial(self._note_write, entity)
        return entity, None, component

    def _remove(self, entity: int) -> Change[C]:
        component = self.components.pop(entity)
        del component._watchers[self, entity]
        for field in self.written.values():
            field.pop(entity, None)
        return entity, component, None

    def _note_write(self, entity: int, name: str) -> None:
        self.written[name][entity] = self.components[entity]
        self._world.revision += 1
