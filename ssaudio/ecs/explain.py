"""Why a voice is or is not heard."""

import math
from collections.abc import Iterator
from typing import Self

import esper

from ssaudio.ecs.components import Ambience, Emitter, MusicTrack
from ssaudio.ecs.stage import Stage
from ssaudio.ecs.ways import Passage
from ssaudio.engine.bus import Bus
from ssaudio.engine.engine import Engine
from ssaudio.engine.options import FALLOFF, falloff_of
from ssaudio.engine.voice import Voice, VoiceStatus


class Explanation(str):
    """Says in a sentence why a sound is or is not heard."""

    routes: dict[str, float]  # the gain by each bus
    doors: list[int]  # the entities of those on its way, from the sound to the listener

    def __new__(cls, text: str, routes: dict[str, float] | None = None) -> Self:
        self = super().__new__(cls, text)
        self.routes, self.doors = routes or {}, []
        return self

    @property
    def heard(self) -> bool:
        return bool(self.routes)


def silent(*reasons: str) -> Explanation:
    return Explanation("silent: " + "; ".join(reasons))


def explain_voice(engine: Engine, voice: Voice, way: Passage, notes: list[str]) -> Explanation:
    """Explains a voice, with all of its layers, as it will be once all glides have landed."""
    explanation = _explain(engine, voice, way, notes)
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
    for layer in layers:
        if hold := _layer_hold(engine, layer):
            reasons.append(hold)
            continue
        gains: dict[str, float] = {}
        for name, send in _sends(layer):
            gains[name] = (
                gains.get(name, 0) + send * engine.buses[name].reach * engine.buses[name].ducked
            )
        if not any(gains.values()):
            reasons += _losses(engine, layer, way)
        elif layer.virtual:
            reasons.append(
                "it is virtual, as more important sounds take every voice or fill its cap"
            )
        else:
            powers |= {name: powers.get(name, 0) + g * g for name, g in gains.items() if g}
    notes = [*_notes_on_way(engine, status, way), *notes]
    if not powers and way.rings and (gain := _ringing(engine, voice, layers)):
        text = "heard through its room's reverb alone, as it faces away"
        return Explanation("; ".join([text, *notes]), {"reverb": gain})
    if not powers:
        return silent(*dict.fromkeys(reasons or ["its sound has played out"]), *notes)
    routes = {name: math.sqrt(power) for name, power in powers.items()}
    levels = " and ".join(f"{name} at {20 * math.log10(g):.0f} dB" for name, g in routes.items())
    return Explanation("; ".join([f"heard through {levels}", *notes]), routes)


def why_voiceless(entity: int) -> str:
    """Says why an entity has no voice at all."""
    components: tuple[object, ...] = esper.components_for_entity(entity)
    for component in components:
        for kind in (Emitter, Ambience, MusicTrack):
            if isinstance(component, kind) and not esper.has_component(entity, kind):
                name = type(component).__name__
                return f"its {name} is a subclass: add it with type_alias={kind.__name__}"
    return f"entity {entity} had no Emitter, Ambience or MusicTrack at the last tick"


def notes_on_places(stage: Stage, voice: Voice) -> Iterator[str]:
    """Yields what is amiss with the positions of the listener and of the voice's entity."""
    listener, kind = stage.listener, stage.space.kind
    if not stage.shared.listeners:
        yield "there is no listener"
    if (row := stage.sources.row_followed_by(voice)) is None:
        return
    for who, its in (("it", row), ("the listener", listener.row)):
        if kind in its:
            try:
                stage.space.read(its[kind])
            except ValueError as error:
                yield f"{who} has a bad position: {error}"
        elif its:
            yield f"{who} has no {kind.__module__}.{kind.__name__}"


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
            bus.needs_air and layer.pressure and not (layer.virtual or _layer_hold(engine, layer))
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
    above: Bus | None = bus
    while above:
        if not above.heard("gain") * above.heard("trim"):
            yield f"the {above.name} bus is muted"
        above = above.parent
