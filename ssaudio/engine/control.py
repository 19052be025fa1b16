"""The control side of an engine: one caller at a time, and a commit after each change."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from ssaudio.native import Struct, check, ffi, lib

T = TypeVar("T")


class _Cursor(Protocol):
    closed: bool

    def advance(self) -> None: ...


class Control:
    """Makes the calls into the core for an engine, its buses and its voices.

    Once closed, `engine` is null, which the core refuses harmlessly.
    """

    def __init__(self, engine: Struct, sample_rate: int) -> None:
        self.engine = engine
        self.sample_rate = sample_rate
        self.lock = threading.RLock()  # a change takes several calls, and the GIL may go between
        self.batches = 0
        self.bus_stops = 0  # counts them, for whoever has counted on their voices
        self.bus_ids: dict[str, int] = {}
        self.warns_of_sends = False  # in a mix that is not wet, until it has warned
        self.cursors: list[_Cursor] = []  # of the voices whose markers or beats the game awaits
        self.journal: Callable[[str, Any], None] | None = None  # the inspector's: (event, voice)
        self.tried: dict[tuple[str, str], Any] = {}  # by the inspector; a game's own write ends it
        self.before_commit: list[Callable[[], None]] = []  # each is run once, in a batch

    @property
    def time(self) -> float:
        """The seconds that have been rendered."""
        frames: int = lib.ssa_frames_rendered(self.engine)
        return frames / self.sample_rate

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Holds the lock, and puts off every commit until its end.

        It is a generator, as that is closed even when Ctrl-C lands at the start of `__exit__`.
        """
        with self.lock:
            self.batches += 1
            try:
                yield
            finally:
                self.batches -= 1
                self.commit()

    def batched(self, function: Callable[..., T], *args: object) -> T:
        """Calls a function within a batch, in a fifth of the time that `batch` takes."""
        with self.lock:
            self.batches += 1
            try:
                return function(*args)
            finally:
                self.batches -= 1
                self.commit()

    def commit(self) -> None:
        """Hands the changes to the audio thread, unless a batch is open. Needs the lock."""
        if self.batches:
            return
        while self.before_commit:
            self.batches += 1
            try:
                self.before_commit.pop()()
            finally:
                self.batches -= 1
        lib.ssa_commit(self.engine)

    def change(self, given: object, function: Callable[..., int], *args: object) -> None:
        """Calls `function(engine, *args)`. An error quotes `given`."""
        with self.lock:
            result = function(self.engine, *args)
            if result and self.engine:
                check(result, given)
            if not self.batches:
                self.commit()

    def read(self, struct: Struct, function: Callable[..., int], *args: object) -> Struct:
        """Has `function(engine, *args, struct)` fill in `struct`, unless the engine is closed."""
        with self.lock:
            function(self.engine, *args, struct)
        return struct

    def advance_cursors(self) -> None:
        """Brings every cursor up to its voice, and drops those that are done. Needs the lock."""
        for cursor in self.cursors:
            cursor.advance()
        self.cursors = [cursor for cursor in self.cursors if not cursor.closed]

    def close(self) -> None:
        with self.lock:
            self.engine = ffi.NULL
            self.cursors.clear()
