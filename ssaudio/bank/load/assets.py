"""A bank's files, each decoded at most once."""

from io import BytesIO
from pathlib import Path

from ssaudio.bank.load.files import stamp
from ssaudio.bank.load.generated import GENERATED, PREFIX
from ssaudio.media.clip import Clip, load
from ssaudio.media.decoder import AudioFile, Decoder


class Asset:
    """One version of one take."""

    def __init__(self, take: str) -> None:
        self.take = take
        self.is_file = not take.startswith(PREFIX)
        self.stamp = stamp(take) if self.is_file else None
        self.decoded: Clip | None = None
        self._data: bytes | None = None
        self._duration: float | None = None

    def hold(self) -> None:
        """Keeps the file's bytes, so that it plays on whatever is saved over it."""
        if self.is_file and self._data is None:
            self._data = Path(self.take).read_bytes()

    def latest(self) -> "Asset":
        """Itself, unless its file has changed."""
        if not self.is_file or stamp(self.take) == self.stamp:
            return self
        saved = Asset(self.take)
        if self._data is not None:
            saved.hold()
            if saved._data == self._data:
                self.stamp = saved.stamp
                return self
        return saved

    def source(self, stream: bool) -> Clip | AudioFile:
        return self._file() if stream and self.is_file and not self.decoded else self.clip()

    def clip(self) -> Clip:
        if self.decoded is None:
            take = self.take.removeprefix(PREFIX)
            self.decoded = load(self._file()) if self.is_file else GENERATED[take]()
        return self.decoded

    def duration(self) -> float:
        """From the header, or as long as can be if that does not say."""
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
