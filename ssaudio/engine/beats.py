"""Calls the game's hooks as the music passes its beats and bars."""

import math
from collections.abc import Iterator

from ssaudio.engine.cursor import Call, Strand
from ssaudio.engine.hooks import Hook
from ssaudio.engine.launcher import Launcher
from ssaudio.engine.track import Track


class Beats:
    """Holds the hooks, and has each track's cursor report its beats to them."""

    def __init__(self, launcher: Launcher) -> None:
        self.on_beat, self.on_bar = Hook(), Hook()
        self._launcher = launcher

    def follow(self, track: Track) -> None:
        """Reports a track's beats from here on. Needs the engine's lock."""
        voice = track.voice

        def between(since: float, until: float) -> Iterator[tuple[float, Call]]:
            until = min(until, voice.timing.length)
            if (tempo := voice.tempo) and until < math.inf:  # a reload may change either
                for time, beat in tempo.beats(since, until):
                    bar, beat_in_bar = divmod(beat, tempo.beats_per_bar)
                    calls = [] if beat_in_bar else self.on_bar.calls(bar)
                    for call in calls + self.on_beat.calls(beat):
                        yield time, (call,)

        if voice.id and voice.tempo:
            cursor = self._launcher.cursor(voice)
            cursor.add([Strand(voice.id, between, voice.timing.passes)])
            # Its end may have been set before it had a cursor.
            cursor.stop_at(min(track.hands_over_at, track.stops_at))
            if track.last_pass:
                cursor.end_loop()
