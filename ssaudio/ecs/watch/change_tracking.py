"""Lets a component record writes, so that a tick need not poll it."""

import itertools
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, Self

_serials = itertools.count()


class Component:
    """The records live in slots, so that `vars`, copies and pickles hold only the fields."""

    __slots__ = ("_serial", "_watchers")
    _serial: int  # later components have higher ones
    _watchers: dict[Hashable, Callable[[str], object]]  # each is told the field that was written

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self = object.__new__(cls)
        object.__setattr__(self, "_serial", next(_serials))
        object.__setattr__(self, "_watchers", {})
        return self

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)

    if not TYPE_CHECKING:  # a type checker would take it as leave to assign to any name

        def __setattr__(self, name, value):
            object.__setattr__(self, name, value)
            if self._watchers:
                for watcher in self._watchers.values():
                    watcher(name)


class RemembersAssignments(Component):
    """Tells a field that was assigned from one that was given to the constructor."""

    __slots__ = ("_assigned",)
    _assigned: set[str]

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self = super().__new__(cls)
        object.__setattr__(self, "_assigned", set())
        return self

    if not TYPE_CHECKING:

        def __setattr__(self, name, value):
            if name in vars(self):
                self._assigned.add(name)
            super().__setattr__(name, value)
