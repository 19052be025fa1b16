"""Tells, before a hit is started, whether it would be lost among the others of its sound."""

import math
from bisect import bisect_left

from ssaudio.ecs.ways import Ways
from ssaudio.engine.engine import Engine
from ssaudio.engine.instances import MUCH_LOUDER
from ssaudio.engine.sounds import Sound

# An older hit counts for 12 dB less after this long, times the room. So a cap of one keeps no hit
# out for longer than a pair's cooldown does, and a large crowd turns over no faster than a small.
_TURNOVER = 0.05
_STALE = 0.01  # seconds after which the hits are weighed again


class Crowd:
    """Ranks the recent hits of one sound against its room: its cap, or else all of the voices.

    Once they fill that, a new one has to be among the loudest, and as they end the bar comes down.
    Those that have started count for what is heard of them, and a new one for the most it can be.
    Gains are taken before the bus, so that a change in the mix changes no rank.
    """

    def __init__(self, engine: Engine, ways: Ways, sound: Sound) -> None:
        self.sound = sound  # kept, as its identity may be this crowd's key
        self.name, self.bounds = engine.sounds.name_of(sound), engine.sounds.bounds_of(sound)
        self.last = -math.inf  # when a hit last started
        self._engine, self._ways = engine, ways
        self._room = min(self.bounds.cap or engine.max_voices, engine.max_voices)
        self._most_unweighed = max(self._room // 4, 16)
        self._new: dict[int, float] = {}  # when each hit began that is yet to be weighed, by id
        self._gains: dict[int, float] = {}  # of the others that may be playing, by id
        self._playing: list[float] = []  # the same, in order
        self._loudest: list[float] = []  # of all that have been weighed, as of the next
        self._ranked_at = 0.0
        self._pose: object = None  # the listener's at the last review, as is the next
        self._bus_stops = 0
        self._bar, self._due = 0.0, math.inf

    def add(self, id: int, now: float) -> None:
        """Counts a hit that has started."""
        self.last = self._new[id] = now
        if self._due == math.inf and 2 * (len(self._new) + len(self._gains)) > self._room:
            self._due = now + _STALE

    def bar(self, now: float, pose: object) -> float:
        """Returns the gain that a new hit has to reach, for a listener's pose. Needs the lock."""
        if self._due == math.inf:
            return 0
        stops = self._engine.control.bus_stops
        has_changed = pose is not self._pose or stops != self._bus_stops
        if has_changed or now >= self._due or (self._bar == math.inf and self._reach()):
            self._review(reach := self._reach())
            self._due, self._pose, self._bus_stops = now + _STALE, pose, stops
            self._rank(now, reach)
        elif len(self._new) >= self._most_unweighed:
            self._rank(now, self._reach())
        return self._bar

    def _review(self, reach: float) -> None:
        """Weighs the older hits again. If they have fallen, as a listener leaves, all fall."""
        before, self._gains = self._gains, self._weigh(list(self._gains), reach)
        self._playing = sorted(self._gains.values())
        if left := sorted([gain / before[id] for id, gain in self._gains.items() if before[id]]):
            fall = min(left[len(left) // 2], 1)
            self._loudest = [gain * fall for gain in self._loudest]

    def _rank(self, now: float, reach: float) -> None:
        """Weighs the new hits, and sets the bar."""
        began, self._new = self._new, {}
        self._ways.settle(began)
        self._gains |= (new := self._weigh(list(began), reach))
        self._playing += new.values()
        self._playing.sort()

        kept = MUCH_LOUDER ** (-1 / (_TURNOVER * self._room))  # in each second
        loudest = [gain * kept ** (now - began[id]) for id, gain in new.items()]
        kept **= now - self._ranked_at
        loudest += [gain * kept for gain in self._loudest]
        loudest.sort(reverse=True)
        self._loudest, self._ranked_at = loudest[: self._room], now

        least = loudest[self._room - 1] if len(loudest) >= self._room else 0
        heard = len(self._playing) - bisect_left(self._playing, least / MUCH_LOUDER)
        if (fullness := min(2 * heard / self._room - 1, 1)) > 0:
            self._bar = fullness * least if reach else math.inf
        else:
            self._bar, self._due, self._loudest, self._pose = 0, math.inf, [], None

    def _weigh(self, ids: list[int], reach: float) -> dict[int, float]:
        """Returns the gains of those that are still playing."""
        (gains, _), reach = self._engine.launcher.instances.weigh(ids), reach or 1
        return {id: gain / reach for id, gain in zip(ids, gains, strict=True) if gain >= 0}

    def _reach(self) -> float:
        return max([self._engine.buses[name].reach for name in self.bounds.buses])
