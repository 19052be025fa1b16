"""Finds the files that a bank names, the same way on every system."""

import os
import unicodedata
from bisect import bisect_left
from fnmatch import fnmatchcase
from pathlib import Path
from stat import S_ISDIR
from typing import TypeAlias

Stamp: TypeAlias = tuple[int, int, int] | frozenset[str] | None

AUDIO_SUFFIXES = (
    *(".wav", ".wave", ".w64", ".aif", ".aiff", ".aifc", ".caf", ".au"),
    *(".flac", ".mp2", ".mp3", ".ogg", ".oga", ".opus"),
)


def stamp(path: str) -> Stamp:
    """Differs after a file is saved, or after a folder gains or loses audio or another folder."""
    try:
        status = os.stat(path)  # noqa: PTH116  (called for every file, several times a second)
        if S_ISDIR(status.st_mode):  # its own time would also move with every log and swap file
            names = os.listdir(path)  # noqa: PTH208
            return frozenset(n for n in names if "." not in n or n.lower().endswith(AUDIO_SUFFIXES))
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def has_wildcard(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class Finder:
    """Lists each folder once. Either slash will do, and case matters only to break a tie."""

    def __init__(self, root: Path) -> None:
        self._root = str(root)
        self._listings: dict[str, list[tuple[str, str, bool]]] = {}  # folded, as it is, a folder?
        self.folders: dict[str, Stamp] = {}  # a change in these could alter what has been found

    def find(self, pattern: str) -> list[str]:
        """Returns the audio files that match: `*` and `?` within a name, and `**` any folders."""
        folders, name = self._split(pattern)
        found = [path for folder in folders for path in self._match(folder, name, False)]
        if has_wildcard(name):
            return [path for path in found if path.lower().endswith(AUDIO_SUFFIXES)]
        return found

    def neighbours(self, pattern: str) -> list[str]:
        """Returns the files in the folder that a pattern looks in."""
        folders, _ = self._split(pattern)
        return [name for f in folders for _, name, is_folder in self._list(f) if not is_folder]

    def names(self, pattern: str, folders: bool) -> list[str]:
        """Returns the names of the folders, or else the files, that a pattern matches."""
        parents, name = self._split(pattern)
        return [Path(path).name for top in parents for path in self._match(top, name, folders)]

    def _split(self, pattern: str) -> tuple[list[str], str]:
        path = Path(pattern.replace("\\", "/"))
        folders = [path.anchor or self._root]
        for part in path.parts[bool(path.anchor) : -1]:
            if part == "**":
                folders = list(dict.fromkeys(f for top in folders for f in self._tree(top)))
            elif part == "..":
                folders = list(dict.fromkeys(str(Path(f).resolve().parent) for f in folders))
            else:
                folders = [f for top in folders for f in self._match(top, part, True)]
        return folders, path.name

    def _tree(self, top: str) -> list[str]:
        inner = [folder for folder in self._match(top, "*", True) if not Path(folder).is_symlink()]
        return [top, *(folder for child in inner for folder in self._tree(child))]

    def _match(self, folder: str, pattern: str, want_folders: bool) -> list[str]:
        folded, listing = _folded(pattern), self._list(folder)
        prefix = folded.replace("?", "*").partition("*")[0]
        end = prefix + ("\U0010ffff" if has_wildcard(pattern) else "\0")
        names = [
            name
            for key, name, is_folder in listing[
                bisect_left(listing, (prefix,)) : bisect_left(listing, (end,))
            ]
            if is_folder == want_folders and _matches(key, folded)
        ]
        if not has_wildcard(pattern):
            names = [pattern] if pattern in names else names[:1]
        return [os.path.join(folder, name) for name in names]  # noqa: PTH118  (a tenth of the time)

    def _list(self, folder: str) -> list[tuple[str, str, bool]]:
        if folder not in self._listings:
            self.folders[folder] = stamp(folder)
            try:
                with os.scandir(folder) as entries:
                    listing = [(_folded(e.name), e.name, e.is_dir()) for e in entries]
            except OSError:
                listing = []
            self._listings[folder] = sorted(listing)
        return self._listings[folder]


def _matches(name: str, pattern: str) -> bool:
    if name.startswith(".") and not pattern.startswith("."):
        return False
    if pattern.count("*") > 1 or "?" in pattern:
        return fnmatchcase(name, pattern.replace("[", "[[]"))
    head, _, tail = pattern.partition("*")  # the usual case, for which nothing need be compiled
    return name.startswith(head) and name[len(head) :].endswith(tail)
