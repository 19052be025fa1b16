"""One track at a time, with crossfades and a gapless queue."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from ssaudio.player import Player
from ssaudio.sounds import Sound
from ssaudio.voice import Voice

_NOTICE = 0.05  # a pass that ends sooner than this may be over before the audio thread is told


@dataclass(slots=True)
class _Track:
    identity: Hashable
    voice: Voice
    last_pass: bool = False


class Music:
    """Files are streamed. Further keywords of `play` and `queue` go to `engine.play`."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._tracks: list[_Track] = []  # the current one, then the queue

    def play(
        self,
        sound: Sound,
        *,
        loop: bool = True,
        fade: float = 0,
        loop_start: float = 0,
        loop_end: float | None = None,
        **options: Any,
    ) -> Voice:
        """Crosses to `sound` over `fade`, and drops the queue. The current track plays on."""
        options |= {"loop": loop, "loop_start": loop_start, "loop_end": loop_end}
        with self._player.batch():
            if self.plays(sound):
                self._play_on(self._tracks[0], sound, options)
            else:
                track = self._start(sound, options | {"fade": fade})
                self.stop(fade)
                self._tracks = [track]
            return self._tracks[0].voice

    def queue(self, sound: Sound, *, loop: bool = False, **options: Any) -> Voice:
        """Plays `sound` from the frame after the last track ends. A loop ends with its pass."""
        with self._player.batch():
            tracks = self._live_tracks()
            after = tracks[-1].voice if tracks else None
            track = self._start(sound, options | {"loop": loop, "after": after})
            if tracks:
                self._end_loop(tracks[-1])
            tracks.append(track)
            return track.voice

    def stop(self, fade: float = 0) -> None:
        """Stops the current track, and drops the queue."""
        with self._player.batch():
            for track in self._tracks:
                track.voice.stop(fade)
            self._tracks = []

    def plays(self, sound: Sound) -> bool:
        """Whether `sound` is the current track."""
        with self._player.batch():
            tracks = self._live_tracks()
            return bool(tracks) and tracks[0].identity == self._player.sounds.identity(sound)

    @property
    def voice(self) -> Voice | None:
        """The current track."""
        with self._player.batch():
            tracks = self._live_tracks()
            return tracks[0].voice if tracks else None

    @property
    def time(self) -> float:
        """The place in the current track, or 0 with none."""
        return voice.time if (voice := self.voice) else 0.0

    def pause(self) -> None:
        if voice := self.voice:
            voice.pause()

    def resume(self) -> None:
        if voice := self.voice:
            voice.resume()

    def seek(self, time: float) -> None:
        if voice := self.voice:
            voice.seek(time)

    def _start(self, sound: Sound, options: dict[str, Any]) -> _Track:
        voice = self._player.play(sound, **{"bus": "music", "stream": True, **options})
        return _Track(self._player.sounds.identity(sound), voice)

    def _play_on(self, track: _Track, sound: Sound, options: dict[str, Any]) -> None:
        """Makes the current track loop, or not, from here on."""
        for queued in self._tracks[1:]:
            queued.voice.stop()
        del self._tracks[1:]
        if not options["loop"]:
            self._end_loop(track)
        elif track.last_pass or not track.voice.loop:
            options["start"] = options["loop_start"] if track.last_pass else 0
            self.queue(sound, **options)

    def _end_loop(self, track: _Track) -> None:
        if track.voice.loop and not track.last_pass:
            track.last_pass = True
            track.voice.end_loop(_NOTICE)

    def _live_tracks(self) -> list[_Track]:
        self._tracks = [t for t in self._tracks if (now := t.voice.status) and not now.stopping]
        return self._tracks
