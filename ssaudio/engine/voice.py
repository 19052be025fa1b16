"""One playing of a sound."""

import math
from collections.abc import Callable, Iterable
from typing import Any

from ssaudio.engine.control import Control
from ssaudio.engine.cursor import Cursor, Strand
from ssaudio.engine.options import (
    FALLOFF,
    NO_CONE,
    SHAPING,
    TOUCHES,
    Cone,
    Options,
    Touch,
    falloff_of,
    is_endless,
)
from ssaudio.engine.status import VoiceStatus, decibels, meter_voices, voice_status
from ssaudio.engine.tempo import NOTICE, Sync, Tempo, Timing
from ssaudio.native import Struct, Vector, choose, ffi, lib, tidy, xyz

SEAM = 0.005
"""The crossfade to a voice that carries on in step with another."""

CUT = 0.008
"""The fade of a sound that is cut off: as short as can be without a click."""

_LOOP = ("loop", "times", "loop_start", "loop_end")
_SETTERS = {
    name: (getattr(lib, f"ssa_voice_set_{name}"), usual)
    for name, usual in ({"pan": 0, "priority": 0} | SHAPING).items()
}
LAYERED = ("falloff", *_SETTERS)
"""What a layer can have apart from its voice, and can change as it plays."""

_STATUS = ffi.typeof("ssa_voice_status *")


class Voice:
    """Steers one playing of a sound. Every call is harmless once it has ended.

    Its timeline is its sound with the loop unrolled, in seconds of the sound itself.
    """

    __slots__ = (
        *("__weakref__", "_control", "id", "name", "entity"),
        *("options", "silence", "stopped", "cursor", "endings"),
    )

    def __init__(self, control: Control, options: Options, name: str) -> None:
        self._control = control
        self.name = name  # of its sound
        self.entity: int | None = None  # that the ECS has played it on
        self.id = 0  # the core's handle, once it plays
        self.options = options  # as the game has given them, and changed them since
        self.silence: str | None = None  # why it has nothing to play, if that was Python's doing
        self.stopped = False  # by `stop`; it may still be fading
        self.endings: tuple[Callable[[Any], None], ...] = ()  # are given it once it has ended
        self.cursor: Cursor | None = None  # if the game has asked for its markers or its beats

    @property
    def playing(self) -> bool:
        """True until it has ended, even while it waits, is paused or is virtual."""
        return bool(self._read(self.id).playing)

    @property
    def paused(self) -> bool:
        return bool(self._read(self.id).paused)

    @property
    def time(self) -> float:
        """The place in the sound. 0 once it has ended."""
        return float(self._read(self.id).time)

    @property
    def elapsed(self) -> float:
        """The place on the timeline. 0 once it has ended."""
        return float(self._read(self.id).elapsed)

    @property
    def loop(self) -> tuple[float, float] | None:
        """The start and end of the loop in the sound, if it has one and has not ended."""
        status = self._read(self.id)
        return (status.loop_start, status.loop_end) if status.loop_end else None

    @property
    def tempo(self) -> Tempo | None:
        """Where its beats are, if a bank has said."""
        return None

    @property
    def gain(self) -> float:
        return float(self.options.get("gain", 1))

    @gain.setter
    def gain(self, gain: float) -> None:
        self._control.change(gain, lib.ssa_voice_set_gain, self.id, gain, 0)
        self.options["gain"] = gain

    @property
    def rate(self) -> float:
        return float(self.options.get("rate", 1))

    @rate.setter
    def rate(self, rate: float) -> None:
        self._control.change(rate, lib.ssa_voice_set_rate, self.id, rate)
        self.options["rate"] = rate

    @property
    def pan(self) -> float:
        """From -1 (left) to 1 (right). It plays no part while the voice has a position."""
        return float(self.options.get("pan", 0))

    @pan.setter
    def pan(self, pan: float) -> None:
        self.set_option("pan", pan)

    @property
    def occlusion(self) -> float:
        """How far it is behind a wall, from 0 to 1. Doors add their own to this."""
        return float(self.options.get("occlusion", 0))

    @occlusion.setter
    def occlusion(self, occlusion: float) -> None:
        self.set_option("occlusion", occlusion)

    @property
    def cutoff(self) -> float | None:
        """Its own low-pass, in Hz."""
        return self.options.get("cutoff")

    @cutoff.setter
    def cutoff(self, cutoff: float | None) -> None:
        self.set_option("cutoff", cutoff)

    @property
    def spread(self) -> float:
        """From a point (0) to no direction at all (1)."""
        return float(self.options.get("spread", 0))

    @spread.setter
    def spread(self, spread: float) -> None:
        self.set_option("spread", spread)

    @property
    def position(self) -> tuple[float, float, float] | None:
        status = self._read(self.id)
        at = status.position
        return (tidy(at.x), tidy(at.y), tidy(at.z)) if status.positioned else None

    @position.setter
    def position(self, position: Vector | None) -> None:
        self._place(position)

    @property
    def level(self) -> float:
        """A meter: the peak of its sound at the output, but for its pan and any filters."""
        return float(meter_voices(self._control, [self.id])[0].level)

    @property
    def output_gain(self) -> float:
        """The gain from its sound to the output now, with every fade, duck and compressor."""
        return tidy(meter_voices(self._control, [self.id])[0].output_gain)

    @property
    def status(self) -> VoiceStatus | None:
        """How it is routed, or None once it has ended. With layers, this is the loudest one's."""
        return voice_status(self._control, self._read(self.id))

    @property
    def layer_statuses(self) -> list[VoiceStatus]:
        """The status of each layer that has not played out. A plain voice is its only layer."""
        with self._control.lock:
            status, ids = self._read(self.id), [self.id]
            if status.layered:
                ids = ffi.new("ssa_voice[]", status.layers)
                lib.ssa_get_layers(self._control.engine, self.id, ids, len(ids))
            return list(filter(None, (voice_status(self._control, self._read(id)) for id in ids)))

    def fade_to(self, gain: float, seconds: float) -> None:
        """Glides the gain in a straight line."""
        self._control.change((gain, seconds), lib.ssa_voice_set_gain, self.id, gain, seconds)
        self.options["gain"] = gain

    def pause(self) -> None:
        self._control.change(self, lib.ssa_voice_set_paused, self.id, True)

    def resume(self) -> None:
        self._control.change(self, lib.ssa_voice_set_paused, self.id, False)

    def seek(self, time: float) -> None:
        """Crosses to a place on the timeline."""
        if self.cursor:
            with self._control.batch():
                self.cursor.advance()
                self._control.change(time, lib.ssa_voice_seek, self.id, time)
                self.cursor.jump()
        else:
            self._control.change(time, lib.ssa_voice_seek, self.id, time)

    def stop(self, fade: float = 0) -> None:
        if self.cursor:
            with self._control.batch():  # so that the core still knows its place
                self._control.change(fade, lib.ssa_voice_stop, self.id, fade)
                self.cursor.advance()
        else:
            self._control.change(fade, lib.ssa_voice_stop, self.id, fade)
        self.stopped = True

    def stop_at(self, time: float, fade: float = 0) -> None:
        """Starts to stop at `time` on the timeline. With no fade it ends on that very frame."""
        with self._control.lock:
            self._control.change((time, fade), lib.ssa_voice_stop_at, self.id, time, fade)
            if self.cursor:
                self.cursor.stop_at(time)

    def end_loop(self) -> None:
        """Ends the voice with this pass of its loop, and any tail that a bank gives that."""
        with self._control.lock:
            if self.cursor:
                self.cursor.end_loop()
            self._control.change(self, lib.ssa_voice_end_loop, self.id)

    def set_priority(self, priority: int | None) -> None:
        """Changes the priority. None goes back to 0, or to its bank's value."""
        self.set_option("priority", priority)

    def set_falloff(
        self,
        min_distance: float | None = None,
        max_distance: float | None = None,
        rolloff: float | None = None,
        doppler: float | None = None,
    ) -> None:
        """Changes the falloff. What is left out goes back to the default, or its bank's value."""
        values = min_distance, max_distance, rolloff, doppler
        given = {name: x for name, x in zip(FALLOFF, values, strict=True) if x is not None}
        with self._control.lock:
            self._apply_options(self.id, given, ["falloff"])
            self.options = {k: v for k, v in self.options.items() if k not in FALLOFF} | given

    def set_cone(self, cone: Cone | None) -> None:
        self.aim((cone or NO_CONE).to_core())

    def set_pressure(self, pressure: float) -> None:
        """Changes the pressure at the source. The engine's own is the listener's."""
        self._control.change(pressure, lib.ssa_voice_set_pressure, self.id, pressure)

    def set_hazard(self, hazard: bool) -> None:
        self._control.change(hazard, lib.ssa_voice_set_hazard, self.id, bool(hazard))

    def set_touch(self, touch: Touch) -> None:
        self._control.change(
            touch, lib.ssa_voice_set_touch, self.id, choose("touch", touch, TOUCHES)
        )

    def set_parameter(self, name: str, value: float | str | None) -> None:
        """Sets a value for this voice alone, or with None takes it back. Only banks heed it."""

    # ---- For the engine's own use ----

    @property
    def loops(self) -> bool:
        """Whether it was played to go on until it is stopped."""
        return is_endless(self.options)

    @property
    def timing(self) -> Timing:
        return Timing()

    @property
    def pace(self) -> float:
        """The seconds of its timeline that pass in one of the engine's, but for warp."""
        return self.rate * self.timing.rate

    @property
    def pickup(self) -> float:
        """The seconds from its start to the bar line that is to meet another track's."""
        return self.tempo.pickup / self.pace if self.tempo and not self.options.get("start") else 0

    def marker_strands(self) -> list[Strand]:
        """Returns the strands of a bank's voice, whose markers are its layers'."""
        return []

    @property
    def starts_anywhere(self) -> bool:
        """Whether it is all loop, and nothing says where in that it should start."""
        loop = self.loop
        return loop is not None and loop[0] == 0 and "start" not in self.options

    def set_option(self, name: str, value: float | None) -> None:
        """Changes the pan, priority, occlusion, cutoff or spread. None takes it back."""
        setter, usual = _SETTERS[name]
        self._control.change(value, setter, self.id, usual if value is None else value)
        if value is None:
            self.options.pop(name, None)
        else:
            self.options[name] = value

    def aim(self, cone: tuple[object, ...]) -> None:
        """Takes the fields of a `Cone`, which are quicker to make for every voice in every tick."""
        self._control.change(cone, lib.ssa_voice_set_cone, self.id, [cone])

    def keep_open(self) -> None:
        """Makes a bank's voice outlast its layers, so that a switch or an edit can bring more."""

    def layer(self, id: int) -> "Voice":
        """Returns a handle on one of its layers."""
        layer = Voice(self._control, {}, self.name)
        layer.id = id
        return layer

    def hand_over(self, options: Options) -> Options:
        """Returns `options` for a voice that is to fade in where this one is, and carry on.

        That one keeps its takes and its parameters. Stop this one over `SEAM` afterwards.
        """
        status, options = self._read(self.id), options | {"replaces": self}
        if status.started:
            same_loop = all(options.get(k) == self.options.get(k) for k in _LOOP)
            start = status.elapsed if same_loop else status.time
            options |= {"after": self, "after_time": status.elapsed, "start": start, "fade": SEAM}
            options.pop("pickup", None)
            self.options.pop("after", None)  # or each voice would keep all before it alive
        self.options.pop("replaces", None)
        return options

    def next_line(self, sync: Sync | None, pickup: float = 0) -> float | None:
        """Returns the place on the timeline of the next beat, bar or end that can still be met.

        It leaves `pickup` seconds for a sound to lead up to it. An unknown end is infinite.
        """
        if sync is None or sync == "now" or (self.tempo is None and sync != "end"):
            return None
        status, loop = self._read(self.id), self.loop
        notice = NOTICE * self.rate + pickup * self.pace
        if self.tempo and sync != "end":
            wait = self.tempo.next_line(sync, status.time + notice, loop)
        elif loop is None or loop[1] == math.inf:
            wait = max(0, self.timing.length - status.time - notice)
        elif (wait := loop[1] - status.time - notice) < 0:
            wait %= loop[1] - loop[0]
        return float(status.elapsed + notice + wait)

    def _apply_options(self, id: int, options: Options, names: Iterable[str] = LAYERED) -> None:
        """Gives the voice, or one of its layers, those in `options` that a bank may also give."""
        for name in names:
            if name == "falloff":
                falloff = falloff_of(options)
                self._control.change(falloff, lib.ssa_voice_set_falloff, id, [falloff])
            else:
                setter, usual = _SETTERS[name]
                self._control.change(value := options.get(name, usual), setter, id, value)

    def _place(self, position: Vector | None) -> None:
        if position is None:
            self._control.change(position, lib.ssa_voice_set_position, self.id, ffi.NULL)
        else:
            self._control.change(position, lib.ssa_move_points, [self.id], [xyz(position)], 1)

    def _read(self, id: int) -> Struct:
        return self._control.read(ffi.new(_STATUS), lib.ssa_get_voice, id)

    def __repr__(self) -> str:
        now = meter_voices(self._control, [self.id])[0]
        whose = f"{self.name!r}" + ("" if self.entity is None else f" of entity {self.entity}")
        if not now.playing:
            return f"<Voice {whose}, ended>"
        level = f"{decibels(now.level):z.0f} dB" if now.level else "silent"
        state = "paused" if now.paused else "virtual" if now.is_virtual else level
        return (
            f"<Voice {whose} on {list(self._control.bus_ids)[now.bus]}, {state}, {now.time:.2f} s>"
        )
