"""Descriptions of a mix. Every default is read from the core, which is where it is defined."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from ssaudio.media.clip import Clip
from ssaudio.media.head import Head
from ssaudio.native import Struct, check, choose, ffi, lib, tidy

SLIDERS = {None: lib.SSA_SLIDER_NONE, "sfx": lib.SSA_SLIDER_SFX, "music": lib.SSA_SLIDER_MUSIC}
_STRIP = lib.ssa_default_bus_config()
_DUCK = lib.ssa_default_duck()


def _param_id(name: str) -> int:
    return int(getattr(lib, f"SSA_PARAM_{name.upper()}"))


def _param(name: str) -> Any:
    return field(default=tidy(_STRIP.params[_param_id(name)]), metadata={"id": _param_id(name)})


@dataclass(slots=True, kw_only=True)
class Strip:
    """Describes one bus: glitch, gain, low-pass, compressor, sends. The defaults have no colour."""

    parent: str | None = "glue"
    slider: str | None = "sfx"  # the player's volume that it follows: "sfx", "music" or None
    lookahead: float = tidy(_STRIP.lookahead)
    gain: float = _param("gain")
    trim: float = _param("trim")
    cutoff: float = _param("cutoff")
    filter_mix: float = _param("filter_mix")
    room_send: float = _param("room_send")
    chorus_send: float = _param("chorus_send")
    threshold_db: float = _param("threshold_db")
    knee_db: float = _param("knee_db")
    ratio: float = _param("ratio")
    attack: float = _param("attack")
    release: float = _param("release")
    glitch: float = _param("glitch")
    glitch_steps: float = _param("glitch_steps")
    glitch_degrade: float = _param("glitch_degrade")
    glitch_flange: float = _param("glitch_flange")
    glitch_stutter: float = _param("glitch_stutter")
    glitch_beep: float = _param("glitch_beep")
    glitch_min_bits: float = _param("glitch_min_bits")
    glitch_max_bits: float = _param("glitch_max_bits")
    glitch_min_rate: float = _param("glitch_min_rate")
    glitch_max_rate: float = _param("glitch_max_rate")
    glitch_min_flange: float = _param("glitch_min_flange")
    glitch_max_flange: float = _param("glitch_max_flange")
    glitch_min_stutter: float = _param("glitch_min_stutter")
    glitch_max_stutter: float = _param("glitch_max_stutter")
    glitch_min_beep: float = _param("glitch_min_beep")
    glitch_max_beep: float = _param("glitch_max_beep")

    def to_core(self, name: str, bus_ids: Mapping[str, int]) -> Struct:
        encoded = name.encode()
        if not 0 < len(encoded) < lib.SSA_BUS_NAME_BYTES or b"\0" in encoded:
            check(lib.SSA_ERROR_BUS_NAME, repr(name))
        config = lib.ssa_default_bus_config()
        config.name = encoded
        config.parent = choose("parent bus", self.parent, bus_ids) if bus_ids else -1
        config.slider = choose("slider", self.slider, SLIDERS)
        config.lookahead = self.lookahead
        for param, index in PARAMS.items():
            config.params[index] = checked_param(name, param, getattr(self, param))
        return config


PARAMS: dict[str, int] = {f.name: f.metadata["id"] for f in fields(Strip) if f.metadata}


def _param_range(param: int) -> tuple[float, float]:
    limits = ffi.new("float[2]")
    lib.ssa_param_range(param, limits, limits + 1)
    return tidy(limits[0]), tidy(limits[1])


RANGES = {name: _param_range(param) for name, param in PARAMS.items()}


def checked_param(bus: str, name: str, value: float) -> float:
    lowest, highest = choose("bus setting", name, RANGES)
    if not lowest <= value <= highest:
        raise ValueError(
            f"the {name} of bus {bus!r} must be from {lowest:g} to {highest:g} (got {value!r})"
        )
    return value


@dataclass(slots=True)
class Duck:
    """Lowers `target` by `amount_db` while `source` carries any sound, however quiet."""

    source: str
    target: str
    amount_db: float = tidy(_DUCK.amount_db)
    attack: float = tidy(_DUCK.attack)
    release: float = tidy(_DUCK.release)

    def to_core(self, bus_ids: Mapping[str, int]) -> Struct:
        source, target = (choose("bus", name, bus_ids) for name in (self.source, self.target))
        return ffi.new("ssa_duck *", (source, target, self.amount_db, self.attack, self.release))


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
    master_volume: float
    sfx_volume: float
    music_volume: float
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
            name: Strip(
                parent=names[config.parent] if config.parent >= 0 else None,
                slider=list(SLIDERS)[config.slider],
                lookahead=tidy(config.lookahead),
                **{param: tidy(config.params[index]) for param, index in PARAMS.items()},
            )
            for name, config in zip(names, configs, strict=True)
        }
        ducks = [
            Duck(names[d.source], names[d.target], *map(tidy, (d.amount_db, d.attack, d.release)))
            for d in mix.ducks[0 : mix.duck_count]
        ]
        tuning: dict[str, Any] = {}
        for name in _TUNING:
            value = getattr(mix.tuning, name)
            tuning[name] = tidy(value) if isinstance(value, float) else tuple(map(tidy, value))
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
        if fault := lib.ssa_tuning_fault(ffi.addressof(mix.tuning)):
            name = ffi.string(fault).decode()
            raise ValueError(f"the mix's {name} is out of range (got {getattr(self, name)!r})")
        return mix


_TUNING = [name for name, _ in ffi.typeof("ssa_tuning").fields if name != "reserved"]
