"""The player's volumes, kept in one JSON file between runs."""

import atexit
import itertools
import json
import math
import os
import threading
import warnings
import weakref
from pathlib import Path, PurePath
from typing import Any

import platformdirs

from ssaudio.errors import AudioWarning

KEYS = {
    "master": "ss_master_volume",
    "sfx": "ss_sfx_volume",
    "music": "ss_music_volume",
    "muted": "ss_sound_muted",
}
_WRITE_DELAY = 0.25  # a dragged slider makes a few writes a second, and none on the game's thread

_open: "weakref.WeakSet[Settings]" = weakref.WeakSet()


def settings_path(app: str) -> Path:
    """Where the game named `app` keeps its audio settings."""
    name = PurePath(app)
    if not name.parts or name.anchor or ".." in name.parts:
        raise ValueError(f"app names a folder, such as 'starfighter' (got {app!r})")
    return platformdirs.user_config_path(app, appauthor=False) / "audio.json"


def checked(name: str, value: Any) -> float | bool:
    """A setting as it is stored: a volume clamped to 0..1, or a flag."""
    number = float(value)
    if not math.isfinite(number):
        raise ValueError(f"{name} must be a finite number (got {value!r})")
    return bool(number) if name == "muted" else min(max(number, 0.0), 1.0)


class Settings:
    """`values` has what is stored, named as in `KEYS`. Other keys in the file are left alone."""

    def __init__(self, path: Path) -> None:
        _flush_all()
        self.path = path
        self.values: dict[str, float | bool] = {}
        self._unwritten: dict[str, float | bool] = {}
        self._timer: threading.Timer | None = None
        self._lock = threading.Lock()  # never held while the disk is in use
        self._writing = threading.Lock()
        self._warned = False
        try:
            stored = self._read()
        except OSError as error:
            self._warn_once("read", error)
        else:
            self.values = {n: checked(n, stored[key]) for n, key in KEYS.items() if key in stored}
        _open.add(self)

    def set(self, name: str, value: float | bool) -> None:
        """Returns at once. The file follows shortly, and at the latest on exit."""
        value = checked(name, value)
        with self._lock:
            if self.values.get(name) == value:
                return
            self.values[name] = self._unwritten[KEYS[name]] = value
            if self._timer is None:
                self._timer = threading.Timer(_WRITE_DELAY, self.flush)
                self._timer.daemon = True
                self._timer.start()

    def flush(self) -> None:
        """Writes any changes now."""
        with self._writing:
            with self._lock:
                changes, self._unwritten = self._unwritten, {}
                if self._timer is not None:
                    self._timer.cancel()
                self._timer = None
            if not changes:
                return
            try:
                self._write(self._read() | changes)
            except OSError as error:
                with self._lock:
                    self._unwritten = changes | self._unwritten
                self._warn_once("save", error)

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
        names = (f"{self.path.name}.damaged{n or ''}" for n in itertools.count())
        aside = next(path for path in map(self.path.with_name, names) if not path.exists())
        try:
            self.path.rename(aside)
            if salvaged:
                self._write(salvaged)
            fate = f"it is kept as {aside.name}"
        except OSError as error:
            raise OSError(f"it is damaged ({cause}) and cannot be moved: {error}") from None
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
