"""A bank's life in an engine: loaded, reloaded and unloaded."""

import contextlib
import threading
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from ssaudio.bank.assets import Asset
from ssaudio.bank.checking import check_audio
from ssaudio.bank.design import Design, Sound
from ssaudio.bank.files import Finder, Stamp, stamp
from ssaudio.bank.reader import read
from ssaudio.bank.watcher import Watcher
from ssaudio.core import choose
from ssaudio.errors import AudioError, AudioWarning, BankError

if TYPE_CHECKING:
    from ssaudio.bank.desk import Desk


class Bank:
    """What `engine.load_bank` gives."""

    def __init__(self, desk: "Desk", path: Path) -> None:
        self.path = path
        self.design = Design(path)
        self.assets: dict[str, Asset] = {}  # by take
        self.reloads = 0
        """How many times it has been read again with success."""
        self.error: Exception | None = None
        """Why the last reload failed, if it did."""
        self._desk = desk
        self._reading = threading.RLock()  # not the engine's lock, so the game goes on meanwhile
        self._stamps: dict[str, Stamp] = {}
        self._watcher: Watcher | None = None
        self._loaded = self._preloads = self._watches = False

    @property
    def sounds(self) -> list[str]:
        return list(self.design.sounds)

    @property
    def snapshots(self) -> list[str]:
        return list(self.design.snapshots)

    def open(self, preload: bool, watch: bool) -> None:
        with self._reading:
            self._preloads |= preload
            self._watches |= watch
            self._read()
            if self._watches and self._watcher is None:
                self._watcher = Watcher(self._stamps, self._reload_after_save)

    def preload(self, *names: str) -> None:
        """Decodes the named sounds' files, or all, apart from those that are streamed."""
        with self._reading:
            design = self.design
            sounds = [choose("sound", name, design.sounds) for name in names or design.sounds]
            for take in _kept_in_memory(design, sounds):
                self.assets[take].clip()

    def reload(self) -> None:
        """Reads the bank again. If that raises, the last good one plays on."""
        with self._reading:
            if not self._loaded:
                raise AudioError(f"{self.path} has been unloaded")
            try:
                self._read()
            except (AudioError, OSError) as error:
                self.error = error
                raise
            finally:
                if self._watcher:
                    self._watcher.stamps = self._stamps

    def unload(self) -> None:
        """Takes away its names and its say in the mix. Its loops stop, and its buses stay."""
        with self._reading:
            if self._loaded:
                self._desk.install(self, None, {})
            self.close()

    def close(self) -> None:
        self._loaded = False
        self.assets = {}
        if self._watcher:
            self._watcher.stop()

    def _read(self) -> None:
        finder = Finder(self.path.parent)
        self._stamps = self._stamps | {str(self.path): stamp(str(self.path))}
        design, mistakes = read(self.path, list(self._desk.engine.buses), finder)
        sounds = list(design.sounds.values())
        takes = dict.fromkeys(take for sound, _ in design.leaves(*sounds) for take in sound.takes)
        assets = {
            take: self.assets[take].latest() if take in self.assets else Asset(take)
            for take in takes
        }
        self._stamps = {
            str(self.path): self._stamps[str(self.path)],
            **finder.folders,
            **{take: asset.stamp for take, asset in assets.items() if asset.is_file},
        }
        in_memory = _kept_in_memory(design, sounds) if self._preloads else {}
        with_loop_points = {
            take
            for sound, options in design.leaves(*sounds)
            if "loop_start" in options or "loop_end" in options
            for take in sound.takes
        }

        def prepare(take: str) -> float:
            asset, old = assets[take], self.assets.get(take)
            if self._watches:
                asset.hold()
            if take in in_memory or (old and old.decoded):
                return asset.clip().duration
            if self._loaded and asset is not old:
                return asset.verify()
            return asset.duration() if take in with_loop_points else float("inf")

        check_audio(design, mistakes, prepare)
        if mistakes:
            raise BankError(*mistakes)
        notes = self._desk.install(self, design, assets)
        self.reloads += self._loaded
        self._loaded, self.error = True, None
        for note in notes:
            self._warn(f"{self.path}: {note}")

    def _reload_after_save(self) -> None:
        with contextlib.suppress(AudioWarning):  # a filter may raise it, but watching goes on
            before = str(self.error)
            try:
                self.reload()
            except (AudioError, OSError) as error:
                if self._loaded and str(error) != before:
                    self._warn(f"the last good bank plays on:\n{error}")

    def _warn(self, message: str) -> None:
        """Every time, since the same slip may be made twice."""
        warnings.warn_explicit(message, AudioWarning, str(self.path), 0)

    def __repr__(self) -> str:
        return f"<Bank {str(self.path)!r}, {len(self.design.sounds)} sounds>"


def _kept_in_memory(design: Design, sounds: list[Sound]) -> dict[str, None]:
    leaves = [sound for sound, options in design.leaves(*sounds) if not options.get("stream")]
    return dict.fromkeys(take for sound in leaves for take in sound.takes)
