"""Why a voice is or is not heard."""

import math
from collections.abc import Iterable, Iterator
from typing import Self

from ssaudio.engine.bus import Bus
from ssaudio.engine.engine import Engine
from ssaudio.engine.inspection import Passage
from ssaudio.engine.options import FALLOFF, falloff_of
from ssaudio.engine.status import VoiceStatus, decibels
from ssaudio.engine.voice import Voice

STRAIGHT = Passage([], None, False)


class Explanation(str):
    """Says in a sentence why a sound is or is not heard."""

    routes: dict[str, float]  # the gain by each bus
    output_gain: float  # the gain to the output by all of them, with compressors and make-up gain
    doors: list[int]  # the entities of those on its way, from the sound to the listener

    def __new__(cls, text: str, routes: dict[str, float] | None = None, gain: float = 0) -> Self:
        self = super().__new__(cls, text)
        self.routes, self.output_gain, self.doors = routes or {}, gain, []
        return self

    @property
    def heard(self) -> bool:
        return bool(self.routes)


def silent(*reasons: str) -> Explanation:
    return Explanation("silent: " + "; ".join(reasons))


def explain_voice(
    engine: Engine, voice: Voice, way: Passage = STRAIGHT, notes: Iterable[str] = ()
) -> Explanation:
    """Explains a voice, with all of its layers, as it will be once all glides have landed."""
    explanation = _explain(engine, voice, way, list(notes))
    explanation.doors = way.doors
    return explanation


def _explain(engine: Engine, voice: Voice, way: Passage, notes: list[str]) -> Explanation:
    with engine.batch():
        status, layers = voice.status, voice.layer_statuses
    if status is None or voice.silence:
        return silent(voice.silence or "it has ended")
    if reasons := list(_holds(engine, voice, status)):
        return silent(*reasons)

    powers: dict[str, float] = {}  # layers are different sounds, so their powers add
    output, dynamics = 0.0, dict[str, dict[str, float]]()
    for layer in layers:
        if hold := _layer_hold(engine, layer):
            reasons.append(hold)
            continue
        gains: dict[str, float] = {}
        power = 0.0
        for name, send in _sends(layer):
            if send and not (bus := engine.buses[name]).silenced:
                gains[name] = gains.get(name, 0) + send * bus.reach * bus.ducked
                causes = dynamics[name] = dynamics.get(name) or _dynamics(bus)
                power += (send * layer.share * bus.reach * math.prod(causes.values())) ** 2
        if not any(gains.values()):
            reasons += _losses(engine, layer, way)
        elif layer.virtual:
            reasons.append(
                "it is virtual, as more important sounds take every voice or fill its cap"
            )
        else:
            powers |= {name: powers.get(name, 0) + g * g for name, g in gains.items() if g}
            output += power
    notes = [*_notes_on_way(engine, status, way), *notes]
    if not powers and way.rings and (gain := _ringing(engine, voice, layers)):
        text = "heard through its room's reverb alone, as it faces away"
        return Explanation("; ".join([text, *notes]), {"reverb": gain}, gain)
    if not powers:
        return silent(*dict.fromkeys(reasons or ["its sound has played out"]), *notes)
    routes = {name: math.sqrt(power) for name, power in powers.items()}
    levels = " and ".join(f"{name} at {decibels(g):z.0f} dB" for name, g in routes.items())
    level = math.sqrt(output)
    loudest = max(routes, key=routes.__getitem__)
    changes = ", ".join(_changes(engine.buses[loudest], dynamics[loudest], status.share))
    at_output = f"{decibels(level):z.0f} dB at the output" + (f" ({changes})" if changes else "")
    return Explanation("; ".join([f"heard through {levels}", at_output, *notes]), routes, level)


def _dynamics(bus: Bus) -> dict[str, float]:
    """Returns what compressors and ducks now do, from a bus to the output."""
    makeup = compressed = ducked = 1.0
    above: Bus | None = bus
    while above:
        meter, above = above.meter(), above.parent
        makeup, compressed = makeup * meter.makeup, compressed * meter.compressed
        ducked *= meter.ducked
    return {"make-up gain": makeup, "compression": compressed, "ducking": ducked}


def _changes(bus: Bus, causes: dict[str, float], share: float) -> Iterator[str]:
    """Yields what lies between a route's gain, which has its own duck, and that at the output."""
    causes = causes | {"ducking": causes["ducking"] / bus.ducked, "starting among copies": share}
    for cause, gain in causes.items():
        if abs(decibels(gain)) >= 0.5:
            yield f"{cause} {decibels(gain):+.0f} dB"


def _notes_on_way(engine: Engine, status: VoiceStatus, way: Passage) -> Iterator[str]:
    if way.doors:
        *others, last = map(str, way.doors)
        doors = f"doors {', '.join(others)} and {last}" if others else f"door {last}"
        yield f"its way is {status.distance:.3g} m long, by {doors}"
    if (loss := status.occlusion * engine.mix.occlusion_db) >= 0.5 and status.bus_send:
        yield f"it is muffled by {loss:.0f} dB, and above {status.cutoff:.0f} Hz"


def _ringing(engine: Engine, voice: Voice, layers: list[VoiceStatus]) -> float:
    """Returns the gain at which a voice excites its room, if only its cone hides it."""
    reach = falloff_of(voice.options)[FALLOFF.index("max_distance")]
    for layer in layers:
        bus = engine.buses[layer.bus]
        carries = (
            bus.needs_air
            and not bus.silenced
            and layer.pressure
            and not (layer.virtual or _layer_hold(engine, layer))
        )
        if carries and not layer.falloff and layer.distance < reach:
            return voice.gain * bus.reach
    return 0


def _holds(engine: Engine, voice: Voice, status: VoiceStatus) -> Iterator[str]:
    """Yields what silences every layer and route at once."""
    if voice.paused:
        yield "it is paused"
    if status.stopping:
        yield "it is stopping"
    if not voice.gain:
        yield "its gain is 0"
    if engine.muted:
        yield "the sound is muted"
    elif not engine.master_volume:
        yield "the master volume is 0"


def _layer_hold(engine: Engine, layer: VoiceStatus) -> str | None:
    if engine.buses[layer.bus].paused:
        return f"the {layer.bus} bus is paused"
    if layer.stopping:
        return "it is stopping"
    return "it is waiting for its time" if layer.waiting else None


def _sends(layer: VoiceStatus) -> list[tuple[str, float]]:
    touch = [(layer.touch, layer.touch_send)] if layer.touch else []
    return [(layer.bus, layer.bus_send), ("resynth", layer.resynth_send), *touch]


def _losses(engine: Engine, layer: VoiceStatus, way: Passage) -> list[str]:
    """Returns why each route of a layer carries nothing. There is always a reason."""
    reasons: list[str] = []
    for name, send in _sends(layer):
        if send or name == layer.bus:
            reasons += _closed_faders(engine, engine.buses[name])
    if way.blocked:
        reasons.append(way.blocked)
    elif not layer.falloff:
        reasons.append(f"it is out of range or facing away, at {layer.distance:.3g} m")
    if engine.buses[layer.bus].needs_air and not (engine.pressure and layer.pressure):
        reasons.append(f"the {'source' if engine.pressure else 'listener'} is in a vacuum")
        if layer.hazard and not engine.resynthesizer:
            reasons.append("there is no resynthesizer")
        elif layer.hazard and layer.falloff and not layer.resynth_send:
            reach = engine.mix.resynth_range[engine.resynthesizer - 1]
            beyond = f"beyond the resynthesizer's range of {reach:g} m"
            reasons.append(f"at {layer.distance:.3g} m it is {beyond}")
    return reasons or ["its bank, or a curve in that, turns it down to nothing"]


def _closed_faders(engine: Engine, bus: Bus) -> Iterator[str]:
    if bus.slider and not getattr(engine, f"{bus.slider}_volume"):
        yield f"the {bus.name} bus is muted, as the {bus.slider} volume is 0"
    if bus.silenced and (soloed := [each.name for each in engine.buses.values() if each.solo]):
        yield f"the {soloed[0]} bus is soloed"
    above: Bus | None = bus
    while above:
        if above.muted or not above.heard("gain") * above.heard("trim"):
            yield f"the {above.name} bus is muted"
        above = above.parent
