"""A bank's sound as `engine.sounds` holds it."""

import warnings
from functools import partial

from ssaudio.bank.load.schema import DEFAULT_CASE
from ssaudio.bank.play.bank import Bank
from ssaudio.bank.play.bounds import find_bounds
from ssaudio.bank.play.shared import SharedState
from ssaudio.bank.play.voice import BankVoice
from ssaudio.engine.bounds import UNBOUNDED, Bounds
from ssaudio.engine.options import Options
from ssaudio.engine.sounds import LayeredSound, Sound
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioWarning
from ssaudio.media.clip import Clip


class BankSound(LayeredSound):
    """Plays the latest version of one name in one bank."""

    def __init__(self, shared: SharedState, bank: Bank, name: str) -> None:
        self.bank, self.name, self._shared = bank, name, shared
        self._bounds = UNBOUNDED
        self._bounded: object = None  # the version of the bank that they were found in
        if sound := bank.schema.sounds.get(name):
            self.sync, self.crossfade = sound.sync, sound.crossfade

    @property
    def bounds(self) -> Bounds:
        if self._bounded is not (schema := self.bank.schema):
            self._bounded, self._bounds = schema, find_bounds(schema, self.name)
        return self._bounds

    def transition(self, source: Sound) -> LayeredSound | None:
        sound = self.bank.schema.sounds.get(self.name)
        segments = sound.transitions if sound else {}
        before = source.name if isinstance(source, BankSound) else DEFAULT_CASE
        name = segments.get(before, segments.get(DEFAULT_CASE))
        return BankSound(self._shared, self.bank, name) if name and name != before else None

    def preload(self) -> Clip:
        self.bank.preload(self.name)
        first, _ = next(self.bank.schema.leaves(self.bank.schema.sounds[self.name]))
        return self.bank.assets[first.takes[0]].clip()

    def start(self, options: Options, defaults: Options) -> Voice:
        shared, host = self._shared, self._shared.host
        if not host.launcher.control.engine:
            host.launcher.refuse(0, options)
        cue = options.pop("cued_by", None)
        if self.sync and "at" not in options and "after" not in options:
            cue = partial(host.music.cue, self.sync)
        voice = BankVoice(shared, self.bank, self.name, options, defaults)
        if (sound := self.bank.schema.sounds.get(self.name)) is None:
            voice.silence = f"{self.name!r} is no longer in {self.bank.path}"
            warnings.warn(voice.silence, AudioWarning, stacklevel=4)
            return voice
        layers, choices = voice.choose_layers(sound), voice.choices
        if cue:
            voice.wait_for(cue(voice.pickup))
        if not layers:
            voice.silence = f"{sound.key} has a chance of playing, and lost it"
        elif choices.limited:
            shared.limits.admit(voice, choices, choices.limited, layers, voice.start)
        else:
            voice.start(layers)
        return voice

    def __repr__(self) -> str:
        return f"<{self.name!r} in {self.bank!r}>"
