"""One track at a time, with crossfades and a gapless queue."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from ssaudio.engine.player import Player
from ssaudio.engine.sounds import Recipe, Sound
from ssaudio.engine.tempo import NOTICE, SYNCS, Sync
from ssaudio.engine.voice import Voice
from ssaudio.native import choose


@dataclass(slots=True)
class _Track:
    identity: Hashable
    voice: Voice
    loops: bool  # as the game asked; a bank may say otherwise
    last_pass: bool = False
    hands_over_at: float = math.inf  # on its timeline


class Music:
    """Files are streamed. Further keywords of `play` and `queue` go to `engine.play`."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._tracks: list[_Track] = []  # the current one, then the queue
        self._outgoing: _Track | None = None  # still heard while the current one awaits its beat
        self._fading: list[Voice] = []  # of earlier tracks

    def play(
        self,
        sound: Sound,
        *,
        loop: bool = True,
        fade: float = 0,
        loop_start: float = 0,
        loop_end: float | None = None,
        sync: Sync | None = None,
        **options: Any,
    ) -> Voice:
        """Crosses to `sound` over `fade`, and drops the queue. The current track plays on.

        With `sync`, the change waits for the next "beat" or "bar" of a track that has a tempo.
        """
        options |= {"loop": loop, "loop_start": loop_start, "loop_end": loop_end}
        with self._player.batch():
            identity, heard = self._player.sounds.identity(sound), self._heard()
            if heard is not None and heard is self._outgoing and heard.identity == identity:
                self._call_off_change(heard)
            if self.plays(sound):
                self._play_on(self._tracks[0], sound, options)
            else:
                self._change(sound, options, fade, sync)
            return self._tracks[0].voice

    def stinger(self, sound: Sound, *, sync: Sync | None = None, **options: Any) -> Voice:
        """Plays `sound` over the track from its next beat, or as `sync` or the bank says."""
        picked = self._player.sounds.pick(sound)
        if isinstance(picked, Recipe):
            picked, sync = picked.as_music(), sync or picked.sync
        else:
            options.setdefault("bus", "music")
        with self._player.batch():
            return self._player.play(picked, **self.cue(sync or "beat") | options)

    def cue(self, sync: Sync) -> dict[str, Any]:
        """The keywords for `engine.play` that wait for the next beat or bar, if there is one."""
        choose("sync", sync, SYNCS)
        with self._player.batch():
            track = self._heard()
            if track is None or sync == "now" or (meter := track.voice.meter) is None:
                return {}
            voice = track.voice
            line = meter.next_line(sync, voice.elapsed + NOTICE * voice.rate, voice.loop)
            return {"after": voice, "after_time": line}

    def queue(self, sound: Sound, *, loop: bool | None = None, **options: Any) -> Voice:
        """Plays `sound` from the frame after the last track ends. A loop ends with its pass.

        By default it plays once, unless a bank says that it loops.
        """
        if loop is not None:
            options["loop"] = loop
        with self._player.batch():
            tracks = self._live_tracks()
            after = tracks[-1].voice if tracks else None
            track = self._start(sound, options | {"after": after})
            if tracks:
                self._end_loop(tracks[-1])
            tracks.append(track)
            return track.voice

    def stop(self, fade: float = 0) -> None:
        """Stops the current track and any that still fade, and drops the queue."""
        with self._player.batch():
            self._fading = self._voices() + [track.voice for track in self._tracks[1:]]
            for voice in self._fading:
                voice.stop(fade)
            self._tracks, self._outgoing = [], None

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

    @property
    def beat(self) -> float | None:
        """Beats into the track that is heard, from 0: 2.5 is half way through its third.

        None unless a bank has given the track a tempo.
        """
        return self._count("beat")

    @property
    def bar(self) -> float | None:
        """The same, in bars."""
        return self._count("bar")

    def pause(self) -> None:
        """Holds the current track. One that is fading out ends."""
        with self._player.batch():
            for voice in self._voices():
                voice.pause()

    def resume(self) -> None:
        with self._player.batch():
            for voice in self._voices():
                voice.resume()

    def seek(self, time: float) -> None:
        if voice := self.voice:
            voice.seek(time)

    def _start(self, sound: Sound, options: dict[str, Any], picked: Sound | None = None) -> _Track:
        picked = self._player.sounds.pick(sound) if picked is None else picked
        if isinstance(picked, Recipe):
            given = {k: v for k, v in options.items() if v or k not in ("fade", "loop_start")}
            voice = self._player.play(picked.as_music(), **given)
        else:
            voice = self._player.play(picked, **{"bus": "music", "stream": True, **options})
        return _Track(self._player.sounds.identity(sound), voice, options.get("loop", False))

    def _change(
        self, sound: Sound, options: dict[str, Any], fade: float, sync: Sync | None
    ) -> None:
        picked, heard = self._player.sounds.pick(sound), self._heard()
        if isinstance(picked, Recipe):
            sync = sync or picked.sync
            fade = fade if picked.crossfade is None or heard is None else picked.crossfade
        cue = self.cue(sync or "now")
        track = self._start(sound, options | cue | {"fade": fade}, picked)
        if heard is not None and cue:
            self._drop_all_but(heard)
            heard.hands_over_at = cue["after_time"]
            heard.voice.stop_at(heard.hands_over_at, fade)
            if self._outgoing and self._outgoing is not heard:
                self._fading.append(self._outgoing.voice)
            self._outgoing = heard
        else:
            self.stop(fade)
        self._tracks = [track]

    def _call_off_change(self, heard: _Track) -> None:
        self._drop_all_but(heard)
        heard.hands_over_at, heard.last_pass = math.inf, False
        heard.voice.stop_at(math.inf)
        self._tracks, self._outgoing = [heard], None

    def _drop_all_but(self, kept: _Track) -> None:
        for track in self._tracks:
            if track is not kept:
                track.voice.stop()

    def _heard(self, notice: float = NOTICE) -> _Track | None:
        """The current track or, while that has longer than `notice` to wait, the one before."""
        old = self._outgoing
        if old and old.voice.playing and old.voice.elapsed + notice < old.hands_over_at:
            return old
        return next(iter(self._live_tracks()), None)

    def _count(self, unit: Sync) -> float | None:
        with self._player.batch():
            track = self._heard(notice=0)
            meter = track.voice.meter if track else None
            return meter.count(unit, track.voice.time) if track and meter else None

    def _voices(self) -> list[Voice]:
        """All but the queue."""
        tracks = filter(None, [self._outgoing, *self._live_tracks()[:1]])
        return self._fading + [track.voice for track in tracks]

    def _play_on(self, track: _Track, sound: Sound, options: dict[str, Any]) -> None:
        """Makes the current track loop, or not, from here on."""
        for queued in self._tracks[1:]:
            queued.voice.stop()
        del self._tracks[1:]
        track.voice.resume()
        if not options["loop"]:
            self._end_loop(track)
        elif track.last_pass or not track.loops:
            options["start"] = options["loop_start"] if track.last_pass else 0
            self.queue(sound, **options)

    def _end_loop(self, track: _Track) -> None:
        if track.voice.loop and not track.last_pass:
            track.last_pass = True
            track.voice.end_loop(NOTICE)

    def _live_tracks(self) -> list[_Track]:
        live = []
        self._fading = [voice for voice in self._fading if voice.playing]
        for track in self._tracks:
            if (status := track.voice.status) and status.stopping:
                self._fading.append(track.voice)
            elif status:
                live.append(track)
        self._tracks = live
        return live
