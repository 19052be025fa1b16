"""The last minute, as frames of JSON that the page reads. static/recording.js is the other side."""

import json
import threading
from collections import deque
from dataclasses import dataclass
from typing import Any, TypeAlias

from numpy.typing import NDArray

SECONDS = 60
MOST_BYTES = 64 << 20
_MOST_FRAMES = 2000  # a clock that stands still can have any number

Note: TypeAlias = tuple[str, int | None, str | None, list[int], float]
"""A voice's name, entity, explanation and doors, and the time at which those were read."""


@dataclass(slots=True)
class Frame:
    """Holds one moment. It has notes only on the voices that it has something new to say of."""

    time: float
    live_voices: int
    ids: NDArray[Any]  # of the voices that it lists
    notes: dict[int, Note]
    text: bytes


def encode(fields: dict[str, Any], base64: dict[str, bytes] | None = None) -> bytes:
    """Returns a JSON object. `base64` needs no escaping, which would take most of the time."""
    text = json.dumps(fields, separators=(",", ":"), allow_nan=False).encode()
    more = (b',"%s":"%s"' % (name.encode(), value) for name, value in (base64 or {}).items())
    return b"".join([text[:-1], *more, b"}"])


class Recording:
    """Keeps frames for any number of readers, none of which a writer ever waits long for."""

    def __init__(self) -> None:
        self._frames: deque[Frame] = deque()
        self._added = self._bytes = 0
        self._older_notes: dict[int, Note] = {}  # from frames that have gone
        self._changed = threading.Condition()

    def add(self, frame: Frame) -> None:
        with self._changed:
            frames = self._frames
            frames.append(frame)
            self._added += 1
            self._bytes += len(frame.text)
            while len(frames) > 1 and (
                frames[0].time < frame.time - SECONDS
                or self._bytes > MOST_BYTES
                or len(frames) > _MOST_FRAMES
            ):
                self._forget(frames.popleft())
            self._changed.notify_all()

    def whole(self) -> tuple[int, list[bytes]]:
        """Returns the count to read on from, and every frame after one that has only notes."""
        with self._changed:
            added, notes = self._added, dict(self._older_notes)
            texts = [frame.text for frame in self._frames]
        return added, [encode({"notes": notes}), *texts]

    def since(self, count: int, wait: float) -> tuple[int, list[bytes] | None]:
        """Returns the same for the frames after so many, or None if some of those have gone."""
        with self._changed:
            if self._added == count:
                self._changed.wait(wait)
            if (new := self._added - count) > len(self._frames):
                return self._added, None
            return self._added, [self._frames[-back].text for back in range(new, 0, -1)]

    def _forget(self, frame: Frame) -> None:
        self._bytes -= len(frame.text)
        self._older_notes |= frame.notes
        listed, notes = self._frames[0].ids, self._older_notes
        if len(notes) > 2 * len(listed):
            self._older_notes = {id: notes[id] for id in listed.tolist() if id in notes}
