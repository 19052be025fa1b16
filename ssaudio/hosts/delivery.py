"""Puts files into a folder that may hold the user's own, and loses none of those."""

import contextlib
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from ssaudio.errors import AudioError

RECORD = "ssaudio_world.sha256"
"""Lists the files that were delivered, as `sha256sum` would. Only those are ever replaced."""

_Entry = tuple[str, str]  # a file's name in the folder, and its digest
_NAMES_SHOWN = 5


def deliver(draft: Path, folder: Path, always_ours: str) -> None:
    """Copies `draft` into `folder`, and removes what is left of an earlier delivery.

    If a file of the user's is in the way, or one of ours that they have changed, nothing is done.
    """
    names = [path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file()]
    new = {name: _digest(draft / name) for name in names}
    recorded = _read_record(folder)
    known = recorded | set(new.items())
    present = {name: _digest(folder / name) for name, _ in known if os.path.lexists(folder / name)}
    ours = {name for name, digest in present.items() if (name, digest) in known}
    parents = {parent for name in new for parent in Path(name).parents}
    in_the_way = [folder / name for name in (new.keys() & present.keys()) - ours - {always_ours}]
    in_the_way += [p for p in map(folder.joinpath, parents) if p.exists() and not p.is_dir()]
    if in_the_way:
        shown = ", ".join(map(str, sorted(in_the_way)[:_NAMES_SHOWN]))
        more = f" and {len(in_the_way) - _NAMES_SHOWN} more" * (len(in_the_way) > _NAMES_SHOWN)
        raise AudioError(
            f"nothing was written, since that would overwrite {shown}{more}, which ssaudio did not "
            "write or which has been changed since. Move it away, or choose another folder"
        )

    _write_record(folder, known)  # so that a delivery that is cut short can be made again
    for name, digest in new.items():
        if present.get(name) != digest:
            with _replacing(folder / name) as fresh:
                shutil.copy(draft / name, fresh)
    for name in ours - new.keys():
        (folder / name).unlink()
        for parent in Path(name).parents[:-1]:
            with contextlib.suppress(OSError):  # unless it is empty
                (folder / parent).rmdir()
    _write_record(folder, new.items())


def _digest(path: Path) -> str:
    if not path.is_file():
        return "not a file"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read_record(folder: Path) -> set[_Entry]:
    if not (folder / RECORD).is_file():
        return set()
    lines = (folder / RECORD).read_text(encoding="utf-8", errors="replace").splitlines()
    entries = {(name, digest) for digest, _, name in (line.partition("  ") for line in lines)}
    return {(n, d) for n, d in entries if n and not Path(n).anchor and ".." not in Path(n).parts}


def _write_record(folder: Path, entries: Iterable[_Entry]) -> None:
    with _replacing(folder / RECORD) as fresh:
        fresh.write_bytes("".join(f"{d}  {name}\n" for name, d in sorted(entries)).encode())


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """Gives a new file that then takes the place of `path`, which a host may be running."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        yield Path(scratch, path.name)
        Path(scratch, path.name).replace(path)
