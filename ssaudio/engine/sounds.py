"""What can be played: clips, files, a bank's sounds, and names for any of them."""

import copy
import os
import random
from collections.abc import Hashable, Iterator, MutableMapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ssaudio.engine.options import Options
from ssaudio.engine.tempo import Sync
from ssaudio.engine.voice import Voice
from ssaudio.errors import AudioError
from ssaudio.media.clip import Clip, load
from ssaudio.media.decoder import AudioFile

T = TypeVar("T")


class LayeredSound:
    """A sound that chooses its own layers at each play. Banks provide them."""

    sync: Sync | None = None  # the line of the music that it waits for
    crossfade: float | None = None  # as a track, in place of the fade that the game asks for

    def start(self, options: Options, defaults: Options) -> Voice:
        """Starts a voice. Its own options yield to `options`, and win over `defaults`."""
        raise NotImplementedError

    def preload(self) -> Clip:
        """Gets all of its files ready to play, and returns the first."""
        raise NotImplementedError


Sound: TypeAlias = Clip | AudioFile | LayeredSound
"""A clip, a file (as a path, bytes or a file object), or a name in `engine.sounds`."""

_LASTING = (Clip, LayeredSound, str, os.PathLike)


class RandomPicker:
    """Picks at random, but never the same twice running."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._last: dict[Hashable, int] = {}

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
        self.revision = 0  # counts the names that have been given
        self.picker = RandomPicker(rng)
        self._named: dict[str, Sound | Sequence[Sound]] = {}
        self._decoded: dict[str, Clip] = {}
        self._damaged: dict[str, tuple[object, AudioError]] = {}  # each with its file's stamp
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

    def clip(self, sound: Sound) -> Clip:
        """Decodes a file the first time, and keeps it. Call it early to preload."""
        picked = self.pick(sound)
        return picked.preload() if isinstance(picked, LayeredSound) else self.decode(picked)

    def decode(self, file: Clip | AudioFile) -> Clip:
        """Returns a file's clip. A path is decoded once, even if that fails."""
        if isinstance(file, Clip):
            return file
        if isinstance(file, np.ndarray):
            raise TypeError("an array needs a sample rate: play Clip.from_array(samples, rate)")
        if not isinstance(file, str | os.PathLike):
            return load(file)
        key = _path_key(file)
        if key not in self._decoded:
            with self.naming_mistakes(file):
                stamp = (status := Path(file).stat()).st_mtime_ns, status.st_size
            if key in self._damaged and self._damaged[key][0] == stamp:
                raise copy.copy(self._damaged[key][1])
            try:
                self._decoded[key] = load(file)
            except AudioError as error:
                self._damaged[key] = stamp, copy.copy(error)
                raise
        return self._decoded[key]

    @contextmanager
    def naming_mistakes(self, file: AudioFile) -> Iterator[None]:
        """Suggests a name for a missing file with no extension, as one was most likely meant."""
        try:
            yield
        except FileNotFoundError as error:
            if isinstance(file, str) and not Path(file).suffix:
                if file not in self._hints:
                    close = get_close_matches(file, self._named, 1)
                    self._hints[file] = f" (did you mean {close[0]!r}?)" if close else ""
                error.strerror = (
                    f"No such file, and no such name in engine.sounds{self._hints[file]}"
                )
            raise

    def forget(self, path: str | os.PathLike[str] | None = None) -> None:
        """Lets go of one decoded file, or of all. Voices that play them play on."""
        if path is None:
            self._decoded.clear()
        else:
            self._decoded.pop(_path_key(path), None)

    def anchored(self, sound: Sound) -> Sound:
        """Returns a path in full, so that it outlasts a change of directory, and else the sound."""
        is_path = isinstance(sound, str | os.PathLike) and sound not in self._named
        return _path_key(sound) if is_path else sound  # type: ignore[arg-type]

    def identity(self, sound: Sound) -> Hashable:
        """Returns a key that is equal for two ways of asking for the same sound."""
        key = self.anchored(sound) if isinstance(sound, str | os.PathLike) else sound
        return key if isinstance(key, Hashable) else id(sound)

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

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._named)


def _path_key(path: str | os.PathLike[str]) -> str:
    return os.path.abspath(path)  # noqa: PTH100  (a tenth of the time of Path.resolve, at each play)
