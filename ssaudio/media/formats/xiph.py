"""FLAC and Ogg.

Neither library gives their tags, or notices that a file is cut off or has another joined on. Only
the ends are searched for a join here: one further in leaves more than that unread by the decoder.
libsndfile's seeks in Vorbis go astray over a short way forward, and into the last page.
"""

import re
import struct
from typing import NamedTuple

from ssaudio.media.file import FileBytes
from ssaudio.media.formats.encoding import Encoding
from ssaudio.media.libraries import flac_library
from ssaudio.media.speakers import layout, vorbis_layout

_FLAC_SIGNATURE = rb"fLaC[\0\x80]\0\0\x22"  # up to the size of its first header
_FLAC_COMMENTS = 4
_FLAC_MAX_BLOCKS = 1024
_FLAC_SYNC = re.compile(rb"\xff[\xf8\xf9]")
_FLAC_BLOCK_FRAMES = (0, 192, 576, 1152, 2304, 4608, 0, 0, *(256 << n for n in range(8)))

_OGG_FIRST_PAGE = 2
_OGG_SIGNATURE = b"OggS\0\2" + bytes(8)  # a first page, at frame 0
_OGG_MAX_PAGE_BYTES = 27 + 255 + 255 * 255
_OGG_COMMENTS = re.compile(rb"\x03vorbis|OpusTags|^[\x04\x84]...", re.DOTALL)
_OGG_UNREADABLE = {b"Speex": "Speex", b"\x80theora": "a video"}
_VORBIS_MAX_BLOCK = 8192


class _Block(NamedTuple):
    form: tuple[int, int, int]  # the codes for its sample rate, channels and bits
    frames: range


class _Page(NamedTuple):
    flags: int
    last_frame: int  # Ogg's granule position: -1 if no packet ends on the page
    stream: int
    body: range


def describe_flac(file: FileBytes, start: int) -> Encoding:
    """Gives miniaudio a header with the true length, without which it cannot seek."""
    offset, tags = start + 4, {}
    for _ in range(_FLAC_MAX_BLOCKS):
        (word,) = struct.unpack(">I", file.read(offset, 4))
        is_last, kind, size = word >> 31, word >> 24 & 0x7F, word & 0xFFFFFF
        if kind == _FLAC_COMMENTS:
            tags = _tags(file.read(offset + 4, size))
        offset += 4 + size
        if is_last:
            break
    info = bytearray(file.read(start + 8, 34))
    block_frames, word = struct.unpack_from(">2xH6xQ", info)
    body, (numbered, margin) = range(offset, file.size), _flac_frames(file, offset, block_frames)
    frames, claimed = len(numbered), word % 2**36
    if claimed not in (0, frames):
        if file.holds(_FLAC_SIGNATURE, body):
            raise file.joined()
        raise file.damaged(f"its blocks end at frame {frames:,}, and it claims {claimed:,}")
    struct.pack_into(">Q", info, 10, word >> 36 << 36 | frames % 2**36)
    encoding = _flac_encoding(body, b"fLaC\x80\0\0\x22" + info, frames, tags)
    encoding.unseekable_tail = frames if numbered.start else 0  # a piece of a longer stream
    return _alone(file, encoding, _FLAC_SIGNATURE, margin)


def _alone(file: FileBytes, encoding: Encoding, signature: bytes, margin: int) -> Encoding:
    """Returns the encoding, unless another file starts within `margin` of either end."""
    body, encoding.signature, encoding.margin = encoding.body[1:], signature, margin
    if file.holds(signature, body[:margin]) or file.holds(signature, body[margin:][-margin:]):
        raise file.joined()
    return encoding


def _flac_encoding(body: range, header: bytes, frames: int, tags: dict[bytes, bytes]) -> Encoding:
    found = re.match(rb"0[xX]([0-9a-fA-F]+)", tags.get(b"WAVEFORMATEXTENSIBLE_CHANNEL_MASK", b""))
    mask = int(found[1], 16) if found else 0
    return Encoding(body, header, flac_library, frames, 0, lambda n: layout(n, mask), tags, 3)


def _flac_frames(file: FileBytes, start: int, block_frames: int) -> tuple[range, int]:
    """Returns its frames as the blocks number them, and how many bytes hold the last blocks."""
    if not (first := _flac_block(file.read(start, 16), block_frames)):
        raise file.damaged("no sound follows its header")
    for size in (1 << 15, 1 << 17, 1 << 22):  # a block, or a tag after it, may be large
        tail = file.read(max(start, file.size - size), size)
        heads = [tail[sync.start() : sync.start() + 16] for sync in _FLAC_SYNC.finditer(tail)]
        blocks = [block for head in heads if (block := _flac_block(head, block_frames))]
        # Sound can look like a block's header, but not like that of the next block as well.
        starts = {(block.form, block.frames.start) for block in blocks}
        sure = [first] if len(tail) == file.size - start else []
        sure += [block for block in blocks if (block.form, block.frames.stop) in starts]
        if sure:
            break
    if not sure:
        raise file.damaged("its last blocks cannot be found")
    if any(block.form != first.form for block in sure):
        raise file.unsupported("a FLAC whose rate, channels or bits change midway")
    last = sure[-1]
    last = next(
        (b for b in blocks if (b.form, b.frames.start) == (last.form, last.frames.stop)), last
    )
    return range(first.frames.start, last.frames.stop), size


def _flac_block(head: bytes, usual_frames: int) -> _Block | None:
    """Reads a block's header, or returns None if these bytes are not one."""
    if not _FLAC_SYNC.match(head):
        return None
    head = head.ljust(16, b"\0")
    size_code, rate_code = divmod(head[2], 16)
    length = 8 - (head[4] ^ 0xFF).bit_length()  # its number is coded as UTF-8 is
    number, at = head[4] & 0x7F >> length, 4 + min(max(length, 1), 7)
    for byte in head[5:at]:
        number = number << 6 | byte & 0x3F
    size_bytes = {6: 1, 7: 2}.get(size_code, 0)
    frames = _FLAC_BLOCK_FRAMES[size_code] or int.from_bytes(head[at : at + size_bytes]) + 1
    checksum = 0
    for byte in head[: at + size_bytes + {12: 1, 13: 2, 14: 2}.get(rate_code, 0) + 1]:
        checksum ^= byte
        for _ in range(8):
            checksum = checksum << 1 ^ (0x107 if checksum & 0x80 else 0)
    start = number if head[1] & 1 else number * usual_frames
    form = rate_code, head[3] >> 4 if head[3] < 0x80 else 1, head[3] & 15
    return None if checksum else _Block(form, range(start, start + frames))


def describe_ogg(file: FileBytes, start: int) -> Encoding:
    return _alone(file, _ogg_encoding(file, start), _OGG_SIGNATURE, _OGG_MAX_PAGE_BYTES)


def _ogg_encoding(file: FileBytes, start: int) -> Encoding:
    first = _page(file, start)
    head = file.read(first.body.start, 64)
    for signature, codec in _OGG_UNREADABLE.items():
        if head.startswith(signature):
            raise file.unsupported(f"{codec} in an Ogg file")
    offset = max(start, file.size - 3 * _OGG_MAX_PAGE_BYTES)
    tail = [offset + mark.start() for mark in re.finditer(b"OggS\0", file.read(offset, file.size))]
    last, page = _page(file, tail[-1]), _page(file, first.body.stop)
    if last.stream != first.stream or page.flags & _OGG_FIRST_PAGE:
        raise file.unsupported("an Ogg file of several streams (a video, or joined tracks)")

    headers = bytearray()
    while page.last_frame <= 0 and page != last:
        headers += file.read(page.body.start, len(page.body))
        page = _page(file, page.body.stop)
    tags = _tags(bytes(headers[found.end() :])) if (found := _OGG_COMMENTS.search(headers)) else {}

    body = range(start, last.body.stop)
    if head.startswith(b"\x7fFLAC"):
        encoding = _flac_encoding(body, b"", max(0, last.last_frame), tags)
        encoding.unseekable_tail = 0 if int.from_bytes(head[30:35]) % 2**36 else last.last_frame
        return encoding
    if head.startswith(b"OpusHead"):
        return Encoding(body, speakers=vorbis_layout, tags=tags, effort=12)
    if not head.startswith(b"\x01vorbis"):
        raise file.unsupported("an Ogg file that is not Vorbis, Opus or FLAC")
    ends = (_page(file, mark).last_frame for mark in reversed(tail[:-1]))
    last_page = last.last_frame - next((end for end in ends if end >= 0), 0)
    unseekable = last_page + _VORBIS_MAX_BLOCK
    return Encoding(
        body, speakers=vorbis_layout, tags=tags, effort=5, near=2.5, unseekable_tail=unseekable
    )


def _page(file: FileBytes, offset: int) -> _Page:
    header = file.read(offset, 27 + 255).ljust(27)
    mark, flags, last_frame, stream, segments = struct.unpack_from("<5sBqI8xB", header)
    body = offset + 27 + segments
    end = body + sum(header[27 : 27 + segments])
    if mark != b"OggS\0" or end > file.size:
        raise file.damaged("one of its Ogg pages is incomplete")
    return _Page(flags, last_frame, stream, range(body, end))


def _tags(comments: bytes) -> dict[bytes, bytes]:
    """Reads Vorbis comments, as far as they are whole, and only the start of a picture."""
    at, tags = 4 + int.from_bytes(comments[:4], "little"), {}
    count = int.from_bytes(comments[at : at + 4], "little")
    at += 4
    for _ in range(min(count, len(comments) // 4)):
        size = int.from_bytes(comments[at : at + 4], "little")
        name, _, value = comments[at + 4 : at + 4 + min(size, 100)].partition(b"=")
        tags[name.upper()] = value
        at += 4 + size
    return tags
