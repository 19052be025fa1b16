"""The cffi handle on the C core, and the conversions that every use of it needs.

The compiled parts live in a package of their own, `_ssaudio`, so that this source folder can be
imported from a checkout whichever way the core was installed.

A call through `lib` keeps the GIL. Make a long one through `without_gil`.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any, TypeAlias, TypeVar

import _cffi_backend  # noqa: F401  (the extension imports it from C, where freezers do not look)
from _ssaudio.core import ffi, lib

from ssaudio.errors import LimitError

__all__ = ["ffi", "lib"]

Struct: TypeAlias = Any
Vector: TypeAlias = Iterable[float]
T = TypeVar("T")


def without_gil(name: str) -> Callable[..., Any]:
    """Returns a function of `lib` that lets other threads run meanwhile."""
    return ffi.addressof(lib, name)  # type: ignore[no-any-return]  # as any pointer's call does


def check(result: int, given: object) -> None:
    """Raises the core's own account of a failure, followed by what the caller gave."""
    if result == lib.SSA_OK:
        return
    message = f"{ffi.string(lib.ssa_result_message(result)).decode()} (got {given})"
    if result == lib.SSA_ERROR_MEMORY:
        raise MemoryError(message)
    raise (LimitError if result >= lib.SSA_ERROR_LIMIT_ENGINE_RATE else ValueError)(message)


def choose(kind: str, name: Any, choices: Mapping[Any, T]) -> T:
    """Returns `choices[name]`, or raises a ValueError that lists the choices."""
    try:
        return choices[name]
    except KeyError:
        known = ", ".join(map(repr, choices))
        raise ValueError(f"unknown {kind} {name!r}: choose from {known}") from None


def tidy(value: float) -> float:
    """Rounds a float32 to the number that was most likely written: 0.3, not 0.30000001192."""
    return float(f"{value:.7g}")


def xyz(vector: Vector) -> tuple[float, ...]:
    """Returns a position or direction as the tuple that cffi takes for one."""
    values = tuple(vector)
    if len(values) != 3:
        raise ValueError(f"a position or direction is (x, y, z), not {vector!r}")
    return values


def limits(quantity: str) -> tuple[float, float]:
    """Returns the lowest and highest value that the core takes for a "gain", a "rate" and so on."""
    ends = ffi.new("float[2]")
    lib.ssa_quantity_range(getattr(lib, f"SSA_QUANTITY_{quantity.upper()}"), ends, ends + 1)
    return tidy(ends[0]), tidy(ends[1])


def whole_number(name: str, value: float) -> int:
    """Converts a count for the core. One that C cannot hold becomes 0, which the core refuses."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not math.isfinite(value) or value % 1:
        raise ValueError(f"{name} must be a whole number (got {value!r})")
    return int(value) if 0 <= value < 2**32 else 0
