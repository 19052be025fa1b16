"""Where a piece of music has its beats and bars."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

Sync: TypeAlias = Literal["now", "beat", "bar"]
SYNCS: dict[str, Sync] = {"now": "now", "beat": "beat", "bar": "bar"}

NOTICE = 0.05
"""A moment that is nearer than this may be over before the audio thread is told of it."""

_SEAM = 0.002  # a line this near the end of a loop is the first of the next pass


@dataclass(frozen=True, slots=True)
class Meter:
    tempo: float  # beats a minute
    beats_per_bar: int = 4
    first_beat: float = 0  # the place in the sound of the first bar line

    def seconds(self, unit: Sync) -> float:
        return 60 / self.tempo * (self.beats_per_bar if unit == "bar" else 1)

    def count(self, unit: Sync, time: float) -> float:
        return (time - self.first_beat) / self.seconds(unit)

    def next_line(self, sync: Sync, elapsed: float, loop: tuple[float, float] | None) -> float:
        """The first beat or bar at or after a place on a voice's timeline.

        Each pass of a loop is counted afresh, so a length that was rounded to frames cannot drift.
        """
        if sync == "now":
            return elapsed

        def line_from(time: float) -> float:
            return self.first_beat + max(0, math.ceil(self.count(sync, time))) * self.seconds(sync)

        start, end = loop or (0, math.inf)
        passed = 0 if elapsed < end else (elapsed - start) // (end - start) * (end - start)
        if (line := line_from(elapsed - passed)) < end - _SEAM:
            return passed + line
        line = line_from(start - _SEAM)
        return passed + end + (line - start if start + _SEAM < line < end else 0)
