"""MP3 and MP2. ("Packet" stands for the standard's "frame".)

libsndfile does not look for the first packet. It ends a file at the length in its Xing header
though more has been joined on, and with no such header at a guess that can be half the truth. So it
is shown the bare packets, and the length and padding are read here. After a seek it lacks the bytes
that a packet borrows from earlier ones.
"""

import re
import struct
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ssaudio.media.file import FileBytes
from ssaudio.media.formats.encoding import Encoding, warn_of_cut

_SYNC = re.compile(rb"\xff[\xe2\xe3\xf2-\xf5\xfa-\xfd]")  # layers II and III
_LOOP_TAG = re.compile(rb"TXXX.{6}[\0\3](LOOP[A-Z_-]+)\0([\d:.]+)", re.DOTALL | re.IGNORECASE)
_MP3_KBPS = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_MP2_KBPS = (32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384)
_LOW_RATE_KBPS = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
_DECODER_DELAY = 529
_SCAN_BYTES = 1 << 16
_ID3_HEADER_BYTES = 10
_PREROLL = 96 * 576  # at the lowest bit rate, a packet may borrow from 85 others


class _Packet(NamedTuple):
    size: int
    header_bytes: int
    frames: int
    form: tuple[int, int]  # sample rate and channels


def describe_mpeg(file: FileBytes, body: range) -> Encoding | None:
    """Returns None if there are no packets near the start of `body`."""
    if not (found := next(_packets(file, body.start, body.stop), None)):
        return None
    start, first = found
    end = body.stop
    for offset, packet in _packets(file, max(start, end - _SCAN_BYTES // 4), body.stop):
        if packet.form != first.form:
            raise file.unsupported("an MP3 whose rate or channels change midway")
        end = offset + packet.size
    encoding = Encoding(
        range(start, end), frames=0, effort=3, overstates_size=True, preroll=_PREROLL
    )
    tags = _LOOP_TAG.findall(file.read(0, min(start, _SCAN_BYTES)))
    encoding.tags = {name.upper(): value for name, value in tags}

    info = file.read(start, first.size)[first.header_bytes :]
    if info[:4] not in (b"Xing", b"Info"):
        return encoding
    encoding.body = encoding.body[first.size :]
    flags, packets, size = struct.unpack_from(">III", info, 4)
    lame = info[8 + sum(n for bit, n in enumerate((4, 4, 100, 4)) if flags >> bit & 1) :]
    delay, padding = divmod(int.from_bytes(lame[21:24]), 1 << 12)
    encoding.padding = delay + _DECODER_DELAY if any(lame[:1]) else 0
    if flags & 3 == 3 and size > file.size:
        warn_of_cut(file, end - start, size)
    elif flags & 3 == 3 and size and not any(_packets(file, start + size, end)):
        trimmed = encoding.padding + max(0, padding - _DECODER_DELAY)
        encoding.frames = max(0, packets * first.frames - trimmed)
    return encoding


def after_id3_tags(file: FileBytes, offset: int) -> int:
    """Returns where the ID3v2 tags that start at `offset` end."""
    while (header := file.read(offset, _ID3_HEADER_BYTES)).startswith(b"ID3"):
        size = 0
        for byte in header[6:]:
            size = size << 7 | byte & 0x7F
        has_footer = int.from_bytes(header[5:6]) & 0x10
        offset += size + _ID3_HEADER_BYTES * (2 if has_footer else 1)
    return offset


def _packets(file: FileBytes, offset: int, end: int) -> Iterator[tuple[int, _Packet]]:
    """Yields the packets near `offset` that lie in a row, as they never do by chance."""
    offset = after_id3_tags(file, offset)
    block, at = file.read(offset, min(_SCAN_BYTES, end - offset)), 0
    while sync := _SYNC.search(block, at):
        row: list[tuple[int, _Packet]] = []
        at = sync.start()
        while (packet := _packet(block[at : at + 4])) and at + packet.size <= len(block):
            if row and packet.form != row[0][1].form:
                break
            row.append((offset + at, packet))
            at += packet.size
        if len(row) >= 4 or (len(row) > 1 and block[at : at + 3] in (b"", b"TAG", b"APE")):
            yield from row
        else:
            at = sync.start() + 1


@lru_cache(maxsize=1024)
def _packet(header: bytes) -> _Packet | None:
    if len(header) < 4 or not _SYNC.match(header):
        return None
    version, bitrate, rate = header[1] >> 3 & 3, header[2] >> 4, header[2] >> 2 & 3
    if bitrate in (0, 15) or rate == 3:
        return None
    sample_rate = (44100, 48000, 32000)[rate] // {3: 1, 2: 2, 0: 4}[version]
    channels, is_mp2 = 1 if header[3] >> 6 == 3 else 2, header[1] & 4
    frames = 1152 if version == 3 or is_mp2 else 576
    kbps = _LOW_RATE_KBPS if version != 3 else _MP2_KBPS if is_mp2 else _MP3_KBPS
    side_bytes = (17, 32) if version == 3 else (9, 17)
    size = frames * 125 * kbps[bitrate - 1] // sample_rate + (header[2] >> 1 & 1)
    return _Packet(size, 4 + side_bytes[channels - 1], frames, (sample_rate, channels))
