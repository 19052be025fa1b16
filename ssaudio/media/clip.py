"""Sounds held in memory."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ssaudio.media.decoder import QUICK_SAMPLES, Samples, SoundFile
from ssaudio.media.file import AudioFile, FileBytes, short_name
from ssaudio.media.marker import Marker
from ssaudio.media.speakers import fold_to_stereo
from ssaudio.native import Struct, check, ffi, lib, whole_number, without_gil

_create_without_gil = without_gil("ssa_clip_create")


class Clip:
    """Holds mono or stereo samples, which any number of voices, in any engine, can play.

    Make one with `load` or `Clip.from_array`.
    """

    __slots__ = (
        *("handle", "frames", "channels", "sample_rate"),
        *("name", "loop_points", "markers", "__weakref__"),
    )

    def __init__(self, handle: Struct, frames: int, channels: int, sample_rate: int) -> None:
        self.handle = handle
        self.frames = frames
        self.channels = channels
        self.sample_rate = sample_rate
        self.name = "clip"
        """What its voices are called: its file's name, unless you give it another."""
        self.loop_points: tuple[float, float] | None = None
        """The loop that its file gives, in seconds."""
        self.markers: tuple[Marker, ...] = ()
        """Its file's cue points."""

    @classmethod
    def from_array(cls, samples: ArrayLike, sample_rate: int) -> "Clip":
        """Copies an array shaped (frames,) or (frames, channels).

        Floats are full scale at 1, and integers at the limits of their type. Surround is folded
        to stereo.
        """
        array = np.asarray(samples)
        given = f"shape {array.shape} at {sample_rate!r} Hz"
        if array.ndim == 1:
            array = array[:, np.newaxis]
        if array.ndim != 2 or not 1 <= array.shape[1] <= lib.SSA_MAX_CHANNELS:
            raise ValueError(
                "samples must be shaped (frames,) or (frames, channels), "
                f"with 1 to {lib.SSA_MAX_CHANNELS} channels (got {given})"
            )
        frames, channels = len(array), min(array.shape[1], 2)
        if 4 * frames * channels > lib.SSA_MAX_CLIP_BYTES:  # before converting, which takes memory
            check(lib.SSA_ERROR_LIMIT_CLIP, given)
        floats = as_floats(array)
        if array.shape[1] > 2:
            floats = fold_to_stereo(floats)
        created = ffi.new("ssa_clip **")
        rate = whole_number("sample_rate", sample_rate)
        data = ffi.from_buffer("float[]", np.ascontiguousarray(floats))
        create = lib.ssa_clip_create if len(data) <= QUICK_SAMPLES else _create_without_gil
        check(create(data, frames, channels, rate, created), given)
        return cls(ffi.gc(created[0], lib.ssa_clip_release), frames, channels, rate)

    @classmethod
    def from_file(cls, sound: SoundFile, max_bytes: int = lib.SSA_MAX_CLIP_BYTES) -> "Clip":
        """Decodes a file that the engine has opened. Games call `load`."""
        clip = cls.from_array(sound.decode(max_bytes), sound.sample_rate)
        clip.name, clip.markers = short_name(sound.file.name), sound.markers
        if points := sound.loop_points:  # a file's length may only now be known
            start, end = points[0], min(points[1] or clip.duration, clip.duration)
            clip.loop_points = (start, end) if start < end else None
        return clip

    @property
    def duration(self) -> float:
        return self.frames / self.sample_rate

    @property
    def samples(self) -> NDArray[np.float32]:
        """A read-only view of its samples, shaped (frames, channels)."""
        # The array keeps this pointer alive, and its destructor keeps the clip.
        planes = ffi.gc(lib.ssa_clip_samples(self.handle), lambda _, clip=self.handle: None)
        array = np.frombuffer(ffi.buffer(planes, 4 * self.frames * self.channels), np.float32)
        array.flags.writeable = False
        return array.reshape(self.channels, self.frames).T

    def __deepcopy__(self, memo: object) -> "Clip":
        return self  # it never changes, so a copied component can share it

    def __reduce__(self) -> tuple[Any, ...]:
        return (
            Clip.from_array,
            (self.samples, self.sample_rate),
            (None, {"name": self.name, "loop_points": self.loop_points, "markers": self.markers}),
        )

    def __repr__(self) -> str:
        layout = "mono" if self.channels == 1 else "stereo"
        return f"<Clip {self.name!r}, {self.duration:.3f} s, {layout}, {self.sample_rate} Hz>"


def load(path: AudioFile) -> Clip:
    """Decodes a whole audio file, given as a path, bytes or a file object."""
    return Clip.from_file(SoundFile(FileBytes(path)))


def as_floats(array: NDArray[np.generic]) -> Samples:
    """Returns floats as they are, and integers with the limits of their type at ±1."""
    kind, bits = array.dtype.kind, 8 * array.dtype.itemsize
    if kind not in "fiu" or (kind != "f" and bits > 32):
        raise TypeError(
            f"samples must be floats, or integers of 8, 16 or 32 bits, not {array.dtype}: "
            "the type says what full scale is"
        )
    with np.errstate(over="ignore", invalid="ignore"):  # the core refuses what is not finite
        samples = array.astype(np.float32, copy=False)
    if kind != "f":
        samples *= 2.0 ** (1 - bits)
    if kind == "u":
        samples -= 1
    return samples
