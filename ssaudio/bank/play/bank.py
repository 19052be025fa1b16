"""A bank's life in an engine: loaded, reloaded and unloaded."""

import contextlib
import itertools
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ssaudio.bank.load.assets import Asset
from ssaudio.bank.load.check import check_audio
from ssaudio.bank.load.files import Finder, Stamp, stamp
from ssaudio.bank.load.languages import LANGUAGE
from ssaudio.bank.load.reader import read
from ssaudio.bank.load.schema import BankSchema, SoundSchema
from ssaudio.bank.play.parameters import GlobalParameters
from ssaudio.bank.play.watcher import Watcher
from ssaudio.engine.banks import BankHost
from ssaudio.errors import AudioError, AudioWarning, BankError
from ssaudio.native import choose


class Bank:
    """Reads one bank's file, again whenever it is asked to, and has each version installed."""

    def __init__(
        self,
        path: Path,
        host: BankHost,
        install: Callable[["Bank", BankSchema | None, dict[str, Asset]], list[str]],
        parameters: GlobalParameters,
    ) -> None:
        self.path = path
        self.schema = BankSchema(path)
        self.assets: dict[str, Asset] = {}  # by take
        self.reloads = 0
        """How many times it has been read again with success."""
        self.error: Exception | None = None
        """Why the last reload failed, if it did."""
        self.loaded = False
        self._control, self._buses, self._install = host.launcher.control, host.buses, install
        self._parameters = parameters
        self._reads = itertools.count(1)
        self._newest_read = 0
        self._stamps: dict[str, Stamp] = {}
        self._watcher: Watcher | None = None
        self._preloads = self._watches = False

    @property
    def sounds(self) -> list[str]:
        return list(self.schema.sounds)

    @property
    def snapshots(self) -> list[str]:
        return list(self.schema.snapshots)

    def open(self, preload: bool, watch: bool) -> None:
        self._preloads |= preload
        self._watches |= watch
        self._read()
        if self._watches and self._watcher is None:
            self._watcher = Watcher(self._stamps, self._reload_after_save)

    def preload(self, *names: str) -> None:
        """Decodes the named sounds' files, or all, but for streams and other languages."""
        with self._control.lock:
            schema, assets = self.schema, self.assets
        sounds = [choose("sound", name, schema.sounds) for name in names or schema.sounds]
        for take in self._takes_to_preload(schema, sounds):
            assets[take].clip()

    def reload(self) -> None:
        """Reads the bank again. If that raises, the last good one plays on."""
        if not self.loaded:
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
        """Removes the bank's sounds, snapshots and bus settings, and stops its loops."""
        with self._control.batch():
            if self.loaded:
                self._install(self, None, {})
            self.close()

    def close(self) -> None:
        self.loaded, self.assets, self._newest_read = False, {}, next(self._reads)
        if self._watcher:
            self._watcher.stop()

    def _read(self) -> None:
        """Reads, checks and installs it. Only the last takes the engine's lock."""
        this_read, old, finder = next(self._reads), self.assets, Finder(self.path.parent)
        own_stamp = {str(self.path): stamp(str(self.path))}
        self._stamps = self._stamps | own_stamp
        schema, mistakes = read(self.path, list(self._buses), finder)
        if schema.is_empty and self.loaded and not self.schema.is_empty:
            raise BankError(f"{self.path}: is empty, as a file is while it is half saved")
        takes = _takes(schema, schema.sounds.values(), lambda _: True)
        assets = {take: old[take].latest() if take in old else Asset(take) for take in takes}
        files = {take: asset.stamp for take, asset in assets.items() if asset.is_file}
        self._stamps = own_stamp | finder.folders | files
        check_audio(schema, mistakes, self._preparer(schema, assets, old))
        if mistakes:
            raise BankError(*mistakes)
        with self._control.batch():
            if this_read < self._newest_read:  # another thread has overtaken this one
                return
            reloads = self.reloads + self.loaded
            notes = self._install(self, schema, assets)
            self._newest_read, self.reloads, self.error = this_read, reloads, None
        for note in notes:
            self._warn(f"{self.path}: {note}")

    def _preparer(
        self, schema: BankSchema, assets: dict[str, Asset], old: dict[str, Asset]
    ) -> Callable[[str], float]:
        """Returns the function that gets a take ready, and gives its duration.

        A first load opens as few files as it can. A reload makes sure of each that is new.
        """
        sounds = schema.sounds.values()
        in_memory = set(self._takes_to_preload(schema, sounds) if self._preloads else ())
        looped = _takes(schema, sounds, lambda o: "loop_start" in o or "loop_end" in o)

        def prepare(take: str) -> float:
            asset = assets[take]
            if self._watches:
                asset.hold()
            if take in in_memory or (take in old and old[take].decoded):
                return asset.clip().duration
            if self.loaded and asset is not old.get(take):
                return asset.verify()
            return asset.duration() if take in looped or self._preloads else float("inf")

        return prepare

    def _takes_to_preload(self, schema: BankSchema, sounds: Iterable[SoundSchema]) -> list[str]:
        foreign = schema.foreign_takes(self._parameters.values.get(LANGUAGE))
        takes = _takes(schema, sounds, lambda options: not options.get("stream"))
        return [take for take in takes if take not in foreign]

    def _reload_after_save(self) -> None:
        with contextlib.suppress(AudioWarning):  # a filter may raise it, but watching goes on
            before = str(self.error)
            try:
                self.reload()
            except (AudioError, OSError) as error:
                if self.loaded and str(error) != before:
                    self._warn(f"the last good bank plays on:\n{error}")

    def _warn(self, message: str) -> None:
        """Warns every time, since the same slip may be made twice."""
        warnings.warn_explicit(message, AudioWarning, str(self.path), 0)

    def __repr__(self) -> str:
        return f"<Bank {str(self.path)!r}, {len(self.schema.sounds)} sounds>"


def _takes(
    schema: BankSchema, sounds: Iterable[SoundSchema], wanted: Callable[[dict[str, Any]], bool]
) -> dict[str, None]:
    leaves = [sound for sound, options in schema.leaves(*sounds) if wanted(options)]
    return dict.fromkeys(take for sound in leaves for take in sound.takes)
