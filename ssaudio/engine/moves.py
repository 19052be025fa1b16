"""Moves many voices in one call to the core."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ssaudio.engine.banks import Banks
from ssaudio.engine.control import Control
from ssaudio.native import ffi, lib

_IDS = ffi.typeof("ssa_voice[]")
_MOVES = {  # by the bytes in a coordinate
    4: (lib.ssa_move, ffi.typeof("ssa_vec3[]")),
    8: (lib.ssa_move_points, ffi.typeof("ssa_point[]")),
}


def as_buffers(ids: ArrayLike, positions: ArrayLike) -> tuple[NDArray[Any], NDArray[Any]]:
    """Lays out a game's ids and positions as `move_voices` takes them."""
    voices = np.ascontiguousarray(ids, np.uint64)
    is_single = getattr(positions, "dtype", None) == np.float32
    places = np.ascontiguousarray(positions, np.float32 if is_single else np.float64)
    if voices.ndim != 1 or (places.shape != (len(voices), 3) and (voices.size or places.size)):
        raise ValueError(
            f"ids and positions must be shaped (n,) and (n, 3), "
            f"not {voices.shape} and {places.shape}"
        )
    return voices, places


def move_voices(control: Control, banks: Banks | None, ids: Any, places: NDArray[Any]) -> None:
    """Moves the voices in a buffer of ids, and has the banks' curves on distance follow."""
    move, kind = _MOVES[places.itemsize]
    buffers = ffi.from_buffer(_IDS, ids), ffi.from_buffer(kind, places)
    control.change(places, move, *buffers, len(ids))
    if banks:
        banks.measure_distances()
