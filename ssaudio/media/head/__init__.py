"""Heads for headphones: how each ear hears each direction."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ssaudio.errors import DecodeError, LimitError


@dataclass(frozen=True, slots=True, eq=False)
class Head:
    """Holds a head for `Mix.head`, which any number of engines can use. Make one with `load_head`.

    `ssa_head` in ssaudio.h says what each array means.
    """

    name: str
    sample_rate: int
    directions: NDArray[np.float32] = field(repr=False)  # (direction, 3)
    responses: NDArray[np.float32] = field(repr=False)  # (direction, ear, tap)
    delays: NDArray[np.float32] = field(repr=False)  # (direction,)
    triangles: NDArray[np.uint16] = field(repr=False)  # (triangle, 6)


def load_head(path: str | os.PathLike[str]) -> Head:
    """Reads a head from a SOFA file of impulse responses, equalises it and fills in its gaps."""
    try:
        from ssaudio.media.head import responses, sofa, sphere  # these are slow to import
    except ModuleNotFoundError as error:
        raise ImportError(f"load_head needs {error.name}: pip install 'ssaudio[sofa]'") from error

    file = Path(path)
    try:
        measured = sofa.read(file)
    except (DecodeError, LimitError) as error:
        raise type(error)(f"cannot load a head from {file}: {error}") from error.__cause__
    directions, taps, delays = responses.design(measured)
    return Head(
        file.name,
        responses.SAMPLE_RATE,
        directions.astype(np.float32),
        taps.astype(np.float32),
        delays.astype(np.float32),
        sphere.triangles(directions),
    )
