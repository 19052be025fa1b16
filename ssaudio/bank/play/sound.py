"""A bank's sound as `engine.sounds` holds it, with its cooldowns and caps."""

import warnings
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from ssaudio.bank.play.bank import Bank
from ssaudio.bank.play.layers import Branch
from ssaudio.bank.play.parameters import GlobalParameters
from ssaudio.bank.play.voice import BankVoice
from ssaudio.engine.banks import BankHost
from ssaudio.engine.options import Options
from ssaudio.engine.sounds import LayeredSound
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioWarning
from ssaudio.media.clip import Clip

_ROUNDING = 1e-9


@dataclass(slots=True)
class SharedState:
    """What all the sounds of an engine's banks have in common."""

    host: BankHost
    parameters: GlobalParameters = field(default_factory=GlobalParameters)
    # The voices that follow each parameter, and under None, every voice.
    followers: dict[str | None, dict[BankVoice, None]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    last_played: dict[Hashable, float] = field(default_factory=dict)  # for cooldowns


@dataclass(eq=False, slots=True)
class _InnerSound:
    """The layers of a voice that come from one capped sound within it."""

    voice: BankVoice
    branch: Branch

    @property
    def stopped(self) -> bool:
        return self.voice.stopped or not any(layer.playing for layer in self._layers())

    def stop(self, fade: float) -> None:
        for layer in self._layers():
            layer.stop(fade)

    def _layers(self) -> list[Voice]:
        voice, depth = self.voice, len(self.branch)
        return [voice.layer(x.id) for x in voice.choices.layers if x.branch[:depth] == self.branch]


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
        shared, bank, launcher = self._shared, self.bank, self._shared.host.launcher
        if not launcher.control.engine:
            launcher.refuse(0, options)
        if self.sync and "at" not in options and "after" not in options:
            options |= shared.host.music.cue(self.sync)
        voice = BankVoice(
            launcher, shared.parameters, shared.followers, bank, self.name, options, defaults
        )
        if (sound := bank.schema.sounds.get(self.name)) is None:
            voice.silence = f"{self.name!r} is no longer in {bank.path}"
            warnings.warn(voice.silence, AudioWarning, stacklevel=4)
            return voice
        layers = voice.choose_layers(sound)
        if voice.choices.limited:
            self._start_within_limits(voice)
        else:
            voice.start(layers)
        return voice

    def _start_within_limits(self, voice: BankVoice) -> None:
        """Leaves out what is in its cooldown or past its cap, wherever that is nested."""
        launcher, last_played = self._shared.host.launcher, self._shared.last_played
        when = max(launcher.control.time, voice.options.get("at", 0))
        layers, limits = voice.choices.layers, []
        for branch, sound in voice.choices.limited.items():
            key = self.bank, sound.key
            cap = None if not branch and "max_instances" in voice.options else sound.max_instances
            skips = voice.options.get("when_full", "skip" * sound.skips_when_full) == "skip"
            cooling = abs(when - last_played.get(key, -1e9)) < sound.cooldown - _ROUNDING
            full = cap and skips and launcher.instances.is_full(key, cap)
            if full or cooling:
                voice.silence = f"{sound.key} was {'at its cap' if full else 'in its cooldown'}"
                layers = [
                    layer
                    for layer in layers
                    if layer.branch[: len(branch)] != branch or (layer.loops and not full)
                ]
            limits.append((branch, key, cap, cooling))
        if not layers:
            return
        voice.silence = None
        voice.start(layers)
        for branch, key, cap, cooling in limits:
            if any(layer.branch[: len(branch)] == branch for layer in layers):
                if not cooling:
                    last_played[key] = when
                if cap:
                    instance = _InnerSound(voice, branch) if branch else voice
                    launcher.instances.add(key, cap, instance, voice.id)

    def __repr__(self) -> str:
        return f"<{self.name!r} in {self.bank!r}>"
