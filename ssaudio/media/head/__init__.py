"""Heads for headphones: how each ear hears each direction."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ssaudio.errors import DecodeError, LimitError
from ssaudio.native import ffi, whole_number


class Head:
    """Holds a head for `Mix.head`, which any number of engines can use. Make one with `load_head`.

    `ssa_head` in ssaudio.h says what each array means.
    """

    __slots__ = ("delays", "directions", "handle", "responses", "sample_rate", "triangles")

    def __init__(
        self,
        directions: ArrayLike,
        responses: ArrayLike,
        delays: ArrayLike,
        triangles: ArrayLike,
        sample_rate: int,
    ) -> None:
        self.directions = _read_only(directions, np.float32, "directions", (None, 3))
        count = len(self.directions)
        self.responses = _read_only(responses, np.float32, "responses", (count, 2, None))
        self.delays = _read_only(delays, np.float32, "delays", (count,))
        self.triangles = _read_only(triangles, np.uint16, "triangles", (None, 6))
        self.sample_rate = whole_number("sample_rate", sample_rate)

        head = ffi.new("ssa_head *")
        head.directions = ffi.from_buffer("ssa_vec3[]", self.directions)
        head.responses = ffi.from_buffer("float[]", self.responses)
        head.delays = ffi.from_buffer("float[]", self.delays)
        head.triangles = ffi.from_buffer("uint16_t[]", self.triangles)
        head.direction_count, head.triangle_count = count, len(self.triangles)
        head.taps, head.sample_rate = self.responses.shape[-1], self.sample_rate
        arrays = self._arrays()
        self.handle = ffi.gc(head, lambda _, kept=arrays: None)  # it keeps what it points to

    def _arrays(self) -> tuple[NDArray[Any], ...]:
        return self.directions, self.responses, self.delays, self.triangles

    def __deepcopy__(self, memo: object) -> "Head":
        return self  # it never changes, so a copied mix can share it

    def __reduce__(self) -> tuple[Any, ...]:
        return Head, (*self._arrays(), self.sample_rate)

    def __repr__(self) -> str:
        return f"<Head of {len(self.directions)} directions, {self.sample_rate} Hz>"


def load_head(path: str | os.PathLike[str]) -> Head:
    """Reads a head from a SOFA file of impulse responses, equalises it and fills in its gaps."""
    try:
        from ssaudio.media.head import responses, sofa, sphere  # these are slow to import
    except ModuleNotFoundError as error:
        raise ImportError(f"load_head needs {error.name}: pip install 'ssaudio[sofa]'") from error

    try:
        measured = sofa.read(Path(path))
    except (DecodeError, LimitError) as error:
        raise type(error)(f"cannot load a head from {path}: {error}") from error.__cause__
    directions, taps, delays = responses.design(measured)
    return Head(directions, taps, delays, sphere.triangles(directions), responses.SAMPLE_RATE)


def _read_only(
    values: ArrayLike, kind: DTypeLike, name: str, shape: tuple[int | None, ...]
) -> NDArray[Any]:
    """Returns a copy that has the shape, in which None is any length."""
    array = np.array(values, kind, order="C")
    fits = (wanted in (None, length) for wanted, length in zip(shape, array.shape, strict=True))
    if array.ndim != len(shape) or not all(fits):
        expected = str(shape).replace("None", "n")
        raise ValueError(f"a head's {name} must be shaped {expected}, not {array.shape}")
    array.flags.writeable = False
    return array
