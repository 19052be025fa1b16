"""One playing of a sound."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ssaudio.engine.control import Control
from ssaudio.engine.tempo import Meter
from ssaudio.media.stream import Stream
from ssaudio.native import Struct, Vector, choose, ffi, lib, tidy, vec3

Touch: TypeAlias = Literal["grab", "prox", "physics"] | None
TOUCHES: dict[Touch, int] = {
    None: lib.SSA_TOUCH_NONE,
    "grab": lib.SSA_TOUCH_GRAB,
    "prox": lib.SSA_TOUCH_PROX,
    "physics": lib.SSA_TOUCH_PHYSICS,
}
DEFAULTS = lib.ssa_default_play_params()
MIN_DISTANCE: float = DEFAULTS.falloff.min_distance
MAX_DISTANCE: float = DEFAULTS.falloff.max_distance

_STATUS = ffi.typeof("ssa_voice_status *")


def describe_falloff(near: float, far: float, rolloff: float, doppler: float) -> tuple[float, ...]:
    """An `ssa_falloff`. A range shorter than the default min_distance takes that in with it."""
    return min(near, far) if near == MIN_DISTANCE else near, far, rolloff, doppler


@dataclass(frozen=True, slots=True)
class Cone:
    """Full level within `inner` degrees (the whole width), and `outer_gain` beyond `outer`."""

    direction: Vector
    inner: float = DEFAULTS.cone.inner
    outer: float = DEFAULTS.cone.outer
    outer_gain: float = DEFAULTS.cone.outer_gain

    def to_core(self) -> Struct:
        direction = vec3(self.direction)
        return ffi.new("ssa_cone *", (direction[0], self.inner, self.outer, self.outer_gain))


@dataclass(frozen=True, slots=True)
class VoiceStatus:
    """How a voice is routed, with the gains that it will have once all glides have landed."""

    bus: str
    started: bool  # False while it waits for its time
    stopping: bool
    virtual: bool
    hazard: bool
    touch: Touch
    pressure: float  # at the source
    distance: float
    falloff: float  # what distance and the cone leave of it
    bus_send: float
    resynth_send: float
    touch_send: float


class Voice:
    """Every call is harmless once the voice has ended.

    Its timeline is its sound with the loop unrolled, in seconds of the sound itself.
    """

    __slots__ = (
        "__weakref__",
        "_control",
        "_gain",
        "_last_pass",
        "_loop",
        "_rate",
        "id",
        "stopped",
    )

    def __init__(
        self, control: Control, id: int, gain: float, rate: float, loop: tuple[float, float] | None
    ) -> None:
        self._control = control
        self.id = id
        self._gain = gain
        self._rate = rate
        self._loop = loop
        self._last_pass = False
        self.stopped = False  # by `stop`; it may still be fading

    @property
    def playing(self) -> bool:
        """True until it has ended, even while it waits, is paused or is virtual."""
        return bool(self._read().playing)

    @property
    def paused(self) -> bool:
        return bool(self._read().paused)

    @property
    def time(self) -> float:
        """The place in the sound. 0 once it has ended."""
        return float(self._read().time)

    @property
    def elapsed(self) -> float:
        """The place on the timeline. 0 once it has ended."""
        return float(self._read().elapsed)

    @property
    def loop(self) -> tuple[float, float] | None:
        """The start and end of the loop in the sound, if it has one."""
        return self._loop

    @property
    def meter(self) -> Meter | None:
        """Its tempo, if a bank has given it one."""
        return None

    @property
    def gain(self) -> float:
        return self._gain

    @gain.setter
    def gain(self, gain: float) -> None:
        self.fade_to(gain, 0)

    @property
    def rate(self) -> float:
        return self._rate

    @rate.setter
    def rate(self, rate: float) -> None:
        self._change(rate, lib.ssa_voice_set_rate, rate)
        self._rate = rate

    @property
    def position(self) -> tuple[float, float, float] | None:
        status = self._read()
        at = status.position
        return (tidy(at.x), tidy(at.y), tidy(at.z)) if status.positioned else None

    @position.setter
    def position(self, position: Vector | None) -> None:
        at = ffi.NULL if position is None else vec3(position)
        self._change(position, lib.ssa_voice_set_position, at)

    @property
    def status(self) -> VoiceStatus | None:
        """None once it has ended."""
        status = self._read()
        if not status.playing:
            return None
        gains = ("pressure", "distance", "falloff", "bus_send", "resynth_send", "touch_send")
        return VoiceStatus(
            bus=list(self._control.bus_ids)[status.bus],
            started=status.started,
            stopping=status.stopping,
            virtual=status.is_virtual,
            hazard=status.hazard,
            touch=list(TOUCHES)[status.touch],
            **{name: tidy(getattr(status, name)) for name in gains},
        )

    def fade_to(self, gain: float, seconds: float) -> None:
        self._change((gain, seconds) if seconds else gain, lib.ssa_voice_set_gain, gain, seconds)
        self._gain = gain

    def pause(self) -> None:
        self._change(self, lib.ssa_voice_set_paused, True)

    def resume(self) -> None:
        self._change(self, lib.ssa_voice_set_paused, False)

    def seek(self, time: float) -> None:
        with self._control.batch():
            self._seek(time)
            if self._last_pass:
                self.end_loop()

    def stop(self, fade: float = 0) -> None:
        self._change(fade, lib.ssa_voice_stop, fade)
        self.stopped = True

    def stop_at(self, time: float, fade: float = 0) -> None:
        """Starts to stop at `time` on the timeline. With no fade it ends on that very frame."""
        self._change((time, fade), lib.ssa_voice_stop_at, self.core_time(time), fade)

    def end_loop(self, notice: float = 0) -> None:
        """Ends the voice with the first pass of its loop that ends `notice` from now, or later."""
        if loop := self.loop:
            self._last_pass = True
            start, end = loop
            passes = max(0, math.floor((self.elapsed + notice - start) / (end - start)))
            self.stop_at(end + passes * (end - start))

    def set_priority(self, priority: int | None) -> None:
        """None goes back to 0, or to its bank's value."""
        self._change(priority, lib.ssa_voice_set_priority, 0 if priority is None else priority)

    def set_falloff(
        self,
        min_distance: float = MIN_DISTANCE,
        max_distance: float = MAX_DISTANCE,
        rolloff: float = 1,
        doppler: float = 0,
    ) -> None:
        falloff = describe_falloff(min_distance, max_distance, rolloff, doppler)
        self._change(falloff, lib.ssa_voice_set_falloff, [falloff])

    def set_cone(self, cone: Cone | None) -> None:
        self._change(cone, lib.ssa_voice_set_cone, (cone or Cone((0, 0, 0))).to_core())

    def set_pressure(self, pressure: float) -> None:
        """The pressure at the source; the engine's own is the listener's."""
        self._change(pressure, lib.ssa_voice_set_pressure, pressure)

    def set_hazard(self, hazard: bool) -> None:
        self._change(hazard, lib.ssa_voice_set_hazard, bool(hazard))

    def set_touch(self, touch: Touch) -> None:
        self._change(touch, lib.ssa_voice_set_touch, choose("touch", touch, TOUCHES))

    def set_parameter(self, name: str, value: float | str | None) -> None:
        """A value for this voice alone, or None to take it back. Only a bank's sounds heed it."""

    def cue(self, time: float) -> tuple[int, float]:
        """The core's voice and time for a place on the timeline, for another to start at."""
        return self.id, self.core_time(time)

    def when_ended(self, ending: Callable[[], None]) -> None:
        """The engine's own hook, which needs the lock. A game passes `on_end` to `play`."""
        self._control.endings[self.id] = ending

    def core_time(self, time: float) -> float:
        """A place on the timeline, as the core knows it."""
        return time

    def _seek(self, time: float) -> None:
        self._change(time, lib.ssa_voice_seek, time)

    def _change(self, given: object, function: Callable[..., int], *args: object) -> None:
        self._control.change(given, function, self.id, *args)

    def _read(self) -> Struct:
        return self._control.read(ffi.new(_STATUS), lib.ssa_get_voice, self.id)

    def __repr__(self) -> str:
        return f"<Voice {self.id}>"


class StreamedVoice(Voice):
    """A voice whose looping and seeking are done by its `Stream`, ahead of the core."""

    __slots__ = ("_stops_at", "_stream")

    def __init__(self, control: Control, id: int, gain: float, rate: float, stream: Stream) -> None:
        super().__init__(control, id, gain, rate, None)
        self._stream = stream
        self._stops_at = math.inf, 0.0  # with its fade

    @property
    def time(self) -> float:
        elapsed = self.elapsed
        start, end = self.loop or (0, math.inf)
        return elapsed if elapsed < end else start + (elapsed - start) % (end - start)

    @property
    def elapsed(self) -> float:
        with self._control.lock:
            status = self._read()
            return float(status.elapsed + self._stream.shift) if status.playing else 0.0

    @property
    def loop(self) -> tuple[float, float] | None:
        return self._stream.loop

    def stop_at(self, time: float, fade: float = 0) -> None:
        with self._control.lock:
            super().stop_at(time, fade)
            self._stops_at = time, fade

    def end_loop(self, notice: float = 0) -> None:
        self._stream.stop_looping()
        super().end_loop(notice)

    def core_time(self, time: float) -> float:
        return max(time - self._stream.shift, min(time, 0))

    def _seek(self, time: float) -> None:
        if self.playing:
            super()._seek(self._stream.seek(time))
            self.stop_at(*self._stops_at)  # the core knows that place by another time now
