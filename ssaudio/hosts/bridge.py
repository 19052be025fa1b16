"""Answers the world library's calls: C values in, and a result code and a message out."""

import os
import threading
import traceback
import warnings
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import esper

from ssaudio.errors import AudioError, AudioWarning, BankError, DecodeError, LimitError
from ssaudio.hosts.events import Event
from ssaudio.hosts.world import Fields, HostWorld
from ssaudio.native import Struct, choose


@dataclass(slots=True)
class _Entry:
    world: HostWorld
    name: str  # esper's
    struct: Struct  # what the host's pointer points to
    text: Struct = None  # the last that the host was given
    batches: list[ExitStack] = field(default_factory=list)  # those that the host has begun


class Bridge:
    """`ffi` and `lib` are those of the library, whose bridge.h declares the calls."""

    def __init__(self, ffi: Any, lib: Any) -> None:
        self._ffi, self._lib = ffi, lib
        self._lock = threading.RLock()  # esper has one current world for all threads
        self._entries: dict[Struct, _Entry] = {}
        self._created = 0
        self._warnings: deque[str] = deque()
        self._errors = (
            ((OSError, BankError, DecodeError), lib.SSA_WORLD_ERROR_FILE),
            ((LimitError, MemoryError), lib.SSA_WORLD_ERROR_LIMIT),
            ((AudioError, ValueError, TypeError, OverflowError), lib.SSA_WORLD_ERROR_ARGUMENT),
        )

    def serve(self) -> None:
        lib, export = self._lib, self._ffi.def_extern
        warnings.simplefilter("always", AudioWarning)
        warnings.showwarning = lambda message, *_, **__: self._warnings.append(str(message))
        calls: dict[str, Callable[..., None]] = {"py_create": self._create}
        calls["py_destroy"] = self._destroy
        calls |= {"py_begin_batch": self._begin_batch, "py_end_batch": self._end_batch}
        for name in vars(HostWorld):
            if hasattr(lib, f"py_{name}"):
                calls[f"py_{name}"] = self._method(name)
        for name, call in calls.items():
            export(name, error=lib.SSA_WORLD_ERROR_PYTHON)(self._guarded(call))
        export("py_save_settings")(self._save_settings)

    def _guarded(self, call: Callable[..., None]) -> Callable[..., int]:
        def answer(*arguments: object) -> int:
            with self._lock:
                try:
                    call(*arguments)
                except Exception as error:
                    return self._fail(error)
                if not self._warnings:
                    return 0
                texts = [self._warnings.popleft() for _ in range(len(self._warnings))]
                return self._say(self._lib.SSA_WORLD_WARNING, "\n".join(texts))

        return answer

    def _fail(self, error: Exception) -> int:
        for kinds, result in self._errors:
            if isinstance(error, kinds):
                return self._say(result, str(error))
        return self._say(self._lib.SSA_WORLD_ERROR_PYTHON, traceback.format_exc(-8))

    def _say(self, result: int, message: str) -> int:
        self._lib.keep_message(message.encode(errors="replace"))
        return result

    def _method(self, name: str) -> Callable[..., None]:
        """Calls `HostWorld.name`. What that gives is stored through the last argument."""
        ffi, method = self._ffi, getattr(HostWorld, name)
        _, *kinds = ffi.typeof(getattr(self._lib, f"py_{name}")).args
        gives = method.__annotations__["return"] is not None
        readers = {ffi.typeof("char *"): self._text, ffi.typeof("ssa_field *"): self._fields}
        inputs = kinds[:-1] if gives else kinds
        conversions = [(i, readers[kind]) for i, kind in enumerate(inputs) if kind in readers]
        writers = {ffi.typeof("char **"): self._lend, ffi.typeof("ssa_field *"): self._field}
        writers[ffi.typeof("ssa_event *")] = self._event
        writer = writers.get(kinds[-1]) if gives else None

        def call(pointer: Struct, *given: Any) -> None:
            entry, arguments = self._enter(pointer), list(given)
            for i, read in conversions:
                arguments[i] = read(arguments[i])
            out = arguments.pop() if gives else None
            value = method(entry.world, *arguments)
            if out:
                out[0] = writer(entry, value) if writer else value

        return call

    def _create(self, output: int, config: Struct, options: Struct, out: Struct) -> None:
        names = ("device", "callback", "offline")
        outputs = {getattr(self._lib, f"SSA_WORLD_{name.upper()}"): name for name in names}
        kind = choose("output", output, outputs)
        self._created += 1
        name = f"host {self._created}"
        with ExitStack() as on_failure:
            esper.switch_world(name)
            on_failure.callback(_forget, name)
            world = HostWorld(kind, config or None, self._fields(options), self._lib.SSA_MAX_EVENTS)
            on_failure.pop_all()
        engine = self._ffi.cast("ssa_engine *", world.engine.control.engine)
        struct = out[0] = self._ffi.new("ssa_world *", (engine, kind == "device"))
        self._entries[struct] = _Entry(world, name, struct)

    def _destroy(self, pointer: Struct) -> None:
        entry = self._enter(pointer)
        del self._entries[pointer]
        try:
            while entry.batches:
                entry.batches.pop().close()
            entry.world.close()
        finally:
            _forget(entry.name)

    def _begin_batch(self, pointer: Struct) -> None:
        entry = self._enter(pointer)
        entry.batches.append(batch := ExitStack())
        batch.enter_context(self._lock)  # or another thread would take it, and await the engine's
        batch.enter_context(entry.world.engine.batch())

    def _end_batch(self, pointer: Struct) -> None:
        if not (batches := self._enter(pointer).batches):
            raise ValueError("no batch has begun")
        batches.pop().close()

    def _save_settings(self) -> None:
        for entry in list(self._entries.values()):
            if settings := entry.world.audio.settings:
                settings.flush()

    def _enter(self, pointer: Struct) -> _Entry:
        if (entry := self._entries.get(pointer)) is None:
            raise ValueError("there is no such world: it may have been destroyed")
        if esper.current_world != entry.name:
            esper.switch_world(entry.name)
        return entry

    def _text(self, pointer: Struct) -> Any:
        return self._ffi.string(pointer).decode(errors="surrogateescape") if pointer else None

    def _fields(self, field: Struct) -> Fields:
        values = {}
        while field and field.name:
            values[self._text(field.name)] = self._value(field)
            field += 1
        return values

    def _value(self, field: Struct) -> object:
        lib, kind, x = self._lib, field.kind, field.x
        if kind == lib.SSA_FIELD_NUMBER:
            return int(x) if x.is_integer() and abs(x) < 2**53 else x  # it may be an entity
        if kind == lib.SSA_FIELD_FLAG:
            return bool(x)
        if kind == lib.SSA_FIELD_VECTOR:
            return x, field.y, field.z
        if kind == lib.SSA_FIELD_PAIR:
            return x, field.y
        if kind == lib.SSA_FIELD_TEXT and field.text:
            return self._text(field.text)
        if kind == lib.SSA_FIELD_NONE:
            return None
        raise ValueError(f"the field {self._text(field.name)!r} has no value of a known kind")

    def _field(self, entry: _Entry, value: Any) -> Struct:
        lib, parts = self._lib, dict[str, Any]()
        if isinstance(value, str | os.PathLike):
            parts = {"kind": lib.SSA_FIELD_TEXT, "text": self._lend(entry, os.fspath(value))}
        elif isinstance(value, tuple):
            kind = lib.SSA_FIELD_PAIR if len(value) == 2 else lib.SSA_FIELD_VECTOR
            parts = {"kind": kind, **dict(zip("xyz", value, strict=False))}
        elif value is not None:
            kind = lib.SSA_FIELD_FLAG if isinstance(value, bool) else lib.SSA_FIELD_NUMBER
            parts = {"kind": kind, "x": value}
        return self._ffi.new("ssa_field *", parts)[0]

    def _event(self, entry: _Entry, event: Event) -> Struct:
        kind, text = getattr(self._lib, f"SSA_EVENT_{event.kind}"), self._lend(entry, event.text)
        return self._ffi.new("ssa_event *", event._replace(kind=kind, text=text))[0]

    def _lend(self, entry: _Entry, text: str) -> Struct:
        entry.text = self._ffi.new("char[]", text.encode(errors="surrogateescape"))
        return entry.text


def _forget(name: str) -> None:
    esper.switch_world("default")
    esper.delete_world(name)
