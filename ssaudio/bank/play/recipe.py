"""Starts a bank's sounds, and keeps those that play in line with the bank and its switches."""

import warnings
from functools import partial
from typing import TYPE_CHECKING, Any

from ssaudio.bank.play.curves import Dial
from ssaudio.bank.play.layers import Part, Route, settle
from ssaudio.bank.play.voice import Layer, LayeredVoice, set_falloff
from ssaudio.engine.sounds import Recipe
from ssaudio.engine.tempo import NOTICE
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioError, AudioWarning
from ssaudio.media.clip import Clip
from ssaudio.native import lib

if TYPE_CHECKING:
    from ssaudio.bank.play.bank import Bank
    from ssaudio.bank.play.runtime import Desk

SEAM = 0.05  # the crossfade to a layer that takes another's place

_FIXED = ("bus", "loop", "loop_start", "loop_end")  # only a new voice can take these
_FOR_THE_FIRST_START = ("at", "after", "after_time", "start", "fade")


class BankSound(Recipe):
    """What a bank puts in `engine.sounds`. It always plays the bank's latest version."""

    def __init__(self, desk: "Desk", bank: "Bank", name: str, music: bool = False) -> None:
        self.bank, self.name = bank, name
        self._desk, self._music = desk, music
        if sound := bank.design.sounds.get(name):
            self.sync, self.crossfade = sound.sync, sound.crossfade

    def as_music(self) -> Recipe:
        return BankSound(self._desk, self.bank, self.name, music=True)

    def preload(self) -> Clip:
        self.bank.preload(self.name)
        first, _ = next(self.bank.design.leaves(self.bank.design.sounds[self.name]))
        return self.bank.assets[first.takes[0]].clip()

    def start(self, given: dict[str, Any]) -> Voice:
        desk = self._desk
        if desk.engine.closed:
            raise AudioError("the engine is closed")
        given.pop("on_end", None)
        capped_by_caller = given.pop("max_instances", None) is not None
        parameters = dict(given.pop("parameters", ()))
        if self.sync and not self._music and not {"at", "after"} & given.keys():
            given |= desk.engine.music.cue(self.sync)
        voice = LayeredVoice(desk, self, given)
        desk.control.change(voice.gain, lib.ssa_voice_set_gain, 0, voice.gain, 0)  # only checks
        desk.control.change(voice.rate, lib.ssa_voice_set_rate, 0, voice.rate)
        voice.values = voice.inherited = parameters
        if (sound := self.bank.design.sounds.get(self.name)) is None:
            message = f"{self.name!r} is no longer in {self.bank.path}"
            warnings.warn(message, AudioWarning, stacklevel=4)
            return voice
        voice.plan.make(self.bank.design, sound, voice.value_of)

        voice.begins = max(desk.engine.time, given.get("at", 0))
        cooling = desk.limits.cooling(voice, voice.begins)
        try:
            for route, part in voice.plan.parts.items():
                options = self._options(voice, part)
                if options.get("loop") or not any(route[: len(top)] == top for top in cooling):
                    self._add_layer(voice, route, part, options, _first_start(voice, part, options))
        except BaseException:
            voice.stop()
            raise
        if voice.layers:
            voice.id = voice.layers[0].voice.id
            desk.limits.admit(voice, voice.begins, cooling, capped_by_caller)
            desk.follow(voice)
        return voice

    def renew(self, voice: LayeredVoice, on_the_beat: bool) -> None:
        """Changes only what differs: a new layer joins in step, as the one before it fades."""
        status, sound = voice.status, self.bank.design.sounds.get(self.name)
        if status is None or status.stopping or voice.stopped:
            return
        if sound is None:
            self._withdraw(voice)
            return
        before, now = voice.plan.parts, voice.elapsed
        voice.plan.make(self.bank.design, sound, voice.value_of)
        fade = sound.crossfade if on_the_beat and sound.crossfade is not None else SEAM
        if _has_started(voice):
            fade = max(fade, _fade_in_left(voice))
        line: dict[str, Any] = {}
        if on_the_beat and sound.sync and voice.meter:
            now = voice.meter.next_line(sound.sync, now + NOTICE * voice.rate, voice.loop)
            line = {"after": voice, "after_time": now}
        state = {name: getattr(status, name) for name in ("pressure", "hazard", "touch")}
        state["paused"] = voice.paused
        position = voice.position

        current = {layer.route: layer for layer in voice.layers if not layer.leaving}
        for route, part in voice.plan.parts.items():
            options, old = self._options(voice, part), current.get(route)
            if old and self._can_stay(old, part, options):
                del current[route]
                old.part, old.options = part, options
                set_falloff(old.voice, options)
                old.voice.set_priority(options.get("priority"))
            elif old or options.get("loop") or route not in before:
                if not _has_started(old.voice if old else voice):
                    timing = _first_start(voice, part, options)
                elif old and not on_the_beat:  # it may run at a rate of its own
                    timing = _in_step(old.voice, old.voice.elapsed, fade)
                elif on_the_beat and not options.get("loop"):  # in step, it would be over
                    timing = line or {"at": self._desk.engine.time + part.delay}
                else:
                    timing = _in_step(voice, now, fade)
                new = self._add_layer(voice, route, part, options, timing | state)
                new.voice.position = position
        for layer in current.values():
            layer.leaving = True
            if _has_started(layer.voice) and now > voice.elapsed:
                layer.voice.stop_at(now, fade)
            else:
                layer.voice.stop(fade)
        self._desk.follow(voice)
        if voice.stops_at:
            voice.stop_at(*voice.stops_at)

    def _withdraw(self, voice: LayeredVoice) -> None:
        """A loop keeps time in silence, in case the next edit brings its sound back."""
        if voice.loop and self.bank.loaded:
            for layer in voice.layers:
                layer.part.gain = 0
            voice.tune(SEAM)
        elif voice.loop:
            voice.stop(SEAM)

    def _options(self, voice: LayeredVoice, part: Part) -> dict[str, Any]:
        defaults: dict[str, Any] = {"stream": self._music}
        if self._music or voice.plan.meter:
            defaults["bus"] = "music"
        return settle(part, defaults, voice.given)

    def _can_stay(self, layer: Layer, part: Part, options: dict[str, Any]) -> bool:
        same = all(layer.options.get(name) == options.get(name) for name in _FIXED)
        return same and layer.asset is self.bank.assets[part.take]

    def _add_layer(
        self,
        voice: LayeredVoice,
        route: Route,
        part: Part,
        options: dict[str, Any],
        timing: dict[str, Any],
    ) -> Layer:
        asset = self.bank.assets[part.take]
        keywords = {k: v for k, v in options.items() if k not in _FOR_THE_FIRST_START} | timing
        started = self._desk.engine.play(asset.source(options["stream"]), **keywords)
        dials = Dial("gain", started.id), Dial("rate", started.id)
        layer = Layer(route, part, asset, options, started, *dials)
        started.when_ended(partial(self._desk.layer_ended, voice, layer))
        voice.layers = [*voice.layers, layer]
        if len(voice.layers) > 1:
            voice.layers.sort(key=_length, reverse=True)
        return layer

    def __repr__(self) -> str:
        return f"<{self.name!r} in {self.bank!r}>"


def _first_start(voice: LayeredVoice, part: Part, options: dict[str, Any]) -> dict[str, Any]:
    timing = {name: options[name] for name in _FOR_THE_FIRST_START if name in options}
    if part.delay and {"after", "after_time"} <= timing.keys():
        timing["after_time"] += part.delay
    elif part.delay:
        timing["at"] = voice.begins + part.delay
    return timing


def _in_step(voice: Voice, place: float, fade: float) -> dict[str, Any]:
    return {"after": voice, "after_time": place, "start": place, "fade": fade}


def _fade_in_left(voice: LayeredVoice) -> float:
    """A new layer that came in sooner would make the sound jump."""
    fade: float = voice.layers[0].options.get("fade", 0)
    played: float = voice.elapsed - voice.given.get("start", 0)
    return min(fade, fade - played)


def _has_started(voice: Voice) -> bool:
    return (status := voice.status) is not None and status.started


def _length(layer: Layer) -> tuple[bool, float]:
    """Loops are all equal, so the first of them sets the time."""
    if layer.options.get("loop"):
        return True, 0
    return False, layer.part.delay + layer.asset.duration() / layer.part.rate
