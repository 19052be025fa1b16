"""A track's place as a game should draw it: moving evenly, though a device takes it in blocks."""

import weakref

from ssaudio.device import Renderer
from ssaudio.engine.control import Control
from ssaudio.native import ffi, lib

_SEEK_SECONDS = 0.1  # A place that is this much further on than expected was jumped to.


class Playhead:
    """Takes the place that the mixer has reached back to the engine's smooth clock."""

    def __init__(self, renderer: Renderer, control: Control, warp_rate: float) -> None:
        self._renderer = weakref.ref(renderer)  # so that closing the engine frees it
        self._control, self._warp_rate = control, warp_rate
        self._status, self._scene = ffi.new("ssa_voice_status *"), ffi.new("ssa_scene *")
        self._last: dict[int, tuple[float, float]] = {}  # by voice: the clock, and its place then

    def time(self, voice: int) -> float:
        """Returns the place in the sound of a voice on the music bus. Needs the control's lock."""
        if not (renderer := self._renderer()):
            return 0.0
        mixed = renderer.seconds_mixed()
        status = self._control.read(self._status, lib.ssa_get_voice, voice)
        warp = self._control.read(self._scene, lib.ssa_get_scene).warp
        clock = renderer.clock()
        is_moving = status.started and not (status.paused or status.waiting)
        speed = is_moving * status.rate * (1 + warp * (self._warp_rate - 1))

        last_clock, last_place = self._last.pop(voice, (clock, status.elapsed))
        place = expected = last_place + speed * (clock - last_clock)
        # If a render came between, the status may be from either side of it.
        if mixed is not None and mixed == renderer.seconds_mixed():
            place = status.elapsed - speed * (mixed - clock)
            expected += speed * (mixed - clock)
        if status.elapsed > expected + _SEEK_SECONDS:
            place = status.elapsed
        place = min(max(place, last_place), status.elapsed)
        # While one track hands over to another, a game may ask about both.
        self._last = dict([*self._last.items(), (voice, (clock, place))][-2:])

        time: float = status.time - (status.elapsed - place)
        start, end = status.loop_start, status.loop_end
        if time < start and status.elapsed >= end > 0:  # The mixer is in a later pass of the loop.
            time = place if place < start else start + (time - start) % (end - start)
        return time
