"""The bytes of an audio file, on disk or in memory.

Files are reached through C, since each of Python's own calls for them gives up the GIL, and beside
a busy thread would wait 5 ms to get it back.
"""

import copy
import os
import re
import sys
import time
from pathlib import Path
from typing import BinaryIO

from ssaudio.errors import DecodeError
from ssaudio.native import Struct, ffi, lib

AudioFile = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO

_PATH_ENCODING = "utf-16-le" if sys.platform == "win32" else sys.getfilesystemencoding()
_PATH_ERRORS = sys.getfilesystemencodeerrors()
_CLOCK_TICK_NS = 50_000_000  # a file that is saved twice within this may keep its time
_SMALL_BYTES = 1 << 20


class FileBytes:
    """Reads one version of a file. A small one, or a file object, is read into memory at once."""

    def __init__(self, file: AudioFile, name: str | None = None) -> None:
        self.handle = handle = ffi.new("file_bytes *")
        self.data = b""  # all of it, or none
        self._path: Struct = None
        if isinstance(file, str | os.PathLike):
            self.name, self._full_name = name or os.fsdecode(file), absolute(file)
            path = ffi.new("char[]", f"{self._full_name}\0".encode(_PATH_ENCODING, _PATH_ERRORS))
            if "\0" not in self._full_name and lib.file_examine(
                path, ffi.addressof(handle, "stamp")
            ):
                self._path = handle.path = path
            else:
                self.data = Path(file).read_bytes()  # raises what is wrong, or reads a pipe
        else:
            own_name = getattr(file, "name", None)
            self.name = name or (own_name if isinstance(own_name, str) else "the audio data")
            self.data = _contents(file)
        self.size: int = handle.stamp.size if self._path else len(self.data)
        if self._path and self.size <= _SMALL_BYTES:
            self.data, handle.path = self.read(0, self.size), ffi.NULL
        handle.data = ffi.from_buffer(self.data)
        just_saved = abs(time.time_ns() - handle.stamp.modified) < _CLOCK_TICK_NS
        self._hash = hash(self.data) if just_saved else None

    def read(self, offset: int, size: int) -> bytes:
        """Returns up to `size` bytes. Both numbers may come from a damaged header."""
        if self.data:
            return self.data[offset : offset + max(0, size)]
        out = ffi.new("char[]", size := max(0, min(size, self.size - offset)))
        if size and not lib.file_read(self.handle, lib.FILE_NOT_HELD, offset, out, size):
            raise self.gone()
        return bytes(ffi.buffer(out))

    def holds(self, signature: bytes, part: range) -> bool:
        """Returns True if a pattern of up to 16 bytes starts anywhere in a part of it."""
        pieces = (part[at : at + _SMALL_BYTES] for at in range(0, len(part), _SMALL_BYTES))
        return any(re.search(signature, self.read(p.start, len(p) + 16)) for p in pieces)

    def is_replaced(self) -> bool:
        """Returns True if another version has been saved. A file that has gone is not replaced."""
        now = ffi.new("file_stamp *")
        if self._path is None or not lib.file_examine(self._path, now):
            return False
        if ffi.buffer(now) != ffi.buffer(ffi.addressof(self.handle, "stamp")):
            return True
        if self._hash is not None:
            again = FileBytes(self._full_name)
            if hash(again.data) != self._hash:
                return True
            self._hash = again._hash
        return False

    def is_readable(self) -> bool:
        """Returns True if this version is still there to be read."""
        return bool(lib.file_read(self.handle, lib.FILE_NOT_HELD, 0, ffi.new("char[1]"), 0))

    def emptied(self) -> "FileBytes":
        """Returns a copy that holds no bytes of a file on disk, and serves only `is_replaced`."""
        empty = copy.copy(self)
        empty.data = b"" if self._path else self.data
        return empty

    def gone(self) -> DecodeError:
        return DecodeError(f"{self.name} was changed or removed while it was being read")

    def damaged(self, cause: str) -> DecodeError:
        return DecodeError(f"{self.name} is damaged or cut off: {cause}. Export or copy it again.")

    def joined(self) -> DecodeError:
        return DecodeError(
            f"{self.name} is several files joined end to end, which ssaudio cannot read. "
            "Join their sound with an audio editor, or queue them one by one."
        )

    def unsupported(self, kind: str) -> DecodeError:
        return DecodeError(
            f"{self.name} is {kind}, which ssaudio cannot read. "
            "Convert it to WAV, FLAC, MP3, Ogg Vorbis or Opus."
        )


def absolute(path: str | os.PathLike[str]) -> str:
    """Returns a path in full, as `os.path.abspath` does."""
    name = os.fsdecode(path)
    if not os.path.isabs(name):  # noqa: PTH117  (at each play, and pathlib is slow)
        folder = ffi.new("char[]", 4096)
        length = lib.file_current_folder(folder, len(folder))
        current = ffi.unpack(folder, length).decode(_PATH_ENCODING, _PATH_ERRORS)
        name = os.path.join(current or Path.cwd(), name)  # noqa: PTH118
    return os.path.normpath(name)


def _contents(file: bytes | bytearray | memoryview | BinaryIO) -> bytes:
    if isinstance(file, bytes | bytearray | memoryview):
        return bytes(file)
    if not hasattr(file, "read"):
        raise TypeError(
            f"an audio file is a path, bytes or a binary file object, not {type(file).__name__}"
        )
    if not isinstance(file.read(0), bytes):
        raise TypeError("an audio file must be opened in binary mode ('rb')")
    data = file.read()
    if not data and getattr(file, "seekable", bool)() and file.tell():
        raise DecodeError(
            "the file object has already been read to its end: "
            "seek(0) first, or load() it once and play the Clip"
        )
    return data


def short_name(file: object) -> str:
    """Returns a file's name with no folder, or what stands for one in data that has none."""
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    if isinstance(name, str | os.PathLike):
        return os.path.basename(os.fsdecode(name))  # noqa: PTH119  (a Path takes ten times as long)
    return "audio data"
