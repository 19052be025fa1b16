"""Tells a file's format by its content, and opens the reader for it."""

import re
import struct

from ssaudio.errors import DecodeError
from ssaudio.media.formats.mp3 import Mp3Reader, find_packets
from ssaudio.media.formats.pcm import open_aiff, open_wav
from ssaudio.media.formats.source import Reader, Source
from ssaudio.media.formats.xiph import open_flac, open_ogg

_READABLE = {
    rb"(RIFF|RIFX|RF64|BW64)....WAVE": open_wav,
    rb"FORM....AIF[FC]": open_aiff,
    rb"fLaC": open_flac,
    rb"OggS": open_ogg,
}
_UNREADABLE = {
    rb"....ftyp": "M4A or MP4",
    rb"\xff[\xf0\xf1\xf8\xf9]": "AAC",
    rb"\xff[\xf4\xf5\xfc\xfd]": "MP2",
    rb"\x1a\x45\xdf\xa3": "WebM or Matroska",
    rb"\x30\x26\xb2\x75": "WMA",
    rb"RIFF....AVI |FLV": "a video",
    rb"riff": "Wave64",
    rb"caff": "CAF",
    rb"MThd": "MIDI",
    rb"Extended Module|IMPM": "a tracker module",
}


def open_reader(source: Source) -> Reader:
    if source.size == 0:
        raise DecodeError(f"{source.name} is empty")
    try:
        return _open_by_content(source)
    except struct.error:
        raise source.damaged("a header is incomplete") from None


def _open_by_content(source: Source) -> Reader:
    start = source.after_id3_tags(0)
    head = source.read(start, 32)
    for signature, open_format in _READABLE.items():
        if re.match(signature, head, re.DOTALL):
            return open_format(source, start)
    for signature, kind in _UNREADABLE.items():
        if re.match(signature, head, re.DOTALL):
            raise source.unsupported(kind)
    if head.startswith(b"version https://git-lfs"):
        raise DecodeError(f"{source.name} is a Git LFS pointer, not audio. Run `git lfs pull`.")
    if found := find_packets(source, start):
        return Mp3Reader(source, *found)
    raise DecodeError(f"{source.name} is not a WAV, AIFF, FLAC, MP3 or Ogg Vorbis file")
