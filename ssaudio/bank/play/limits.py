"""Cooldowns and caps on instances, which hold for a sound wherever it is nested."""

from collections.abc import Hashable

from ssaudio.bank.load.schema import Sound
from ssaudio.bank.play.layers import Route
from ssaudio.bank.play.voice import Layer, LayeredVoice
from ssaudio.engine.player import STEAL_FADE

_ROUNDING = 1e-9


class Limits:
    def __init__(self) -> None:
        self._last_played: dict[Hashable, float] = {}
        self._instances: dict[Hashable, list[tuple[LayeredVoice, Route]]] = {}  # oldest first

    def cooling(self, voice: LayeredVoice, when: float) -> list[Route]:
        """The parts of a voice's plan that were played too recently."""
        return [
            route
            for route, sound in voice.plan.limited.items()
            if (last := self._last_played.get(_key(voice, sound))) is not None
            and abs(when - last) < sound.cooldown - _ROUNDING
        ]

    def admit(
        self, voice: LayeredVoice, when: float, cooling: list[Route], capped_by_caller: bool
    ) -> None:
        """Counts a voice that has started, and fades the oldest of any sound that is now over."""
        for route, sound in voice.plan.limited.items():
            if not _layers(voice, route):
                continue
            key = _key(voice, sound)
            if route not in cooling:
                self._last_played[key] = when
            if sound.max_instances and (route or not capped_by_caller):
                older = self._instances.get(key, [])
                live = [(v, r) for v, r in older if not v.stopped and _layers(v, r)]
                live.append((voice, route))
                for oldest, its_route in live[: -sound.max_instances]:
                    oldest.stopped |= not its_route
                    for layer in _layers(oldest, its_route):
                        layer.voice.stop(STEAL_FADE)
                self._instances[key] = live[-sound.max_instances :]


def _key(voice: LayeredVoice, sound: Sound) -> Hashable:
    return voice.recipe.bank, sound.key


def _layers(voice: LayeredVoice, route: Route) -> list[Layer]:
    return [layer for layer in voice.layers if layer.route[: len(route)] == route]
