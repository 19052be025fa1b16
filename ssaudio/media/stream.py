"""Files that are decoded as they play."""

import math
import os
import threading
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ssaudio.errors import AudioError, AudioWarning
from ssaudio.media.decoder import AudioFile, Decoder
from ssaudio.native import check, ffi, lib

_SECONDS_AHEAD = 3  # how long Python may stall
_SECONDS_OF_RING = 4  # the rest lets a seek write from its new place at once
_CHUNKS_A_SECOND = 4


class Stream:
    """Keeps one of the core's rings filled from a file, unrolling the loop as it goes.

    The ring's timeline only runs forwards, so a seek shifts the file's timeline against it.
    """

    def __init__(self, file: AudioFile, loop: bool, loop_start: float, loop_end: float) -> None:
        self._decoder = Decoder(file)
        self._path = Path(file).absolute() if isinstance(file, str | os.PathLike) else None
        self._set_aside: Path | None = None
        self._lock = threading.RLock()
        self._rate = self._decoder.sample_rate
        self._length = self._decoder.frames  # None until the end of such a file has been met
        self._looping = loop
        self._loop_start = self._frame(loop_start)
        self._loop_end = self._frame(loop_end) or self._length
        self._short_loop: NDArray[np.float32] | None = None
        self._next = 0  # in the file
        self._written = 0  # in the ring
        self._seek_mark = 0  # in the ring: where the last seek leads
        self._shift = 0  # the file's timeline less the ring's
        self._finished = False
        end = self._loop_end or math.inf
        if loop and not self._loop_start < end <= (self._length or math.inf):
            self._refuse_loop()
        created = ffi.new("ssa_stream **")
        capacity, channels = _SECONDS_OF_RING * self._rate, self._decoder.channels
        check(lib.ssa_stream_create(capacity, channels, self._rate, created), self._decoder.name)
        self.handle = ffi.gc(created[0], lib.ssa_stream_release)

    def seek(self, time: float) -> float:
        """Writes on from `time`, and gives the time in the ring at which that begins."""
        frame = self._frame(time)
        with self._lock:
            self._next = self._in_file(frame)
            self._seek_mark = self._written
            self._shift = frame - self._written
            self._finished = False
            lib.ssa_stream_write(self.handle, ffi.NULL, 0)  # takes back a finish
            self._fill()
            return self._seek_mark / self._rate

    def feed(self) -> bool:
        """Tops the ring up. False while an earlier seek still takes up the room for that."""
        with self._lock:
            try:
                return self._fill()
            except (AudioError, OSError, ValueError) as error:
                self._finish()
                warnings.warn(f"the stream ends early: {error}", AudioWarning, stacklevel=2)
                return True

    @property
    def ended(self) -> bool:
        return bool(lib.ssa_stream_ended(self.handle))

    @property
    def shift(self) -> float:
        return self._shift / self._rate

    @property
    def loop(self) -> tuple[float, float] | None:
        """The loop's start and end. The end is infinite while it is not yet known."""
        if not self._looping:
            return None
        return self._loop_start / self._rate, (self._loop_end or math.inf) / self._rate

    def stop_looping(self) -> None:
        """Only for a loop whose end is not yet known, since no second pass has been written."""
        with self._lock:
            self._looping = self._loop_end is not None

    def set_aside(self) -> None:
        """Lets go of the file until more of it is needed."""
        with self._lock:
            if self._path is not None:
                self._decoder.close()
                self._set_aside = self._path

    def close(self) -> None:
        with self._lock:
            self._finished = True
            self._decoder.close()

    def _fill(self) -> bool:
        chunk = self._rate // _CHUNKS_A_SECOND
        while not self._finished:
            ahead = min(lib.ssa_stream_buffered(self.handle), self._written - self._seek_mark)
            if ahead + chunk > _SECONDS_AHEAD * self._rate:
                break
            if lib.ssa_stream_room(self.handle) < chunk:
                return False
            samples = self._read(chunk)
            data = ffi.from_buffer("float[]", samples)
            check(lib.ssa_stream_write(self.handle, data, len(samples)), self._decoder.name)
            self._written += len(samples)
            if not len(samples):
                self._finish()
        return True

    def _read(self, frames: int) -> NDArray[np.float32]:
        """Up to `frames` more of the timeline, and none only at its end."""
        if not self._looping:
            return self._decode(frames)
        if self._next == self._loop_end:
            if self._short_loop is not None:
                return np.tile(self._short_loop, (frames // len(self._short_loop), 1))
            self._next = self._loop_start
        begin = self._next
        samples = self._decode(min(frames, (self._loop_end or begin + frames) - begin))
        if not len(samples):
            self._find_loop_end()
            return self._read(frames)
        if (begin, self._next) == (self._loop_start, self._loop_end):
            self._short_loop = samples.copy()  # a seek for each pass would cost more than playing
        return samples

    def _decode(self, frames: int) -> NDArray[np.float32]:
        if self._set_aside is not None:
            self._decoder, self._set_aside = Decoder(self._set_aside), None
        self._decoder.seek(self._next)  # costs nothing, and mends a read that Ctrl-C broke off
        samples = self._decoder.read(frames)
        self._next += len(samples)
        return samples

    def _find_loop_end(self) -> None:
        """The file ended, perhaps before a place that was sought without knowing its length."""
        timeline = self._written + self._shift
        if self._written == self._seek_mark:
            self._next = self._decoder.count_frames()
        self._length = self._loop_end = self._next
        if self._loop_end <= self._loop_start:
            self._refuse_loop()
        self._next = self._in_file(timeline)

    def _in_file(self, frame: int) -> int:
        if not self._looping or self._loop_end is None or frame < self._loop_end:
            return frame
        return self._loop_start + (frame - self._loop_start) % (self._loop_end - self._loop_start)

    def _frame(self, time: float) -> int:
        if not 0 <= time <= lib.SSA_MAX_SECONDS:
            check(lib.SSA_ERROR_TIME, time)
        return round(time * self._rate)

    def _finish(self) -> None:
        self._finished = True
        lib.ssa_stream_finish(self.handle)

    def _refuse_loop(self) -> None:
        self._decoder.close()
        check(lib.SSA_ERROR_LOOP, f"{self.loop} in {self._decoder.name}")
