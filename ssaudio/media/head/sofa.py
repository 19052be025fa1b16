"""Reads the measurements of a head from a SOFA file (AES69)."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sofar import SofaStream

from ssaudio.errors import DecodeError, LimitError
from ssaudio.media.head import sphere
from ssaudio.media.head.sphere import Floats

MAX_MEASUREMENTS = 200_000
MAX_DIRECTIONS = 32_000  # the core's limit, less room for those that fill gaps
MAX_TAPS = 16_384
MAX_SAMPLES = 2**26
MIN_RATE, MAX_RATE = 8000, 384_000


class Measurements(NamedTuple):
    directions: Floats  # (direction, 3), distinct, in the engine's axes
    responses: Floats  # (direction, ear, tap), the left ear first
    delays: Floats  # (direction, ear), seconds to add to the responses
    sample_rate: float


def read(path: Path) -> Measurements:
    """Returns the measurements at one distance. Its errors do not name the file."""
    path.open("rb").close()  # a missing file raises what it does anywhere else
    try:
        with SofaStream(str(path.absolute())) as file:
            return _measurements(file)
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise DecodeError(f"it is not a SOFA file, or is damaged ({cause})") from error


def _measurements(file: SofaStream) -> Measurements:
    count = _count(file)
    rates = _numbers(file, "Data.SamplingRate", (count,))
    rate = float(rates[0])
    if (rates != rate).any():
        raise DecodeError("it has more than one sample rate")
    if not MIN_RATE <= rate <= MAX_RATE:
        raise LimitError(f"its sample rate must be from {MIN_RATE} to {MAX_RATE} Hz (got {rate:g})")

    places = _places(file, count)
    distances = np.linalg.norm(places, axis=1)
    if not distances.all():
        raise DecodeError("a source is at the centre of the head, so it has no direction")
    directions = places / distances[:, np.newaxis]
    kept = _at_one_distance(distances)
    kept = kept[sphere.distinct(directions[kept])]
    if len(kept) > MAX_DIRECTIONS:
        raise LimitError(f"a head has at most {MAX_DIRECTIONS} directions (got {len(kept)})")

    responses = _numbers(file, "Data.IR", file.Data_IR.shape)[kept]
    if silent := np.count_nonzero(~responses.any(axis=-1)):
        raise DecodeError(f"{silent} of its responses are silent")
    delays = _numbers(file, "Data.Delay", (count, 2), default=0)[kept] / rate
    if np.ptp(delays, axis=1).max() > 0.002:
        raise DecodeError("its Data.Delay puts its ears over 2 ms apart")
    ears = _left_and_right(directions[kept], responses)
    return Measurements(directions[kept], responses[:, ears], delays[:, ears], rate)


def _count(file: SofaStream) -> int:
    """Returns the number of measurements, having checked their size without reading them."""
    if not hasattr(file, "Data_IR"):
        kind = getattr(file, "GLOBAL_SOFAConventions", "unknown")
        raise DecodeError(f"it has no Data.IR: its convention is {kind}, not SimpleFreeFieldHRIR")
    shape = file.Data_IR.shape
    if len(shape) != 3 or shape[1] != 2 or 0 in shape:
        raise DecodeError(f"its Data.IR must be shaped (measurements, 2 ears, taps), not {shape}")
    count, _, taps = shape
    for what, size, most in (
        ("measurements", count, MAX_MEASUREMENTS),
        ("taps in a response", taps, MAX_TAPS),
        ("samples", 2 * count * taps, MAX_SAMPLES),
    ):
        if size > most:
            raise LimitError(f"a head has at most {most} {what} (got {size})")
    return int(count)


def _numbers(file: SofaStream, name: str, shape: tuple[int, ...], default: Any = None) -> Floats:
    """Returns a variable, with what it gives once for all measurements repeated for each."""
    variable = getattr(file, name.replace(".", "_"), None)
    if variable is None:
        if default is None:
            raise DecodeError(f"it has no {name}")
        return np.broadcast_to(np.asarray(default, float), shape)
    if variable.shape not in (shape, (1, *shape[1:]), shape[1:]):
        raise DecodeError(f"its {name} must be shaped {shape}, not {variable.shape}")
    values = variable[...]
    if values.dtype.kind not in "fiu" or np.ma.is_masked(values) or not np.isfinite(values).all():
        raise DecodeError(f"its {name} has numbers that are missing or not finite")
    return np.broadcast_to(np.asarray(values, float), shape)


def _points(file: SofaStream, name: str, count: int, default: Any = None) -> Floats:
    """Returns a variable of positions as Cartesian ones, in SOFA's axes: ahead, left, up."""
    points = _numbers(file, name, (count, 3), default)
    if not hasattr(file, name):
        return points
    described = "ListenerView" if name == "ListenerUp" else name  # the two share a type
    usual = "spherical" if name == "SourcePosition" else "cartesian"
    kind = str(getattr(file, f"{described}_Type", usual)).strip().lower()
    if kind == "cartesian":
        return points
    if kind != "spherical":
        raise DecodeError(f"its {name} must be cartesian or spherical, not {kind!r}")
    in_radians = "rad" in str(getattr(file, f"{described}_Units", "")).lower()
    azimuth, elevation = points.T[:2] if in_radians else np.radians(points.T[:2])
    level = np.cos(elevation)
    units = np.column_stack([level * np.cos(azimuth), level * np.sin(azimuth), np.sin(elevation)])
    return np.asarray(units * points[:, 2:])


def _places(file: SofaStream, count: int) -> Floats:
    """Returns where each source is from the head. Some sets turn the head, and not the source."""
    offsets = _points(file, "SourcePosition", count) - _points(file, "ListenerPosition", count, 0)
    ahead = _points(file, "ListenerView", count, (1, 0, 0))
    right = np.cross(ahead, _points(file, "ListenerUp", count, (0, 0, 1)))
    axes = np.stack([right, np.cross(right, ahead), -ahead], axis=1)
    lengths = np.linalg.norm(axes, axis=-1, keepdims=True)
    if not lengths.all():
        raise DecodeError("its ListenerView and ListenerUp do not say which way the head faces")
    return np.asarray(np.einsum("mij,mj->mi", axes / lengths, offsets))


def _at_one_distance(distances: Floats) -> NDArray[np.intp]:
    """Returns the measurements at the furthest distance that has its fair share, within 10%."""
    ordered = np.sort(distances)
    counts = np.searchsorted(ordered, ordered, "right") - np.searchsorted(ordered, 0.9 * ordered)
    furthest = ordered[2 * counts > counts.max()][-1]
    # A rig's own distances scatter, so the shell reaches further in than the one counted.
    return np.flatnonzero((distances <= furthest) & (distances >= 0.85 * furthest))


def _left_and_right(directions: Floats, responses: Floats) -> list[int]:
    """Returns the receivers that are the left and the right ear, going by which is louder where.

    ReceiverPosition is no guide: many published files have its sign wrong.
    """
    side = directions[:, 0]
    if side.min() > -0.5 or side.max() < 0.5:
        raise DecodeError("it needs measurements at least 30 degrees to the left and to the right")
    first, second = np.log(np.linalg.norm(responses, axis=-1)).T
    return [0, 1] if (side - side.mean()) @ (second - first) >= 0 else [1, 0]
