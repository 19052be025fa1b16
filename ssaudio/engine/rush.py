"""A game's own sound for a change of pressure."""

from ssaudio.engine.launcher import Launcher
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import Voice


class Rush:
    """Plays a sound as loud as the change. Many small changes get one play, which grows."""

    def __init__(self, launcher: Launcher, sound: Sound) -> None:
        self._launcher, self._sound = launcher, sound
        self._voice: Voice | None = None
        self._began_at = 1.0

    def follow(self, before: float, after: float) -> None:
        if self._voice is None or not self._voice.playing:
            self._began_at = before
            self._voice = self._launcher.play(self._sound, {"gain": abs(after - before)})
        else:
            self._voice.gain = max(self._voice.gain, abs(after - self._began_at))
