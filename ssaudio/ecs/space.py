"""Reads the game's own positions, and turns them into the engine's metres and axes."""

import math
import struct
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Point: TypeAlias = tuple[float, float, float]
PositionType: TypeAlias = type | tuple[type, Callable[[Any], Sequence[float]]]
"""The game's position component, alone or with a function that gives (x, y) or (x, y, z)."""

FAR = 1e14
"""Metres. No position is further out than this along any axis."""

_CHUNK = 2048  # positions; so many stay in the cache while one axis after another is read

UNREADABLE = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, struct.error)


class Space:
    """Points are in the game's units and axes until `to_engine`."""

    def __init__(self, position: PositionType, units_per_meter: float, y_down: bool) -> None:
        kind, reader = position if isinstance(position, tuple) else (position, None)
        if not isinstance(kind, type) or not (reader is None or callable(reader)):
            raise TypeError(f"position is a component type or (type, function), not {position!r}")
        if not 0 < units_per_meter < math.inf:
            raise ValueError(f"units_per_meter must be above 0 (got {units_per_meter!r})")
        self.kind = kind
        self.units_per_meter = units_per_meter
        self.limit = FAR * units_per_meter
        self._reader = reader
        self._toward_viewer = 1 if y_down else -1

    def read(self, position: Any) -> Point:
        """Raises ValueError, with the cause, for a position that cannot be used."""
        try:
            return self.point([axis[0] for axis in self._axes([position])])
        except AttributeError as error:
            raise ValueError(f"{error}: pass position=(type, function) to read it") from None
        except UNREADABLE as error:
            raise ValueError(str(error)) from None

    def read_all(self, positions: list[Any]) -> NDArray[np.float64]:
        """Shaped (3, n), and unchecked. Raises one of `UNREADABLE` if any is not a number."""
        points = np.zeros((3, len(positions)))
        for start in range(0, len(positions), _CHUNK):
            chunk = positions[start : start + _CHUNK]
            pack = struct.Struct(f"{len(chunk)}d").pack
            for row, axis in zip(points, self._axes(chunk), strict=False):
                row[start : start + _CHUNK] = np.frombuffer(pack(*axis))
        return points

    def point(self, vector: Sequence[float]) -> Point:
        """From (x, y) or (x, y, z)."""
        if len(vector) not in (2, 3):
            raise ValueError(f"a position or direction is (x, y) or (x, y, z) (got {vector!r})")
        x, y, z = vector if len(vector) == 3 else (*vector, 0)
        if not (abs(x) <= self.limit and abs(y) <= self.limit and abs(z) <= self.limit):
            raise ValueError(f"x, y and z must be finite, and within {FAR:g} m (got {x, y, z})")
        return float(x), float(y), float(z)

    def to_engine(self, point: Any) -> Any:
        """For one point, or for three arrays. The top of the screen becomes ahead, and z up."""
        x, y, z = point
        scale = 1 / self.units_per_meter
        return x * scale, z * scale, y * (scale * self._toward_viewer)

    def direction(self, vector: Sequence[float]) -> Point:
        x, y, z = self.point(vector)
        return x, z, y * self._toward_viewer

    def _axes(self, positions: list[Any]) -> Sequence[Sequence[float]]:
        """Spelled out, because a comprehension is the fastest way to read an attribute."""
        if self._reader is not None:
            points = list(map(self._reader, positions))
            return [[point[axis] for point in points] for axis in range(len(points[0]))]
        if hasattr(positions[0], "centerx"):  # a Rect, whose x and y are its corner
            return [p.centerx for p in positions], [p.centery for p in positions]
        if hasattr(positions[0], "z"):
            return [p.x for p in positions], [p.y for p in positions], [p.z for p in positions]
        return [p.x for p in positions], [p.y for p in positions]
