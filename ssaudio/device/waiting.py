"""Waits between threads. Nothing here takes a lock, so a finalizer may call any of it."""

import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

_SLICE_SECONDS = 0.005


def wait_for(condition: Callable[[], object], seconds: float) -> bool:
    """Returns whether `condition` came true in time.

    A slice counts for little more than was meant, however long the GIL or the machine held it up.
    """
    while seconds > 0 and not condition():
        began = time.monotonic()
        time.sleep(_SLICE_SECONDS)
        seconds -= min(time.monotonic() - began, 4 * _SLICE_SECONDS)
    return bool(condition())


class Sleeper:
    """Paces a thread's loop until another thread stops it."""

    def __init__(self) -> None:
        self.is_stopped = False
        self._wake: SimpleQueue[None] = SimpleQueue()

    def sleep(self, seconds: float) -> bool:
        """Sleeps unless stopped, and returns whether to go on."""
        if not self.is_stopped:
            with suppress(Empty):
                self._wake.get(timeout=seconds)
        return not self.is_stopped

    def stop(self) -> None:
        self.is_stopped = True
        self._wake.put(None)
