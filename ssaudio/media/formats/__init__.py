"""Tells a file's format by its content.

The libraries do the decoding. What is parsed in this folder is there for a fault of theirs, which
each module names, or to tell the user what a file is.
"""

import re
import struct
from collections.abc import Callable

from ssaudio.errors import DecodeError
from ssaudio.media.file import FileBytes
from ssaudio.media.formats.chunks import describe_aiff, describe_wav
from ssaudio.media.formats.encoding import Encoding
from ssaudio.media.formats.mpeg import after_id3_tags, describe_mpeg
from ssaudio.media.formats.xiph import describe_flac, describe_ogg

_READABLE: dict[bytes, Callable[[FileBytes, int], Encoding]] = {
    rb"(RIFF|RIFX|RF64|BW64)....WAVE": describe_wav,
    rb"FORM....AIF[FC]": describe_aiff,
    rb"fLaC": describe_flac,
    rb"OggS": describe_ogg,
    rb"riff|caff.{24}(lpcm|ulaw|alaw)|\.snd": lambda file, start: Encoding(range(start, file.size)),
}
_UNREADABLE = {
    rb"....ftyp": "M4A or MP4",
    rb"\xff[\xf0\xf1\xf8\xf9]": "AAC",
    rb"\x1a\x45\xdf\xa3": "WebM or Matroska",
    rb"\x30\x26\xb2\x75": "WMA",
    rb"RIFF....AVI |FLV": "a video",
    rb"caff": "a compressed CAF",
    rb"MThd|RIFF....RMID": "MIDI",
    rb"Extended Module|IMPM|.{44}SCRM|.{1080}(M[.!]K[.!]|FLT[48]|\dCHN)": "a tracker module",
}


def describe(file: FileBytes) -> Encoding:
    """Returns how a file is to be read, or raises why it cannot be."""
    if file.size == 0:
        raise DecodeError(f"{file.name} is empty")
    try:
        return _describe_by_content(file)
    except (struct.error, IndexError):
        raise file.damaged("a header is incomplete") from None


def _describe_by_content(file: FileBytes) -> Encoding:
    start = after_id3_tags(file, 0)
    head = file.read(start, 1084)
    for signature, describe_format in _READABLE.items():
        if re.match(signature, head, re.DOTALL):
            return describe_format(file, start)
    for signature, kind in _UNREADABLE.items():
        if re.match(signature, head, re.DOTALL):
            raise file.unsupported(kind)
    if head.startswith(b"version https://git-lfs"):
        raise DecodeError(f"{file.name} is a Git LFS pointer, not audio. Run `git lfs pull`.")
    if encoding := describe_mpeg(file, range(start, file.size)):
        return encoding
    raise DecodeError(f"{file.name} is not a WAV, AIFF, FLAC, MP3, Ogg Vorbis or Opus file")
