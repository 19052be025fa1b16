"""Holds an engine's banks, and keeps their voices and buses in line with the parameters."""

import os
from collections.abc import Iterable
from pathlib import Path

from ssaudio.bank.load.assets import Asset
from ssaudio.bank.load.schema import DISTANCE, BankSchema
from ssaudio.bank.play.bank import Bank
from ssaudio.bank.play.curves import send
from ssaudio.bank.play.snapshots import BusOverlays
from ssaudio.bank.play.sound import BankSound
from ssaudio.bank.play.voice import BankVoice, SharedState
from ssaudio.engine.banks import BankHost, Value
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioError


class Runtime:
    """The banks of one engine."""

    def __init__(self, host: BankHost) -> None:
        self._host, self._control = host, host.launcher.control
        self._shared = SharedState(host)
        self._parameters, self._followers = self._shared.parameters, self._shared.followers
        self._overlays = BusOverlays(host, self._parameters)
        self._banks: dict[Path, Bank] = {}  # a later one's names win
        self._named: dict[str, BankSound] = {}

    def load(self, path: str | os.PathLike[str], preload: bool, watch: bool) -> Bank:
        """Loads a bank or, if it is loaded already, reads it again."""
        full = Path(os.path.abspath(path))  # noqa: PTH100  (files lie beside a link, not its target)
        bank = self._banks.get(full) or Bank(full, self._host, self._install, self._parameters)
        bank.open(preload, watch)
        return bank

    def close(self) -> None:
        """Lets go of every bank's files and voices."""
        for bank in self._banks.values():
            bank.close()
        self._followers.clear()

    def get_parameter(self, name: str) -> Value:
        return self._parameters.get(name)

    def set_parameter(self, name: str, value: Value | None) -> None:
        """Sets a global value that comes from the game."""
        self.set_measured(name, self._parameters.checked(name, value))

    def set_measured(self, name: str, value: Value | None) -> None:
        """Sets a global value with no check, as the engine does for its own."""
        with self._control.batch():
            if self._parameters.set(name, value):
                self._overlays.parameter_changed(name)
                followers = self._followers.get(name, ())
                self.set_voice_parameters([(voice, voice.inherited) for voice in followers])

    def set_voice_parameters(self, pairs: Iterable[tuple[Voice, dict[str, Value]]]) -> None:
        """Gives many voices new values, in place of those that they were played with."""
        with self._control.batch():
            levels = []
            for voice, values in pairs:
                if type(voice) is BankVoice:
                    levels += voice.follow_parameters(values)
            send(self._control.engine, levels)

    def set_snapshot(self, name: str, amount: float, fade: float | None) -> None:
        with self._control.batch():
            self._overlays.set_snapshot(name, amount, fade)

    def measure_distances(self) -> None:
        """Brings the curves on distance up to date, after voices or the listener have moved."""
        if voices := self._followers.get(DISTANCE):
            with self._control.batch():
                levels = [level for voice in list(voices) for level in voice.measure_distance()]
                send(self._control.engine, levels)

    def _install(
        self, bank: Bank, schema: BankSchema | None, assets: dict[str, Asset]
    ) -> list[str]:
        """Puts a bank's new version in place, or with None takes it out. Returns any warnings."""
        if not self._control.engine:
            raise AudioError("the engine is closed")
        banks = self._banks | {bank.path: bank}
        if schema is None:
            del banks[bank.path]
        latest = schema or BankSchema(bank.path)
        schemas = [latest if other is bank else other.schema for other in banks.values()]
        self._overlays.check_room(schemas)
        notes = self._overlays.add_buses(latest)
        self._control.run_endings()
        voices = list(self._followers[None])
        looping = {voice.name for voice in voices if voice.bank is bank and voice.loops}
        silenced = sorted(looping & bank.schema.sounds.keys() - latest.sounds.keys())

        self._banks, bank.schema, bank.assets = banks, latest, assets
        bank.loaded = schema is not None
        self._name_sounds()
        self._parameters.declare(schemas)
        self._overlays.install(schemas)
        for voice in voices:
            voice.renew()
        return notes + [f"{name!r} is gone, so it has fallen silent" for name in silenced]

    def _name_sounds(self) -> None:
        """Puts the banks' names in `engine.sounds`, but for those that the game has since taken."""
        sounds, before = self._host.launcher.sounds, self._named
        # A name that an edit has dropped stays, in silence, since the game may still play it.
        banks = self._banks.values()
        homes = {name: old.bank for name, old in before.items() if old.bank in banks}
        homes |= {name: bank for bank in banks for name in bank.schema.sounds}
        self._named = {name: BankSound(self._shared, bank, name) for name, bank in homes.items()}
        for name in before | self._named:
            if name not in before or sounds.get(name) is before[name]:
                sounds.pop(name, None)
                if name in self._named:
                    sounds[name] = self._named[name]
