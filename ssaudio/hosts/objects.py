"""The settings and readings that belong to no entity, by the names of their objects and fields."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from operator import attrgetter
from typing import Any, NamedTuple

from ssaudio.ecs import BusVolumes
from ssaudio.engine.bus import Bus
from ssaudio.native import choose


class _Object(NamedTuple):
    find: Callable[[Any], Any]  # in a host's world
    writable: dict[str, None]
    readable: dict[str, None]


def _object(path: str, writable: Iterable[str] = (), more: Iterable[str] = ()) -> _Object:
    writable = dict.fromkeys(writable)
    return _Object(attrgetter(path), writable, writable | dict.fromkeys(more))


OBJECTS = {
    "volumes": _object("audio.volumes", (f.name for f in fields(BusVolumes))),
    "settings": _object("audio.settings", more=["path"]),
    "warp": _object("audio.warp", ["seconds"]),
    "collisions": _object("audio.collisions", ["cooldown", "reference_mass", "variation"]),
    "sounds": _object("engine.sounds", ["cache_bytes"]),
    "engine": _object(
        "engine",
        ["depth", "warp", "pressure", "resynthesizer", "music_cutoff"],
        ["time", "output_delay", "latency_frames", "sample_rate", "channels", "device"],
    ),
    "music": _object("engine.music", more=["voice", "time", "beat", "bar"]),
    "stats": _object(
        "engine.stats",
        more=["voices", "virtual", "mixed", "steals", "underruns", "load", "instruction_set"],
    ),
    "loudness": _object("loudness", more=["momentary", "short_term", "integrated", "true_peak_db"]),
}
_BUS_SETTINGS = ("rate", "muted", "solo")
_BUS_READINGS = ("level", "rms", "reach", "output_gain", "ducked", "compressed", "silenced")
_BUS_ATTRIBUTES = {"paused", *_BUS_SETTINGS, *_BUS_READINGS}


def read(world: Any, name: str, field: str) -> object:
    described = choose("object", name, OBJECTS)
    choose(f"{name} field", field, described.readable)
    found = described.find(world)
    return None if found is None else getattr(found, field)


def write(world: Any, name: str, values: Mapping[str, Any]) -> None:
    """Writes the fields, once it has checked them all."""
    described = choose("object", name, OBJECTS)
    for field, value in values.items():
        if field in described.readable and field not in described.writable:
            raise ValueError(f"{name}.{field} can only be read")
        choose(f"{name} field", field, described.readable)
        if not (isinstance(value, int | float) and math.isfinite(value)):
            raise ValueError(f"{name}.{field} must be a finite number or a flag (got {value!r})")
    found = described.find(world)
    with world.engine.batch():
        for field, value in values.items():
            setattr(found, field, value)


def read_bus(bus: Bus, field: str) -> object:
    return getattr(bus, field) if field in _BUS_ATTRIBUTES else bus.get(field)


def write_bus(bus: Bus, values: dict[str, Any]) -> None:
    """Writes the fields. Needs a batch."""
    paused = values.pop("paused", None)
    settings = {name: values.pop(name) for name in _BUS_SETTINGS if name in values}
    bus.set(**values)
    for name, value in settings.items():
        setattr(bus, name, value)
    if paused is not None:
        (bus.pause if paused else bus.resume)()
