"""What ssaudio raises and warns with, beyond the built-in exceptions."""

from collections.abc import Callable
from typing import ClassVar


class AudioError(Exception):
    """The base of ssaudio's own exceptions."""


class DecodeError(AudioError, ValueError):
    """A file is not audio that ssaudio can read correctly."""


class LimitError(AudioError, ValueError):
    """A request goes past one of the documented limits."""


class BankError(AudioError, ValueError):
    """A sound bank has mistakes. The message lists them all, one a line."""

    def __init__(self, *mistakes: str) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes

    def __str__(self) -> str:
        return "\n".join(self.mistakes)


class AudioWarning(UserWarning):
    """Something went wrong, and the game goes on without it."""

    observers: ClassVar[list[Callable[[str], None]]] = []
    """Each open inspector's. Python makes a warning before it filters it, so they hear of all."""

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        for observer in tuple(self.observers):
            observer(str(self))
