"""A bank's files, each decoded at most once."""

import copy
from io import BytesIO
from pathlib import Path

from ssaudio.bank.load.files import Stamp, stamp
from ssaudio.bank.load.generated import GENERATED, PREFIX
from ssaudio.errors import AudioError
from ssaudio.media.clip import Clip, load
from ssaudio.media.decoder import AudioFile, Decoder
from ssaudio.media.stream import Stream


class Asset:
    """Holds one version of one take."""

    def __init__(self, take: str) -> None:
        self.take = take
        self.is_file = not take.startswith(PREFIX)
        self.stamp = stamp(take) if self.is_file else None
        self.decoded: Clip | None = None
        self._data: bytes | None = None
        self._duration: float | None = None
        self._fault: tuple[Stamp, AudioError] | None = None

    def hold(self) -> None:
        """Keeps the file's bytes, so that it plays on whatever is saved over it."""
        if self.is_file and self._data is None:
            self._data = Path(self.take).read_bytes()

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

    def open(self, stream: bool) -> Clip | Stream:
        """Returns its clip or, if one is asked for and it is not decoded yet, a new stream."""
        return self.decoded or (Stream(self._file()) if stream and self.is_file else self.clip())

    def clip(self) -> Clip:
        """Decodes it the first time. A damaged file is not read again until it is saved anew."""
        if self._fault and stamp(self.take) == self._fault[0]:
            raise copy.copy(self._fault[1])
        if self.decoded is None:
            take = self.take.removeprefix(PREFIX)
            try:
                self.decoded = load(self._file()) if self.is_file else GENERATED[take]()
            except AudioError as error:
                self._fault = stamp(self.take), copy.copy(error)
                raise
        return self.decoded

    def duration(self) -> float:
        """Returns the seconds that its header gives, or infinity if that does not say."""
        if self.decoded or not self.is_file:
            return self.clip().duration
        if self._duration is None:
            with Decoder(self._file()) as decoder:
                self._duration = (decoder.frames or float("inf")) / decoder.sample_rate
        return self._duration

    def verify(self) -> float:
        """Reads it through without keeping it, and gives its true duration."""
        if self.decoded or not self.is_file:
            return self.duration()
        with Decoder(self._file()) as decoder:
            self._duration = decoder.count_frames() / decoder.sample_rate
        return self._duration

    def _file(self) -> AudioFile:
        if self._data is None:
            return Path(self.take)
        file = BytesIO(self._data)
        file.name = self.take
        return file
