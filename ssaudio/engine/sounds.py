"""What can be played: clips, files, and names for either."""

import os
import random
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, MutableMapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ssaudio.engine.tempo import Sync
from ssaudio.engine.voice import Voice
from ssaudio.media.clip import Clip, load
from ssaudio.media.decoder import AudioFile


class Recipe(ABC):
    """A sound that starts its own voices, as those of a bank do."""

    sync: Sync | None = None  # the line of the music that it waits for
    crossfade: float | None = None  # as a track, in place of the fade that the game asks for

    @abstractmethod
    def start(self, given: dict[str, Any]) -> Voice:
        """`given` holds the keywords that the caller of `engine.play` did give."""

    @abstractmethod
    def as_music(self) -> "Recipe":
        """The same, but by default streamed and on the music bus, and with no `sync`."""

    @abstractmethod
    def preload(self) -> Clip:
        """Gets all of its files ready to play, and gives the first."""


Sound: TypeAlias = Clip | AudioFile | Recipe
"""A clip, a file (as a path, bytes or a file object), or a name in `engine.sounds`."""

_LASTING = (Clip, Recipe, str, os.PathLike)


class Sounds(MutableMapping[str, Sound | Sequence[Sound]]):
    """Named sounds. A list plays a random one each time, and never the same twice running."""

    def __init__(self, rng: random.Random) -> None:
        self.revision = 0  # counts the names that have been given
        self._rng = rng
        self._named: dict[str, Sound | Sequence[Sound]] = {}
        self._last_picks: dict[str, int] = {}
        self._decoded: dict[Hashable, Clip] = {}

    def pick(self, sound: Sound) -> Sound:
        """Follows names down to one clip, file or recipe."""
        seen = []
        while isinstance(sound, str) and sound in self._named:
            if sound in seen:  # a name may be given to the file of that same name
                break
            seen.append(sound)
            choice = self._named[sound]
            sound = choice[self._draw(sound, len(choice))] if isinstance(choice, list) else choice  # type: ignore[assignment]
        return sound

    def clip(self, sound: Sound) -> Clip:
        """Decodes a file the first time, and keeps it. Call it early to preload."""
        picked = self.pick(sound)
        return picked.preload() if isinstance(picked, Recipe) else self.decode(picked)

    def decode(self, file: Clip | AudioFile) -> Clip:
        if isinstance(file, Clip):
            return file
        if isinstance(file, np.ndarray):
            raise TypeError("an array needs a sample rate: play Clip.from_array(samples, rate)")
        if not isinstance(file, str | os.PathLike):
            return load(file)
        key = _path_key(file)
        if key not in self._decoded:
            with self.naming_mistakes(file):
                self._decoded[key] = load(file)
        return self._decoded[key]

    @contextmanager
    def naming_mistakes(self, file: AudioFile) -> Iterator[None]:
        """A missing file with no extension was most likely meant as a name."""
        try:
            yield
        except FileNotFoundError as error:
            if isinstance(file, str) and not Path(file).suffix:
                close = get_close_matches(file, self._named, 1)
                hint = f" (did you mean {close[0]!r}?)" if close else ""
                error.strerror = f"No such file, and no such name in engine.sounds{hint}"
            raise

    def forget(self, path: str | os.PathLike[str] | None = None) -> None:
        """Lets go of one decoded file, or of all. Voices that play them play on."""
        if path is None:
            self._decoded.clear()
        else:
            self._decoded.pop(_path_key(path), None)

    def identity(self, sound: Sound) -> Hashable:
        """Equal for two ways of asking for the same sound."""
        if isinstance(sound, str | os.PathLike):
            return sound if sound in self._named else _path_key(sound)
        return sound if isinstance(sound, Hashable) else id(sound)

    def _draw(self, name: str, count: int) -> int:
        last = self._last_picks.get(name)
        if last is None or count == 1:
            index = self._rng.randrange(count)
        else:
            index = (last + self._rng.randrange(1, count)) % count
        self._last_picks[name] = index
        return index

    def __setitem__(self, name: str, sound: Sound | Sequence[Sound]) -> None:
        if not isinstance(name, str):
            raise TypeError(f"a sound's name is a str, not {name!r}")
        choices: list[Any] = list(sound) if isinstance(sound, list | tuple) else [sound]
        if not choices:
            raise ValueError(f"the list of sounds for {name!r} is empty")
        # A file object can be read only once, so whatever has no path is decoded now.
        kept = [c if isinstance(c, _LASTING) else load(c) for c in choices]
        self._named[name] = kept if isinstance(sound, list | tuple) else kept[0]
        self._last_picks.pop(name, None)
        self.revision += 1

    def __getitem__(self, name: str) -> Sound | Sequence[Sound]:
        return self._named[name]

    def __delitem__(self, name: str) -> None:
        del self._named[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._named)


def _path_key(path: str | os.PathLike[str]) -> str:
    return os.path.abspath(path)  # noqa: PTH100  (a tenth of the time of Path.resolve, at each play)
