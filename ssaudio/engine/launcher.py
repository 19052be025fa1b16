"""Starts voices. Every play comes through here, from the engine, the music, a bank or the ECS."""

import random
from collections import deque
from typing import Any, NoReturn, TypeAlias

from ssaudio.engine.control import Control
from ssaudio.engine.cursor import Call, Cursor, marker_strand
from ssaudio.engine.instances import Instances, Limit
from ssaudio.engine.options import Options, check_options, loop_of, merge, refused, to_params
from ssaudio.engine.sounds import LayeredSound, Playable, Sound, Sounds
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioError
from ssaudio.media.clip import Clip
from ssaudio.media.live import LiveSound
from ssaudio.media.stream import Feeder, Stream
from ssaudio.native import Struct, check, ffi, lib

Opened: TypeAlias = Playable | LayeredSound

_REPORTS_PER_POLL = 256


class Launcher:
    """Turns a sound and its options into a voice of the core, and sees to what its end sets off."""

    def __init__(self, control: Control, seed: int) -> None:
        self.control = control
        self.random = random.Random(seed)
        self.sounds = Sounds(self.random)
        self.voices: dict[int, Voice] = {}  # by handle, until each is found to have ended
        self.instances = Instances(control, self.voices)
        self.feeder = Feeder()
        self._reports = ffi.new("ssa_voice[]", _REPORTS_PER_POLL)
        self._report_count = ffi.new("uint32_t *")
        self._new_id = ffi.new("ssa_voice *")
        self._ended: deque[Voice] = deque()  # with an `on_end` to call
        self._due: deque[Call] = deque()  # for the markers and beats that have passed

    def play(self, sound: Sound, options: Options, defaults: Options | None = None) -> Voice:
        """Starts a voice, which keeps `options`. `defaults` yield to a bank's own options."""
        if options:
            check_options(options, self.random.uniform)
        # With no lock, as a file may take long to open.
        source = sound if type(sound) is Clip else self.open(sound, options, defaults)
        return self.control.batched(self._start_afresh, sound, source, options, defaults)

    def open(self, sound: Sound, options: Options, defaults: Options | None) -> Opened:
        """Follows a name to one sound, and opens that if it is a file."""
        picked = self.sounds.pick(sound)
        if isinstance(picked, LayeredSound):
            return picked
        return self.sounds.open(picked, options.get("stream", defaults and defaults.get("stream")))

    def start(self, sound: Any, source: Any, options: Options, defaults: Options | None) -> Voice:
        """Does the rest of a play, for checked options and an opened sound. Needs a batch."""
        control = self.control
        if isinstance(source, LayeredSound):
            voice = source.start(options, defaults or {})
        else:
            options = merge(defaults, options) if defaults else options
            name = source.name if sound is source else self.sounds.name_of(sound)
            voice, params = Voice(control, options, name), to_params(options, control.bus_ids)
            if source.loop_points:
                params.loop_start, params.loop_end = loop_of(options, source.loop_points)
            if not isinstance(source, Clip):
                self._play_stream(voice, source, params)
            elif result := lib.ssa_play(control.engine, source.handle, params, self._new_id):
                self.refuse(result, options)
            else:
                voice.id = self._new_id[0]
        if control.journal:
            control.journal("play", voice)
        if voice.id:
            self.voices[voice.id] = voice
            if "max_instances" in options:
                cap, skips = options["max_instances"], options.get("when_full") == "skip"
                self.instances.impose(voice, Limit(self.sounds.identity(sound), "it", cap, skips))
            if "on_marker" in options:
                self._follow_markers(voice, source)
        if "on_end" in options:
            self._call_at_end(voice)
        return voice

    def skip(self, name: str, options: Options, reason: str) -> Voice:
        """Returns a voice that has ended, for a play that is not worth starting."""
        voice = Voice(self.control, options, name)
        voice.silence = reason
        if self.control.journal:
            self.control.journal("play", voice)
        return voice

    def refuse(self, result: int, options: Options) -> NoReturn:
        """Raises the core's reason for refusing a play."""
        if self.control.engine:
            check(result, refused(result, options))
        raise AudioError("the engine is closed")

    def cursor(self, voice: Voice) -> Cursor:
        """Returns a voice's cursor, which from now on moves with each update. Needs the lock."""
        if voice.cursor is None:
            voice.cursor = Cursor(self.control, voice.id, self._due)
            self.control.cursors.append(voice.cursor)
        return voice.cursor

    def run_endings(self) -> None:
        """Lets go of each voice that has ended, and calls what awaited that. Needs the lock."""
        control, count = self.control, _REPORTS_PER_POLL
        while count == _REPORTS_PER_POLL and control.engine:
            lib.ssa_poll_ended(control.engine, self._reports, count, self._report_count)
            if count := self._report_count[0]:
                for id in ffi.unpack(self._reports, count):
                    if voice := self.voices.pop(id, None):
                        for ending in voice.endings:
                            ending(voice)

    def run_callbacks(self) -> None:
        """Calls the game for markers and beats, and then for endings, with no lock held."""
        if self.voices or self.control.cursors:
            with self.control.lock:
                self.run_endings()
                if self.control.cursors:
                    self.control.advance_cursors()
        while self._due:
            try:
                function, *arguments = self._due.popleft()
            except IndexError:  # another thread took it
                break
            function(*arguments)
        while self._ended:
            try:
                voice = self._ended.popleft()
            except IndexError:  # another thread took it
                return
            if on_end := voice.options.get("on_end"):
                on_end(voice)

    def _start_afresh(self, sound: Any, source: Any, options: Options, defaults: Any) -> Voice:
        self.run_endings()  # the core keeps only so many reports
        return self.start(sound, source, options, defaults)

    def _play_stream(self, voice: Voice, source: Stream | LiveSound, params: Struct) -> None:
        def play(stream: Struct) -> None:
            if result := lib.ssa_play_stream(self.control.engine, stream, params, self._new_id):
                self.refuse(result, voice.options)
            voice.id = self._new_id[0]

        if isinstance(source, Stream):
            play(source.handle)
            self.feeder.add(source)
        else:
            params.loop = params.times > 0  # music and components ask for a loop by default
            with source.taken_over(voice.stop) as stream:
                play(stream)

    def _follow_markers(self, voice: Voice, source: Opened) -> None:
        if isinstance(source, LayeredSound):
            self.cursor(voice).add(voice.marker_strands())
        elif markers := [(marker.time, marker) for marker in source.markers]:
            self.cursor(voice).add([marker_strand(voice.id, markers, voice.options, voice)])

    def _call_at_end(self, voice: Voice) -> None:
        if voice.id:
            voice.endings += (self._ended.append,)
        else:
            self._ended.append(voice)
