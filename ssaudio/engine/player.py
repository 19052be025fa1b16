"""Starts voices."""

import math
import random
from collections import deque
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ssaudio.engine.control import Control
from ssaudio.engine.mix import Mix
from ssaudio.engine.scene import Scene
from ssaudio.engine.sounds import Recipe, Sound, Sounds
from ssaudio.engine.voice import (
    DEFAULTS,
    MAX_DISTANCE,
    MIN_DISTANCE,
    TOUCHES,
    Cone,
    StreamedVoice,
    Touch,
    Voice,
    describe_falloff,
)
from ssaudio.errors import AudioError
from ssaudio.media.clip import Clip
from ssaudio.media.feeder import Feeder
from ssaudio.media.stream import Stream
from ssaudio.native import Struct, Vector, check, choose, ffi, lib, vec3

Spread: TypeAlias = float | tuple[float, float]
"""A number, or a range to draw one from."""

OnEnd: TypeAlias = Callable[[Voice], object]

_PARAMS = ffi.typeof("ssa_play_params *")
STEAL_FADE = 0.03
_OPEN_STREAMS = 16  # a long playlist must not use up the process's file descriptors
_NUMBERS = ("gain", "rate", "min_distance", "max_distance", "at", "fade", "rolloff", "doppler")


class _Unset(int):
    """A default that can be told from the same value given, which overrides a bank's."""


_ZERO: Any = _Unset(0)
_ONE: Any = _Unset(1)
_USUAL_FALLOFF = MIN_DISTANCE, MAX_DISTANCE, _ONE, _ZERO


class Player(Scene):
    def __init__(self, control: Control, mix: Mix, seed: int) -> None:
        super().__init__(control, mix)
        self.random = random.Random(seed)
        self.sounds = Sounds(self.random)
        self._feeder = Feeder()
        self._new_voice = ffi.new("ssa_voice *")
        self._instances: dict[Hashable, dict[Voice, None]] = {}  # each oldest first
        self._callbacks: deque[tuple[OnEnd, Voice]] = deque()

    def play(
        self,
        sound: Sound,
        *,
        bus: str | None = None,
        gain: Spread = 1,
        rate: Spread = 1,
        loop: bool = _ZERO,
        position: Vector | None = None,
        min_distance: float = MIN_DISTANCE,
        max_distance: float = MAX_DISTANCE,
        priority: int = _ZERO,
        at: float | None = None,
        max_instances: int | None = None,
        on_end: OnEnd | None = None,
        fade: float = _ZERO,
        start: float = 0,
        loop_start: float = _ZERO,
        loop_end: float | None = None,
        stream: bool = _ZERO,
        paused: bool = False,
        after: Voice | None = None,
        after_time: float = math.inf,
        rolloff: float = _ONE,
        doppler: float = _ZERO,
        cone: Cone | None = None,
        pressure: float = 1,
        hazard: bool = False,
        touch: Touch = None,
        parameters: Mapping[str, float | str] | None = None,
    ) -> Voice:
        """Starts a voice, on "game" or, with a position, on "air".

        gain, rate:     a number, or a (low, high) range to draw from.
        at:             an exact `engine.time`. One that has passed means now.
        after:          wait until that voice reaches `after_time` on its timeline, or ends.
        max_instances:  past this many capped plays of the sound, the oldest fades.
        on_end:         called with the voice by `update`, however the voice ended.
        fade, start:    fade in over this long; begin this far into the sound.
        stream:         decode a file as it plays, and not all at once.
        rolloff:        the gain falls as (min_distance / distance) ** rolloff.
        doppler:        1 is natural. Speed is derived from movement.
        parameters:     values for this voice alone, if it is a bank's sound.
        """
        source = sound if type(sound) is Clip else self._source(sound, stream)
        if isinstance(gain, (tuple, list)):
            gain = self.random.uniform(*gain)
        if isinstance(rate, (tuple, list)):
            rate = self.random.uniform(*rate)
        if max_instances is not None and not max_instances >= 1:
            raise ValueError(f"max_instances must be at least 1 (got {max_instances!r})")
        if not (on_end is None or callable(on_end)):
            raise TypeError(f"on_end must be callable, not {on_end!r}")
        if not (after is None or isinstance(after, Voice)):
            raise TypeError(f"after must be a Voice, not {after!r}")
        if type(source) is not Clip and isinstance(source, Recipe):
            return self._play_recipe(source, locals())

        # Most plays leave most of this alone, and each store into C has its price.
        control = self._control
        params = ffi.new(_PARAMS, DEFAULTS)
        try:
            params.gain, params.rate = gain, rate
            if bus is not None:
                params.bus = choose("bus", bus, control.bus_ids)
            if position is not None:
                params.position, params.positioned = vec3(position)[0], True
            if (min_distance, max_distance, rolloff, doppler) != _USUAL_FALLOFF:
                params.falloff = describe_falloff(min_distance, max_distance, rolloff, doppler)
            if priority or fade or paused:
                params.priority, params.fade_in, params.paused = priority, fade, bool(paused)
            if at is not None:
                params.at = at
            if after is not None:
                params.after, params.after_time = after.cue(after_time)
            if cone is not None:
                params.cone = cone.to_core()[0]
            if pressure != 1 or hazard or touch:
                params.pressure, params.hazard = pressure, bool(hazard)
                params.touch = choose("touch", touch, TOUCHES)
        except (TypeError, OverflowError) as error:
            raise _mistyped(error, locals()) from None

        voice: Voice
        if isinstance(source, Clip):
            if loop or start:
                params.start, params.loop = start, bool(loop)
                params.loop_start, params.loop_end = loop_start, loop_end or 0
            with control.lock:
                voice_id = self._launch(lib.ssa_play, source.handle, params)
                region = _loop_region(source, loop_start, loop_end) if loop else None
                voice = Voice(control, voice_id, gain, rate, region)
                self._follow(voice, sound, max_instances, on_end)
        else:
            with self.sounds.naming_mistakes(source):
                ring = Stream(source, loop, loop_start, loop_end or 0)
            ring.seek(start)
            if after is not None and len(self._feeder.streams) >= _OPEN_STREAMS:
                ring.set_aside()
            with control.lock:
                voice_id = self._launch(lib.ssa_play_stream, ring.handle, params)
                voice = StreamedVoice(control, voice_id, gain, rate, ring)
                self._feeder.streams.add(ring)
                self._follow(voice, sound, max_instances, on_end)
        return voice

    def move(self, ids: ArrayLike, positions: ArrayLike) -> None:
        """Moves many voices in one call. The arrays are shaped (n,) and (n, 3)."""
        voices = np.ascontiguousarray(ids, np.uint64)
        places = np.ascontiguousarray(positions, np.float32)
        if voices.ndim != 1 or (places.shape != (len(voices), 3) and (voices.size or places.size)):
            raise ValueError(
                f"ids and positions must be shaped (n,) and (n, 3), "
                f"not {voices.shape} and {places.shape}"
            )
        arrays = ffi.from_buffer("ssa_voice[]", voices), ffi.from_buffer("ssa_vec3[]", places)
        if self.observer is None:
            self._control.change(places, lib.ssa_move, *arrays, len(voices))
            return
        with self._control.batch():
            self._control.change(places, lib.ssa_move, *arrays, len(voices))
            self.observer.moved(voices, places)

    def update(self) -> None:
        """Runs `on_end` callbacks, on this thread. Nothing else depends on it."""
        if self._control.endings:
            with self._control.lock:
                self._control.run_endings()
        while self._callbacks:
            try:
                on_end, voice = self._callbacks.popleft()
            except IndexError:  # another thread took it
                return
            on_end(voice)

    def _source(self, sound: Sound, stream: bool) -> Sound:
        picked = self.sounds.pick(sound)
        return picked if stream or isinstance(picked, Recipe) else self.sounds.decode(picked)

    def _play_recipe(self, recipe: Recipe, arguments: dict[str, Any]) -> Voice:
        given = {k: arguments[k] for k, usual in _KEYWORDS.items() if arguments[k] is not usual}
        with self._control.batch():
            self._control.run_endings()
            voice = recipe.start(given)
            cap = arguments["max_instances"] if voice.id else None  # 0: it did not play
            self._follow(voice, arguments["sound"], cap, arguments["on_end"])
        return voice

    def _launch(self, play: Callable[..., int], source: Struct, params: Struct) -> int:
        if result := play(self._control.engine, source, params, self._new_voice):
            if not self._control.engine:
                raise AudioError("the engine is closed")
            check(result, _refused(result, params))
        return self._new_voice[0]  # type: ignore[no-any-return]

    def _follow(self, voice: Voice, sound: Sound, cap: int | None, on_end: OnEnd | None) -> None:
        """Commits a new voice, and arranges for what its end sets off."""
        control = self._control
        key = None
        if control.endings:
            control.run_endings()  # the core keeps only so many reports
        if cap is not None:
            key = self.sounds.identity(sound)
            instances = self._instances.setdefault(key, {})
            instances[voice] = None
            while len(instances) > cap:
                for leaving in instances:
                    if leaving.stopped:
                        break
                else:
                    leaving = next(iter(instances))
                del instances[leaving]
                leaving.stop(STEAL_FADE)
        if cap is not None or on_end is not None:
            voice.when_ended(partial(self._ended, voice, key, on_end))
        control.commit()

    def _ended(self, voice: Voice, key: Hashable, on_end: OnEnd | None) -> None:
        if instances := self._instances.get(key):
            instances.pop(voice, None)
            if not instances:
                del self._instances[key]
        if on_end is not None:
            self._callbacks.append((on_end, voice))


_KEYWORDS: dict[str, Any] = Player.play.__kwdefaults__ or {}


def _loop_region(clip: Clip, start: float, end: float | None) -> tuple[float, float]:
    """On whole frames, as the core has it, so that many passes add up exactly."""
    rate = clip.sample_rate
    return round(start * rate) / rate, (round(end * rate) if end else clip.frames) / rate


def _mistyped(error: Exception, arguments: dict[str, object]) -> Exception:
    """cffi does not say which argument it could not take."""
    for name in _NUMBERS:
        if not isinstance(arguments[name], Real) and (name, arguments[name]) != ("at", None):
            return TypeError(f"{name} must be a number, not {arguments[name]!r}")
    priority = arguments["priority"]
    if not (isinstance(priority, Integral) and abs(int(priority)) < 2**31):
        return ValueError(f"priority must be a whole number that fits 32 bits (got {priority!r})")
    return error


def _refused(result: int, params: Struct) -> str:
    """The values that one of the core's errors is about."""
    at, falloff, cone = params.position, params.falloff, params.cone
    values = {
        lib.SSA_ERROR_GAIN: (params.gain,),
        lib.SSA_ERROR_LIMIT_RATE: (params.rate,),
        lib.SSA_ERROR_POSITION: (at.x, at.y, at.z),
        lib.SSA_ERROR_RANGE: (falloff.min_distance, falloff.max_distance, falloff.rolloff),
        lib.SSA_ERROR_DOPPLER: (falloff.doppler,),
        lib.SSA_ERROR_CONE: (cone.inner, cone.outer, cone.outer_gain),
        lib.SSA_ERROR_LOOP: (params.loop_start, params.loop_end),
        lib.SSA_ERROR_NOT_FINITE: (params.pressure,),
    }
    if result == lib.SSA_ERROR_TIME:
        return f"at={params.at:g}, start={params.start:g}, fade={params.fade_in:g}"
    return ", ".join(f"{value:g}" for value in values.get(result, ())) or "one more play"
