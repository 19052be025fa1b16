"""Notices saves, by polling: that works the same on every system and with every editor."""

import threading
import weakref
from collections.abc import Callable

from ssaudio.bank.load.files import Stamp, stamp

_SECONDS_BETWEEN_LOOKS = 0.15
_SECONDS_OF_STILLNESS = 0.1


class Watcher:
    """Calls `on_save`, from its own thread, once files have changed and then kept still."""

    def __init__(self, stamps: dict[str, Stamp], on_save: Callable[[], None]) -> None:
        self.stamps = stamps  # as they were last read; `on_save` replaces them
        self._on_save = weakref.WeakMethod(on_save)  # so that a forgotten engine can still go
        self._stopped = threading.Event()
        threading.Thread(target=self._run, name="ssaudio bank watcher", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        last, pause = self.stamps, _SECONDS_BETWEEN_LOOKS
        while not self._stopped.wait(pause) and self._on_save():
            now = {path: stamp(path) for path in self.stamps}
            if now != self.stamps and now == last:
                self.stamps = now
                self._report()
            last, pause = now, _SECONDS_BETWEEN_LOOKS if now == last else _SECONDS_OF_STILLNESS

    def _report(self) -> None:
        if on_save := self._on_save():
            on_save()
