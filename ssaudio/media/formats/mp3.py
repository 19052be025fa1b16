"""MP3, decoded a run of packets at a time.

miniaudio seeks in an MP3 by decoding all that comes before, which takes seconds in a long one.
Here a seek only walks the packets' headers. ("Packet" stands for the standard's "frame".)
"""

import re
import struct
from array import array
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ssaudio.errors import DecodeError
from ssaudio.media.formats.library import LibraryReader, lib
from ssaudio.media.formats.source import Samples, Source
from ssaudio.media.speakers import layout

_SYNC = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]")  # Layer III of MPEG 2.5, 2 and 1.
_MPEG1_KBPS = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_MPEG2_KBPS = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
_DECODER_DELAY = 529
_SCAN_BYTES = 1 << 16
_RUN_PACKETS = 96
# A packet overlaps the two before it, and each may borrow this much from earlier ones.
_OVERLAP_PACKETS, _RESERVOIR_BYTES = 2, 511


class _Packet(NamedTuple):
    size: int
    header_bytes: int
    frames: int
    form: tuple[int, int]  # Sample rate and channels.


@lru_cache(maxsize=1024)
def _packet(header: bytes) -> _Packet | None:
    if len(header) < 4 or not _SYNC.match(header):
        return None
    version, bitrate, rate = header[1] >> 3 & 3, header[2] >> 4, header[2] >> 2 & 3
    if bitrate in (0, 15) or rate == 3:
        return None
    sample_rate = (44100, 48000, 32000)[rate] // {3: 1, 2: 2, 0: 4}[version]
    channels = 1 if header[3] >> 6 == 3 else 2
    frames, kbps, side_bytes = (
        (1152, _MPEG1_KBPS, (17, 32)) if version == 3 else (576, _MPEG2_KBPS, (9, 17))
    )
    size = frames * 125 * kbps[bitrate - 1] // sample_rate + (header[2] >> 1 & 1)
    return _Packet(size, 4 + side_bytes[channels - 1], frames, (sample_rate, channels))


def find_packets(source: Source, offset: int) -> tuple[int, _Packet] | None:
    """The first packet near `offset` that others follow, as they never do by chance."""
    offset = source.after_id3_tags(offset)
    for sync in _SYNC.finditer(source.read(offset, _SCAN_BYTES)):
        start = end = offset + sync.start()
        first = _packet(source.read(start, 4))
        for count in range(1, 5):
            packet = _packet(source.read(end, 4))
            if not first or not packet or packet.form != first.form:
                break
            end += packet.size
            if count == 4 or (count > 1 and source.read(end, 3) in (b"", b"TAG", b"APE")):
                return start, first
    return None


class Mp3Reader:
    def __init__(self, source: Source, start: int, first: _Packet) -> None:
        self._source, self._first = source, first
        self.sample_rate, self.speakers = first.form[0], layout(first.form[1])
        self.frames: int | None = None
        self._delay = 0
        self._offsets, self._sizes = array("q"), array("H")
        self._unindexed: int | None = start
        self._run_start, self._run = 0, np.empty((0, first.form[1]), np.float32)
        self._read_info(start)

    def read(self, start: int, count: int) -> Samples:
        start += self._delay
        if not 0 <= start - self._run_start < len(self._run):
            packet = start // self._first.frames
            self._run_start, self._run = packet * self._first.frames, self._decode_run(packet)
        return self._run[start - self._run_start :][:count].copy()

    def _read_info(self, start: int) -> None:
        """Takes the length and the encoder's padding from a Xing or LAME header, if present."""
        info = self._source.read(start, self._first.size)[self._first.header_bytes :]
        if info[:4] not in (b"Xing", b"Info"):
            return
        self._unindexed = start + self._first.size
        flags, packets, size = struct.unpack_from(">III", info, 4)
        lame = info[8 + sum(n for bit, n in enumerate((4, 4, 100, 4)) if flags >> bit & 1) :]
        delay, padding = divmod(int.from_bytes(lame[21:24]), 1 << 12)
        if any(lame[:1]):
            self._delay = delay + _DECODER_DELAY
        if flags & 3 != 3 or not packets or not size:
            return
        if size > self._source.size:
            raise self._source.damaged(f"it holds {self._source.size:,} of its {size:,} bytes")
        # More sound may have been joined on since the header was written.
        if not find_packets(self._source, start + size):
            trimmed = self._delay + max(0, padding - _DECODER_DELAY)
            self.frames = max(0, packets * self._first.frames - trimmed)

    def _index_up_to(self, packets: int) -> None:
        while len(self._offsets) < packets and self._unindexed is not None:
            base, at = self._unindexed, 0
            block = self._source.read(base, _SCAN_BYTES)
            while (packet := _packet(block[at : at + 4])) and at + packet.size <= len(block):
                if packet.form != self._first.form:
                    break
                self._offsets.append(base + at)
                self._sizes.append(packet.size)
                at += packet.size
            self._unindexed = base + at if at else self._resync(base)

    def _resync(self, offset: int) -> int | None:
        """Where the packets go on after a tag or damage at `offset`."""
        found = find_packets(self._source, offset)
        if found and found[1].form != self._first.form:
            raise self._source.unsupported("an MP3 whose rate or channels change midway")
        return found[0] if found and found[0] > offset else None

    def _decode_run(self, first: int) -> Samples:
        self._index_up_to(first + _RUN_PACKETS)
        end = min(first + _RUN_PACKETS, len(self._offsets))
        run = np.zeros((max(0, end - first) * self._first.frames, len(self.speakers)), np.float32)
        if end <= first:
            return run
        lead, borrowed = max(0, first - _OVERLAP_PACKETS), 0
        while lead > 0 and borrowed < _RESERVOIR_BYTES:
            lead -= 1
            borrowed += self._sizes[lead] - self._first.header_bytes - 2  # Less a checksum.
        base = self._offsets[lead]
        block = self._source.read(base, self._offsets[end - 1] + self._sizes[end - 1] - base)
        spans = zip(self._offsets[lead:end], self._sizes[lead:end], strict=True)
        packets = b"".join(block[offset - base : offset - base + size] for offset, size in spans)
        try:
            reader = LibraryReader(Source(packets), lib.ma_encoding_format_mp3, None)
        except DecodeError:
            raise self._source.damaged("part of it cannot be decoded") from None
        # Packets that borrow from before `lead` give nothing, so count from the end.
        decoded = reader.read(0, (end - lead) * self._first.frames)[-len(run) :]
        run[len(run) - len(decoded) :] = decoded
        return run
