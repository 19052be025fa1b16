"""The bytes of an audio file, and the shape of what reads them."""

import os
import weakref
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, Protocol

import numpy as np
from numpy.typing import NDArray

from ssaudio.errors import DecodeError

AudioFile = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO
Samples = NDArray[np.float32]

_ID3_HEADER_BYTES = 10


class Reader(Protocol):
    """Random access to the samples of one format."""

    sample_rate: int
    speakers: str  # One letter for each channel: see ssaudio.media.speakers.
    frames: int | None

    def read(self, start: int, count: int) -> Samples:
        """(frames, channels) from frame `start`: up to `count` frames, and none only at the end."""


class Source:
    """A file on disk, which has a `path`, or one in memory, which has `data`."""

    def __init__(self, file: AudioFile) -> None:
        self.path: str | None = None
        self.data = b""
        self._stream: BinaryIO
        if isinstance(file, str | os.PathLike):
            self.name = self.path = os.fsdecode(file)
            self._stream = Path(self.path).open("rb", buffering=0)  # noqa: SIM115
        else:
            name = getattr(file, "name", None)
            self.name = name if isinstance(name, str) else "the audio data"
            self.data = _contents(file)
            self._stream = BytesIO(self.data)
        self.close = weakref.finalize(self, self._stream.close)
        self.close.atexit = False  # A thread may still be streaming from it.
        self.size = self._stream.seek(0, os.SEEK_END)

    def read(self, offset: int, size: int) -> bytes:
        """Up to `size` bytes. Both numbers may come from a damaged header."""
        self._stream.seek(min(offset, self.size))
        return self._stream.read(max(0, min(size, self.size - offset)))

    def after_id3_tags(self, offset: int) -> int:
        """Where the ID3v2 tags that start at `offset` end."""
        while (header := self.read(offset, _ID3_HEADER_BYTES)).startswith(b"ID3"):
            size = 0
            for byte in header[6:]:
                size = size << 7 | byte & 0x7F
            has_footer = int.from_bytes(header[5:6]) & 0x10
            offset += size + _ID3_HEADER_BYTES * (2 if has_footer else 1)
        return offset

    def damaged(self, cause: str) -> DecodeError:
        return DecodeError(f"{self.name} is damaged or cut off: {cause}. Export or copy it again.")

    def unsupported(self, kind: str, remedy: str = "WAV, FLAC, MP3 or Ogg Vorbis") -> DecodeError:
        return DecodeError(
            f"{self.name} is {kind}, which ssaudio cannot read. Convert it to {remedy}."
        )


def _contents(file: bytes | bytearray | memoryview | BinaryIO) -> bytes:
    if isinstance(file, bytes | bytearray | memoryview):
        return bytes(file)
    if not hasattr(file, "read"):
        raise TypeError(
            f"an audio file is a path, bytes or a binary file object, not {type(file).__name__}"
        )
    if not isinstance(file.read(0), bytes):
        raise TypeError("an audio file must be opened in binary mode ('rb')")
    data = file.read()
    if not data and getattr(file, "seekable", bool)() and file.tell():
        raise DecodeError(
            "the file object has already been read to its end: "
            "seek(0) first, or load() it once and play the Clip"
        )
    return data
