"""Files that are decoded as they play."""

import os
import threading
import warnings
from pathlib import Path

from ssaudio.errors import AudioError, AudioWarning
from ssaudio.media.decoder import AudioFile, Decoder
from ssaudio.native import Struct, check, ffi, lib

_SECONDS_AHEAD = 3  # how long Python may stall
_SECONDS_BETWEEN_FEEDS = 0.01


class Stream:
    """Lends the core a file's decoder. The core decides what to read, so it does the looping."""

    def __init__(self, file: AudioFile) -> None:
        self.decoder = decoder = Decoder(file)
        self.error: BaseException | None = None  # why the last read failed
        self._path = Path(file).absolute() if isinstance(file, str | os.PathLike) else None
        self._is_set_aside = False
        self._state = ffi.new_handle(self)
        described = lib.read_in_python, self._state, decoder.frames or 0, decoder.channels
        created = ffi.new("ssa_stream **")
        capacity = _SECONDS_AHEAD * decoder.sample_rate
        result = lib.ssa_stream_open([(*described, decoder.sample_rate)], capacity, created)
        check(result, decoder.name)
        self.handle = ffi.gc(created[0], lib.ssa_stream_release)

    def read(self, frame: int, out: Struct, frames: int) -> int:
        """Decodes for the core, as an `ssa_read` does."""
        try:
            if self._is_set_aside and self._path:
                self.decoder, self._is_set_aside = Decoder(self._path), False
            self.decoder.seek(frame)
            samples = self.decoder.read(frames)
        except BaseException as error:  # it cannot pass through C
            self.error = error
            return -1
        ffi.memmove(out, samples, samples.nbytes)
        return len(samples)

    def set_aside(self) -> None:
        """Lets go of the file until more of it is needed."""
        if self._path:
            self.decoder.close()
            self._is_set_aside = True

    def close(self) -> None:
        self.decoder.close()
        self._state = self.handle = None


@ffi.def_extern()  # type: ignore[untyped-decorator]
def read_in_python(state: Struct, frame: int, out: Struct, frames: int) -> int:
    stream: Stream = ffi.from_handle(state)
    return stream.read(frame, out, frames)


class Feeder:
    """Keeps an engine's streams filled from a thread, while a device plays."""

    def __init__(self) -> None:
        self.streams: set[Stream] = set()
        self.lock = threading.RLock()  # held by whoever has the core fill them
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None

    def feed(self) -> None:
        """Fills each stream, closes those that have ended, and reports any that has failed."""
        for stream in self.streams.copy():
            with self.lock:
                if stream not in self.streams:
                    continue
                if lib.ssa_stream_ended(stream.handle):
                    self.streams.discard(stream)
                    stream.close()
                else:
                    lib.ssa_stream_fill(stream.handle)
                error, stream.error = stream.error, None
            if isinstance(error, AudioError | OSError | ValueError):
                warnings.warn(f"the stream ends early: {error}", AudioWarning, stacklevel=2)
            elif error:
                raise error

    def start(self) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="ssaudio feeder", daemon=True)
            self._thread.start()

    def close(self) -> None:
        self._stopped.set()
        if self._thread and not self._thread.is_alive():
            self.lock = threading.RLock()  # in a forked child, the lost thread may hold it
        with self.lock:
            while self.streams:
                self.streams.pop().close()

    def _run(self) -> None:
        while not self._stopped.wait(_SECONDS_BETWEEN_FEEDS):
            self.feed()
