"""The options of a play: one record, whether they come from a call, a component or a bank.

An option that is missing has not been given, so a weaker layer of options may give it.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, runtime_checkable

from ssaudio.media.marker import Marker
from ssaudio.native import Struct, Vector, choose, ffi, lib, xyz

Touch: TypeAlias = Literal["grab", "prox", "physics"] | None
TOUCHES: dict[Touch, int] = {
    None: lib.SSA_TOUCH_NONE,
    "grab": lib.SSA_TOUCH_GRAB,
    "prox": lib.SSA_TOUCH_PROX,
    "physics": lib.SSA_TOUCH_PHYSICS,
}
WHEN_FULL = dict.fromkeys(("steal", "skip"))
FALLOFF = ("min_distance", "max_distance", "rolloff", "doppler")
SHAPING = {"occlusion": 0, "cutoff": lib.SSA_CUTOFF_OPEN, "spread": 0}  # each, and what is none

_DEFAULTS = lib.ssa_default_play_params()
DEFAULT_FALLOFF: dict[str, float] = {name: getattr(_DEFAULTS.falloff, name) for name in FALLOFF}


@dataclass(frozen=True, slots=True)
class Cone:
    """Aims a sound: full level within `inner` degrees, and `outer_gain` beyond `outer`.

    Both are whole widths.
    """

    direction: Vector
    inner: float = _DEFAULTS.cone.inner
    outer: float = _DEFAULTS.cone.outer
    outer_gain: float = _DEFAULTS.cone.outer_gain

    def to_core(self) -> tuple[Any, ...]:
        return xyz(self.direction), self.inner, self.outer, self.outer_gain


NO_CONE = Cone((0, 0, 0))


@runtime_checkable
class Awaited(Protocol):
    """A voice that another can wait for."""

    id: int


class PlayOptions(TypedDict, total=False):
    """The keywords of `engine.play`. None is the same as leaving one out."""

    bus: str | None  # by default "game" or, with a position, "air"
    gain: float | tuple[float, float] | None  # a number, or a range to draw one from
    rate: float | tuple[float, float] | None
    pan: float | None  # without a position: -1 (left) to 1 (right)
    loop: bool | None
    times: int | None  # plays it this many times, with no gap
    loop_start: float | None
    loop_end: float | None
    start: float | None  # begins this far into the sound
    fade: float | None  # fades in over this long
    paused: bool | None
    at: float | None  # an exact `engine.time`; one that has passed means now
    after: Awaited | None  # waits until that voice reaches `after_time` on its timeline, or ends
    after_time: float | None
    position: Vector | None
    min_distance: float | None
    max_distance: float | None
    rolloff: float | None  # the gain falls as (min_distance / distance) ** rolloff
    doppler: float | None  # 1 is natural; speed is derived from movement
    cone: Cone | None
    occlusion: float | None  # 1 is behind a wall
    cutoff: float | None  # Hz, of its own low-pass
    spread: float | None  # from a point (0) to no direction (1)
    pressure: float | None
    hazard: bool | None
    touch: Touch
    priority: int | None
    max_instances: int | None  # caps the plays of this sound that give a cap
    when_full: Literal["steal", "skip"] | None  # past that, fade the oldest, or drop this play
    stream: bool | None  # decodes a file as it plays, or all at once; by default, by its length
    parameters: Mapping[str, float | str] | None  # for this voice alone, if it is a bank's sound
    on_end: Callable[[Any], object] | None  # is given the voice by `update`, however it ended
    on_marker: Callable[[Any, Marker], object] | None  # the same, with each marker that passes


Options: TypeAlias = dict[str, Any]
"""`PlayOptions` on their way to the core."""

_PARAMS = ffi.typeof("ssa_play_params *")
_NUMBERS = {  # each with its field in `ssa_play_params`
    **{name: name for name in ("gain", "rate", "pan", "start", "loop_start", "loop_end", "at")},
    **{"after_time": "after_time", "pressure": "pressure", "priority": "priority"},
    **{name: name for name in SHAPING},
    "fade": "fade_in",
    "pickup": "pickup",
}
_NAMES = frozenset({*PlayOptions.__annotations__, "replaces", "cued_by", "pickup"})
"""`Voice.hand_over` gives "replaces", and the music gives a bank's sound "cued_by" and "pickup"."""


def check_options(options: Options, draw: Callable[[float, float], float]) -> None:
    """Drops what is None, draws from ranges, and refuses what the core would not see."""
    for name, value in tuple(options.items()):
        if name not in _NAMES:
            close = get_close_matches("gain" if name == "volume" else name, _NAMES, 1)
            hint = f"; did you mean {close[0]!r}?" if close else ""
            raise TypeError(f"a play has no option {name!r}{hint}")
        if value is None:
            del options[name]
        elif name in ("gain", "rate"):
            if isinstance(value, (tuple, list)):
                options[name] = draw(*value)
        elif name == "loop":
            if value not in (True, False):
                raise ValueError(f"loop is True or False (got {value!r}); for a count, give times")
        elif name == "times" and value == 1 and options.get("loop"):
            del options[name]  # the default, spelt out
        elif name in ("times", "max_instances"):
            if not value >= 1 or (name == "times" and not (value < 2**32 and value % 1 == 0)):
                raise ValueError(f"{name} must be a whole number of at least 1 (got {value!r})")
        elif name == "cutoff" and value == 0:  # which the core would take for none
            raise ValueError("a cutoff must be a finite frequency above 0 Hz (got 0)")
        elif name == "when_full":
            choose(name, value, WHEN_FULL)
        elif name in ("on_end", "on_marker") and not callable(value):
            raise TypeError(f"{name} must be callable, not {value!r}")
        elif name == "after" and not isinstance(value, Awaited):
            raise TypeError(f"after must be a Voice, not {value!r}")


def merge(weak: Options, strong: Options) -> Options:
    """Lays one set of options over another.

    If the two ends of the range then cross, the end from `weak` makes way.
    """
    merged = weak | strong
    near, far = merged.get("min_distance", 0), merged.get("max_distance", math.inf)
    if near > far and "min_distance" not in strong:
        merged["min_distance"] = far
    elif near > far and "max_distance" not in strong:
        merged["max_distance"] = 2 * near
    return merged


def is_endless(options: Options) -> bool:
    """Returns True if a play with these options goes on until it is stopped."""
    return bool(options.get("loop")) and "times" not in options


def passes_of(options: Options) -> float:
    """Returns how many times a play with these options goes through its loop."""
    return math.inf if is_endless(options) else float(options.get("times", 1))


def loop_of(options: Options, in_file: tuple[float, float] | None) -> tuple[float, float]:
    """Returns a loop's start and end: those given or, with neither, the file's own."""
    if in_file and "loop_start" not in options and "loop_end" not in options:
        return in_file
    return options.get("loop_start", 0), options.get("loop_end", 0)


def falloff_of(options: Options) -> list[float]:
    """Returns the fields of an `ssa_falloff`."""
    given = {}
    for name in FALLOFF:
        if (value := options.get(name)) is not None:
            if not hasattr(value, "__float__"):
                raise TypeError(f"{name} must be a number, not {value!r}")
            given[name] = value
    return list(merge(DEFAULT_FALLOFF, given).values())


def to_params(options: Options, bus_ids: Mapping[str, int]) -> Struct:
    """Returns the `ssa_play_params` for checked options. It costs only for those that are given."""
    params, has_falloff = ffi.new(_PARAMS, _DEFAULTS), False
    for name, value in options.items():
        if name == "position":
            params.point = value if type(value) is tuple and len(value) == 3 else xyz(value)
            params.positioned = True
        elif name in _NUMBERS:
            try:
                setattr(params, _NUMBERS[name], value)
            except (TypeError, OverflowError):
                raise _mistyped(name, value) from None
        elif name in FALLOFF:
            has_falloff = True
        elif name == "bus":
            params.bus = bus_ids[value] if value in bus_ids else choose(name, value, bus_ids)
        elif name in ("loop", "paused", "hazard") and value:
            setattr(params, name, True)
        elif name == "times" and value > 1:
            params.times, params.loop = int(value), True
        elif name == "after":
            params.after = value.id
        elif name == "cone":
            params.cone = value.to_core()
        elif name == "touch":
            params.touch = choose(name, value or None, TOUCHES)
    if has_falloff:
        params.falloff = falloff_of(options)
    return params


def _mistyped(name: str, value: object) -> Exception:
    if name == "priority":
        return ValueError(f"priority must be a whole number that fits 32 bits (got {value!r})")
    return TypeError(f"{name} must be a number, not {value!r}")


_REFUSED = {  # the options that each of the core's errors is about
    lib.SSA_ERROR_GAIN: ("gain",),
    lib.SSA_ERROR_LIMIT_RATE: ("rate",),
    lib.SSA_ERROR_PAN: ("pan",),
    lib.SSA_ERROR_OCCLUSION: ("occlusion",),
    lib.SSA_ERROR_CUTOFF: ("cutoff",),
    lib.SSA_ERROR_SPREAD: ("spread",),
    lib.SSA_ERROR_BUS: ("bus",),
    lib.SSA_ERROR_POSITION: ("position",),
    lib.SSA_ERROR_RANGE: FALLOFF[:3],
    lib.SSA_ERROR_DOPPLER: ("doppler",),
    lib.SSA_ERROR_CONE: ("cone",),
    lib.SSA_ERROR_LOOP: ("loop_start", "loop_end"),
    lib.SSA_ERROR_NOT_FINITE: ("pressure",),
    lib.SSA_ERROR_TIME: ("at", "start", "fade", "after_time"),
}


def refused(result: int, options: Options) -> str:
    """Quotes the options that one of the core's errors is about."""
    given = [f"{name}={options[name]!r}" for name in _REFUSED.get(result, ()) if name in options]
    return ", ".join(given) or "one more play"
