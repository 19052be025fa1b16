"""FLAC and Ogg: what their headers say, and what must be refused before miniaudio misreads it."""

import re
import struct
import zlib
from typing import NamedTuple

from _miniaudio import ffi, lib

from ssaudio.media.formats.library import EMPTY_FIRST_READS, LibraryReader
from ssaudio.media.formats.source import Reader, Samples, Source

_FLAC_COMMENTS = 4
_FLAC_MAX_BLOCKS = 1024
_FLAC_MASK = re.compile(rb"WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x([0-9a-f]+)", re.IGNORECASE)

_OGG_FIRST_PAGE = 2
_OGG_MAX_PAGE_BYTES = 27 + 255 + 255 * 255
_OGG_CODECS = {b"OpusHead": "Opus", b"Speex": "Speex", b"\x80theora": "a video"}
_VORBIS_MAX_BLOCK = 8192
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class _Page(NamedTuple):
    flags: int
    last_frame: int  # Ogg's granule position: -1 if no packet ends on the page.
    stream: int
    body: range


def open_flac(source: Source, start: int) -> Reader:
    frames, mask = _flac_frames(source, start), 0
    offset = start + 4
    for _ in range(_FLAC_MAX_BLOCKS):
        (word,) = struct.unpack(">I", source.read(offset, 4))
        is_last, kind, size = word >> 31, word >> 24 & 0x7F, word & 0xFFFFFF
        if kind == _FLAC_COMMENTS and (found := _FLAC_MASK.search(source.read(offset + 4, size))):
            mask = int(found[1], 16)
        if is_last:
            break
        offset += 4 + size
    reader = LibraryReader(source, lib.ma_encoding_format_flac, frames, mask)
    if frames and not len(reader.read(frames - 1, 1)):  # Better now than in mid-stream.
        raise source.damaged(f"it ends before the {frames:,} frames it claims")
    return reader


def _flac_frames(source: Source, start: int) -> int | None:
    (word,) = struct.unpack(">Q", source.read(start + 18, 8))
    return int(word % 2**36) or None


def open_ogg(source: Source, start: int) -> Reader:
    first = _page(source, start)
    header = source.read(first.body.start, 16)
    for signature, codec in _OGG_CODECS.items():
        if header.startswith(signature):
            raise source.unsupported(f"{codec} in an Ogg file")
    last = _last_page(source)
    if last.stream != first.stream or _page(source, first.body.stop).flags & _OGG_FIRST_PAGE:
        raise source.unsupported("an Ogg file of several streams (a video, or joined tracks)")
    if header.startswith(b"\x7fFLAC"):
        frames = _flac_frames(source, first.body.start + 9)
        return LibraryReader(source, lib.ma_encoding_format_flac, frames)
    if not header.startswith(b"\x01vorbis"):
        raise source.unsupported("an Ogg file that is not Vorbis")
    (channels,) = struct.unpack_from("B", header, 11)
    if channels > 2:  # miniaudio decodes these to loud noise.
        raise source.unsupported("surround Vorbis", "stereo Vorbis, or to FLAC")
    return _VorbisReader(source, first, last)


def _page(source: Source, offset: int) -> _Page:
    header = source.read(offset, 27).ljust(27)
    mark, flags, last_frame, stream, segments = struct.unpack("<5sBqI8xB", header)
    body = offset + 27 + segments
    end = body + sum(source.read(offset + 27, segments))
    if mark != b"OggS\0" or end > source.size:
        raise source.damaged("one of its Ogg pages is incomplete")
    # miniaudio checks no page, and a damaged header can crash it.
    if not _checksum_holds(source.read(offset, end - offset)):
        raise source.damaged("one of its Ogg pages fails its checksum")
    return _Page(flags, last_frame, stream, range(body, end))


def _checksum_holds(page: bytes) -> bool:
    """Ogg's CRC is zlib's with the bits of each byte mirrored, and with no inversions."""
    page = page.translate(_MIRRORED)
    checksum = zlib.crc32(page[:22] + bytes(4) + page[26:], 0xFFFFFFFF) ^ 0xFFFFFFFF
    return checksum == int.from_bytes(page[22:26])


def _last_page(source: Source) -> _Page:
    offset = max(0, source.size - 2 * _OGG_MAX_PAGE_BYTES)
    found = source.read(offset, source.size).rfind(b"OggS\0")
    return _page(source, offset + max(0, found))


class _VorbisReader(LibraryReader):
    def __init__(self, source: Source, first: _Page, last: _Page) -> None:
        page = first
        while page.last_frame <= 0 and page != last:
            page = _page(source, page.body.stop)
        self._checked, self._last = page, last
        # A piece cut from a longer stream keeps its frame numbers, and no header gives the first.
        # So decode the first page of sound, and count back from the number at its end.
        decoded, ahead = _decode_through(source, page)
        first_frame = page.last_frame + (0 if page == last else ahead) - decoded
        super().__init__(
            source,
            lib.ma_encoding_format_vorbis,
            last.last_frame - first_frame if last.last_frame >= page.last_frame else None,
            first_frame=first_frame,
            seekable_from=decoded + _VORBIS_MAX_BLOCK,  # Until then miniaudio counts from 0.
        )

    def read(self, start: int, count: int) -> Samples:
        """Checks pages as they come, since damage decodes to noise. A far seek outruns that."""
        first = start + self._first_frame
        if first <= self._checked.last_frame:
            while self._checked.last_frame < first + count and self._checked != self._last:
                self._checked = _page(self._source, self._checked.body.stop)
        return super().read(start, count)


def _decode_through(source: Source, page: _Page) -> tuple[int, int]:
    """How many frames come out up to the end of `page`, and how many lie past its number."""
    head = source.read(0, page.body.stop)
    vorbis = lib.stb_vorbis_open_memory(head, len(head), ffi.NULL, ffi.NULL)
    if not vorbis:
        raise source.damaged("its header cannot be decoded")
    decoded, empty_reads, scratch = 0, 0, ffi.new("short[]", _VORBIS_MAX_BLOCK)
    while empty_reads < EMPTY_FIRST_READS:
        count = lib.stb_vorbis_get_frame_short_interleaved(vorbis, 1, scratch, len(scratch))
        decoded += count
        empty_reads += count == 0
    reached = lib.stb_vorbis_get_sample_offset(vorbis)
    lib.stb_vorbis_close(vorbis)
    return decoded, (reached - page.last_frame) % 2**32  # The decoder counts in 32 bits.
