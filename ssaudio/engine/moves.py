"""Moves many voices in one call to the core."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ssaudio.engine.control import Control
from ssaudio.native import Struct, ffi, lib

_IDS, _AXES = ffi.typeof("ssa_voice[]"), ffi.typeof("double[]")


def move_points(control: Control, ids: ArrayLike, positions: ArrayLike) -> None:
    """Takes arrays that are shaped (n,) and (n, 3)."""
    voices = np.ascontiguousarray(ids, np.uint64)
    if getattr(positions, "dtype", None) == np.float32:
        move, kind, places = lib.ssa_move, "ssa_vec3[]", np.ascontiguousarray(positions)
    else:
        move, kind = lib.ssa_move_points, "ssa_point[]"
        places = np.ascontiguousarray(positions, np.float64)
    if voices.ndim != 1 or (places.shape != (len(voices), 3) and (voices.size or places.size)):
        raise ValueError(
            f"ids and positions must be shaped (n,) and (n, 3), "
            f"not {voices.shape} and {places.shape}"
        )
    arrays = ffi.from_buffer(_IDS, voices), ffi.from_buffer(kind, places)
    control.change(places, move, *arrays, len(voices))


def move_upright(control: Control, ids: Any, axes: NDArray[np.float64], scale: Struct) -> None:
    """Takes an array of ids, and points shaped (3, n) whose z is up. `scale` is an `ssa_point`."""
    count, xs = len(ids), ffi.from_buffer(_AXES, axes)
    voices = ffi.from_buffer(_IDS, ids.tobytes())  # a copy, as an array cannot grow while lent
    control.change(axes, lib.ssa_move_axes, voices, xs, xs + 2 * count, xs + count, scale, count)
