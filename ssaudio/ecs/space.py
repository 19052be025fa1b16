"""Reads the game's own positions, and turns them into the engine's metres and axes."""

import math
import struct
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ssaudio.engine.options import Options

Point: TypeAlias = tuple[float, float, float]
Points: TypeAlias = NDArray[np.float64]
"""Many points in the game's units, shaped (3, n)."""

PositionType: TypeAlias = type | tuple[type, Callable[[Any], Sequence[float]]]
"""The game's position component, alone or with a function that gives (x, y) or (x, y, z)."""

FAR = 1e14
"""Metres. No position is further out than this."""

STILL = (tuple, type(None))
"""The directions that cannot change in place."""

_DISTANCES = {"min_distance", "max_distance"}
_CHUNK = 2048  # positions; so many stay in the cache while one axis after another is read


class Space:
    """Knows the game's position component, units and axes, which points keep until `to_engine`."""

    def __init__(self, position: PositionType, units_per_meter: float | None, y_down: bool) -> None:
        kind, reader = position if isinstance(position, tuple) else (position, None)
        if not isinstance(kind, type) or not (reader is None or callable(reader)):
            raise TypeError(f"position is a component type or (type, function), not {position!r}")
        self.units_assumed = units_per_meter is None
        units_per_meter = 1 if units_per_meter is None else units_per_meter
        if not 0 < units_per_meter < math.inf:
            raise ValueError(f"units_per_meter must be above 0 (got {units_per_meter!r})")
        self.kind = kind
        self.units_per_meter = units_per_meter
        self.limit = FAR * units_per_meter
        self._reader = reader
        self._toward_viewer = 1 if y_down else -1
        self._scale = 1 / units_per_meter
        self._scale_of_y = self._scale * self._toward_viewer

    def read(self, position: Any) -> Point:
        """Returns a position component's point, or raises a ValueError with the cause."""
        try:
            return self.point(position if self._reader is None else self._reader(position))
        except ValueError:
            raise
        except Exception as error:  # the game's own code may raise anything
            raise ValueError(f"it cannot be read: {error!r}") from None

    def read_all(self, positions: list[Any], check: bool) -> Points:
        """Returns the points of many position components. If any is bad, it may raise anything."""
        points = gather(positions if self._reader is None else list(map(self._reader, positions)))
        if check and not np.maximum.reduce(abs(points), None, initial=0) <= self.limit:
            raise ValueError("a position is out of range")
        return points

    def point(self, vector: Any) -> Point:
        """Returns the point of a Rect, of anything with .x and .y, or of (x, y) or (x, y, z)."""
        if hasattr(vector, "centerx"):  # its x and y are a corner
            x, y, z = vector.centerx, vector.centery, 0
        elif hasattr(vector, "x") and hasattr(vector, "y"):
            x, y, z = vector.x, vector.y, getattr(vector, "z", 0)
        elif hasattr(vector, "__len__") and len(vector) == 2:
            (x, y), z = vector, 0
        elif hasattr(vector, "__len__") and len(vector) == 3:
            x, y, z = vector
        else:
            raise ValueError(
                "a position or direction has .x and .y, or is (x, y) or (x, y, z); for a component "
                f"that is neither, pass position=(type, function) to read it (got {vector!r})"
            )
        if not math.hypot(x, y, z) <= self.limit:
            raise ValueError(f"x, y and z must be finite, and within {FAR:g} m (got {x, y, z})")
        return float(x), float(y), float(z)

    def given(self, position: Any) -> Point:
        """Returns the point of an argument, which may also be the game's position component."""
        return self.read(position) if isinstance(position, self.kind) else self.point(position)

    def in_metres(self, options: Options) -> Options:
        """Converts the distances and the cone in a play's options to the engine's, in place."""
        for name in _DISTANCES & options.keys():
            if hasattr(options[name], "__float__"):
                options[name] /= self.units_per_meter
        if cone := options.get("cone"):
            options["cone"] = replace(cone, direction=self.direction(cone.direction))
        return options

    def to_engine(self, point: Any) -> Any:
        """Converts a point, or `Points`. The top of the screen becomes ahead, and z up."""
        x, y, z = point
        return x * self._scale, z * self._scale, y * self._scale_of_y

    def direction(self, vector: Any) -> Point:
        x, y, z = self.point(vector)
        return x, z, y * self._toward_viewer


def gather(vectors: list[Any]) -> Points:
    """Reads vectors of one kind, as `Space.point` does."""
    if len(vectors) > _CHUNK:
        return np.hstack([gather(vectors[n : n + _CHUNK]) for n in range(0, len(vectors), _CHUNK)])
    pack, first = struct.Struct(f"{len(vectors)}d").pack, vectors[0] if vectors else ()
    ys: Any
    xs: Any
    zs: Any = ()
    # Comprehensions are the fastest way to read attributes.
    if hasattr(first, "centerx"):
        xs, ys = [v.centerx for v in vectors], [v.centery for v in vectors]
    elif hasattr(first, "x") or not vectors:
        xs, ys = [v.x for v in vectors], [v.y for v in vectors]
        zs = [v.z for v in vectors] if hasattr(first, "z") else ()
    elif len(first) == 2:
        xs, ys = zip(*vectors, strict=True)
    else:
        xs, ys, zs = zip(*vectors, strict=True)
    heights = pack(*zs) if zs else bytes(8 * len(vectors))
    return np.ndarray((3, len(vectors)), float, b"".join((pack(*xs), pack(*ys), heights)))


def distances(points: Points, origin: Point) -> NDArray[np.float64]:
    offsets = points - np.array(origin)[:, np.newaxis]
    return np.sqrt(np.einsum("ij,ij->j", offsets, offsets))  # type: ignore[no-any-return]
