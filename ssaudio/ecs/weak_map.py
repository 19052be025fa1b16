"""Keeps a note on a component while its world is away."""

import weakref
from typing import Generic, TypeVar

from ssaudio.ecs.watch.change_tracking import Component

T = TypeVar("T")


class WeakMap(Generic[T]):
    """Holds notes by the identity of their components, and keeps none of those alive."""

    def __init__(self) -> None:
        self._notes: dict[int, tuple[object, T]] = {}

    def keep(self, component: Component, note: T) -> None:
        notes, key = self._notes, id(component)
        notes[key] = weakref.ref(component, lambda _: notes.pop(key, None)), note

    def take(self, component: Component) -> T | None:
        return self._notes.pop(id(component), (None, None))[1]
