"""Caps on how many plays of one sound may be heard at once."""

from collections.abc import Hashable
from functools import partial
from typing import Protocol

from ssaudio.engine.control import Control

_STEAL_FADE = 0.03


class Instance(Protocol):
    """A voice, or those of its layers that come from one of a bank's sounds."""

    @property
    def stopped(self) -> bool: ...
    def stop(self, fade: float) -> None: ...


class Instances:
    """Counts the plays of each capped sound. Its calls need the engine's lock."""

    def __init__(self, control: Control) -> None:
        self._control = control
        self.playing: dict[Hashable, dict[Instance, None]] = {}  # by sound, each oldest first

    def is_full(self, sound: Hashable, cap: int) -> bool:
        """Returns True if `cap` plays of the sound are neither stopped nor over."""
        self._control.run_endings()
        instances = self.playing.get(sound, {})
        if len(instances) >= cap:
            for instance in [instance for instance in instances if instance.stopped]:
                del instances[instance]
        return len(instances) >= cap

    def add(self, sound: Hashable, cap: int, instance: Instance, voice_id: int) -> None:
        """Counts a play until its voice ends, and fades the oldest if that makes one too many."""
        while self.is_full(sound, cap):
            oldest = next(iter(self.playing[sound]))
            del self.playing[sound][oldest]
            oldest.stop(_STEAL_FADE)
        self.playing.setdefault(sound, {})[instance] = None
        self._control.endings.setdefault(voice_id, []).append(partial(self._end, sound, instance))

    def _end(self, sound: Hashable, instance: Instance) -> None:
        instances = self.playing.get(sound, {})
        instances.pop(instance, None)
        if not instances:
            self.playing.pop(sound, None)
