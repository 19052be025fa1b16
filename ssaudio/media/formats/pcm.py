"""WAV and AIFF, including those whose writer never went back to fill in their sizes."""

import struct
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ssaudio.media.formats.library import LibraryReader, lib
from ssaudio.media.formats.source import Reader, Samples, Source
from ssaudio.media.speakers import layout

_MAX_CHUNKS = 1024
_WAV_INTEGER, _WAV_FLOAT, _WAV_EXTENSIBLE = 1, 3, 0xFFFE
_WAV_COMPANDED, _WAV_ADPCM = (6, 7), (2, 17)
# What recorders and pipes put for a size that they do not know yet. SoX rounds to whole frames.
_UNKNOWN_SIZES = (0, 0x7FFF0000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF)
_SOX_UNKNOWN_SIZES = (0x7F000000, 0x7FFFF000)

_AIFF_TYPES = {
    b"none": ">i",
    b"twos": ">i",
    b"in24": ">i",
    b"in32": ">i",
    b"sowt": "<i",
    b"raw ": ">u",
    b"fl32": ">f",
    b"fl64": ">f",
}
# Core Audio's layout tags, where they differ from the usual order for their channel count.
_AIFF_LAYOUTS = {
    114: "CLR",
    115: "LRCc",
    116: "CLRc",
    118: "LRlrC",
    119: "LCRlr",
    120: "CLRlr",
    122: "LRlrC-",
    123: "LCRlr-",
    124: "CLRlr-",
    125: "LRC-lrc",
    126: "LRC-lrLR",
    127: "CLRLRlr-",
    129: "LRlrC-LR",
    131: "LRc",
    133: "LR-",
}


class PcmReader:
    """Uncompressed samples. `kind` is a NumPy byte order and type letter, such as "<i"."""

    def __init__(
        self, source: Source, data: range, sample_rate: int, speakers: str, kind: str, width: int
    ) -> None:
        if not speakers or width not in ((4, 8) if kind[1] == "f" else (1, 2, 3, 4)):
            raise source.unsupported(f"{len(speakers)} channels of {8 * width}-bit samples")
        self._source, self._offset, self._kind, self._width = source, data.start, kind, width
        self._frame_bytes = width * len(speakers)
        self.sample_rate, self.speakers = sample_rate, speakers
        self.frames: int | None = len(data) // self._frame_bytes

    def read(self, start: int, count: int) -> Samples:
        size = count * self._frame_bytes
        raw = self._source.read(self._offset + start * self._frame_bytes, size)
        if len(raw) < size:
            raise self._source.damaged("it shrank while it was being read")
        return self._to_float(raw).reshape(count, -1)

    def _to_float(self, raw: bytes) -> Samples:
        kind, width = self._kind, self._width
        if width == 3:  # NumPy has no such integer, so add a low byte.
            wide = np.zeros((len(raw) // 3, 4), np.uint8)
            high_bytes = wide[:, 1:] if kind[0] == "<" else wide[:, :3]
            high_bytes[:] = np.frombuffer(raw, np.uint8).reshape(-1, 3)
            raw, width = wide.tobytes(), 4
        return full_scale(np.frombuffer(raw, f"{kind}{width}"))


def full_scale(numbers: NDArray[np.generic]) -> Samples:
    """Floats as they are, and integers with the limits of their type at ±1."""
    with np.errstate(over="ignore", invalid="ignore"):  # Callers refuse what is not finite.
        samples = numbers.astype(np.float32, copy=False)
    if numbers.dtype.kind != "f":
        samples *= 2.0 ** (1 - 8 * numbers.itemsize)
    if numbers.dtype.kind == "u":
        samples -= 1
    return samples


def open_wav(source: Source, start: int) -> Reader:
    order = ">" if source.read(start, 4) == b"RIFX" else "<"
    chunks = _find_chunks(source, start, order, b"fmt ", b"data")
    header = source.read(chunks[b"fmt "].start, 26)
    tag, channels, sample_rate, _, frame_bytes, bits = struct.unpack_from(order + "HHIIHH", header)
    mask = 0
    if tag == _WAV_EXTENSIBLE:
        mask, tag = struct.unpack_from(order + "IH", header, 20)
    speakers = layout(channels, mask)

    data = chunks[b"data"]
    if b"ds64" in chunks and len(data) == 0xFFFFFFFF:
        (size,) = struct.unpack("<8xq", source.read(chunks[b"ds64"].start, 16))
        data = range(data.start, data.start + max(0, size))
    data = _samples_present(source, data, order)

    if tag in _WAV_COMPANDED or tag in _WAV_ADPCM:
        frames = len(data) // max(1, channels) if tag in _WAV_COMPANDED else None
        return LibraryReader(source, lib.ma_encoding_format_wav, frames, mask)
    if tag not in (_WAV_INTEGER, _WAV_FLOAT):
        raise source.unsupported(f"a compressed WAV (format 0x{tag:04X})", "PCM WAV or FLAC")
    width = max((bits + 7) // 8, frame_bytes // max(1, channels))
    kind = "f" if tag == _WAV_FLOAT else "u" if width == 1 else "i"
    return PcmReader(source, data, sample_rate, speakers, order + kind, width)


def open_aiff(source: Source, start: int) -> Reader:
    chunks = _find_chunks(source, start, ">", b"COMM", b"SSND")
    header = source.read(chunks[b"COMM"].start, 22)
    channels, frames, bits, exponent, mantissa = struct.unpack_from(">HIHHQ", header)
    sample_rate = round(mantissa * 2.0 ** min(exponent - 16383 - 63, 0))  # An 80-bit float.
    codec = header[18:].lower() if source.read(start + 8, 4) == b"AIFC" else b"none"

    speakers = layout(channels)
    if b"CHAN" in chunks:
        tag, count, mask = struct.unpack(">HHI", source.read(chunks[b"CHAN"].start, 8))
        speakers = (count == channels and _AIFF_LAYOUTS.get(tag)) or layout(channels, mask)

    sound = chunks[b"SSND"]
    (padding,) = struct.unpack(">I4x", source.read(sound.start, 8))
    data = _samples_present(source, range(sound.start + 8 + padding, sound.stop), ">")

    if codec in (b"ulaw", b"alaw"):
        return LibraryReader(source, lib.ma_encoding_format_wav, None)
    if codec not in _AIFF_TYPES:
        raise source.unsupported(f"a compressed AIFF ({codec.decode('latin-1')!r})")
    width = {b"fl32": 4, b"fl64": 8}.get(codec, (bits + 7) // 8)
    data = data[: frames * channels * width or None]
    return PcmReader(source, data, sample_rate, speakers, _AIFF_TYPES[codec], width)


def _find_chunks(source: Source, start: int, order: str, *needed: bytes) -> dict[bytes, range]:
    """The bytes that each chunk claims, by name."""
    chunks: dict[bytes, range] = {}
    for name, body in islice(_walk_chunks(source, start + 12, order), _MAX_CHUNKS):
        chunks.setdefault(name, body)
    for name in needed:
        if name not in chunks:
            raise source.damaged(f"it has no {name.decode().strip()} chunk")
    return chunks


def _walk_chunks(source: Source, offset: int, order: str) -> Iterator[tuple[bytes, range]]:
    while offset + 8 <= source.size:
        name, size = struct.unpack(order + "4sI", source.read(offset, 8))
        yield name, range(offset + 8, offset + 8 + size)
        offset += 8 + size
        if size % 2 and not source.read(offset, 1).isalpha():  # Not every writer pads.
            offset += 1


def _samples_present(source: Source, claimed: range, order: str) -> range:
    """The bytes that hold samples: those claimed or, if the size was left open, all the rest."""
    size = len(claimed)
    if size and claimed.stop <= source.size:
        return claimed
    if size == 0:
        name, body = next(_walk_chunks(source, claimed.start, order), (b"", claimed))
        if name.strip().isalnum() and body.stop <= source.size:  # Tags follow: it is just empty.
            return claimed
    if size in _UNKNOWN_SIZES or any(0 <= mark - size < 64 for mark in _SOX_UNKNOWN_SIZES):
        return range(claimed.start, source.size)
    present = max(0, source.size - claimed.start)
    raise source.damaged(f"it holds {present:,} of the {size:,} bytes of sound that it claims")
