"""Answers the world library's calls: C values in, and a result code and a message out."""

import threading
import traceback
import warnings
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import esper

from ssaudio.errors import AudioError, AudioWarning, BankError, DecodeError, LimitError
from ssaudio.hosts.values import Values
from ssaudio.hosts.world import HostWorld
from ssaudio.native import Struct, choose


@dataclass(slots=True)
class _Entry:
    world: HostWorld
    name: str  # esper's
    text: Struct = None  # the last that the host was given


class Bridge:
    """`ffi` and `lib` are those of the library, whose bridge.h declares the calls."""

    def __init__(self, ffi: Any, lib: Any) -> None:
        self._ffi, self._lib, self._values = ffi, lib, Values(ffi, lib)
        self._lock = threading.RLock()  # esper has one current world for all threads
        self._entries: dict[Struct, _Entry] = {}  # by the host's pointer, which this owns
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
        methods: dict[str, Callable[..., object]] = dict(vars(HostWorld))
        methods |= {"begin_batch": self._begin_batch, "end_batch": self._end_batch}
        methods["destroy"] = self._destroy
        for name, method in methods.items():
            if hasattr(lib, f"py_{name}"):
                export(f"py_{name}", error=lib.SSA_WORLD_ERROR_PYTHON)(self._answer(name, method))
        export("py_create", error=lib.SSA_WORLD_ERROR_PYTHON)(self._create)
        export("py_save_settings")(self._save_settings)

    def _answer(self, name: str, method: Callable[..., object]) -> Callable[..., int]:
        """Returns the function that calls `method` on a world, with its arguments converted.

        What the method gives is stored through the last argument.
        """
        _, *kinds = self._ffi.typeof(getattr(self._lib, f"py_{name}")).args
        gives = method.__annotations__["return"] is not None
        write = self._values.writers.get(kinds.pop()) if gives else None
        readers = self._values.readers
        reads = [(i, readers[kind]) for i, kind in enumerate(kinds, 1) if kind in readers]
        entries, lock, warned = self._entries, self._lock, self._warnings

        def answer(*given: Any) -> int:
            arguments = [*given]
            lock.acquire()  # which takes a third of the time of `with`
            try:
                if (entry := entries.get(given[0])) is None:
                    raise ValueError("there is no such world: it may have been destroyed")
                if esper.current_world != entry.name:
                    esper.switch_world(entry.name)
                arguments[0] = entry.world
                for i, read in reads:
                    arguments[i] = read(given[i])
                out = arguments.pop() if gives else None
                value = method(*arguments)
                if out and write:
                    entry.text = write(out, value)
                elif out:
                    out[0] = value
                return self._warn() if warned else 0
            except Exception as error:
                return self._fail(error)
            finally:
                lock.release()

        return answer

    def _warn(self) -> int:
        texts = [self._warnings.popleft() for _ in range(len(self._warnings))]
        return self._say(self._lib.SSA_WORLD_WARNING, "\n".join(texts))

    def _fail(self, error: Exception) -> int:
        for kinds, result in self._errors:
            if isinstance(error, kinds):
                return self._say(result, str(error))
        return self._say(self._lib.SSA_WORLD_ERROR_PYTHON, traceback.format_exc(-8))

    def _say(self, result: int, message: str) -> int:
        self._lib.keep_message(message.encode(errors="replace"))
        return result

    def _create(self, output: int, config: Struct, options: Struct, out: Struct) -> int:
        lib, names = self._lib, ("device", "callback", "offline")
        outputs = {getattr(lib, f"SSA_WORLD_{name.upper()}"): name for name in names}
        with self._lock:
            self._created += 1
            esper.switch_world(name := f"host {self._created}")
            try:
                kind, fields = choose("output", output, outputs), self._values.fields(options)
                world = HostWorld(kind, config or None, fields, lib.SSA_MAX_EVENTS)
            except Exception as error:
                _forget(name)
                return self._fail(error)
            engine = self._ffi.cast("ssa_engine *", world.engine.control.engine)
            struct = out[0] = self._ffi.new("ssa_world *", (engine, kind == "device"))
            self._entries[struct] = _Entry(world, name)
            return self._warn() if self._warnings else 0

    def _destroy(self, world: HostWorld) -> None:
        [struct] = (struct for struct, entry in self._entries.items() if entry.world is world)
        name = self._entries.pop(struct).name
        try:
            while world.batches:
                self._end_batch(world)
            world.close()
        finally:
            _forget(name)

    def _begin_batch(self, world: HostWorld) -> None:
        (batch := world.engine.batch()).__enter__()
        world.batches.append(batch)
        self._lock.acquire()  # or another thread would take it, and then await the engine's

    def _end_batch(self, world: HostWorld) -> None:
        if not world.batches:
            raise ValueError("no batch has begun")
        self._lock.release()
        world.batches.pop().__exit__(None, None, None)

    def _save_settings(self) -> None:
        for entry in list(self._entries.values()):
            if settings := entry.world.audio.settings:
                settings.flush()


def _forget(name: str) -> None:
    esper.switch_world("default")
    esper.delete_world(name)
