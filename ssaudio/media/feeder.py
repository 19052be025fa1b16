"""Keeps an engine's streams filled: from a thread while a device plays, else from `render`."""

import threading

from ssaudio.media.stream import Stream

_SECONDS_BETWEEN_FEEDS = 0.02


class Feeder:
    def __init__(self) -> None:
        self.streams: set[Stream] = set()
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None

    def feed(self) -> bool:
        """Whether every stream now has its fill."""
        filled = True
        for stream in self.streams.copy():
            if stream.ended:
                self.streams.discard(stream)
                stream.close()
            else:
                filled &= stream.feed()
        return filled

    def start(self) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="ssaudio feeder", daemon=True)
            self._thread.start()

    def close(self) -> None:
        if self._thread and not self._thread.is_alive():
            self.streams.clear()  # in a forked child, the lost thread may hold any of the locks
            return
        self._stopped.set()
        while self.streams:
            self.streams.pop().close()

    def _run(self) -> None:
        while not self._stopped.wait(_SECONDS_BETWEEN_FEEDS):
            self.feed()
