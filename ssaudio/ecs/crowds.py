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
        self._ids: list[int] = []  # of those that may be playing, oldest first
        self._gains: list[float] = []  # of the first of those, when they were last weighed
        self._began: list[float] = []  # of the rest
        self._loudest: list[float] = []  # of all that have been weighed, as of the next
        self._weighed_at, self._pose = 0.0, object()
        self._bar, self._due = 0.0, math.inf

    def add(self, id: int, now: float) -> None:
        """Counts a hit that has started."""
        self.last = now
        self._ids.append(id)
        self._began.append(now)
        if 2 * len(self._ids) <= self._room:
            return
        if len(self._began) >= self._most_unweighed:
            self._due = now
        elif self._due == math.inf:
            self._due = now + _STALE

    def bar(self, now: float, pose: object) -> float:
        """Returns the gain that a new hit has to reach, for a listener's pose. Needs the lock."""
        if now >= self._due or (
            self._bar and (pose is not self._pose or (self._bar == math.inf and self._reach()))
        ):
            self._weigh(now)
            self._weighed_at, self._pose = now, pose
        return self._bar

    def _reach(self) -> float:
        return max([self._engine.buses[name].reach for name in self.bounds.buses])

    def _weigh(self, now: float) -> None:
        self._ways.settle(self._ids[len(self._gains) :])
        gains, _ = self._engine.launcher.instances.weigh(self._ids)
        if (reach := self._reach()) not in (0, 1):
            gains = [gain / reach for gain in gains]
        least = self._rank(gains, now)
        if min(gains) < 0:
            self._ids = [id for id, gain in zip(self._ids, gains, strict=True) if gain >= 0]
            gains = [gain for gain in gains if gain >= 0]
        self._gains, self._began = gains, []
        heard = len(gains) - bisect_left(sorted(gains), least / MUCH_LOUDER)
        if (fullness := min(2 * heard / self._room - 1, 1)) > 0:
            self._bar, self._due = fullness * least if reach else math.inf, now + _STALE
        else:
            self._bar, self._due, self._loudest = 0, math.inf, []

    def _rank(self, gains: list[float], now: float) -> float:
        """Ranks the new hits. Returns the least of the loudest, if those fill the room."""
        kept = MUCH_LOUDER ** (-1 / (_TURNOVER * self._room))  # in each second
        new = zip(gains[len(self._gains) :], self._began, strict=True)
        loudest = [gain * kept ** (now - began) for gain, began in new if gain >= 0]
        kept = kept ** (now - self._weighed_at) * self._fall(gains)
        loudest += [gain * kept for gain in self._loudest]
        loudest.sort(reverse=True)
        self._loudest = loudest[: self._room]
        return loudest[self._room - 1] if len(loudest) >= self._room else 0

    def _fall(self, gains: list[float]) -> float:
        """Returns what is left of the older hits' gains, as a listener leaves or a door shuts."""
        if gains[: len(self._gains)] == self._gains:
            return 1
        pairs = zip(gains, self._gains, strict=False)
        left = sorted([gain / was for gain, was in pairs if was > 0 and gain >= 0])
        return min(left[len(left) // 4], 1) if left else 1
