"""The buses of a running engine."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeAlias

from ssaudio.engine.control import Control
from ssaudio.engine.mix import Duck, Mix
from ssaudio.engine.strip import PARAMS, SLIDERS, Strip, to_params
from ssaudio.errors import AudioWarning
from ssaudio.native import Struct, choose, ffi, lib, tidy

Overlay: TypeAlias = Callable[[float, bool], float]
"""From a setting's own value, and whether the game has set it, to the value that is heard."""

_SENDS = ("room_send", "chorus_send")


class Bus:
    """Steers one bus. Its rate, pause and stop reach every voice on it and below it."""

    __slots__ = ("_control", "_index", "_overlays", "_set_by_game", "name", "parent", "strip")

    def __init__(
        self, control: Control, name: str, index: int, parent: "Bus | None", strip: Strip
    ) -> None:
        self._control = control
        self._index = index
        self.name = name
        self.parent = parent
        self.strip = strip  # as it was made
        self._set_by_game: dict[str, None] = {}
        self._overlays: dict[str, tuple[float, Overlay]] = {}  # each with the value beneath it
        if strip.eq:
            for param, value in to_params(name, {"eq": strip.eq}).items():
                self._write(param, value, 0)

    def set(self, *, fade: float = 0, **settings: Any) -> None:
        """Glides any numbers of the strip, named as in `Strip`: `set(cutoff=800, fade=0.5)`."""
        params = to_params(self.name, settings)
        with self._control.batch():
            for name, value in params.items():
                self._write(name, value, fade)
                self.adopt(name, fade)

    def get(self, setting: str) -> float:
        """Returns a number of the strip, as the mix or the game has set it."""
        with self._control.lock:
            overlaid = self._overlays.get(setting)
            return overlaid[0] if overlaid else self.heard(setting)

    def heard(self, setting: str) -> float:
        """Returns a number of the strip, with what banks and their snapshots make of it."""
        param = choose("bus setting", setting, PARAMS)
        return tidy(self._control.read(ffi.new("float *"), lib.ssa_bus_get, self._index, param)[0])

    def overlay(self, setting: str, overlay: Overlay | None, fade: float) -> None:
        """Lets a bank shape a setting, which keeps its own value beneath. None takes it off."""
        with self._control.batch():
            value = self.get(setting)
            self._overlays.pop(setting, None)
            if overlay is not None:
                self._overlays[setting] = value, overlay
                value = overlay(value, setting in self._set_by_game)
            self._write(setting, value, fade)

    def adopt(self, setting: str, fade: float) -> None:
        """Takes what the core has just been given as the game's own value. Needs a batch."""
        self._set_by_game[setting] = None
        if overlaid := self._overlays.pop(setting, None):
            self.overlay(setting, overlaid[1], fade)

    @property
    def gain(self) -> float:
        """The game's own fader, apart from the player's volume."""
        return self.get("gain")

    @gain.setter
    def gain(self, gain: float) -> None:
        self.set(gain=gain)

    @property
    def rate(self) -> float:
        """Speeds up or slows every voice on the bus and below it, as for slow motion."""
        return tidy(self._status().rate)

    @rate.setter
    def rate(self, rate: float) -> None:
        self._control.change(rate, lib.ssa_bus_set_rate, self._index, rate)

    @property
    def slider(self) -> str | None:
        """The player's volume that it follows, itself or through a bus above it."""
        slider: str | None = list(SLIDERS)[self._status().slider]
        return slider

    @property
    def needs_air(self) -> bool:
        """Whether it is the air bus, or below it."""
        return bool(self._status().needs_air)

    @property
    def level(self) -> float:
        """A meter: the peak of the bus's output, falling 60 dB a second."""
        return float(self._status().level)

    @property
    def rms(self) -> float:
        """A meter: the RMS of the bus's output, over the last 0.3 s or so."""
        return float(self.meter().rms)

    @property
    def compressed(self) -> float:
        """The gain that its compressor leaves it now, before the make-up gain."""
        return tidy(self.meter().compressed)

    @property
    def output_gain(self) -> float:
        """A meter: all gains from here to the output now, ducks and compressors included."""
        return tidy(self.meter().output_gain)

    @property
    def muted(self) -> bool:
        """Silences its voices and those of the buses below it, which carry on unheard."""
        return bool(self._status().muted)

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._control.change(muted, lib.ssa_bus_set_muted, self._index, bool(muted))
        self._control.tried.pop(("muted", self.name), None)

    @property
    def solo(self) -> bool:
        """While any bus has it, only the voices on or below such a bus are heard."""
        return bool(self._status().solo)

    @solo.setter
    def solo(self, solo: bool) -> None:
        self._control.change(solo, lib.ssa_bus_set_solo, self._index, bool(solo))
        self._control.tried.pop(("solo", self.name), None)

    @property
    def silenced(self) -> bool:
        """Whether a mute, or another bus's solo, silences its voices."""
        return bool(self._status().silenced)

    @property
    def reach(self) -> float:
        """All gains from here to the output together: faders, volumes and pressure."""
        return tidy(self._status().reach)

    @property
    def ducked(self) -> float:
        """The gain that ducking leaves it now."""
        return tidy(self._status().ducked)

    @property
    def paused(self) -> bool:
        """Whether it, or a bus above it, is paused."""
        return bool(self._status().paused)

    def pause(self) -> None:
        self._control.change(self, lib.ssa_bus_set_paused, self._index, True)

    def resume(self) -> None:
        self._control.change(self, lib.ssa_bus_set_paused, self._index, False)

    def stop(self, fade: float = 0) -> None:
        with self._control.batch():
            self._control.change(fade, lib.ssa_bus_stop, self._index, fade)
            self._control.bus_stops += 1
            self._control.advance_cursors()  # or they would take these voices to have played out

    def meter(self) -> Struct:
        """Returns the core's `ssa_bus_meter`."""
        return self._control.read(ffi.new("ssa_bus_meter *"), lib.ssa_meter_bus, self._index)

    def _write(self, setting: str, value: float, fade: float) -> None:
        self._control.change(fade, lib.ssa_bus_set, self._index, PARAMS[setting], value, fade)
        if value > 0 and setting in _SENDS:
            _check_send(self._control, self.name, setting)

    def _status(self) -> Struct:
        return self._control.read(ffi.new("ssa_bus_status *"), lib.ssa_get_bus, self._index)

    def __repr__(self) -> str:
        return f"<Bus {self.name!r}>"


class UnknownBusError(KeyError, ValueError):
    """Is raised for a name that no bus has, which is both a failed look-up and a bad argument."""

    __str__ = ValueError.__str__  # a KeyError would show its message in quotes


class Buses(Mapping[str, Bus]):
    """Holds an engine's buses, by name."""

    def __init__(self, control: Control, mix: Mix) -> None:
        self._control = control
        self._buses: dict[str, Bus] = {}
        self._ids = control.bus_ids
        control.warns_of_sends = not mix.wet
        for name, strip in mix.buses.items():
            self._register(name, strip)

    def add(self, name: str, strip: Strip | None = None) -> Bus:
        """Adds a bus, even while the engine plays. Buses are never removed."""
        strip = strip or Strip()
        with self._control.batch():
            config = ffi.new("ssa_bus_config *", strip.to_core(name, self._ids))
            self._control.change(repr(name), lib.ssa_add_bus, config, ffi.NULL)
            return self._register(name, strip)

    def duck(self, duck: Duck) -> None:
        """Adds a duck, or replaces the one between the same two buses. 0 dB ends it."""
        self._control.change(duck, lib.ssa_set_duck, duck.to_core(self._ids))

    def _register(self, name: str, strip: Strip) -> Bus:
        parent = self._buses.get(strip.parent or "")
        self._ids[name] = len(self._ids)
        self._buses[name] = Bus(self._control, name, self._ids[name], parent, strip)
        for send in _SENDS if self._control.warns_of_sends else ():
            # The default mix's own sends are no mistake in a game that has turned `wet` off.
            if (value := getattr(strip, send)) and value != _usual(name, send):
                _check_send(self._control, name, send)
        return self._buses[name]

    def __getitem__(self, name: str) -> Bus:
        try:
            return choose("bus", name, self._buses)
        except ValueError as error:
            raise UnknownBusError(*error.args) from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._buses)

    def __len__(self) -> int:
        return len(self._buses)


def _usual(bus: str, setting: str) -> float:
    return float(getattr(Mix.default().buses.get(bus), setting, 0))


def _check_send(control: Control, bus: str, send: str) -> None:
    """Warns, once for each engine, of a send that leads nowhere."""
    if control.warns_of_sends:
        control.warns_of_sends = False
        message = (
            f"the {send} of bus {bus!r} does nothing, as this mix has no room or chorus: "
            "set mix.wet = True before the engine is made"
        )
        warnings.warn(message, AudioWarning, stacklevel=4)
