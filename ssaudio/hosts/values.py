"""Turns the C values of the world library's calls into Python's, and back.

These run for nearly every call, so they touch as few of a struct's members as they can.
"""

import os
from collections.abc import Callable
from typing import Any

from ssaudio.hosts.events import Event
from ssaudio.native import Struct

_EXACT = 2.0**53  # whole numbers up to this are exact in a double


class Values:
    """Has a reader for each type of argument, and a writer for each type of result, that needs one.

    A writer stores a value through a pointer. It returns any text that must be kept for the host.
    """

    def __init__(self, ffi: Any, lib: Any) -> None:
        self._lib, self._string, self._new = lib, ffi.string, ffi.new
        self._number, self._text = lib.SSA_FIELD_NUMBER, lib.SSA_FIELD_TEXT
        self.readers: dict[object, Callable[[Struct], object]] = {
            ffi.typeof("char *"): self.text,
            ffi.typeof("ssa_field *"): self.fields,
        }
        self.writers: dict[object, Callable[[Struct, Any], Struct]] = {
            ffi.typeof("char **"): self._write_text,
            ffi.typeof("ssa_field *"): self._write_field,
            ffi.typeof("ssa_event *"): self._write_event,
        }

    def text(self, pointer: Struct) -> Any:
        return self._string(pointer).decode("utf-8", "surrogateescape") if pointer else None

    def fields(self, field: Struct) -> dict[str, Any]:
        values: dict[str, Any] = {}
        while field and (pointer := field.name):
            name = self._string(pointer).decode("utf-8", "surrogateescape")
            if field.kind == self._number:  # it may be an entity, a voice or a count
                x = field.x
                values[name] = int(x) if x.is_integer() and -_EXACT < x < _EXACT else x
            else:
                values[name] = self._other_value(name, field)
            field += 1
        return values

    def _other_value(self, name: str, field: Struct) -> object:
        lib, kind = self._lib, field.kind
        if kind == self._text and (text := self.text(field.text)) is not None:
            return text
        if kind == lib.SSA_FIELD_FLAG:
            return bool(field.x)
        if kind == lib.SSA_FIELD_PAIR:
            return field.x, field.y
        if kind == lib.SSA_FIELD_VECTOR:
            return field.x, field.y, field.z
        if kind == lib.SSA_FIELD_NONE:
            return None
        raise ValueError(f"the field {name!r} has no value of a known kind")

    def _copy(self, text: str) -> Struct:
        return self._new("char[]", text.encode("utf-8", "surrogateescape"))

    def _write_text(self, out: Struct, text: str) -> Struct:
        out[0] = copy = self._copy(text)
        return copy

    # world.c has zeroed what these two are given, which stands for None and for no event.

    def _write_field(self, out: Struct, value: Any) -> Struct:
        lib = self._lib
        if type(value) is float or type(value) is int:
            out.kind, out.x = self._number, value
        elif isinstance(value, str | os.PathLike):
            out.kind, out.text = self._text, (copy := self._copy(os.fspath(value)))
            return copy
        elif isinstance(value, tuple):
            out.kind = lib.SSA_FIELD_PAIR if len(value) == 2 else lib.SSA_FIELD_VECTOR
            out.x, out.y, out.z = (*value, 0)[:3]
        elif value is not None:
            out.kind, out.x = lib.SSA_FIELD_FLAG if type(value) is bool else self._number, value
        return None

    def _write_event(self, out: Struct, event: Event | None) -> Struct:
        if event is None:
            return None
        kind, copy = getattr(self._lib, f"SSA_EVENT_{event.kind}"), self._copy(event.text)
        out[0] = kind, event.number, event.voice, event.time, copy, event.entity
        return copy
