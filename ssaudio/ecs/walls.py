"""Asks the game's `audio.occlusion` what stands between the listener and each source."""

import warnings
from collections import deque
from functools import partial

from ssaudio.ecs.shared import Shared, Spot
from ssaudio.ecs.sources import Source, Sources
from ssaudio.errors import AudioWarning
from ssaudio.native import ffi, lib

_ASKED_IN_A_TICK = 32
_LOOKED_AT_IN_A_TICK = 256  # in search of audible ones, so that a far crowd costs little


class Walls:
    """Sets each source's `occlusion`: as it starts, and then in turn while it can be heard."""

    def __init__(self, shared: Shared, sources: Sources) -> None:
        self.in_use = False  # whether any source may have an occlusion
        self._shared, self._sources = shared, sources
        self._waiting: deque[Source] = deque()
        self._status = ffi.new("ssa_voice_status *")

    def ask_for_new(self) -> None:
        """Asks about the sources that have just started."""
        while self._sources.unasked:
            self._ask(self._sources.unasked.pop())

    def step(self) -> None:
        """Asks about new sources and those whose turn it is, or clears all with no function."""
        live, new = self._sources.by_voice, set(self._sources.unasked)
        self.ask_for_new()
        if self._shared.occlusion is None:
            for source in live.values() if self.in_use else ():
                self._set(source, 0)
            self.in_use = False
            self._waiting.clear()
            return
        asked = 0
        for _ in range(min(len(live), _LOOKED_AT_IN_A_TICK)):
            if not self._waiting:
                self._waiting.extend(live.values())
            source = self._waiting.popleft()
            if source not in new and source.voice in live and self._is_audible(source):
                self._ask(source)
                if (asked := asked + 1) == _ASKED_IN_A_TICK:
                    return

    def _is_audible(self, source: Source) -> bool:
        """Returns True even for a virtual voice, as the wall that made it one may have gone."""
        status = self._shared.engine.control.read(self._status, lib.ssa_get_voice, source.voice.id)
        return bool(source.airborne and status.positioned and status.bus_send and not status.paused)

    def _ask(self, source: Source) -> None:
        function, listener = self._shared.occlusion, next(reversed(self._shared.listeners), None)
        point = self._sources.point_of(source) if source.airborne else None
        if function is None or listener is None or point is None:
            return
        self.in_use, occlusion, fault = True, 0.0, None
        try:
            answer = function(Spot(*listener.point), Spot(*point))
            if hasattr(answer, "__float__") and 0 <= answer <= 1:
                occlusion = float(answer)
            else:
                fault = f"must give a number from 0 to 1 (got {answer!r})"
        except Exception as error:  # the game's own code may raise anything
            fault = f"raised {error!r}"
        self._set(source, occlusion)
        if fault and function is not self._shared.faulty_occlusion:
            self._shared.faulty_occlusion = function
            message = f"audio.occlusion {fault}; where it fails, nothing is muffled"
            self._shared.after_tick.append(partial(warnings.warn, message, AudioWarning))

    def _set(self, source: Source, occlusion: float) -> None:
        if occlusion != source.occlusion:
            source.occlusion = occlusion
            self._sources.note_change(source)
