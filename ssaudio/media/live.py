"""Sound that the game makes as it plays."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from ssaudio.errors import AudioError, LimitError
from ssaudio.media.clip import as_floats
from ssaudio.media.decoder import Samples
from ssaudio.media.stream import SMALLEST_RING
from ssaudio.native import Struct, check, ffi, lib, whole_number


class LiveSound:
    """Plays samples as the game writes them, from any thread. It holds up to `seconds` of them.

    Keep at least 25 ms in it, and more than the longest frame. When it runs dry its voice fades
    out and waits. It has one voice at a time: a new play takes over from the last.
    """

    name = "live sound"
    loop_points = None
    markers = ()

    def __init__(self, sample_rate: int, channels: int = 1, *, seconds: float = 1) -> None:
        self.sample_rate = whole_number("sample_rate", sample_rate)
        self.channels = whole_number("channels", channels)
        self._given = f"{sample_rate=}, {channels=}, {seconds=}"
        if not 0 < seconds <= 600:
            raise ValueError(f"seconds must be above 0, and at most 600 (got {seconds!r})")
        self._capacity = max(round(seconds * self.sample_rate), SMALLEST_RING)
        self._ring = self._new_ring()
        self._recent: deque[Samples] = deque()  # all that is unplayed, for a voice that takes over
        self._recent_frames = 0
        self._stop_voice: Callable[[], None] | None = None
        self._closed = False
        self._lock = threading.RLock()

    @property
    def room(self) -> int:
        """The frames that can be written now."""
        return 0 if self._closed else int(lib.ssa_stream_room(self._ring))

    @property
    def buffered(self) -> int:
        """The frames that have been written and are yet to play."""
        return int(lib.ssa_stream_buffered(self._ring))

    def write(self, samples: ArrayLike) -> None:
        """Adds samples, of the kinds that `Clip.from_array` takes: all of them, or none."""
        array = np.asarray(samples)
        if array.shape[1:] != (self.channels,) and (array.ndim, self.channels) != (1, 1):
            raise ValueError(f"samples must be shaped (frames, {self.channels}), not {array.shape}")
        block = np.array(as_floats(array), order="C").reshape(-1, self.channels)
        with self._lock:
            if self._closed:
                raise AudioError("the LiveSound is closed")
            if len(block) > (room := self.room):
                raise LimitError(f"the LiveSound has room for {room:,} frames, not {len(block):,}")
            _write(self._ring, block)
            self._recent.append(block)
            self._recent_frames += len(block)
            while self._recent and self._recent_frames - len(self._recent[0]) >= self.buffered:
                self._recent_frames -= len(self._recent.popleft())

    def close(self) -> None:
        """Lets its voice end, once what has been written has played."""
        with self._lock:
            self._closed = True
            lib.ssa_stream_finish(self._ring)

    @contextmanager
    def taken_over(self, stop_voice: Callable[[], None]) -> Iterator[Struct]:
        """Gives the engine a ring to play. If it does so, the voice before is stopped."""
        with self._lock:
            ring = self._new_ring() if self._stop_voice else self._ring
            if ring is not self._ring:
                if unplayed := self.buffered:
                    _write(ring, np.concatenate(self._recent)[-unplayed:])
                if self._closed:
                    lib.ssa_stream_finish(ring)
            yield ring
            stop_before, self._ring, self._stop_voice = self._stop_voice, ring, stop_voice
        if stop_before:
            stop_before()

    def _new_ring(self) -> Struct:
        created = ffi.new("ssa_stream **")
        result = lib.ssa_stream_create(
            self._capacity % 2**32, self.channels, self.sample_rate, created
        )
        check(result, self._given)
        return ffi.gc(created[0], lib.ssa_stream_release)

    def __deepcopy__(self, memo: object) -> "LiveSound":
        return self  # a copied component goes on playing what the game writes

    def __repr__(self) -> str:
        return f"<LiveSound, {'mono' if self.channels == 1 else 'stereo'}, {self.sample_rate} Hz>"


def _write(ring: Struct, block: Samples) -> None:
    check(lib.ssa_stream_write(ring, ffi.from_buffer("float[]", block), len(block)), "a LiveSound")
