"""Audio files as float32 samples, whole or a piece at a time."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ssaudio.errors import DecodeError, LimitError
from ssaudio.media.file import FileBytes
from ssaudio.media.formats import describe
from ssaudio.media.libraries import sndfile_library
from ssaudio.media.marker import Marker
from ssaudio.media.speakers import MAX_CHANNELS, sndfile_layout, stereo_gains
from ssaudio.native import check, ffi, lib, without_gil

Samples: TypeAlias = NDArray[np.float32]

QUICK_SAMPLES = 1 << 19
"""So many samples take about a millisecond to read or copy, if they are not compressed."""

_OPENING_SECONDS = 0.25  # a stream's feeder has this long to take over
_BLOCK_FRAMES = 1 << 16
_read_without_gil = without_gil("decoder_read")


class SoundFile:
    """Opens a file, as mono or stereo at its own rate, and decodes as much as is quick.

    It never changes, so any number of decoders can share it. It keeps no file open.
    """

    def __init__(self, file: FileBytes) -> None:
        self.file, encoding = file, describe(file)
        self._signature, self._body = encoding.signature, encoding.body
        self._header, self._library = ffi.from_buffer(encoding.header), encoding.library()
        self.handle = sound = ffi.new("sound_file *")
        library = "sndfile" if encoding.library is sndfile_library else "miniaudio"
        sound.input = {
            library: self._library,
            "file": file.handle,
            "header": self._header,
            "header_size": len(encoding.header),
            "begin": encoding.body.start,
            "end": encoding.body.start + len(encoding.body),
            "overstates_size": encoding.overstates_size,
        }
        decoder, found = Decoder(self), ffi.new("codec_format *")
        try:
            if not lib.decoder_open(decoder.handle, found):
                raise file.damaged("its header cannot be decoded")
            self.sample_rate: int = found.sample_rate
            self.channels: int = min(found.channels, 2)
            frames = found.frames if encoding.frames is None else encoding.frames
            self._check(found.channels, is_empty=encoding.frames is None and frames <= 0)

            if found.channels > 2:
                own = encoding.speakers and encoding.speakers(found.channels)
                speakers = own or sndfile_layout(found.channels, found.speakers)
                sound.fold = stereo_gains(speakers).tolist()
            sound.channels, sound.frames = found.channels, frames
            sound.padding, sound.preroll = encoding.padding, encoding.preroll
            sound.last_seek = max(0, (frames or 2**62) - max(0, encoding.unseekable_tail))
            sound.most_left = encoding.margin
            sound.near = int(encoding.near * self.sample_rate)

            quick = QUICK_SAMPLES // (encoding.effort * found.channels)
            wanted = int(_OPENING_SECONDS * self.sample_rate) if frames > quick else frames or quick
            self.opening = decoder.read(0, wanted)
            """Its first frames, and for a short file all of them."""
        finally:
            decoder.close()
        self._check(found.channels, is_empty=not len(self.opening))
        self.frames: int | None = (
            len(self.opening) if len(self.opening) < wanted else frames or None
        )
        """The exact length, or None if only decoding it all would tell."""
        self.loop_points = encoding.loop_points(self.sample_rate, self.frames)
        self.markers = tuple(sorted(Marker(n / self.sample_rate, s) for n, s in encoding.cues))
        sound.opening = ffi.cast("float *", ffi.from_buffer(self.opening))
        sound.opening_frames, sound.frames = len(self.opening), self.frames or 0

    def decode(self, max_bytes: int) -> Samples:
        """Returns all of its (frames, channels) samples, unless they take over `max_bytes`."""
        data = bytearray()  # so that memory follows what the file holds, and not what it claims
        fits = 4 * (self.frames or 0) * self.channels <= max_bytes
        if fits and self.frames == len(self.opening):
            return self.opening
        for block in self.blocks() if fits else ():
            if not (fits := len(data) + block.nbytes <= max_bytes):
                break
            data += block.data
        if not fits:
            raise LimitError(
                f"{self.file.name} is over the limit of {max_bytes / 2**20:,g} MiB of samples "
                "in one clip. Stream it instead."
            )
        return np.frombuffer(data, np.float32).reshape(-1, self.channels)

    def blocks(self) -> Iterator[Samples]:
        """Reads it through, and raises whatever is wrong anywhere in it. Other threads run."""
        decoder, done = Decoder(self), 0
        try:
            while len(block := decoder.read(done, _BLOCK_FRAMES, keep_gil=False)):
                done += len(block)
                yield block
        finally:
            decoder.close()

    def why_unreadable(self) -> DecodeError:
        """Returns the cause of a decoder's stopping short."""
        if not self.file.is_readable():
            return self.file.gone()
        if self._signature and self.file.holds(self._signature, self._body[1:]):
            return self.file.joined()
        return self.file.damaged("part of it cannot be decoded")

    def _check(self, channels: int, is_empty: bool) -> None:
        name, lowest, highest = self.file.name, lib.SSA_MIN_SOURCE_RATE, lib.SSA_MAX_SOURCE_RATE
        if not lowest <= self.sample_rate <= highest:
            raise LimitError(
                f"{name} has a sample rate of {self.sample_rate:,} Hz; "
                f"the limits are {lowest:,} and {highest:,} Hz"
            )
        if channels > MAX_CHANNELS:
            raise LimitError(f"{name} has {channels} channels; the limit is {MAX_CHANNELS}")
        if is_empty:
            raise DecodeError(f"{name} holds no sound")


class Decoder:
    """Reads a file from any frame, for one thread at a time."""

    def __init__(self, sound: SoundFile) -> None:
        self.sound = sound
        created = lib.decoder_create(sound.handle)
        check(lib.SSA_OK if created else lib.SSA_ERROR_MEMORY, sound.file.name)
        # The destructor keeps the file alive, in whatever order the two are collected.
        self.handle = ffi.gc(created, lambda decoder, _=sound: lib.decoder_destroy(decoder))

    def read(self, start: int, frames: int, keep_gil: bool = True) -> Samples:
        """Returns (frames, channels) samples. Fewer come only at the end."""
        samples = np.empty((frames, self.sound.channels), np.float32)
        read = lib.decoder_read if keep_gil else _read_without_gil
        done = read(self.handle, start, ffi.from_buffer("float[]", samples), frames)
        if fault := self.fault():
            raise fault
        return samples[:done]

    def fault(self) -> DecodeError | None:
        """Returns why a read has failed, if one has."""
        fault, file = lib.decoder_get_fault(self.handle), self.sound.file
        if fault == lib.DECODER_NO_FAULT:
            return None
        if fault == lib.DECODER_BAD_SAMPLES:
            return DecodeError(f"{file.name} holds samples that are NaN, infinite or absurdly loud")
        return self.sound.why_unreadable()

    def close(self) -> None:
        """Lets go of the file, until the next read."""
        lib.decoder_rest(self.handle, False)
