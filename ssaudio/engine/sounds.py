"""What can be played: clips, files, a bank's sounds, and names for any of them."""

import os
import random
from collections.abc import Hashable, Iterator, MutableMapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numpy as np

from ssaudio.engine.bounds import PLAIN, UNBOUNDED, Bounds, widest
from ssaudio.engine.options import Options
from ssaudio.engine.tempo import Sync
from ssaudio.engine.voice import Voice
from ssaudio.media.cache import FileCache
from ssaudio.media.clip import Clip, load
from ssaudio.media.file import AudioFile, absolute, short_name
from ssaudio.media.live import LiveSound
from ssaudio.media.stream import Stream

T = TypeVar("T")


class LayeredSound:
    """A sound that chooses its own layers at each play. Banks provide them."""

    sync: Sync | None = None  # the line of the music that it waits for
    crossfade: float | None = None  # as a track, in place of the fade that the game asks for

    @property
    def bounds(self) -> Bounds:
        return UNBOUNDED

    def transition(self, source: "Sound") -> "LayeredSound | None":
        """Returns the segment that leads to it, as a track, from another."""
        return None

    def start(self, options: Options, defaults: Options) -> Voice:
        """Starts a voice. Its own options yield to `options`, and win over `defaults`."""
        raise NotImplementedError

    def preload(self) -> Clip:
        """Gets all of its files ready to play, and returns the first."""
        raise NotImplementedError


Sound: TypeAlias = Clip | LiveSound | AudioFile | LayeredSound
"""A clip, a live sound, a file (a path, bytes or a file object), or a name in `engine.sounds`."""

Playable: TypeAlias = Clip | LiveSound | Stream

_CACHE_BYTES = 128 << 20
_LASTING = (Clip, LiveSound, LayeredSound, str, os.PathLike)


class RandomPicker:
    """Picks at random, but never the same twice running."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._last: dict[Hashable, int] = {}

    def next(self, key: Hashable, choices: Sequence[T]) -> T:
        """Returns the choice after the last one, going round."""
        index = self._last[key] = (self._last.get(key, -1) + 1) % len(choices)
        return choices[index]

    def pick(self, key: Hashable, choices: Sequence[T]) -> T:
        """Returns one of the choices. `key` says whose they are."""
        last, count = self._last.get(key), len(choices)
        if last is None or count == 1:
            index = self._rng.randrange(count)
        else:
            index = (last + self._rng.randrange(1, count)) % count
        self._last[key] = index
        return choices[index]


class Sounds(MutableMapping[str, Sound | Sequence[Sound]]):
    """Gives names to sounds, and keeps decoded files. A name for a list plays a random one."""

    def __init__(self, rng: random.Random) -> None:
        self.revision = 0  # counts the names that have been given or taken away
        self.picker = RandomPicker(rng)
        self._named: dict[str, Sound | Sequence[Sound]] = {}
        self._cache = FileCache(_CACHE_BYTES)
        self._hints: dict[str, str] = {}  # for misspelt names; a search takes milliseconds

    def pick(self, sound: Sound) -> Sound:
        """Follows names down to one clip, file or layered sound."""
        seen = []
        while isinstance(sound, str) and sound in self._named:
            if sound in seen:  # a name may be given to the file of that same name
                break
            seen.append(sound)
            named: Any = self._named[sound]
            sound = self.picker.pick(sound, named) if isinstance(named, list) else named
        return sound

    @property
    def cache_bytes(self) -> int:
        """The most memory that files may keep. Past it, those played longest ago are let go."""
        return self._cache.limit

    @cache_bytes.setter
    def cache_bytes(self, limit: int) -> None:
        self._cache.limit = limit

    def clip(self, sound: Sound) -> Clip:
        """Decodes a file the first time, and keeps it. Call it early to preload."""
        picked = self.pick(sound)
        if isinstance(picked, LiveSound):
            raise TypeError("a LiveSound has no clip")
        if isinstance(picked, LayeredSound):
            return picked.preload()
        return cast(Clip, self.open(picked, stream=False))

    def open(self, sound: Clip | LiveSound | AudioFile, stream: bool | None) -> Playable:
        """Returns something for the core to play. A long file streams, unless `stream` is False."""
        if isinstance(sound, Clip | LiveSound):
            return sound
        if isinstance(sound, np.ndarray):
            raise TypeError("an array needs a sample rate: play Clip.from_array(samples, rate)")
        try:
            return self._cache.open(sound, None if stream is None else bool(stream))
        except FileNotFoundError as error:
            if isinstance(sound, str) and not Path(sound).suffix:  # a name was most likely meant
                if sound not in self._hints:
                    close = get_close_matches(sound, self._named, 1)
                    self._hints[sound] = f" (did you mean {close[0]!r}?)" if close else ""
                hint = self._hints[sound]
                error.strerror = f"No such file, and no such name in engine.sounds{hint}"
            raise

    def forget(self, path: str | os.PathLike[str] | None = None) -> None:
        """Lets go of one decoded file, or of all. Voices that play them play on."""
        if path is None:
            self._cache.clear()
        else:
            self._cache.forget(absolute(path))

    def anchored(self, sound: Sound) -> Sound:
        """Returns a path in full, so that it outlasts a change of directory, and else the sound."""
        if type(sound) is Clip:  # the test for a path is slow
            return sound
        is_path = isinstance(sound, str | os.PathLike) and sound not in self._named
        return absolute(sound) if is_path else sound  # type: ignore[arg-type]

    def name_of(self, sound: Sound) -> str:
        """Returns what to call a sound: its name here, or that of its file with no folder."""
        if isinstance(sound, str) and sound in self._named:
            return sound
        return short_name(sound)

    def bounds_of(self, sound: Any, seen: tuple[str, ...] = ()) -> Bounds:
        """Returns the bounds of a sound, which hold until `revision` changes."""
        if isinstance(sound, str) and sound in self._named and sound not in seen:
            named, seen = self._named[sound], (*seen, sound)
            if isinstance(named, list):
                return widest(self.bounds_of(choice, seen) for choice in named)
            return self.bounds_of(named, seen)
        return sound.bounds if isinstance(sound, LayeredSound) else PLAIN

    def identity(self, sound: Sound) -> Hashable:
        """Returns a key that is equal for two ways of asking for the same sound."""
        key = self.anchored(sound)
        return id(sound) if key.__hash__ is None else cast(Hashable, key)

    def __setitem__(self, name: str, sound: Sound | Sequence[Sound]) -> None:
        if not isinstance(name, str):
            raise TypeError(f"a sound's name is a str, not {name!r}")
        choices: list[Any] = list(sound) if isinstance(sound, list | tuple) else [sound]
        if not choices:
            raise ValueError(f"the list of sounds for {name!r} is empty")
        # A file object can be read only once, so whatever has no path is decoded now.
        kept = [c if isinstance(c, _LASTING) else load(c) for c in choices]
        self._named[name] = kept if isinstance(sound, list | tuple) else kept[0]
        self._hints.clear()
        self.revision += 1

    def __getitem__(self, name: str) -> Sound | Sequence[Sound]:
        return self._named[name]

    def __delitem__(self, name: str) -> None:
        del self._named[name]
        self.revision += 1

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._named)
