"""A bank's sound as `engine.sounds` holds it."""

import warnings

from ssaudio.bank.play.bank import Bank
from ssaudio.bank.play.voice import BankVoice, SharedState
from ssaudio.engine.options import Options
from ssaudio.engine.sounds import LayeredSound
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioWarning
from ssaudio.media.clip import Clip


class BankSound(LayeredSound):
    """Plays the latest version of one name in one bank."""

    def __init__(self, shared: SharedState, bank: Bank, name: str) -> None:
        self.bank, self.name, self._shared = bank, name, shared
        if sound := bank.schema.sounds.get(name):
            self.sync, self.crossfade = sound.sync, sound.crossfade

    def preload(self) -> Clip:
        self.bank.preload(self.name)
        first, _ = next(self.bank.schema.leaves(self.bank.schema.sounds[self.name]))
        return self.bank.assets[first.takes[0]].clip()

    def start(self, options: Options, defaults: Options) -> Voice:
        shared, host = self._shared, self._shared.host
        if not host.launcher.control.engine:
            host.launcher.refuse(0, options)
        if self.sync and "at" not in options and "after" not in options:
            options |= host.music.cue(self.sync)
        voice = BankVoice(shared, self.bank, self.name, options, defaults)
        if (sound := self.bank.schema.sounds.get(self.name)) is None:
            voice.silence = f"{self.name!r} is no longer in {self.bank.path}"
            warnings.warn(voice.silence, AudioWarning, stacklevel=4)
            return voice
        layers, choices = voice.choose_layers(sound), voice.choices
        if choices.limited:
            shared.limits.admit(voice, choices, choices.limited, layers, voice.start)
        else:
            voice.start(layers)
        return voice

    def __repr__(self) -> str:
        return f"<{self.name!r} in {self.bank!r}>"
