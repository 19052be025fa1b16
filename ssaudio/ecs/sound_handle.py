"""A sound with its options, to hand to a button or a weapon."""

import weakref
from itertools import islice
from typing import Any, Protocol

from ssaudio.engine.engine import Engine
from ssaudio.engine.options import Options
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioError
from ssaudio.native import limits


class _Audio(Protocol):
    engine: Engine

    def play(self, /, sound: Sound, **options: Any) -> Voice: ...


_MAX_GAIN = limits("gain")[1]

last_installed: list["weakref.ref[_Audio]"] = []
"""What a handle from a saved game plays through. It holds one at most."""


class SoundHandle:
    """Plays one sound and stops it, as a `pygame.mixer.Sound` does. It can be pickled."""

    __slots__ = ("_audio", "_gain", "_options", "_sound", "_voices")

    def __init__(self, audio: _Audio | None, sound: Sound, options: Options, gain: float) -> None:
        self._audio, self._sound, self._options = audio, sound, options
        self._voices: dict[Voice, float] = {}  # each with its gain before this one's
        self._gain: float = 1
        self.gain = gain

    def play(self, **options: Any) -> Voice:
        """Plays it as `audio.play` does, with these options over its own."""
        audio = self._audio or next((installed() for installed in last_installed), None)
        if audio is None:
            raise AudioError("a sound from a saved game needs ecs.install() before it plays")
        with audio.engine.batch():
            voice = audio.play(self._sound, **self._options | options)
            self._forget_ended()
            self._voices[voice] = voice.gain
            voice.gain *= self._gain
        return voice

    def stop(self, fade: float = 0) -> None:
        """Stops every play of it."""
        for voice in self._voices:
            voice.stop(fade)

    @property
    def gain(self) -> float:
        """Multiplies the gain of each play, those that are under way included."""
        return self._gain

    @gain.setter
    def gain(self, gain: float) -> None:
        if not 0 <= gain <= _MAX_GAIN:
            raise ValueError(f"a gain must be from 0 to {_MAX_GAIN:g} (got {gain!r})")
        for voice in self._voices:
            if self._gain:  # the game may have changed the voice's since
                self._voices[voice] = voice.gain / self._gain
            voice.gain = min(self._voices[voice] * gain, _MAX_GAIN)
        self._gain = gain

    def _forget_ended(self) -> None:
        for voice in list(islice(self._voices, 2)):  # two for each that is added, in turn
            own = self._voices.pop(voice)
            if voice.playing:
                self._voices[voice] = own

    def __deepcopy__(self, memo: object) -> "SoundHandle":
        return SoundHandle(self._audio, self._sound, self._options, self._gain)

    def __reduce__(self) -> tuple[Any, ...]:
        return SoundHandle, (None, self._sound, self._options, self._gain)
