"""Files that are ready to play: each is opened once, and decoded at most once."""

import copy
import operator
import os
import threading
from collections.abc import Callable, Hashable
from typing import TypeVar

from ssaudio.errors import AudioError
from ssaudio.media.clip import Clip
from ssaudio.media.decoder import SoundFile
from ssaudio.media.file import AudioFile, FileBytes, absolute
from ssaudio.media.stream import Stream

T = TypeVar("T")

_SHORT_BYTES = 8 << 20  # of samples: 22 s of stereo at 48 kHz
_HASHED_BYTES = 1 << 20  # more would take too long, so longer data is known by its identity
_ENTRY_BYTES = 4096


class CachedFile:
    """Holds one version of a file. What is wrong with it is found once, and raised each time."""

    def __init__(self, file: FileBytes) -> None:
        self.file = file
        self.clip: Clip | None = None
        self._sound: SoundFile | None = None
        self._fault: AudioError | None = None
        self._awaits_decoding = self._stays_a_stream = False

    @property
    def size(self) -> int:
        """The bytes of memory that it holds, or soon will."""
        sound, clip, held = self._sound, self.clip, _ENTRY_BYTES + len(self.file.data)
        if clip:
            return held + 4 * clip.frames * clip.channels
        if sound and self._awaits_decoding:
            held += 4 * sound.frames * sound.channels if sound.frames else _SHORT_BYTES
        return held + (sound.opening.nbytes if sound else 0)

    def is_stale(self) -> bool:
        """Returns True if the file has been saved again, or has gone and is still needed."""
        return self.file.is_replaced() or not (self.clip or self.file.is_readable())

    def contents(self) -> Clip | SoundFile:
        """Returns its clip if it has one, and otherwise opens it, once."""
        sound, file = self._sound, self.file  # first, as another thread may be decoding it
        if self.clip:
            return self.clip
        sound = self._sound = sound or self._noting_faults(lambda: SoundFile(file))
        return sound

    def open(self, stream: bool | None) -> Clip | Stream:
        """Returns something to play. With `stream` None, it is decoded only if that takes no time.

        A short file that has to stream is then decoded in the background, for its next play.
        """
        if isinstance(sound := self.contents(), Clip):
            return sound
        if stream is None and sound.frames != len(sound.opening):
            is_short = 4 * (sound.frames or 0) * sound.channels <= _SHORT_BYTES
            self._awaits_decoding = is_short and not self._stays_a_stream
            return Stream(sound, self._decode_if_short if self._awaits_decoding else None)
        if stream:
            return Stream(sound)
        return self._keep(self._noting_faults(lambda: Clip.from_file(sound)))

    def _decode_if_short(self) -> None:
        if self._awaits_decoding and (sound := self._sound):
            try:
                self._keep(Clip.from_file(sound, _SHORT_BYTES))
            except AudioError:  # it is long after all, or has damage that its streams report
                self._stays_a_stream = True
            self._awaits_decoding = False

    def _keep(self, clip: Clip) -> Clip:
        self.clip = clip
        self._sound, self.file = None, self.file.emptied()
        return clip

    def _noting_faults(self, work: Callable[[], T]) -> T:
        if self._fault:
            raise copy.copy(self._fault)
        try:
            return work()
        except AudioError as error:
            if self.file.is_readable():
                self._fault = copy.copy(error)
            raise


class FileCache:
    """Keeps the files that were last used, up to a limit of bytes."""

    def __init__(self, limit: int) -> None:
        self._limit, self.size = limit, 0
        self._entries: dict[Hashable, tuple[CachedFile, int]] = {}  # with sizes; oldest first
        self._lock = threading.RLock()

    @property
    def limit(self) -> int:
        return self._limit

    @limit.setter
    def limit(self, limit: int) -> None:
        if operator.index(limit) < 0:
            raise ValueError(f"a cache's limit is a number of bytes, not {limit}")
        with self._lock:
            self._limit = limit
            self._trim()

    def open(self, file: AudioFile, stream: bool | None) -> Clip | Stream:
        """Returns something to play of a file's latest version, as `CachedFile.open` does."""
        opened = None if isinstance(file, str | os.PathLike) else FileBytes(file)
        key: Hashable
        if opened:
            key = opened.data if opened.size <= _HASHED_BYTES else id(opened.data)
        else:
            key = absolute(file)  # type: ignore[arg-type]
        entry, _ = self._entries.get(key, (None, 0))
        if entry is None or entry.is_stale():
            entry = CachedFile(opened or FileBytes(file))
        try:
            return entry.open(stream)
        finally:
            with self._lock:
                self.forget(key)
                if (size := entry.size) <= self._limit:
                    self._entries[key] = entry, size
                    self.size += size
                    self._trim()

    def forget(self, key: Hashable) -> None:
        """Lets go of one file. A path's key is that path in full."""
        with self._lock:
            self.size -= self._entries.pop(key, (None, 0))[1]

    def clear(self) -> None:
        with self._lock:
            self._entries, self.size = {}, 0

    def _trim(self) -> None:
        while self.size > self._limit:
            self.forget(next(iter(self._entries)))
