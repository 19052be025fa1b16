"""One track at a time, with crossfades and a gapless queue."""

import math
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from ssaudio.engine.launcher import Launcher
from ssaudio.engine.options import Options
from ssaudio.engine.playhead import Playhead
from ssaudio.engine.sounds import LayeredSound, Sound
from ssaudio.engine.tempo import NOTICE, SYNCS, Sync
from ssaudio.engine.voice import SEAM, Voice
from ssaudio.native import choose


@dataclass(slots=True)
class _Track:
    identity: Hashable  # of what was asked for
    sound: Sound  # what that led to
    voice: Voice
    last_pass: bool = False
    hands_over_at: float = math.inf  # on its timeline


class Music:
    """Plays tracks on the music bus. Files are streamed. Further keywords go to `engine.play`."""

    __slots__ = ("_batch", "_fading", "_launcher", "_outgoing", "_playhead", "_sounds", "_tracks")

    def __init__(self, launcher: Launcher, playhead: Playhead) -> None:
        self._playhead = playhead
        self._launcher, self._sounds, self._batch = (
            launcher,
            launcher.sounds,
            launcher.control.batch,
        )
        self._tracks: deque[_Track] = deque()  # the current one, then the queue
        self._outgoing: _Track | None = None  # still heard while the current one awaits its beat
        self._fading: list[Voice] = []  # of earlier tracks

    def play(
        self,
        sound: Sound,
        *,
        loop: bool = True,
        fade: float = 0,
        loop_start: float | None = None,
        loop_end: float | None = None,
        sync: Sync | None = None,
        **options: Any,
    ) -> Voice:
        """Crosses to `sound` over `fade`, and drops the queue. The current track plays on.

        With `sync`, the change waits for the next "beat" or "bar" of a track that has a tempo.
        """
        options |= {"loop": loop, "loop_start": loop_start, "loop_end": loop_end}
        with self._batch():
            heard = self._heard()
            if heard and heard is self._outgoing and heard.identity == self._sounds.identity(sound):
                self._call_off_change(heard)
            if not self.plays(sound):
                self._change(sound, options, fade, sync)
            else:
                if loop_start is not None or loop_end:
                    self.move_loop(loop_start, loop_end)
                self._play_on(self._tracks[0], sound, options)
            return self._tracks[0].voice

    def stinger(self, sound: Sound, *, sync: Sync | None = None, **options: Any) -> Voice:
        """Plays `sound` over the track from its next beat, or as `sync` or the bank says."""
        picked = self._sounds.pick(sound)
        if isinstance(picked, LayeredSound):
            sync = sync or picked.sync
        with self._batch():
            cue = self.cue(sync or "beat") or {"at": 0}
            return self._launcher.play(picked, cue | options, {"bus": "music"})

    def queue(self, sound: Sound, *, loop: bool | None = None, **options: Any) -> Voice:
        """Plays `sound` from the frame after the last track ends. A loop ends with its pass.

        By default it plays once, unless a bank says that it loops.
        """
        with self._batch():
            last = self._tracks[-1] if self._current() else None
            options |= {"loop": loop, "after": last and last.voice}
            self._tracks.append(self._start(sound, self._sounds.pick(sound), options))
            if last:
                self._end_loop(last)
            return self._tracks[-1].voice

    def stop(self, fade: float = 0) -> None:
        """Stops the current track and any that still fade, and drops the queue."""
        with self._batch():
            self._fading = self._voices() + [track.voice for track in self._tracks][1:]
            for voice in self._fading:
                voice.stop(fade)
            self._tracks, self._outgoing = deque(), None

    def plays(self, sound: Sound) -> bool:
        """Returns True if `sound` is the current track."""
        with self._batch():
            track = self._current()
            return track is not None and track.identity == self._sounds.identity(sound)

    @property
    def voice(self) -> Voice | None:
        """The current track."""
        with self._batch():
            return track.voice if (track := self._current()) else None

    @property
    def time(self) -> float:
        """The place in the current track, or 0 with none. On a device it moves evenly."""
        with self._batch():
            return self._playhead.time(track.voice.id) if (track := self._current()) else 0.0

    @property
    def beat(self) -> float | None:
        """Beats into the track that is heard, from 0: 2.5 is half way through its third.

        None unless a bank has given the track a tempo.
        """
        return self._count("beat")

    @property
    def bar(self) -> float | None:
        """Bars into the track that is heard, counted as `beat` is."""
        return self._count("bar")

    def pause(self) -> None:
        """Holds the current track. One that is fading out ends."""
        with self._batch():
            for voice in self._voices():
                voice.pause()

    def resume(self) -> None:
        with self._batch():
            for voice in self._voices():
                voice.resume()

    def seek(self, time: float) -> None:
        if voice := self.voice:
            voice.seek(time)

    # ---- For the engine's own use ----

    def cue(self, sync: Sync) -> Options:
        """Returns the options that make a play wait for the next beat or bar, if there is one."""
        choose("sync", sync, SYNCS)
        with self._batch():
            track = self._heard()
            line = track and track.voice.next_line(sync)
            return {"after": track.voice, "after_time": line} if track and line is not None else {}

    def move_loop(self, start: float | None, end: float | None) -> None:
        """Gives the current track new loop points, and drops the queue if they differ."""
        points = {"loop_start": start, "loop_end": end or None}
        with self._batch():
            track = self._current()
            if not track or all(track.voice.options.get(k) == v for k, v in points.items()):
                return
            old = track.voice
            options = old.hand_over(old.options | points | {"paused": old.paused})
            voice = self._start(track.sound, track.sound, options).voice
            self._drop_all_but(track)
            old.options.pop("on_end", None)  # the track has not ended
            old.stop(SEAM)
            track.voice, track.last_pass, self._tracks = voice, False, deque([track])

    def _start(self, sound: Sound, picked: Sound, options: Options) -> _Track:
        defaults = {"bus": "music", "stream": True}
        voice = self._launcher.play(picked, {"at": 0} | options, defaults)  # `at` overrides a sync
        return _Track(self._sounds.identity(sound), self._sounds.anchored(picked), voice)

    def _change(self, sound: Sound, options: Options, fade: float, sync: Sync | None) -> None:
        picked, heard = self._sounds.pick(sound), self._heard()
        if isinstance(picked, LayeredSound):
            sync = sync or picked.sync
            fade = fade if picked.crossfade is None or heard is None else picked.crossfade
        cue = self.cue(sync or "now")
        track = self._start(sound, picked, options | cue | {"fade": fade or None})
        if heard is not None and cue:
            self._drop_all_but(heard)
            heard.hands_over_at = cue["after_time"]
            heard.voice.stop_at(heard.hands_over_at, fade)
            if self._outgoing and self._outgoing is not heard:
                self._fading.append(self._outgoing.voice)
            self._outgoing = heard
        else:
            self.stop(fade)
        self._tracks = deque([track])

    def _call_off_change(self, heard: _Track) -> None:
        self._drop_all_but(heard)
        heard.hands_over_at, heard.last_pass = math.inf, False
        heard.voice.stop_at(math.inf)
        self._tracks, self._outgoing = deque([heard]), None

    def _drop_all_but(self, kept: _Track) -> None:
        for track in self._tracks:
            if track is not kept:
                track.voice.stop()

    def _play_on(self, track: _Track, sound: Sound, options: Options) -> None:
        """Makes the current track loop, or not, from here on."""
        self._drop_all_but(track)
        self._tracks = deque([track])
        track.voice.resume()
        if not options["loop"]:
            self._end_loop(track)
        elif track.last_pass or not track.voice.options.get("loop", track.voice.loop):
            loop = track.voice.loop
            options["start"] = loop and loop[0]
            self.queue(sound, **options)

    def _end_loop(self, track: _Track) -> None:
        track.last_pass = True
        track.voice.end_loop()

    def _current(self) -> _Track | None:
        """Returns the current track, having dropped those at either end that are over."""
        tracks = self._tracks
        for end, drop in ((0, tracks.popleft), (-1, tracks.pop)):
            while tracks and ((status := tracks[end].voice.status) is None or status.stopping):
                self._fading = [voice for voice in (*self._fading, drop().voice) if voice.playing]
        return tracks[0] if tracks else None

    def _heard(self, notice: float = NOTICE) -> _Track | None:
        """Returns the current track or, while that has longer than `notice` to wait, the last."""
        old = self._outgoing
        if old and old.voice.playing and old.voice.elapsed + notice < old.hands_over_at:
            return old
        return self._current()

    def _count(self, unit: Sync) -> float | None:
        with self._batch():
            track = self._heard(notice=0)
            tempo = track.voice.tempo if track else None
            if not (track and tempo):
                return None
            return tempo.count(unit, self._playhead.time(track.voice.id))

    def _voices(self) -> list[Voice]:
        """Returns every track that can be heard, which leaves out the queue."""
        tracks = list(filter(None, [self._outgoing, self._current()]))
        return [voice for voice in self._fading if voice.playing] + [t.voice for t in tracks]
