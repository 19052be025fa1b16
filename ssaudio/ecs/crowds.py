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
    """

    def __init__(self, engine: Engine, ways: Ways, sound: Sound) -> None:
        self.sound = sound  # kept, as its identity may be this crowd's key
        self.name, self.bounds = engine.sounds.name_of(sound), engine.sounds.bounds_of(sound)
        self.bar = 0.0  # the gain that a new hit has to reach, before its bus
        self.due = math.inf  # the time at which to call `weigh`
        self.last = -math.inf  # when a hit last started
        self._engine, self._ways = engine, ways
        self._room = min(self.bounds.cap or engine.max_voices, engine.max_voices)
        self._most_unweighed = max(self._room // 4, 16)
        self._ids: list[int] = []  # of those that may be playing, oldest first
        self._began: list[float] = []  # of the last of those, which have not been weighed
        self._loudest: list[float] = []  # the gains of the others, as of the next
        self._ranked_at = 0.0

    def add(self, id: int, now: float) -> None:
        """Counts a hit that has started."""
        self.last = now
        self._ids.append(id)
        self._began.append(now)
        if 2 * len(self._ids) <= self._room:
            return
        if len(self._began) >= self._most_unweighed:
            self.due = now
        elif self.due == math.inf:
            self.due = now + _STALE

    def weigh(self, now: float) -> None:
        """Sets the bar. Needs the lock."""
        self._ways.settle(self._ids[-1])
        gains, _ = self._engine.launcher.instances.weigh(self._ids)
        least = self._rank(gains, now)
        if -1 in gains:
            self._ids = [id for id, gain in zip(self._ids, gains, strict=True) if gain >= 0]
        # They may have ended since they were ranked, or the listener may have left them behind.
        gains.sort()
        heard = len(gains) - bisect_left(gains, least / MUCH_LOUDER)
        if (fullness := min(2 * heard / self._room - 1, 1)) > 0:
            reach = max([self._engine.buses[name].reach for name in self.bounds.buses])
            self.bar, self.due = fullness * least / reach if reach else math.inf, now + _STALE
        else:
            self.bar, self.due, self._loudest = 0, math.inf, []

    def _rank(self, gains: list[float], now: float) -> float:
        """Ranks the new hits. Returns the least of the loudest, if those fill the room."""
        kept = MUCH_LOUDER ** (-1 / (_TURNOVER * self._room))  # in each second
        new = zip(reversed(gains), reversed(self._began), strict=False)
        loudest = [gain * kept ** (now - began) for gain, began in new if gain >= 0]
        kept **= now - self._ranked_at
        loudest += [gain * kept for gain in self._loudest]
        loudest.sort(reverse=True)
        self._loudest, self._began, self._ranked_at = loudest[: self._room], [], now
        return loudest[self._room - 1] if len(loudest) >= self._room else 0
