"""Files that are decoded as they play."""

import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from ssaudio.errors import AudioWarning
from ssaudio.media.decoder import Decoder, SoundFile
from ssaudio.media.libraries import sndfile_library
from ssaudio.native import Struct, check, ffi, lib, without_gil

_SECONDS_AHEAD = 3  # how long the disk, or the feeder's thread, may stall
SMALLEST_RING = 4096
_SECONDS_BETWEEN_CHORES = 0.05
_READ, _REST = ffi.addressof(lib, "decoder_read"), ffi.addressof(lib, "decoder_rest")
_feed, _run = without_gil("ssa_feed"), without_gil("feeding_run")


class Stream:
    """Lends the core a file's decoder, for one voice. The core decides what to read."""

    def __init__(self, sound: SoundFile, chore: Callable[[], None] | None = None) -> None:
        self.decoder, self.loop_points = Decoder(sound), sound.loop_points
        self.markers = sound.markers
        self.chore = chore  # to be done off the game's thread, once it plays
        self.has_warned = False
        at_hand = min(len(sound.opening), sound.sample_rate // 2)
        form = sound.frames or 0, sound.channels, sound.sample_rate
        described = _READ, self.decoder.handle, *form, _REST, at_hand
        capacity = max(_SECONDS_AHEAD * sound.sample_rate, SMALLEST_RING)
        created = ffi.new("ssa_stream **")
        check(lib.ssa_stream_open([described], capacity, created), sound.file.name)
        self.handle = ffi.gc(created[0], lib.ssa_stream_release)


class Feeder:
    """Keeps an engine's streams filled.

    Once started it has two threads. One fills the streams, and never leaves C, so that Python
    cannot hold it up. The other does what needs Python and can wait.
    """

    def __init__(self) -> None:
        self.streams: set[Stream] = set()  # keeps each decoder alive for as long as C may use it
        created = ffi.new("ssa_feeder **")
        check(lib.ssa_feeder_create(created), "a feeder")
        self._feeder: Struct = created[0]
        self._chores: deque[Callable[[], None]] = deque()
        self._filling: tuple[threading.Thread, Struct] | None = None
        self._closed = threading.Event()

    def add(self, stream: Stream) -> None:
        """Takes on a stream that has just been played."""
        self.streams.add(stream)
        lib.ssa_feeder_add(self._feeder, stream.handle)
        if stream.chore:
            self._chores.append(stream.chore)
            stream.chore = None

    def start(self) -> None:
        if self._filling is None:
            sndfile_library()  # now, so that no first play has to wait for the import
            self._start_filling()
            threading.Thread(target=self._keep_tidy, name="ssaudio chores", daemon=True).start()

    @contextmanager
    def offline(self, engine: Struct) -> Iterator[None]:
        """Lets a render in the block fill the streams itself."""
        was_filling = self._stop_filling()
        try:
            lib.ssa_set_offline(engine, True)
            yield
            self.feed()
        finally:
            lib.ssa_set_offline(engine, False)
            if was_filling:
                self._start_filling()

    def feed(self) -> None:
        """Does a turn of both threads' work, in their absence."""
        _feed(self._feeder)
        self._tidy()

    def close(self) -> None:
        self._closed.set()
        self._stop_filling()
        feeder, self._feeder = self._feeder, ffi.NULL
        lib.ssa_feeder_destroy(feeder)
        self.streams.clear()
        self._chores.clear()

    def _start_filling(self) -> None:
        created = lib.feeding_create(self._feeder)
        check(lib.SSA_OK if created else lib.SSA_ERROR_MEMORY, "a feeder")
        loop = ffi.gc(created, lib.feeding_destroy)
        thread = threading.Thread(target=_run, args=[loop], name="ssaudio feeder", daemon=True)
        thread.start()
        self._filling = thread, loop
        while not lib.feeding_has_begun(loop):  # until then, it needs the GIL
            time.sleep(0.0001)

    def _stop_filling(self) -> bool:
        """Returns True if the thread was running."""
        if self._filling is None:
            return False
        thread, loop = self._filling
        lib.feeding_stop(loop)
        thread.join()
        self._filling = None
        return True

    def _keep_tidy(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_CHORES):
            with suppress(AudioWarning):  # a filter may raise it, but the chores go on
                self._tidy()

    def _tidy(self) -> None:
        """Does the chores, forgets the streams that have ended, and reports any that has failed."""
        with suppress(IndexError):  # another thread may take the last
            while self._chores:
                self._chores.popleft()()
        for stream in self.streams.copy():
            if lib.decoder_is_done_with(stream.decoder.handle):
                self.streams.discard(stream)
            if not stream.has_warned and (fault := stream.decoder.fault()):
                stream.has_warned = True
                warnings.warn(f"the stream ends early: {fault}", AudioWarning, stacklevel=2)
