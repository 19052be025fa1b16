"""Descriptions of a mix. Every default is read from the core, which is where it is defined."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from ssaudio.engine.strip import Strip
from ssaudio.media.clip import Clip
from ssaudio.media.head import Head
from ssaudio.native import Struct, check, choose, ffi, lib, tidy

_DUCK = lib.ssa_default_duck()


@dataclass(slots=True)
class Duck:
    """Lowers `target` by `amount_db` while `source` is heard, and for `hold` after that.

    It is heard while it peaks over `threshold_db`, before the player's volumes.
    """

    source: str
    target: str
    amount_db: float = tidy(_DUCK.amount_db)
    attack: float = tidy(_DUCK.attack)
    release: float = tidy(_DUCK.release)
    threshold_db: float = tidy(_DUCK.threshold_db)
    hold: float = tidy(_DUCK.hold)

    def to_core(self, bus_ids: Mapping[str, int]) -> Struct:
        source, target = (choose("bus", name, bus_ids) for name in (self.source, self.target))
        return ffi.new(
            "ssa_duck *", (source, target, *(getattr(self, name) for name in _DUCK_NUMBERS))
        )


@dataclass(slots=True, kw_only=True)
class Mix:
    """Describes a whole mix. Start from `Mix.default()` or `Mix.flat()`, and change what you like.

    `ssa_tuning` in ssaudio.h says what each number means.
    """

    buses: dict[str, Strip]  # a parent comes before its children
    ducks: list[Duck]
    room: Clip | None  # an impulse response; None generates one
    head: Head | None = None  # for headphones; None is the built-in one
    wet: bool  # the room and the chorus
    ceiling: bool
    true_peak_db: float | None = None  # a limit on the output's true peak, in the ceiling's place
    master_volume: float
    sfx_volume: float
    music_volume: float
    dialogue_volume: float
    depth: float
    depth_trim: float
    depth_send: float
    warp_rate: float
    warp_cutoff: float
    warp_filter_mix: float
    warp_smoothing: float
    cutoff_sweep: float
    chorus_left: float
    chorus_right: float
    chorus_swing: float
    chorus_hz: float
    pressure_time: float
    vacuum_cutoff: float
    rush_gain: float
    touch_attack: float
    touch_release: float
    resynth_range: tuple[float, float, float]
    resynth_severity: tuple[float, float, float]
    edge: float
    speed_of_sound: float
    occlusion_db: float
    occlusion_cutoff: float
    occlusion_time: float

    @classmethod
    def default(cls) -> "Mix":
        """Returns the mix voiced for synthesised sound: quiet, compressed, dark and in a room."""
        return cls.from_core(lib.ssa_default_mix)

    @classmethod
    def flat(cls) -> "Mix":
        """Returns the mix that plays files as they are. Warp, vacuum and touch still work."""
        return cls.from_core(lib.ssa_flat_mix)

    @classmethod
    def from_core(cls, describe: Callable[[Struct], int]) -> "Mix":
        """Returns the mix that `describe` writes into an `ssa_mix`, less its room and head."""
        mix = ffi.new("ssa_mix *")
        describe(mix)
        configs = mix.buses[0 : mix.bus_count]
        names = [ffi.string(config.name).decode() for config in configs]
        buses = {
            name: Strip.from_core(config, names[config.parent] if config.parent >= 0 else None)
            for name, config in zip(names, configs, strict=True)
        }
        ducks = [
            Duck(names[d.source], names[d.target], *(tidy(getattr(d, n)) for n in _DUCK_NUMBERS))
            for d in mix.ducks[0 : mix.duck_count]
        ]
        tuning: dict[str, Any] = {}
        for name in _TUNING:
            value = getattr(mix.tuning, name)
            tuning[name] = tidy(value) if isinstance(value, float) else tuple(map(tidy, value))
        tuning["true_peak_db"] = tidy(mix.true_peak_db) if mix.true_peak else None
        return cls(buses=buses, ducks=ducks, room=None, wet=mix.wet, ceiling=mix.ceiling, **tuning)

    def to_core(self) -> Struct:
        if len(self.buses) > lib.SSA_MAX_BUSES:
            check(lib.SSA_ERROR_LIMIT_BUSES, len(self.buses))
        if len(self.ducks) > lib.SSA_MAX_DUCKS:
            check(lib.SSA_ERROR_LIMIT_DUCKS, len(self.ducks))
        mix = ffi.new("ssa_mix *")
        bus_ids: dict[str, int] = {}
        for index, (name, strip) in enumerate(self.buses.items()):
            mix.buses[index] = strip.to_core(name, bus_ids)
            bus_ids[name] = index
        for index, duck in enumerate(self.ducks):
            mix.ducks[index] = duck.to_core(bus_ids)[0]
        mix.bus_count, mix.duck_count = len(self.buses), len(self.ducks)
        for name in _TUNING:
            setattr(mix.tuning, name, getattr(self, name))
        if not isinstance(self.room, Clip | None):
            raise TypeError(f"a mix's room is a Clip or None, not {type(self.room).__name__}")
        mix.room = ffi.NULL if self.room is None else self.room.handle
        if not isinstance(self.head, Head | None):
            raise TypeError(f"a mix's head is None or comes from load_head, not {self.head!r}")
        mix.head = ffi.NULL if self.head is None else self.head.handle
        mix.wet, mix.ceiling = bool(self.wet), bool(self.ceiling)
        mix.true_peak, mix.true_peak_db = self.true_peak_db is not None, self.true_peak_db or 0
        if fault := lib.ssa_tuning_fault(ffi.addressof(mix.tuning)):
            name = ffi.string(fault).decode()
            raise ValueError(f"the mix's {name} is out of range (got {getattr(self, name)!r})")
        return mix


_DUCK_NUMBERS = [each.name for each in fields(Duck)][2:]
_TUNING = [name for name, _ in ffi.typeof("ssa_tuning").fields if name != "reserved"]
