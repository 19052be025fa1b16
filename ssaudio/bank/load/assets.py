"""A bank's files, each decoded at most once."""

import math
from pathlib import Path
from typing import cast

from ssaudio.bank.load.files import stamp
from ssaudio.bank.load.generated import GENERATED, PREFIX
from ssaudio.media.cache import CachedFile
from ssaudio.media.clip import Clip
from ssaudio.media.file import FileBytes
from ssaudio.media.marker import Marker
from ssaudio.media.stream import Stream


class Asset:
    """Holds one version of one take."""

    def __init__(self, take: str) -> None:
        self.take = take
        self.is_file = not take.startswith(PREFIX)
        self.stamp = stamp(take) if self.is_file else None
        self.decoded: Clip | None = None
        self._data: bytes | None = None
        self._file: CachedFile | None = None

    def hold(self) -> None:
        """Keeps the file's bytes, so that it plays on whatever is saved over it."""
        if self.is_file and self._data is None:
            self._data, self._file = Path(self.take).read_bytes(), None

    def latest(self) -> "Asset":
        """Returns itself or, if its file has changed, the new version."""
        if not self.is_file or stamp(self.take) == self.stamp:
            return self
        saved = Asset(self.take)
        if self._data is not None:
            saved.hold()
            if saved._data == self._data:
                self.stamp = saved.stamp
                return self
        return saved

    def open(self, stream: bool | None) -> Clip | Stream:
        """Returns its clip or a new stream, as `CachedFile.open` does."""
        if self.decoded is None and not self.is_file:
            self.decoded = GENERATED[self.take.removeprefix(PREFIX)]()
        source = self.decoded or self._cached().open(stream)
        if isinstance(source, Clip):
            self.decoded = source
        return source

    def clip(self) -> Clip:
        return cast(Clip, self.open(stream=False))

    def duration(self) -> float:
        """Returns the seconds that its header gives, or infinity if that does not say."""
        sound = self.decoded or (self._cached().contents() if self.is_file else self.clip())
        return (sound.frames or math.inf) / sound.sample_rate

    def markers(self) -> tuple[Marker, ...]:
        """Returns its file's cue points."""
        return (self.decoded or self._cached().contents()).markers if self.is_file else ()

    def verify(self) -> float:
        """Reads it through without keeping it, and gives its true duration."""
        if self.decoded or not self.is_file or isinstance(sound := self._cached().contents(), Clip):
            return self.duration()
        return sum(map(len, sound.blocks())) / sound.sample_rate

    def _cached(self) -> CachedFile:
        if self._file is None or self._file.is_stale():
            file = self.take if self._data is None else self._data
            self._file = CachedFile(FileBytes(file, self.take))
        return self._file
