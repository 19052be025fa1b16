"""One track at a time, with crossfades and a gapless queue."""

import math
from collections import deque
from functools import partial
from itertools import islice
from typing import Any

from ssaudio.engine.beats import Beats
from ssaudio.engine.hooks import Hook
from ssaudio.engine.launcher import Launcher
from ssaudio.engine.options import Options, check_options, passes_of
from ssaudio.engine.playhead import Playhead
from ssaudio.engine.sounds import LayeredSound, Sound
from ssaudio.engine.tempo import NOTICE, SYNCS, Sync
from ssaudio.engine.track import Track
from ssaudio.engine.voice import CUT, SEAM, Voice
from ssaudio.native import choose

_DEFAULTS = {"bus": "music", "stream": True}


class Music:
    """Plays tracks on the music bus. Files are streamed. Further keywords go to `engine.play`."""

    __slots__ = (
        *("_batch", "_launcher", "_playhead", "_sounds"),
        *("_tracks", "_outgoing", "_fading", "_beats"),
    )

    def __init__(self, launcher: Launcher, playhead: Playhead) -> None:
        self._playhead = playhead
        self._launcher, self._sounds, self._batch = (
            launcher,
            launcher.sounds,
            launcher.control.batch,
        )
        self._tracks: deque[Track] = deque()  # the current one, then the queue
        self._outgoing: list[Track] = []  # heard in turn while the current one awaits its line
        self._beats: Beats | None = None  # made on first use, so that other games pay nothing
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
        transition: Sound | None = None,
        **options: Any,
    ) -> Voice:
        """Crosses to `sound` over `fade`, and drops the queue. The current track plays on.

        With `sync`, the change waits for the next "beat" or "bar" of a track that has a tempo,
        or for the "end" of its pass. A `transition` is played once between the two.
        """
        loop = loop and options.get("times") != 1
        options |= {"loop": loop, "loop_start": loop_start, "loop_end": loop_end}
        with self._batch():
            heard = self._heard()
            if heard and heard in self._outgoing and heard.identity == self._sounds.identity(sound):
                self._call_off_change(heard)
            if not self.plays(sound) or self._tracks[0].only_rings:
                self._change(sound, options, fade, sync, transition)
            else:
                check_options(options, self._launcher.random.uniform)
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
            cue = {} if "after" in options else self._cue_for(picked, self._heard(), sync or "beat")
            return self._launcher.play(picked, {"at": 0} | cue | options, {"bus": "music"})

    def queue(self, sound: Sound, *, loop: bool | None = None, **options: Any) -> Voice:
        """Plays `sound` from the frame after the last track ends, or a pickup before that.

        An endless loop ends with its pass. `sound` plays once, unless a bank says that it loops.
        """
        with self._batch():
            return self._append(sound, options | {"loop": loop}, early=True)

    def stop(self, fade: float = 0) -> None:
        """Stops the current track and any that still fade, and drops the queue."""
        with self._batch():
            self._fading = self._voices() + [track.voice for track in self._tracks][1:]
            for voice in self._fading:
                voice.stop(fade)
            self._tracks, self._outgoing = deque(), []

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

    @property
    def on_beat(self) -> Hook:
        """Functions for `update` to call with the number of each beat, counted as `beat` is."""
        return self._use_beats().on_beat

    @on_beat.setter
    def on_beat(self, functions: Any) -> None:
        self.on_beat.assign(functions)

    @property
    def on_bar(self) -> Hook:
        """Functions for `update` to call with the number of each bar, before its first beat's."""
        return self._use_beats().on_bar

    @on_bar.setter
    def on_bar(self, functions: Any) -> None:
        self.on_bar.assign(functions)

    def pause(self) -> None:
        """Holds the current track, and any that is fading out."""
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

    def cue(self, sync: Sync, pickup: float) -> Options:
        """Returns the options that start a play `pickup` seconds before the next line, if any."""
        with self._batch():
            return track.cue(sync, pickup) if (track := self._heard()) else {}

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
            track.play_on()
            old.stop(SEAM)
            track.voice, self._tracks = voice, deque([track])

    def _start(self, sound: Sound, picked: Sound, options: Options) -> Track:
        options = {"at": 0} | options  # which overrides a bank's sync
        voice = self._launcher.play(picked, options, _DEFAULTS)
        sounds = self._sounds
        if picked is not sound and not isinstance(picked, LayeredSound):
            voice.name = sounds.name_of(sound)
        track = Track(sounds.identity(sound), sounds.anchored(picked), voice)
        if self._beats:
            self._beats.follow(track)
        return track

    def _append(self, sound: Sound, options: Options, early: bool) -> Voice:
        """Adds a track to the queue. If it is `early`, its pickup plays over the one before."""
        last, picked = self._tracks[-1] if self._current() else None, self._sounds.pick(sound)
        options |= {"after": None} | (last.following() if last else {})
        if last and early and isinstance(picked, LayeredSound):
            options["cued_by"] = last.following
        self._tracks.append(track := self._start(sound, picked, options))
        if last:
            last.make_way()
            last.hands_over_at = track.voice.options.get("after_time", math.inf)
        return track.voice

    def _use_beats(self) -> Beats:
        with self._batch():
            if self._beats is None:
                self._beats = Beats(self._launcher)
                for track in (*self._outgoing, *self._tracks):
                    self._beats.follow(track)
            return self._beats

    def _change(
        self, sound: Sound, options: Options, fade: float, sync: Sync | None, segment: Sound | None
    ) -> None:
        picked, heard = self._sounds.pick(sound), self._heard()
        if isinstance(picked, LayeredSound):
            sync = sync or picked.sync
            fade = fade if picked.crossfade is None or heard is None else picked.crossfade
            if heard and segment is None:
                segment = picked.transition(heard.sound)
        cue = self._cue_for(picked, heard, sync or "now") | {"fade": fade or None}
        bridge = None
        if heard and segment is not None:
            bridge = self._start_segment(segment, heard, sync or "now", fade, options)
        if bridge:
            cue = self._cue_for(picked, bridge, "end")
        try:
            track = self._start(sound, picked, options | cue)
        except BaseException:
            if bridge:
                bridge.voice.stop()
            raise

        line = heard.line_of((bridge or track).voice) if heard else None
        if heard is None or line is None:
            self.stop(fade)
        else:
            self._drop_all_but(heard)
            heard.hand_over(line, fade or (0 if sync == "end" else CUT))
            self._let_fade([old for old in self._outgoing if old is not heard])
            self._outgoing = [heard]
        if bridge:
            bridge.hands_over_at = bridge.line_of(track.voice) or math.inf
            self._outgoing.append(bridge)
        self._tracks = deque([track])

    def _start_segment(
        self, segment: Sound, heard: Track, sync: Sync, fade: float, options: Options
    ) -> Track | None:
        """Starts a transition as a track that plays once. Returns None if it is silent."""
        picked = self._sounds.pick(segment)
        shared = {name: options.get(name) for name in ("bus", "gain", "parameters", "on_marker")}
        shared |= self._cue_for(picked, heard, sync) | {"loop": False, "fade": fade or None}
        track = self._start(segment, picked, shared)
        return track if track.voice.id else None

    def _cue_for(self, sound: Sound, track: Track | None, sync: Sync) -> Options:
        """Returns the options that land a sound on a track's next line.

        A bank's sound knows its pickup only once its layers are chosen, so it asks for them then.
        """
        choose("sync", sync, SYNCS)
        if track is None or not (cue := track.cue(sync, 0)):
            return {}
        return {"cued_by": partial(track.cue, sync)} if isinstance(sound, LayeredSound) else cue

    def _call_off_change(self, heard: Track) -> None:
        self._drop_all_but(heard)
        heard.play_on()
        self._let_fade([old for old in self._outgoing if old is not heard])
        self._tracks, self._outgoing = deque([heard]), []

    def _drop_all_but(self, kept: Track) -> None:
        """Stops the tracks that were to follow `kept`."""
        tracks = [*self._outgoing, *self._tracks]
        for track in tracks[tracks.index(kept) + 1 :]:
            track.voice.stop()

    def _let_fade(self, tracks: list[Track]) -> None:
        voices = self._fading + [track.voice for track in tracks]
        self._fading = [voice for voice in voices if voice.playing]

    def lined_up(self) -> list[Voice]:
        """Returns the voices of the current track and of the queue."""
        return [track.voice for track in self._tracks]

    def _play_on(self, track: Track, sound: Sound, options: Options) -> None:
        """Gives the current track the passes that `options` ask for, with this one as the first."""
        self._drop_all_but(track)
        self._tracks, track.hands_over_at = deque([track]), math.inf
        self.resume()
        passes, loop, given = passes_of(options), track.voice.loop, track.voice.options
        # If the game has set no end, then any that it has is its bank's, and stands.
        limited = track.was_ended or "times" in given or not given.get("loop", loop)
        if passes == 1:
            track.end_with_pass()
        elif not track.end_after(passes) and (limited or passes < math.inf):
            track.end_with_pass()
            self._append(sound, options | {"start": loop and loop[0]}, early=False)
            if passes < math.inf:
                self._tracks[-1].end_after(passes - 1)

    def _current(self) -> Track | None:
        """Returns the current track, having dropped those at either end that are over."""
        tracks = self._tracks
        for end, drop in ((0, tracks.popleft), (-1, tracks.pop)):
            while tracks and ((status := tracks[end].voice.status) is None or status.stopping):
                self._let_fade([drop()])
        while len(tracks) > 1 and tracks[0].voice.elapsed >= tracks[0].hands_over_at:
            self._let_fade([tracks.popleft()])  # only its tail is left
        return tracks[0] if tracks else None

    def _heard(self, notice: float = NOTICE) -> Track | None:
        """Returns the current track or, while that has longer than `notice` to wait, the last."""
        for old in self._outgoing:
            if old.voice.playing and old.voice.elapsed + notice < old.hands_over_at:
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
        """Returns every track that can be heard, which of the queue is only a pickup."""
        tracks = [*self._outgoing, *filter(None, [self._current()])]
        queue = (track for track in islice(self._tracks, 1, None) if not track.voice.stopped)
        tracks += [track for track in islice(queue, 1) if track.voice.options.get("pickup")]
        return [voice for voice in self._fading if voice.playing] + [each.voice for each in tracks]
