"""What ssaudio raises and warns with, beyond the built-in exceptions."""


class AudioError(Exception):
    """The base of ssaudio's own exceptions."""


class DecodeError(AudioError, ValueError):
    """A file is not audio that ssaudio can read correctly."""


class LimitError(AudioError, ValueError):
    """A request goes past one of the documented limits."""


class AudioWarning(UserWarning):
    """Something went wrong, and the game goes on without it."""
