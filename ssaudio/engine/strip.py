"""The description of one bus, and its numbers as the core has them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from ssaudio.native import Struct, check, choose, ffi, lib, tidy

SLIDERS = {
    None: lib.SSA_SLIDER_NONE,
    "sfx": lib.SSA_SLIDER_SFX,
    "music": lib.SSA_SLIDER_MUSIC,
    "dialogue": lib.SSA_SLIDER_DIALOGUE,
}
FIXED = ("parent", "slider", "lookahead")  # once the bus is made
PARAMS: dict[str, int] = {
    name.removeprefix("SSA_PARAM_").lower(): index
    for index, name in sorted(ffi.typeof("ssa_param").elements.items())[:-1]
}
FREQUENCIES = {name for name in PARAMS if name in ("cutoff", "highpass") or name.endswith("_hz")}


def _describe(param: int) -> tuple[float, ...]:
    numbers = ffi.new("float[3]")
    lib.ssa_param_default(param, numbers)
    lib.ssa_param_range(param, numbers + 1, numbers + 2)
    return tuple(map(tidy, numbers))


DEFAULTS = {name: _describe(param)[0] for name, param in PARAMS.items()}
RANGES = {name: _describe(param)[1:] for name, param in PARAMS.items()}


def _param(name: str) -> Any:
    return field(default=DEFAULTS[name])


@dataclass(frozen=True, slots=True)
class Band:
    """Lifts or cuts the frequencies around `hz`. A higher `q` is narrower."""

    hz: float
    gain_db: float
    q: float = DEFAULTS["eq1_q"]


@dataclass(slots=True, kw_only=True)
class Strip:
    """Describes one bus, whose defaults have no colour.

    In order: glitch, high-pass, distortion, EQ, echo, gain, low-pass, compressor, sends.
    """

    parent: str | None = "glue"
    slider: str | None = "sfx"  # the player's volume that it follows, from SLIDERS
    lookahead: float = tidy(lib.ssa_default_bus_config().lookahead)
    highpass: float | None = None
    drive: float = _param("drive")
    eq: Sequence[Band] = ()
    echo_time: float = _param("echo_time")
    echo_feedback: float = _param("echo_feedback")
    echo_mix: float = _param("echo_mix")
    makeup_db: float | None = None  # None is a browser's make-up gain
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

    @classmethod
    def from_core(cls, config: Struct, parent: str | None) -> "Strip":
        numbers = DEFAULTS | dict(zip(PARAMS, map(tidy, config.params), strict=False))
        bands = [Band(*(numbers[f"eq{n}_{key}"] for key in _BAND)) for n in _BAND_NUMBERS]
        while bands and not bands[-1].gain_db:
            bands.pop()
        settings: dict[str, Any] = {name: numbers.get(name) for name in _SETTINGS}
        settings["eq"] = tuple(bands)
        if numbers["highpass"] == DEFAULTS["highpass"]:
            settings["highpass"] = None
        if numbers["auto_makeup"]:
            settings["makeup_db"] = None
        slider = list(SLIDERS)[config.slider]
        return cls(parent=parent, slider=slider, lookahead=tidy(config.lookahead), **settings)

    def to_core(self, name: str, bus_ids: Mapping[str, int]) -> Struct:
        """Returns an `ssa_bus_config`, which has no room for the last of the EQ."""
        encoded = name.encode()
        if not 0 < len(encoded) < lib.SSA_BUS_NAME_BYTES or b"\0" in encoded:
            check(lib.SSA_ERROR_BUS_NAME, repr(name))
        config = lib.ssa_default_bus_config()
        config.name = encoded
        config.parent = choose("parent bus", self.parent, bus_ids) if bus_ids else -1
        config.slider = choose("slider", self.slider, SLIDERS)
        config.lookahead = self.lookahead
        given = {
            key: value for key in _SETTINGS if (value := getattr(self, key)) is not _USUAL[key]
        }
        for param, value in to_params(name, given).items():
            if PARAMS[param] < lib.SSA_PARAM_CAPACITY:
                config.params[PARAMS[param]] = value
        return config


_SETTINGS = [each.name for each in fields(Strip) if each.name not in FIXED]
_USUAL = {each.name: each.default for each in fields(Strip)}
_BAND, _BAND_NUMBERS = [each.name for each in fields(Band)], range(1, lib.SSA_EQ_BANDS + 1)


def to_params(bus: str, settings: Mapping[str, Any]) -> dict[str, float]:
    """Checks settings that are named as in `Strip` or `PARAMS`, and returns them as the latter."""
    params: dict[str, float] = {}
    for name, value in settings.items():
        if name == "eq":
            if len(value) > lib.SSA_EQ_BANDS or not all(isinstance(band, Band) for band in value):
                raise ValueError(f"the eq of bus {bus!r} is up to four of Band (got {value!r})")
            params |= {f"eq{n}_gain_db": 0 for n in _BAND_NUMBERS}
            for n, band in enumerate(value, 1):
                params |= {f"eq{n}_{key}": getattr(band, key) for key in _BAND}
        elif name == "makeup_db":
            params |= {name: value or 0, "auto_makeup": value is None}
        else:
            params[name] = DEFAULTS[name] if name == "highpass" and value is None else value
    for name, value in params.items():
        lowest, highest = choose("bus setting", name, RANGES)
        if not lowest <= value <= highest:
            raise ValueError(
                f"the {name} of bus {bus!r} must be from {lowest:g} to {highest:g} (got {value!r})"
            )
    return params
