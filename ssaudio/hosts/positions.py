"""Writes a host's arrays into Position components. This is most of what a host adds to a tick."""

from struct import calcsize

import esper

from ssaudio.ecs import Position
from ssaudio.hosts.components import existing
from ssaudio.native import Struct, ffi


class Positions:
    """Remembers the Position of each entity that has been moved, as esper is slower to find it."""

    def __init__(self) -> None:
        self._of: dict[int, Position] = {}
        self._last: tuple[bytes, list[Position]] = b"", []  # most ticks move the same entities

    def move(self, entities: Struct, points: Struct, count: int, kind: str) -> None:
        """Moves them all or, if one is unknown, none. `kind` is "f" or "d", as in `struct`."""
        listed = ffi.buffer(entities, 4 * count)[:]
        if listed != self._last[0]:
            self._last = listed, self._find(memoryview(listed).cast("i"))
        array = memoryview(ffi.buffer(points, 3 * count * calcsize(kind)))
        numbers = iter(array.cast(kind))  # type: ignore[call-overload]
        for place, x, y, z in zip(self._last[1], numbers, numbers, numbers, strict=True):
            place.x, place.y, place.z = x, y, z

    def forget(self, entity: int) -> None:
        """Call it as an entity loses its Position."""
        if self._of.pop(entity, None):
            self._last = b"", []

    def _find(self, entities: memoryview) -> list[Position]:
        """Returns each entity's Position. One that lacks it is given one."""
        known = self._of
        try:
            return [known[entity] for entity in entities]
        except KeyError:
            for entity in [existing(entity) for entity in entities if entity not in known]:
                if not esper.has_component(entity, Position):
                    esper.add_component(entity, Position())
                known[entity] = esper.component_for_entity(entity, Position)
            return self._find(entities)
