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
class Tempo:
    """Places the beats and bars of a sound."""

    beats_per_minute: float
    beats_per_bar: int = 4
    first_beat: float = 0  # the place in the sound of the first bar line

    def seconds(self, unit: Sync) -> float:
        return 60 / self.beats_per_minute * (self.beats_per_bar if unit == "bar" else 1)

    def count(self, unit: Sync, time: float) -> float:
        return (time - self.first_beat) / self.seconds(unit)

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
