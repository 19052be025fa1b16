"""Holds an engine's banks, and keeps their voices and buses in line with the parameters."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from ssaudio.bank.load.assets import Asset
from ssaudio.bank.load.schema import DISTANCE, BankSchema, SoundSchema
from ssaudio.bank.play.bank import Bank
from ssaudio.bank.play.curves import follow, send
from ssaudio.bank.play.shared import SharedState
from ssaudio.bank.play.snapshots import BusOverlays
from ssaudio.bank.play.sound import BankSound
from ssaudio.bank.play.tunables import parameters_of
from ssaudio.bank.play.voice import BankVoice
from ssaudio.engine.banks import BankHost, Tunable, Value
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
        self._tunables: list[Tunable] | None = None  # until they are asked for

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
        return self._parameters.as_set(name)

    def set_parameter(self, name: str, value: Value | None) -> None:
        """Sets a global value that comes from the game."""
        self.set_measured(name, self._parameters.checked(name, value))

    def set_measured(self, name: str, value: Value | None, *, trying: bool = False) -> None:
        """Sets a global value with no check, as the engine does for its own."""
        with self._control.batch():
            if self._parameters.set(name, value, trying=trying):
                self._overlays.parameter_changed(name)
                followers = self._followers.get(name, ())
                self.set_voice_parameters([(voice, voice.inherited) for voice in followers])

    def set_voice_parameters(self, pairs: Iterable[tuple[Voice, dict[str, Value]]]) -> None:
        """Gives many voices new values, in place of those that they were played with."""
        with self._control.batch():
            voices = []
            for voice, values in pairs:
                if type(voice) is BankVoice:
                    voice.inherit(values)
                    voices.append(voice)
            send(self._control.engine, follow(voices, self._parameters.values))

    def set_snapshot(self, name: str, amount: float, fade: float | None) -> None:
        with self._control.batch():
            self._overlays.set_snapshot(name, amount, fade)

    def tunables(self) -> list[Tunable]:
        """Describes every parameter and snapshot, with the value that is in force."""
        if self._tunables is None:
            self._tunables = parameters_of([bank.schema for bank in self._banks.values()])
        values, amounts = self._parameters.values, self._overlays.amounts
        return [
            *(replace(each, value=values.get(each.name)) for each in self._tunables),
            *(Tunable("snapshot", name, amount) for name, amount in amounts.items()),
        ]

    def try_parameter(self, name: str, value: Value | None) -> None:
        """Lays a value over the game's, and over every voice's own. None takes it off."""
        self.set_measured(name, self._parameters.checked(name, value), trying=True)

    def try_snapshot(self, name: str, amount: float | None) -> None:
        """Holds a snapshot at an amount, whatever the game asks. None lets it go."""
        with self._control.batch():
            self._overlays.try_snapshot(name, amount)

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
        self._host.launcher.run_endings()
        edited = self._edited(bank, schema, assets)
        gone = (bank.schema.sounds.keys() - latest.sounds.keys()) & edited.keys()
        silenced = sorted(name for name in gone if any(voice.loops for voice in edited[name]))
        before = self._parameters.values

        self._banks, bank.schema, bank.assets = banks, latest, assets
        bank.loaded, self._tunables = schema is not None, None
        self._name_sounds()
        self._parameters.declare(schemas)
        self._overlays.install(schemas)
        now = self._parameters.values
        moved = [None, *(name for name in before | now if before.get(name) != now.get(name))]
        followers = chain(*edited.values(), *(self._followers.get(name, ()) for name in moved))
        for voice in dict.fromkeys(followers):
            voice.renew()
        return notes + [f"{name!r} is gone, so it has fallen silent" for name in silenced]

    def _edited(
        self, bank: Bank, schema: BankSchema | None, assets: dict[str, Asset]
    ) -> dict[str, dict[BankVoice, None]]:
        """Returns the voices of each sound that is not the same in a bank's new version."""
        playing = {}
        for key, voices in list(self._followers.items()):
            if not voices:  # its key may be keeping an unloaded bank alive
                del self._followers[key]
            elif isinstance(key, tuple) and key[0] is bank:
                playing[key[1]] = voices
        if schema is None:
            return playing

        @cache
        def is_same(name: str) -> bool:
            old, new = bank.schema.sounds.get(name), schema.sounds.get(name)
            return old == new and (old is None or new is None or is_same_within(old, new))

        def is_same_within(old: Any, new: SoundSchema) -> bool:
            """Compares the files, the children's order, and the sounds that those name."""
            return (
                all(assets[take] is bank.assets.get(take) for take in new.takes)
                and list(old.children) == list(new.children)
                and all(
                    is_same(x) if isinstance(x, str) else is_same_within(old.children[key], x)
                    for key, x in new.children.items()
                )
            )

        return {name: voices for name, voices in playing.items() if not is_same(name)}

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
