"""The cooldowns and caps of a bank's sounds, wherever those are nested."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

from ssaudio.bank.load.schema import SoundSchema
from ssaudio.bank.play.layers import Branch, Choices, Layer
from ssaudio.engine.launcher import Launcher
from ssaudio.engine.voice import Voice

_ROUNDING = 1e-9


@dataclass(eq=False, slots=True)
class _InnerSound:
    """The layers of a voice that come from one capped sound within it."""

    voice: Voice
    choices: Choices
    branch: Branch

    @property
    def stopped(self) -> bool:
        return self.voice.stopped or not any(layer.playing for layer in self._layers())

    def stop(self, fade: float) -> None:
        for layer in self._layers():
            layer.stop(fade)

    def _layers(self) -> list[Voice]:
        return [self.voice.layer(x.id) for x in self.choices.layers if x.is_within(self.branch)]


class Limits:
    """Remembers when each sound was last played, and counts its plays with the engine's."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._last_played: dict[Hashable, float] = {}

    def admit(
        self,
        voice: Voice,
        choices: Choices,
        sounds: Mapping[Branch, SoundSchema],
        layers: list[Layer],
        start: Callable[[list[Layer]], None],
    ) -> None:
        """Has `start` play the layers, but for those of `sounds` that are cooling or full."""
        instances, last_played = self._launcher.instances, self._last_played
        when = max(self._launcher.control.time, voice.options.get("at", 0))
        limits, reason = [], None
        for branch, sound in sounds.items():
            key = choices.bank, sound.key
            cap = None if not branch and "max_instances" in voice.options else sound.max_instances
            skips = voice.options.get("when_full", sound.when_full) == "skip"
            full = cap and instances.is_full(key, cap) and skips
            cooling = abs(when - last_played.get(key, -1e9)) < sound.cooldown - _ROUNDING
            if full or cooling:
                reason = f"{sound.key} was {'at its cap' if full else 'in its cooldown'}"
                layers = [x for x in layers if not x.is_within(branch) or (x.loops and not full)]
            limits.append((branch, key, cap, cooling))
        if not layers:
            voice.silence = reason
            return
        start(layers)
        for branch, key, cap, cooling in limits:
            if any(layer.id and layer.is_within(branch) for layer in layers):
                if not cooling:
                    last_played[key] = when
                if cap:
                    instance = _InnerSound(voice, choices, branch) if branch else voice
                    instances.add(key, cap, instance, voice.id)
