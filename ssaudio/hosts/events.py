"""The one queue through which a host learns what Python's hooks would tell it."""

from collections import deque
from typing import NamedTuple

from ssaudio.ecs import Audio


class Event(NamedTuple):
    """Has the fields of an `ssa_event`. Its kind is what follows SSA_EVENT_."""

    kind: str
    number: int = 0
    voice: int = 0
    time: float = 0
    text: str = ""
    entity: int = 0


class Events:
    """Keeps the newest `limit` events, and counts those that it has had to drop."""

    def __init__(self, audio: Audio, limit: int) -> None:
        self._queue: deque[Event] = deque(maxlen=limit)
        self._lost = 0
        audio.on_warp_enter = lambda entity: self.add(Event("WARP_ENTER", entity=entity))
        audio.on_warp_exit = lambda entity: self.add(Event("WARP_EXIT", entity=entity or 0))
        audio.engine.music.on_beat = lambda beat: self.add(Event("BEAT", beat))
        audio.engine.music.on_bar = lambda bar: self.add(Event("BAR", bar))

    def add(self, event: Event) -> None:
        self._lost += len(self._queue) == self._queue.maxlen
        self._queue.append(event)

    def take(self) -> Event | None:
        """Returns the oldest event. Word of any that were lost stands where they stood."""
        if self._lost:
            lost, self._lost = self._lost, 0
            return Event("LOST", lost)
        return self._queue.popleft() if self._queue else None
