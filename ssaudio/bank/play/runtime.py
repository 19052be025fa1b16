"""Holds an engine's banks, and keeps their voices in step with the parameters and the scene."""

import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ssaudio.bank.load.assets import Asset
from ssaudio.bank.load.schema import DISTANCE, SCENE_PARAMETERS, Design, Value
from ssaudio.bank.play import curves as dials
from ssaudio.bank.play.bank import Bank
from ssaudio.bank.play.layers import Dice
from ssaudio.bank.play.limits import Limits
from ssaudio.bank.play.parameters import Parameters
from ssaudio.bank.play.recipe import BankSound
from ssaudio.bank.play.snapshots import Mixer
from ssaudio.bank.play.voice import Layer, LayeredVoice
from ssaudio.engine.control import Control
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioError
from ssaudio.native import ffi, lib

if TYPE_CHECKING:
    from ssaudio.engine.engine import Engine


class Desk:
    def __init__(self, engine: "Engine", control: Control) -> None:
        self.engine, self.control = engine, control
        self.parameters = Parameters()
        self.dice = Dice(engine.random)
        self.limits = Limits()
        self._mixer = Mixer(engine, self.parameters)
        self._banks: dict[Path, Bank] = {}  # a later one's names win
        self._named: dict[str, BankSound] = {}
        self._voices: dict[LayeredVoice, set[str]] = {}  # each with the parameters that it follows
        self._followers: dict[str, dict[LayeredVoice, None]] = {}  # by parameter
        self._further_ids: dict[int, int] = {}  # for a layer, the `id` that the game moves it by
        self._further: tuple[NDArray[np.uint64], NDArray[np.uint64]] | None = None  # as arrays
        self._places: dict[LayeredVoice, Sequence[float] | None] = {}  # of followers of distance
        self._scene = ffi.new("ssa_scene *")
        for name in SCENE_PARAMETERS:
            self.changed(name)

    # ---- Banks ----

    def load(self, path: str | os.PathLike[str], preload: bool, watch: bool) -> Bank:
        """A bank that is loaded already is read again."""
        full = Path(os.path.abspath(path))  # noqa: PTH100  (files lie beside a link, not its target)
        bank = self._banks.get(full) or Bank(self, full)
        bank.open(preload, watch)
        return bank

    def install(self, bank: Bank, design: Design | None, assets: dict[str, Asset]) -> list[str]:
        """Puts a bank's new version in place at once, or with None takes it out. Gives notes."""
        with self.control.batch():
            if self.engine.closed:
                raise AudioError("the engine is closed")
            banks = self._banks | {bank.path: bank}
            if design is None:
                del banks[bank.path]
            latest = design or Design(bank.path)
            designs = [latest if other is bank else other.design for other in banks.values()]
            self._mixer.check_room(designs)
            notes = self._mixer.add_buses(latest)
            looping = {v.recipe.name for v in self._voices if v.recipe.bank is bank and v.loop}
            silenced = sorted(looping & bank.design.sounds.keys() - latest.sounds.keys())
            self._banks, bank.design, bank.assets = banks, latest, assets
            bank.loaded = design is not None
            self._name_sounds()
            self.parameters.declare(designs)
            self._mixer.install(designs)
            self.control.run_endings()
            for voice in list(self._voices):
                voice.recipe.renew(voice, on_the_beat=False)
            return notes + [f"{name!r} is gone, so it has fallen silent" for name in silenced]

    def close(self) -> None:
        for bank in self._banks.values():
            bank.close()
        for voice in self._voices:
            voice.layers = []
        self._voices, self._followers, self._places = {}, {}, {}

    def _name_sounds(self) -> None:
        """A name that the game has since given to a sound of its own is left to it."""
        sounds, before = self.engine.sounds, self._named
        # A name that an edit has dropped stays, in silence, since the game may still play it.
        banks = self._banks.values()
        homes = {name: old.bank for name, old in before.items() if old.bank in banks}
        homes |= {name: bank for bank in banks for name in bank.design.sounds}
        self._named = {name: BankSound(self, bank, name) for name, bank in homes.items()}
        for name in before | self._named:
            if name not in before or sounds.get(name) is before[name]:
                sounds.pop(name, None)
                if name in self._named:
                    sounds[name] = self._named[name]

    # ---- Parameters ----

    def set_parameter(self, name: str, value: Value | None) -> None:
        self._set(name, self.parameters.checked(name, value))

    def set_snapshot(self, name: str, amount: float, fade: float | None) -> None:
        with self.control.batch():
            self._mixer.set_snapshot(name, amount, fade)

    def hand(self, pairs: Iterable[tuple[Voice, dict[str, Value]]]) -> None:
        """Gives many voices new values in place of those that they were played with."""
        with self.control.batch():
            voices = []
            for voice, values in pairs:
                if type(voice) is LayeredVoice:
                    voice.inherited = values
                    voice.values = values | voice.own if voice.own else values
                    voices.append(voice)
            self._steer(voices)

    def turn(self, voices: Iterable[LayeredVoice], fade: float | None = None) -> None:
        dials.turn(self.control, voices, self.parameters.values, fade)

    def _set(self, name: str, value: Value | None) -> None:
        with self.control.batch():
            if self.parameters.set(name, value):
                self._mixer.parameter_changed(name)
                if followers := self._followers.get(name):
                    self._steer(list(followers))

    def _steer(self, voices: list[LayeredVoice]) -> None:
        for voice in voices:
            if voice.plan.switches and voice.plan.is_stale(voice.value_of) and voice.loop:
                voice.recipe.renew(voice, on_the_beat=True)
        self.turn(voices)

    # ---- The scene ----

    def changed(self, name: str) -> None:
        if name in SCENE_PARAMETERS:
            self._set(name, getattr(self.engine, name))
        elif name == "listener" and self._places:
            with self.control.batch():
                self.turn(self._measure(self._places))

    def moved(self, ids: NDArray[np.uint64], places: NDArray[np.float32]) -> None:
        if not len(ids) or not (self._further_ids or self._places):
            return
        with self.control.batch():
            if self._further_ids:
                self._move_further_layers(ids, places)
            if self._places:
                by_id = dict(zip(ids.tolist(), places.tolist(), strict=True))
                moved = {voice: by_id[voice.id] for voice in self._places if voice.id in by_id}
                self._places |= moved
                self.turn(self._measure(moved))

    def placed(self, voice: LayeredVoice) -> None:
        """Its position has been set. Needs a batch."""
        if voice in self._places:
            self._places[voice] = voice.position
            self.turn(self._measure([voice]))

    def _measure(self, voices: Iterable[LayeredVoice]) -> list[LayeredVoice]:
        """Brings their distances up to date, and gives those whose distance has changed."""
        at = self.control.read(self._scene, lib.ssa_get_scene).position
        listener, changed = (at.x, at.y, at.z), []
        for voice in voices:
            place = self._places[voice]
            distance = 0.0 if place is None else math.dist(place, listener)
            if distance != voice.own.get(DISTANCE):
                voice.own[DISTANCE] = voice.values[DISTANCE] = distance
                changed.append(voice)
        return changed

    def _move_further_layers(self, ids: NDArray[np.uint64], places: NDArray[np.float32]) -> None:
        if self._further is None:
            layers, owners = np.array(list(self._further_ids.items()), np.uint64).T
            self._further = layers, owners
        layers, owners = self._further
        order = ids.argsort(kind="stable")
        rows = order[ids.searchsorted(owners, "right", order) - 1]
        found = ids[rows] == owners
        voices = ffi.from_buffer("ssa_voice[]", layers[found])
        points = ffi.from_buffer("ssa_vec3[]", places[rows[found]])
        lib.ssa_move(self.control.engine, voices, points, len(voices))

    # ---- Voices ----

    def voice(self, id: int) -> Voice:
        """For a host, which knows a voice only by its `id`."""
        layered = (voice for voice in self._voices if voice.id == id)
        return next(layered, Voice(self.control, id, 1, 1, None))

    def follow(self, voice: LayeredVoice) -> None:
        """Takes note of a voice that is new or has new layers, and sets its dials."""
        self._forget(voice)
        curves = [curve for layer in voice.layers for curve in layer.part.curves]
        self._voices[voice] = names = {*voice.plan.switches, *(c.parameter for c in curves)}
        for name in names:
            self._followers.setdefault(name, {})[voice] = None
        for layer in voice.layers:
            if layer.voice.id != voice.id:
                self._further_ids[layer.voice.id], self._further = voice.id, None
        if DISTANCE in names:
            self._places[voice] = voice.position
            voice.values = voice.inherited | voice.own  # a copy, for the distance to be written in
            self._measure([voice])
        voice.tune(None)

    def layer_ended(self, voice: LayeredVoice, layer: Layer) -> None:
        voice.layers = [other for other in voice.layers if other is not layer]
        if self._further_ids.pop(layer.voice.id, None):
            self._further = None
        if not voice.layers:
            self._forget(voice)
            if voice.ending:
                voice.ending()

    def _forget(self, voice: LayeredVoice) -> None:
        self._places.pop(voice, None)
        for name in self._voices.pop(voice, ()):
            del self._followers[name][voice]
