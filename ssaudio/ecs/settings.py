"""The player's volumes, kept in one JSON file between runs."""

import atexit
import glob
import itertools
import json
import math
import os
import shutil
import threading
import time
import warnings
import weakref
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

import platformdirs

from ssaudio.errors import AudioWarning

KEYS = {
    "master": "ss_master_volume",
    "sfx": "ss_sfx_volume",
    "music": "ss_music_volume",
    "dialogue": "ss_dialogue_volume",
    "muted": "ss_sound_muted",
    "headphones": "ss_headphones",
}
FLAGS = ("muted", "headphones")  # the rest are volumes

_SECONDS_BETWEEN_WRITES = 0.02  # while a slider is dragged

_open: "weakref.WeakSet[Settings]" = weakref.WeakSet()


def settings_path(app: str) -> Path:
    """Returns where the game named `app` keeps its audio settings."""
    name = PurePath(app)
    if not name.parts or name.anchor or ".." in name.parts:
        raise ValueError(f"app names a folder, such as 'starfighter' (got {app!r})")
    return platformdirs.user_config_path(app, appauthor=False) / "audio.json"


def checked(name: str, value: Any) -> float | bool:
    """Returns a setting as it is stored: a volume clamped to 0..1, or a flag."""
    number = float(value)
    if not math.isfinite(number):
        raise ValueError(f"{name} must be a finite number (got {value!r})")
    return bool(number) if name in FLAGS else min(max(number, 0.0), 1.0)


class Settings:
    """Keeps `values`, named as in `KEYS`, in a file. Other keys in that are left alone."""

    def __init__(self, path: Path) -> None:
        _flush_all()
        self.path = path
        self.values: dict[str, float | bool] = {}
        self._unwritten: dict[str, float | bool] = {}
        self._writer: threading.Thread | None = None
        self._lock = threading.Lock()  # never held while the disk is in use
        self._writing = threading.Lock()
        self._warned = False
        try:
            target = path.resolve()
            for draft in target.parent.glob(f".{glob.escape(target.name)}.[0-9]*"):
                with suppress(OSError):
                    draft.unlink()  # a run was killed as it wrote
            stored = self._read()
        except OSError as error:
            stored = getattr(error, "salvaged", {})
            self._warn_once("read", error)
        self.values = {n: checked(n, stored[key]) for n, key in KEYS.items() if key in stored}
        _open.add(self)

    def set(self, name: str, value: float | bool) -> None:
        """Stores a value. A thread starts to write it at once, so the caller never waits."""
        value = checked(name, value)
        with self._lock:
            if self.values.get(name) == value:
                return
            self.values[name] = self._unwritten[KEYS[name]] = value
            if self._writer is None:
                self._writer = threading.Thread(
                    target=self._write_while_changing, name="ssaudio settings"
                )
                self._writer.start()

    def flush(self) -> bool:
        """Writes any changes now. Returns False if that failed, and keeps them for the next try."""
        with self._writing:
            with self._lock:
                changes, self._unwritten = self._unwritten, {}
            try:
                if changes:
                    self._write(self._read() | changes)
            except OSError as error:
                with self._lock:
                    self._unwritten = changes | self._unwritten
                self._warn_once("save", error)
                return False
        return True

    def _write_while_changing(self) -> None:
        written = True
        while True:
            with self._lock:
                if not (written and self._unwritten):
                    self._writer = None
                    return
            written = False
            with suppress(AudioWarning):  # a filter may raise it, but later changes must be tried
                written = self.flush()
            time.sleep(_SECONDS_BETWEEN_WRITES)

    def _read(self) -> dict[str, Any]:
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            return {}
        try:
            stored = json.loads(content)
            if not isinstance(stored, dict):
                raise ValueError("it is not a JSON object")
        except (ValueError, RecursionError) as error:
            self._set_aside(str(error), {})
            return {}
        bad = [key for name, key in KEYS.items() if key in stored and not _valid(name, stored[key])]
        if bad:
            cause = ", ".join(f"{key} cannot be {stored.pop(key)!r}" for key in bad)
            self._set_aside(cause, stored)
        return stored

    def _set_aside(self, cause: str, salvaged: dict[str, Any]) -> None:
        """Keeps a copy of a damaged file, and then mends it. On a full disk it stays as it is."""
        names = (f"{self.path.name}.damaged{n or ''}" for n in itertools.count())
        aside = next(path for path in map(self.path.with_name, names) if not path.exists())
        try:
            shutil.copyfile(self.path, aside)
            self._write(salvaged)
            fate = f"it is kept as {aside.name}"
        except OSError as error:
            with suppress(OSError):
                aside.unlink()
            raise _UnmendedError(
                f"it is damaged ({cause}) and cannot be mended: {error}", salvaged
            ) from None
        message = f"{self.path} is damaged ({cause}), so defaults stand in; {fate}"
        warnings.warn(message, AudioWarning, stacklevel=2)

    def _write(self, stored: dict[str, Any]) -> None:
        path = self.path.resolve()  # a link stays a link
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.{os.getpid()}.{id(self)}")
        try:
            with draft.open("w", encoding="ascii") as file:
                file.write(json.dumps(stored, indent=2) + "\n")
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def _warn_once(self, verb: str, error: OSError) -> None:
        if not self._warned:
            self._warned = True
            message = f"cannot {verb} the audio settings in {self.path}: {error}"
            warnings.warn(message, AudioWarning, stacklevel=2)


class _UnmendedError(OSError):
    """Is raised for a damaged file that must not be written over. Its good values can be used."""

    def __init__(self, message: str, salvaged: dict[str, Any]) -> None:
        super().__init__(message)
        self.salvaged = salvaged


def _valid(name: str, value: Any) -> bool:
    try:
        checked(name, value)
    except (TypeError, ValueError, OverflowError):
        return False
    return True


@atexit.register
def _flush_all() -> None:
    for settings in list(_open):
        settings.flush()
