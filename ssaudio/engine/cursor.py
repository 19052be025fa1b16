"""Follows voices along their timelines, to tell the game of the markers and beats that pass."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, TypeAlias

from ssaudio.engine.control import Control
from ssaudio.engine.options import Options, passes_of
from ssaudio.media.marker import Marker
from ssaudio.native import Struct, ffi, lib

Call: TypeAlias = tuple[Any, ...]
"""A function of the game's, and then its arguments."""

_MOST_PASSES = 256  # of a loop, that are made up for after a long wait between updates


@dataclass(eq=False, slots=True)
class Strand:
    """Lays one sound's events along a voice's timeline, again with each pass of its loop."""

    id: int  # of the voice or the layer that plays the sound
    between: Callable[[float, float], Iterable[tuple[float, Call]]]  # two places in the sound
    passes: float = math.inf
    origin: float = 0  # the place on the timeline at which the sound begins
    pace: float = 1  # the sound's seconds to each of the timeline's
    enters: float = 0  # the stretch of the timeline in which it is heard
    leaves: float = math.inf
    loop: tuple[float, float] | None = None  # as the core last gave it

    def events(self, since: float, until: float) -> Iterator[tuple[float, Call]]:
        """Yields the events from one place on the timeline up to another, each with its place."""
        since, until = max(since, self.enters), min(until, self.leaves)
        since, until = ((place - self.origin) * self.pace for place in (since, until))
        for shift, low, high in self._stretches(since, until):
            for time, call in self.between(low, high) if low < high else ():
                yield self.origin + (shift + time) / self.pace, call

    def _stretches(self, since: float, until: float) -> Iterator[tuple[float, float, float]]:
        """Yields how far each pass is shifted, and the part of the sound that it has played."""
        start, end = self.loop or (0, math.inf)
        yield 0, since, min(until, end)
        length = end - start
        if until <= end or (last := min(self.passes - 1, (until - start) / length)) == math.inf:
            return
        first = max(1, int((since - start) / length), int(last) - _MOST_PASSES)
        for shift in (count * length for count in range(first, int(last) + 1)):
            yield shift, max(since - shift, start), min(until - shift, end)


def marker_strand(
    id: int, markers: Sequence[tuple[float, Marker]], options: Options, voice: object
) -> Strand:
    """Returns the strand that hands `on_marker` some markers, each at its place in a sound."""

    def between(since: float, until: float) -> Iterator[tuple[float, Call]]:
        for place, marker in markers:
            if since <= place < until:
                yield place, (options["on_marker"], voice, marker)

    return Strand(id, between, passes_of(options))


class Cursor:
    """Remembers how far one voice has been reported. Its calls need the engine's lock.

    The core forgets a voice that has ended, so the voice says here how it is going to end.
    """

    def __init__(self, control: Control, id: int, due: deque[Call]) -> None:
        self.strands: list[Strand] = []
        self.closed = False
        self._control, self._id, self._due = control, id, due
        self._place: float = self._read(id).elapsed
        self._stop = math.inf
        self._last_pass = False

    def add(self, strands: Iterable[Strand]) -> None:
        """Reports these too, from here on."""
        self.advance()
        self.strands += strands
        self._read_loops()

    def replace_layers(self, strands: list[Strand], line: float) -> None:
        """Takes the strands of a voice's layers anew. Those that change do so at `line`."""
        self.advance()
        old, ids = {strand.id: strand for strand in self.strands}, {s.id for s in strands}
        kept = [s for s in self.strands if s.id not in ids and s.leaves > self._place]
        for strand in kept:
            strand.leaves = min(strand.leaves, math.inf if strand.id == self._id else line)
        for strand in strands:
            strand.enters = old[strand.id].enters if strand.id in old else line
        self.strands = kept + strands
        self._read_loops()

    def advance(self) -> None:
        """Queues the calls for what has been played since the last time."""
        if self.closed:
            return
        status = self._read(self._id)
        self.closed = bool(status.stopping or not status.playing)
        if self._last_pass and status.loop_end and not self.closed:
            self._stop = status.elapsed + status.loop_end - status.time
        until = min(status.elapsed if status.playing else math.inf, self._stop)
        if until > self._place and self._control.engine:
            self._read_loops()
            events = [e for strand in self.strands for e in strand.events(self._place, until)]
            events.sort(key=itemgetter(0))
            for _, together in groupby(events, itemgetter(0)):
                calls = [call for _, call in together]  # stems often have the same cue points
                self._due.extend(call for i, call in enumerate(calls) if call not in calls[:i])
            self._place = until
        if self.closed:
            self.strands = []  # which hold the voice

    def jump(self) -> None:
        """Passes over all up to where the voice has just been sent."""
        self._place = self._read(self._id).elapsed
        self.advance()

    def stop_at(self, time: float) -> None:
        self._stop, self._last_pass = time, False

    def end_loop(self) -> None:
        self._last_pass = True
        self.advance()

    def _read_loops(self) -> None:
        for strand in self.strands:
            if (status := self._read(strand.id)).loop_end:
                strand.loop = status.loop_start, status.loop_end

    def _read(self, id: int) -> Struct:
        return self._control.read(ffi.new("ssa_voice_status *"), lib.ssa_get_voice, id)
