"""Lets a component tell of writes to it, so that a tick need not poll it."""

import itertools
import warnings
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, ClassVar, Self, SupportsIndex

from ssaudio.errors import AudioWarning

_serials = itertools.count()


class Component:
    """Calls its watchers at each write.

    What it keeps for that is in slots, so that `vars`, copies and pickles hold only the fields.
    """

    __slots__ = ("_serial", "_watchers")
    _serial: int  # later components have higher ones
    _watchers: dict[Hashable, Callable[[str], object]]  # each is told the field that was written
    _fields: ClassVar[frozenset[str] | None]  # None for a game's subclass, which may hold anything

    def __init_subclass__(cls) -> None:
        ours = cls.__module__.startswith("ssaudio.")
        cls._fields = frozenset(cls.__annotations__) if ours else None

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self = object.__new__(cls)
        object.__setattr__(self, "_serial", next(_serials))
        object.__setattr__(self, "_watchers", {})
        return self

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        return object.__reduce_ex__(self, 2)  # the older protocols would not call `__new__`

    def __getstate__(self) -> object:
        fields, slots = object.__getstate__(self)  # type: ignore[misc]
        added = {name: value for name, value in slots.items() if not name.startswith("_")}  # type: ignore[has-type]
        return (fields, added) if added else fields  # type: ignore[has-type]

    if not TYPE_CHECKING:  # a type checker would take it as leave to assign to any name

        def __setattr__(self, name, value):
            object.__setattr__(self, name, value)
            known = self._fields is None or name in self._fields or hasattr(type(self), name)
            if not known and name[0] != "_":
                fields = ", ".join(type(self).__annotations__) or "none"
                message = f"{type(self).__name__}.{name} has no effect; the fields are: {fields}"
                warnings.warn(message, AudioWarning, stacklevel=2)
            for watcher in self._watchers.values():
                watcher(name)
