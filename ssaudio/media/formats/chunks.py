"""WAV and AIFF.

libsndfile finds no sound in a WAV whose size was left at 0 or whose writer did not pad an odd
chunk, guesses the length of MP3 in a WAV, misreads an AIFF's speakers, and says nothing of a file
that is cut off.
"""

import struct
from collections.abc import Iterator
from itertools import islice

from ssaudio.media.file import FileBytes
from ssaudio.media.formats.encoding import Encoding, warn_of_cut
from ssaudio.media.formats.mpeg import describe_mpeg
from ssaudio.media.speakers import layout

_MAX_CHUNKS = 1024
_MAX_CUES, _MAX_LABEL_BYTES = 4096, 4096
_WAV_PLAIN, _WAV_MPEG = (1, 3, 6, 7, 0xFFFE), (0x50, 0x55)
_WAV_COMPRESSED = (2, 0x11, 0x31)  # two kinds of ADPCM, and GSM
# What recorders and pipes put for a size that they do not know yet. SoX rounds to whole frames.
_UNKNOWN_SIZES = (0, 0x7FFF0000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF)
_SOX_UNKNOWN_SIZES = (0x7F000000, 0x7FFFF000)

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


def describe_wav(file: FileBytes, start: int) -> Encoding:
    """Gives libsndfile a plain header in place of the file's own."""
    order = ">" if file.read(start, 4) == b"RIFX" else "<"
    chunks = _find_chunks(file, start, order, b"fmt ", b"data")
    data = chunks[b"data"]
    if b"ds64" in chunks and len(data) == 0xFFFFFFFF:
        (size,) = struct.unpack("<8xq", file.read(chunks[b"ds64"].start, 16))
        data = range(data.start, data.start + max(0, size))
    data = _samples_present(file, data, order)

    form = file.read(chunks[b"fmt "].start, min(len(chunks[b"fmt "]), 1024))
    (tag,) = struct.unpack_from(order + "H", form)
    if tag in _WAV_MPEG and (encoding := describe_mpeg(file, data)):
        return encoding
    if tag not in _WAV_PLAIN + _WAV_COMPRESSED:
        raise file.unsupported(f"a compressed WAV (format 0x{tag:04X})")

    form += bytes(len(form) % 2)
    size = min(len(data), 0xFFFFFFFF)
    header = struct.pack(f"{order}4sI{len(form)}s4sI", b"fmt ", len(form), form, b"data", size)
    mark = b"RIFX" if order == ">" else b"RIFF"
    if size < len(data):
        mark, header = b"RF64", struct.pack("<4sI8xq12x", b"ds64", 28, len(data)) + header
    header = mark + b"\xff\xff\xff\xffWAVE" + header
    encoding = Encoding(data, header, effort=1 if tag in _WAV_PLAIN else 8)
    if len(sampler := chunks.get(b"smpl", range(0))) >= 60 and sampler.stop <= file.size:
        loops, first, last = struct.unpack(order + "28xI12xII", file.read(sampler.start, 52))
        if loops and last:
            encoding.tags = {b"LOOPSTART": b"%d" % first, b"LOOPEND": b"%d" % (last + 1)}
    if b"cue " in chunks:
        encoding.cues = _read_cues(file, start, order, chunks[b"cue "])
    return encoding


def _read_cues(file: FileBytes, start: int, order: str, cues: range) -> list[tuple[int, str]]:
    """Returns a WAV's cue points, with their labels or else their notes."""
    texts: dict[tuple[bytes, bytes], str] = {}
    for name, body in islice(_walk_chunks(file, start + 12, order), _MAX_CHUNKS):
        if name.upper() == b"LIST" and file.read(body.start, 4) == b"adtl":
            for kind, entry in islice(_walk_chunks(file, body.start + 4, order), 4 * _MAX_CUES):
                if entry.stop > body.stop + 1:
                    break
                data = file.read(entry.start, min(len(entry), _MAX_LABEL_BYTES))
                texts[kind, data[:4]] = _label(data[4:].partition(b"\0")[0])
    points = file.read(cues.start + 4, min(len(cues) - 4, 24 * _MAX_CUES))
    return [
        (frame, texts.get((b"labl", id)) or texts.get((b"note", id), ""))
        for id, frame in struct.iter_unpack(order + "4s16xI", points[: len(points) // 24 * 24])
    ]


def _label(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:  # the format names no encoding, and Windows editors use their own
        return data.decode("cp1252", "replace")


def describe_aiff(file: FileBytes, start: int) -> Encoding:
    chunks = _find_chunks(file, start, ">", b"COMM", b"SSND")
    _samples_present(file, chunks[b"SSND"], ">")
    encoding = Encoding(range(start, file.size), effort=2)
    if b"CHAN" in chunks:
        tag, count, mask = struct.unpack(">HHI", file.read(chunks[b"CHAN"].start, 8))
        encoding.speakers = lambda n: (count == n and _AIFF_LAYOUTS.get(tag)) or layout(n, mask)
    return encoding


def _find_chunks(file: FileBytes, start: int, order: str, *needed: bytes) -> dict[bytes, range]:
    """Returns the bytes that each chunk claims, by name."""
    chunks: dict[bytes, range] = {}
    for name, body in islice(_walk_chunks(file, start + 12, order), _MAX_CHUNKS):
        chunks.setdefault(name, body)
    for name in needed:
        if name not in chunks:
            raise file.damaged(f"it has no {name.decode().strip()} chunk")
    return chunks


def _walk_chunks(file: FileBytes, offset: int, order: str) -> Iterator[tuple[bytes, range]]:
    while offset + 8 <= file.size:
        name, size = struct.unpack(order + "4sI", file.read(offset, 8))
        yield name, range(offset + 8, offset + 8 + size)
        offset += 8 + size
        if size % 2 and not file.read(offset, 1).isalpha():  # Not every writer pads.
            offset += 1


def _samples_present(file: FileBytes, claimed: range, order: str) -> range:
    """Returns the bytes that hold samples: those claimed or, failing that, all the rest."""
    size = len(claimed)
    if size and claimed.stop <= file.size:
        return claimed
    if size == 0:
        name, body = next(_walk_chunks(file, claimed.start, order), (b"", claimed))
        if name.strip().isalnum() and body.stop <= file.size:  # Tags follow: it is just empty.
            return claimed
    present = range(claimed.start, max(claimed.start, file.size))
    is_open = size in _UNKNOWN_SIZES or any(0 <= mark - size < 64 for mark in _SOX_UNKNOWN_SIZES)
    if present and not is_open:
        warn_of_cut(file, len(present), size)
    return present
