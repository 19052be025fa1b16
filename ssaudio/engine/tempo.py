"""Where a piece of music has its beats and bars."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

Sync: TypeAlias = Literal["now", "beat", "bar", "end"]
SYNCS: dict[str, Sync] = {"now": "now", "beat": "beat", "bar": "bar", "end": "end"}

NOTICE = 0.05
"""A moment that is nearer than this may be over before the audio thread is told of it."""

_SEAM = 0.002  # a line this near the end of a loop is the first of the next pass


def seam_near(line: float, loop: tuple[float, float]) -> float | None:
    """Returns the end of a pass of a loop, if a place on the timeline is at one."""
    start, end = loop
    seam = start + max(1, round((line - start) / (end - start))) * (end - start)
    return seam if abs(line - seam) < _SEAM else None


@dataclass(frozen=True, slots=True)
class Timing:
    """Says how a voice's timeline runs, as far as a bank has told."""

    rate: float = 1  # the bank's, which multiplies the voice's own
    passes: float = math.inf  # of its loop
    length: float = math.inf  # the place at which its music ends
    has_tail: bool = False  # which rings on past that


@dataclass(frozen=True, slots=True)
class Tempo:
    """Places the beats and bars of a sound."""

    beats_per_minute: float
    beats_per_bar: int = 4
    first_beat: float = 0  # the place in the sound of the first bar line

    def seconds(self, unit: Sync) -> float:
        return 60 / self.beats_per_minute * (self.beats_per_bar if unit == "bar" else 1)

    def count(self, unit: Sync, time: float) -> float:
        return (time - self.first_beat) / self.seconds(unit)

    @property
    def pickup(self) -> float:
        """The seconds that the sound plays before a bar line. An intro's whole bars don't count."""
        return max(0, (self.first_beat + _SEAM) % self.seconds("bar") - _SEAM)

    def beats(self, since: float, until: float) -> Iterator[tuple[float, int]]:
        """Yields the place and the number of each beat between two places in the sound."""
        first, last = (math.ceil(self.count("beat", place - _SEAM)) for place in (since, until))
        for beat in range(max(0, first), last):
            yield self.first_beat + beat * self.seconds("beat"), beat

    def next_line(self, sync: Sync, time: float, loop: tuple[float, float] | None) -> float:
        """Returns the seconds from a place in the sound to the next beat or bar that is heard.

        Each pass of a loop is counted afresh, so a length that was rounded to frames cannot drift.
        """

        def line_from(place: float) -> float:
            return self.first_beat + max(0, math.ceil(self.count(sync, place))) * self.seconds(sync)

        start, end = loop or (0, math.inf)
        if (line := line_from(time)) < end - _SEAM:
            return line - time
        line = line_from(max(start - _SEAM, start + time - end))
        passes = max(0, math.ceil((time - end) / (end - start)))
        if not start + _SEAM < line < end:
            line = start + passes * (end - start)
        return end - time + line - start
