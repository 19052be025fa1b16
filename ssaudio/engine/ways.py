"""Tells the core the ways that sounds take, and which reverbs can be heard. See ssaudio.h."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssaudio.engine.control import Control
from ssaudio.native import ffi, lib


def _dtype(struct: str, **more: int) -> np.dtype[Any]:
    """Returns the layout of a struct that begins with an `ssa_way`. `more` are floats' offsets."""
    formats = {"toward": "3f8", "reverb": "u4", "leaving": "3f4"}
    way = {name: at.offset for name, at in ffi.typeof("ssa_way").fields if name != "reserved"}
    offsets = way | more
    return np.dtype(
        {
            "names": list(offsets),
            "formats": [formats.get(name, "f4") for name in offsets],
            "offsets": list(offsets.values()),
            "itemsize": ffi.sizeof(struct),
        }
    )


WAY = _dtype("ssa_way")
REVERB = _dtype("ssa_reverb", decay=ffi.offsetof("ssa_reverb", "decay"))
WHOLE_WAY = np.dtype((np.void, WAY.itemsize))  # is copied at once, and not field by field


def ways_of(reverbs: NDArray[Any]) -> NDArray[Any]:
    """Returns a view of the `WHOLE_WAY` in each `REVERB`."""
    return np.ndarray(len(reverbs), WHOLE_WAY, reverbs, strides=reverbs.strides)


def set_ways(control: Control, ids: NDArray[Any], ways: NDArray[Any]) -> None:
    """Gives each voice its way, from an array of `WAY`."""
    if len(ids) != len(ways):
        raise ValueError(f"there are {len(ids)} voices and {len(ways)} ways")
    voices = ffi.from_buffer("ssa_voice[]", np.ascontiguousarray(ids, np.uint64))
    given = ffi.from_buffer("ssa_way[]", np.ascontiguousarray(ways, WAY))
    control.change(ways, lib.ssa_set_ways, voices, given, len(ways))


def set_reverbs(control: Control, reverbs: NDArray[Any]) -> None:
    """Replaces the list of reverbs with an array of `REVERB`."""
    given = ffi.from_buffer("ssa_reverb[]", np.ascontiguousarray(reverbs, REVERB))
    control.change(reverbs, lib.ssa_set_reverbs, given, len(reverbs))
