"""Reads curves, and knows the units and limits of what they and other keys set."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from ssaudio.bank.load.schema import Curve
from ssaudio.bank.load.table import TomlTable, is_number, shown, spelt
from ssaudio.engine.options import SHAPING
from ssaudio.engine.strip import FREQUENCIES, RANGES
from ssaudio.native import limits

LONGEST = 3600  # seconds, of a fade, a delay or a cooldown
FARTHEST = limits("coordinate")[1]


class Target(NamedTuple):
    setting: str
    lowest: float
    highest: float
    log_per_unit: float | None = None  # for decibels and semitones

    def value(self, written: float) -> float:
        return written if self.log_per_unit is None else math.exp(written * self.log_per_unit)


_DECIBELS = -120, 60, math.log(10) / 20
SOUND_TARGETS = {
    "gain": Target("gain", *limits("gain")),
    "gain_db": Target("gain", *_DECIBELS),
    "rate": Target("rate", *limits("rate")),
    "pitch": Target("rate", -48, 36, math.log(2) / 12),
    "cutoff": Target("cutoff", *limits("cutoff")),
    "occlusion": Target("occlusion", *limits("occlusion")),
}
BUS_TARGETS = {  # a bus's own gain belongs to the game
    "gain": Target("trim", *RANGES["trim"]),
    "gain_db": Target("trim", *_DECIBELS),
    **{name: Target(name, *RANGES[name]) for name in RANGES if name not in ("gain", "trim")},
}
AMOUNT = Target("amount", 0, 1)


def read_curves(
    owner: TomlTable, targets: Mapping[str, Target], curved: set[str]
) -> tuple[Curve, ...]:
    curves = []
    for key, values in owner.items("curves"):
        table = TomlTable(values, key, owner.mistakes)
        table.allow(("parameter", "target", "points", "fade"))
        table.require("target")
        name = table.text("target")
        name = name and spelt(name, {*targets, *BUS_TARGETS})
        if name is not None and name not in targets:
            belongs_to_a_bus = f"{name} is a setting of a bus: put this curve under [buses.NAME]"
            unknown = table.unknown("target", name, targets)
            table.fault("target", belongs_to_a_bus if name in BUS_TARGETS else unknown)
        target = targets.get(name or "")
        fade = table.number("fade", 0, LONGEST) or 0
        if fade and target and targets is SOUND_TARGETS and target.setting in SHAPING:
            table.fault("fade", f"a sound's {name} follows its parameter at once, and cannot fade")
        if curve := read_curve(table, target, fade, curved):
            curves.append(curve)
    return tuple(curves)


def read_curve(
    table: TomlTable, target: Target | None, fade: float, curved: set[str]
) -> Curve | None:
    """Reads a table's `parameter` and `points`. Adds the parameter to `curved`."""
    table.require("parameter", "points")
    parameter, points = table.text("parameter"), table.values.get("points")
    if points is None:
        return None
    if not (isinstance(points, list) and points and all(map(_is_point, points))):
        table.expected("points", "a list of [input, output] pairs, such as [[0, 0.5], [1, 1]]")
        return None
    xs, ys = zip(*points, strict=True)
    if any(left >= right for left, right in pairwise(xs)):
        table.fault("points", f"each input must be above the last, but they are {shown(xs)}")
        return None
    if target is None or parameter is None:
        return None
    if wrong := [y for y in ys if not target.lowest <= y <= target.highest]:
        limits = f"from {target.lowest:g} to {target.highest:g}"
        table.fault("points", f"each output must be {limits}, not {wrong[0]}")
        return None
    curved.add(parameter)
    exponential = target.log_per_unit is not None or target.setting in FREQUENCIES
    outputs = [math.log(target.value(y)) for y in ys] if exponential else ys
    numbers = tuple(map(float, xs)), tuple(map(float, outputs))
    return Curve(parameter, target.setting, *numbers, exponential, fade)


def _is_point(point: object) -> bool:
    is_pair = isinstance(point, list) and len(point) == 2
    return is_pair and all(is_number(number, -FARTHEST, FARTHEST) for number in point)  # type: ignore[attr-defined]
