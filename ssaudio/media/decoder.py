"""Audio files as float32 samples, whole or a piece at a time."""

import operator
from typing import Self

import numpy as np

from ssaudio.errors import DecodeError, LimitError
from ssaudio.media.formats import open_reader
from ssaudio.media.formats.source import AudioFile, Reader, Samples, Source
from ssaudio.media.speakers import MAX_CHANNELS, fold_to_stereo
from ssaudio.native import lib

__all__ = ["AudioFile", "Decoder", "decode", "fold_to_stereo"]

MIN_FILE_RATE, MAX_FILE_RATE = lib.SSA_MIN_SOURCE_RATE, lib.SSA_MAX_SOURCE_RATE
# Memory follows what a file holds, never what it claims, because it is read in blocks.
_BLOCK_FRAMES = 1 << 16


class Decoder:
    """A WAV, AIFF, FLAC, MP3 or Ogg Vorbis file, as mono or stereo at its own rate.

    A path is read from disk as needed. A file object is read into memory from where it stands,
    and left open. One thread at a time may use a decoder.
    """

    def __init__(self, file: AudioFile) -> None:
        self._source = Source(file)
        self.name = self._source.name
        try:
            reader = open_reader(self._source)
            self._check(reader)
        except BaseException:
            self._source.close()
            raise
        self._reader: Reader | None = reader
        self._position = 0
        self.sample_rate = reader.sample_rate
        self.channels = min(len(reader.speakers), 2)
        self.frames = reader.frames
        """The exact length, or None if only decoding it all would tell."""

    def read(self, frames: int) -> Samples:
        """The next (frames, channels) samples. Fewer come only at the end."""
        reader = self._reader
        if reader is None:
            raise ValueError(f"{self.name} is closed")
        frames = _count("frames", frames)
        if self.frames is not None:
            frames = min(frames, self.frames - self._position)
        blocks = []
        while frames:
            block = reader.read(self._position, min(frames, _BLOCK_FRAMES))
            if not len(block):
                if self.frames is None:
                    break
                raise self._source.damaged(f"it ends before the {self.frames:,} frames it claims")
            if not np.isfinite(block).all():
                raise DecodeError(f"{self.name} holds samples that are NaN or infinite")
            blocks.append(fold_to_stereo(block, reader.speakers) if block.shape[1] > 2 else block)
            self._position += len(block)
            frames -= len(block)
        if len(blocks) == 1:
            return blocks[0]
        return np.concatenate([np.empty((0, self.channels), np.float32), *blocks])

    def seek(self, frame: int) -> None:
        """Makes `frame` the next one read. Past the end goes to the end."""
        frame = _count("frame", frame)
        self._position = frame if self.frames is None else min(frame, self.frames)

    def count_frames(self) -> int:
        """Reads the whole file through, so it raises whatever is wrong anywhere in it."""
        self.seek(0)
        return sum(iter(lambda: len(self.read(_BLOCK_FRAMES)), 0))

    def close(self) -> None:
        self._reader = None
        self._source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _check(self, reader: Reader) -> None:
        if not MIN_FILE_RATE <= reader.sample_rate <= MAX_FILE_RATE:
            raise LimitError(
                f"{self.name} has a sample rate of {reader.sample_rate:,} Hz; "
                f"the limits are {MIN_FILE_RATE:,} and {MAX_FILE_RATE:,} Hz"
            )
        if len(reader.speakers) > MAX_CHANNELS:
            raise LimitError(
                f"{self.name} has {len(reader.speakers)} channels; the limit is {MAX_CHANNELS}"
            )
        if reader.frames == 0 or (reader.frames is None and not len(reader.read(0, 1))):
            raise DecodeError(f"{self.name} holds no sound")


def decode(file: AudioFile, max_bytes: int) -> tuple[Samples, int]:
    """A whole file's (frames, channels) samples, up to `max_bytes` of them, and their rate."""
    with Decoder(file) as decoder:
        too_long = LimitError(
            f"{decoder.name} is over the limit of {max_bytes / 2**20:,g} MiB of samples "
            "in one clip. Stream it as music instead."
        )
        if (decoder.frames or 0) * decoder.channels * 4 > max_bytes:
            raise too_long
        data = bytearray()
        while len(block := decoder.read(_BLOCK_FRAMES)):
            if len(data) + block.nbytes > max_bytes:
                raise too_long
            data += block.data
        return np.frombuffer(data, np.float32).reshape(-1, decoder.channels), decoder.sample_rate


def _count(name: str, value: int) -> int:
    if operator.index(value) < 0:
        raise ValueError(f"{name} must not be negative, but is {value}")
    return int(value)
