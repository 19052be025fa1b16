"""One track of the music, and how it gives way to the next."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

from ssaudio.engine.launcher import Launcher
from ssaudio.engine.options import Options
from ssaudio.engine.sounds import Sound
from ssaudio.engine.tempo import Sync, seam_near
from ssaudio.engine.voice import Voice
from ssaudio.native import lib

TRACK_DEFAULTS = {"bus": "music", "stream": True}

_ROUNDING = 0.002  # a line this near the end of a track is its end


@dataclass(eq=False, slots=True)
class Track:
    """Holds a track's voice, and the place at which the next takes over."""

    launcher: Launcher
    identity: Hashable  # of what was asked for
    sound: Sound  # what that led to
    voice: Voice
    last_pass: bool = False
    hands_over_at: float = math.inf  # on its timeline

    @property
    def voices(self) -> list[Voice]:
        voices = [self.voice]
        while tail := voices[-1].tail:
            voices.append(tail)
        return voices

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
        self.hands_over_at, loop, timing = line, self._loop(), self.voice.timing
        if timing.has_tail and loop and (seam := seam_near(line, loop)):
            self.voice.stop_at(seam)
            self._ring_on(seam - _ROUNDING)
        elif loop or not timing.has_tail or line < timing.length - _ROUNDING:
            self.voice.stop_at(line, fade)

    def end_with_pass(self) -> None:
        """Ends it with this pass of its loop, and then its tail."""
        self.last_pass = True
        self.voice.end_loop()
        self._ring_on(self.voice.elapsed)

    def following(self, pickup: float = 0) -> Options:
        """Returns the options of a track that is to follow it with no gap, over its tail."""
        if self._loop() or not (timing := self.voice.timing).has_tail:
            return self._leading_up_to(math.inf, pickup)
        return self._leading_up_to(max(timing.length, self.voice.elapsed), pickup)

    def play_on(self) -> None:
        """Takes back any end that it has been given."""
        self.hands_over_at, self.last_pass = math.inf, False
        self.voice.stop_at(math.inf)
        if self.voice.tail:
            self.voice.tail.stop()
            self.voice.tail = None

    def _loop(self) -> tuple[float, float] | None:
        """Returns its loop, unless that has had all its passes and only a tail is left."""
        if (loop := self.voice.loop) and (timing := self.voice.timing).has_tail:
            start, end = loop
            return loop if self.voice.elapsed < start + timing.passes * (end - start) else None
        return loop

    def _leading_up_to(self, line: float, pickup: float) -> Options:
        return {"after": self.voice, "after_time": line, "pickup": pickup * self.voice.pace}

    def _ring_on(self, place: float) -> None:
        """Has each pass that still rings play on, from the end of the pass that holds a place."""
        voice = self.voice
        if voice.tail or not (loop := self._loop()) or not (timing := voice.timing).has_tail:
            return
        kept = {k: v for k, v in voice.options.items() if k in ("bus", "gain", "rate", "pan")}
        kept |= {"replaces": voice, "after": voice, "loop": False, "times": 1}
        kept["max_instances"] = lib.SSA_MAX_LIVE_VOICES  # or it might push its own track out
        period = loop[1] - loop[0]
        played = math.floor((place - loop[0]) / period) + 1
        for earlier in range(max(1, min(played, timing.tail_passes))):
            options = kept | {"start": loop[1] + earlier * period}
            voice.tail = self.launcher.play(self.sound, options, TRACK_DEFAULTS)
            voice = voice.tail
