"""One track of the music, and how it gives way to the next."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

from ssaudio.engine.options import Options
from ssaudio.engine.sounds import Sound
from ssaudio.engine.tempo import Sync, seam_near
from ssaudio.engine.voice import Voice

_ROUNDING = 0.002  # a line this near the end of a track is its end


@dataclass(eq=False, slots=True)
class Track:
    """Holds a track's voice, and the place at which the next takes over."""

    identity: Hashable  # of what was asked for
    sound: Sound  # what that led to
    voice: Voice
    last_pass: bool = False
    hands_over_at: float = math.inf  # on its timeline
    stops_at: float = math.inf  # there too, by a count that it was given as it played

    @property
    def was_ended(self) -> bool:
        """Whether it has been given a last pass since it started."""
        return self.last_pass or self.stops_at < math.inf

    @property
    def only_rings(self) -> bool:
        """Whether its music has run out, and its tail has not."""
        return self.voice.timing.has_tail and self.voice.elapsed >= self._length()

    def cue(self, sync: Sync, pickup: float) -> Options:
        """Returns the options that start a play `pickup` seconds before its next line, if any."""
        line = self.voice.next_line(sync, pickup)
        return {} if line is None else self._leading_up_to(line, pickup)

    def line_of(self, cued: Voice) -> float | None:
        """Returns the line that a voice has been cued to, if it waits for this track."""
        if cued.options.get("after") is not self.voice:
            return None
        return float(cued.options.get("after_time", math.inf))

    def hand_over(self, line: float, fade: float) -> None:
        """Ends it at a line. If that is the end of its music, its tail rings on."""
        self.play_on()
        self.hands_over_at, loop, has_tail = line, self.voice.loop, self.voice.timing.has_tail
        if has_tail and loop and (seam := seam_near(line, loop)):
            self.voice.stop_at(seam)
        elif not has_tail or line < self._length() - _ROUNDING:
            self.voice.stop_at(line, fade)

    def end_with_pass(self) -> None:
        """Ends it with this pass of its loop, and then its tail."""
        self.last_pass = True
        self.voice.end_loop()

    def end_after(self, passes: float) -> bool:
        """Ends it after so many passes, from this one. Returns False if it has not that many."""
        if self.last_pass or not (loop := self.voice.loop) or loop[1] == math.inf:
            return False
        start, period = loop[0], loop[1] - loop[0]
        line = start + (max(0, (self.voice.elapsed - start) // period) + passes) * period
        if line > self._length() + _ROUNDING:
            return False
        if line != self.stops_at:
            self.stops_at = line
            self.voice.stop_at(line)
        return True

    def make_way(self) -> None:
        """Ends it for the queue: with its count of passes if it has one, or else with this pass."""
        if self.was_ended:
            return
        if not self.voice.loop or self._passes() == math.inf:
            self.end_with_pass()
        elif self.voice.loops:  # a MusicTrack keeps it open
            self.voice.stop_at(self._length())

    def following(self, pickup: float = 0) -> Options:
        """Returns the options of a track that is to follow it with no gap, over its tail."""
        line = max(self._length(), self.voice.elapsed) if self.voice.timing.has_tail else math.inf
        return self._leading_up_to(line, pickup)

    def play_on(self) -> None:
        """Takes back any end that it has been given."""
        self.hands_over_at, self.stops_at, self.last_pass = math.inf, math.inf, False
        self.voice.stop_at(math.inf)

    def _passes(self) -> float:
        """Returns the count that the game or a bank gave its loop as it started."""
        return float(self.voice.options.get("times", self.voice.timing.passes))

    def _length(self) -> float:
        """Returns the place on its timeline at which its music runs out, if that is known."""
        if not (loop := self.voice.loop):
            return self.voice.timing.length
        return loop[0] + self._passes() * (loop[1] - loop[0])

    def _leading_up_to(self, line: float, pickup: float) -> Options:
        return {"after": self.voice, "after_time": line, "pickup": pickup * self.voice.pace}
