"""Finds what belongs to an entity, with no search of the world."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Index(Generic[T]):
    """Files each item under one entity, in the order in which they came."""

    def __init__(self) -> None:
        self.items: dict[int, dict[T, None]] = {}  # by entity; none is empty
        self._entities: dict[T, int] = {}

    def put(self, item: T, entity: int | None) -> None:
        """Files an item, or moves it. None takes it out."""
        if (before := self._entities.pop(item, None)) is not None:
            del self.items[before][item]
            if not self.items[before]:
                del self.items[before]
        if entity is not None:
            self._entities[item] = entity
            self.items.setdefault(entity, {})[item] = None

    def under(self, entity: int) -> Iterable[T]:
        return self.items.get(entity, ())
