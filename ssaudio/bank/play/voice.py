"""One `Voice` for all the layers of a bank's sound."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ssaudio.bank.load.assets import Asset
from ssaudio.bank.load.schema import Value
from ssaudio.bank.play.curves import Dial
from ssaudio.bank.play.layers import Part, Plan, Route, settle
from ssaudio.engine.tempo import Meter
from ssaudio.engine.voice import Cone, Voice
from ssaudio.native import Struct, Vector, lib

if TYPE_CHECKING:
    from ssaudio.bank.play.recipe import BankSound
    from ssaudio.bank.play.runtime import Desk

FALLOFF = ("min_distance", "max_distance", "rolloff", "doppler")


@dataclass(eq=False, slots=True)
class Layer:
    route: Route
    part: Part
    asset: Asset
    options: dict[str, Any]
    voice: Voice
    gain: Dial
    rate: Dial
    leaving: bool = False  # another has taken its place


class LayeredVoice(Voice):
    """Its timeline is that of its longest layer. Its `id` holds even when layers are replaced."""

    def __init__(self, desk: "Desk", recipe: "BankSound", given: dict[str, Any]) -> None:
        super().__init__(desk.control, 0, given.pop("gain", 1), given.pop("rate", 1), None)
        self.recipe = recipe
        self.given = given  # the game's say, which outlasts any layer
        self.plan = Plan(desk.dice)
        self.layers: list[Layer] = []  # those that have not ended, longest first
        self.dials: list[Dial] = []
        self.inherited: dict[str, Value] = {}  # from `play`, or from its entity
        self.own: dict[str, Value] = {}
        self.values = self.inherited  # both together
        self.begins = 0.0  # the `engine.time` that delays count from
        self.fades_until = 0.0
        self.stops_at: tuple[float, float] | None = None  # with its fade
        self.ending: Callable[[], None] | None = None
        self._desk = desk

    @property
    def playing(self) -> bool:
        return self._lead() is not None

    @property
    def time(self) -> float:
        return lead.time if (lead := self._lead()) else 0.0

    @property
    def elapsed(self) -> float:
        return lead.elapsed if (lead := self._lead()) else 0.0

    @property
    def loop(self) -> tuple[float, float] | None:
        return lead.loop if (lead := self._lead()) else None

    @property
    def meter(self) -> Meter | None:
        return self.plan.meter

    @property
    def rate(self) -> float:
        return self._rate

    @rate.setter
    def rate(self, rate: float) -> None:
        with self._control.batch():
            self._control.change(rate, lib.ssa_voice_set_rate, 0, rate)  # only checks it
            self._rate = rate
            self.tune(None)

    @property
    def position(self) -> tuple[float, float, float] | None:
        return super().position

    @position.setter
    def position(self, position: Vector | None) -> None:
        with self._control.batch():
            Voice.position.fset(self, position)  # type: ignore[attr-defined]
            self._desk.placed(self)

    def fade_to(self, gain: float, seconds: float) -> None:
        with self._control.batch():
            self._control.change((gain, seconds), lib.ssa_voice_set_gain, 0, gain, seconds)
            self._gain = gain
            self.fades_until = self._desk.engine.time + seconds if seconds else 0
            self.tune(seconds)

    def seek(self, time: float) -> None:
        with self._control.batch():
            for layer in self.layers:
                layer.voice.seek(time)
                if layer.leaving:  # the line at which it was to hand over has lost its meaning
                    layer.voice.stop()

    def stop_at(self, time: float, fade: float = 0) -> None:
        with self._control.batch():
            self._control.change((time, fade), lib.ssa_voice_stop_at, 0, time, fade)
            self.stops_at = None if time == math.inf else (time, fade)
            lead, now = self._lead(), self.elapsed
            pace = next((layer.rate.level for layer in self.layers if layer.voice is lead), 1) or 1
            for layer in self.layers:
                if layer.leaving:
                    continue
                ratio = (layer.rate.level or 1) / pace
                if ratio == 1 and not layer.part.delay:
                    layer.voice.stop_at(time, fade)
                else:  # it has a timeline of its own
                    layer.voice.stop_at(max(0, layer.voice.elapsed + (time - now) * ratio), fade)

    def end_loop(self, notice: float = 0) -> None:
        if (lead := self._lead()) and lead.loop and lead.loop[1] == math.inf:
            self._each(lambda voice: voice.end_loop(notice))
        else:
            super().end_loop(notice)

    def set_priority(self, priority: int | None) -> None:
        with self._control.batch():
            if priority is None:
                self.given.pop("priority", None)
                for layer in self.layers:
                    layer.voice.set_priority(layer.part.options.get("priority"))
            else:
                super().set_priority(priority)
                self.given["priority"] = priority

    def set_cone(self, cone: Cone | None) -> None:
        super().set_cone(cone)
        self.given["cone"] = cone

    def set_falloff(
        self,
        min_distance: float | None = None,
        max_distance: float | None = None,
        rolloff: float | None = None,
        doppler: float | None = None,
    ) -> None:
        """What is left out goes back to the bank's value."""
        falloff = dict(zip(FALLOFF, (min_distance, max_distance, rolloff, doppler), strict=True))
        given = {
            name: value
            for name, value in (self.given | falloff).items()
            if value is not None or name not in FALLOFF
        }
        with self._control.batch():
            for layer in self.layers:
                set_falloff(layer.voice, settle(layer.part, {}, given))
            self.given = given

    def set_parameter(self, name: str, value: Value | None) -> None:
        value = self._desk.parameters.checked(name, value)
        with self._control.batch():
            self.own.pop(name, None)
            if value is not None:
                self.own[name] = value
            self._desk.hand([(self, self.inherited)])

    def cue(self, time: float) -> tuple[int, float]:
        return lead.cue(time) if (lead := self._lead()) else (0, time)

    def when_ended(self, ending: Callable[[], None]) -> None:
        if self.layers:
            self.ending = ending
        else:
            ending()

    def value_of(self, name: str) -> Value | None:
        own = self.values.get(name)
        return self._desk.parameters.values.get(name) if own is None else own

    def fade_left(self) -> float:
        """Of a `fade_to`, which a curve must not cut short."""
        left = self.fades_until - self._desk.engine.time
        if left <= 0:
            self.fades_until = 0
        return max(left, 0)

    def tune(self, fade: float | None) -> None:
        """Works every gain and rate out afresh. Needs a batch."""
        for layer in self.layers:
            layer.gain.follow(self._gain * layer.part.gain, layer.part.curves)
            layer.rate.follow(self._rate * layer.part.rate, layer.part.curves)
        dials = [dial for layer in self.layers for dial in (layer.gain, layer.rate)]
        self.dials = dials
        self._desk.turn([self], fade)
        self.dials = [dial for dial in dials if dial.curves]

    def _lead(self) -> Voice | None:
        with self._control.lock:
            return next((layer.voice for layer in self.layers if layer.voice.playing), None)

    def _each(self, change: Callable[[Voice], None]) -> None:
        with self._control.batch():
            for layer in self.layers:
                change(layer.voice)

    def _change(self, given: object, function: Callable[..., int], *args: object) -> None:
        with self._control.batch():
            for id in [layer.voice.id for layer in self.layers] or [0]:
                self._control.change(given, function, id, *args)

    def _read(self) -> Struct:
        with self._control.lock:
            for layer in self.layers:
                if (status := layer.voice._read()).playing:
                    return status
            return super()._read()


def set_falloff(voice: Voice, options: dict[str, Any]) -> None:
    voice.set_falloff(**{name: options[name] for name in FALLOFF if name in options})
