"""Why a voice is or is not heard."""

import math
from collections.abc import Iterator
from typing import Self

import esper

from ssaudio.ecs.components import Ambience, Emitter, MusicTrack
from ssaudio.ecs.stage import Stage
from ssaudio.engine.engine import Engine
from ssaudio.engine.voice import Voice, VoiceStatus


class Explanation(str):
    """A sentence to print. `routes` has the gain of each bus by which the sound is heard."""

    routes: dict[str, float]

    def __new__(cls, text: str, routes: dict[str, float] | None = None) -> Self:
        self = super().__new__(cls, text)
        self.routes = routes or {}
        return self

    @property
    def heard(self) -> bool:
        return bool(self.routes)


def silent(*reasons: str) -> Explanation:
    return Explanation("silent: " + "; ".join(reasons))


def explain_voice(engine: Engine, voice: Voice, notes: list[str]) -> Explanation:
    """As it will be once all glides have landed."""
    if (status := voice.status) is None:
        return silent("it has ended")
    sends = [(status.bus, status.bus_send), ("resynth", status.resynth_send)]
    if status.touch:
        sends.append((status.touch, status.touch_send))
    routes: dict[str, float] = {}
    for name, send in sends:
        if gain := send * engine.buses[name].reach * engine.buses[name].ducked:
            routes[name] = routes.get(name, 0) + gain

    if reasons := list(_holds(engine, voice, status)):
        return silent(*reasons)
    if not routes:
        return silent(*dict.fromkeys(_losses(engine, status, sends)), *notes)
    if status.virtual:
        return silent("it is virtual, as more important sounds take every voice")
    levels = " and ".join(f"{name} at {20 * math.log10(g):.0f} dB" for name, g in routes.items())
    return Explanation("; ".join([f"heard through {levels}", *notes]), routes)


def why_voiceless(entity: int) -> str:
    components: tuple[object, ...] = esper.components_for_entity(entity)
    for component in components:
        for kind in (Emitter, Ambience, MusicTrack):
            if isinstance(component, kind) and not esper.has_component(entity, kind):
                name = type(component).__name__
                return f"its {name} is a subclass: add it with type_alias={kind.__name__}"
    return f"entity {entity} had no Emitter, Ambience or MusicTrack at the last tick"


def notes_on_places(stage: Stage, voice: Voice) -> Iterator[str]:
    """What is amiss with the positions of the listener and of the voice's entity."""
    ears, kind = stage.ears, stage.space.kind
    if ears.entity is None:
        yield "there is no listener"
    if (row := stage.sources.row_followed_by(voice)) is None:
        return
    for who, its in (("it", row), ("the listener", ears.row)):
        if kind in its:
            try:
                stage.space.read(its[kind])
            except ValueError as error:
                yield f"{who} has a bad position: {error}"
        elif its:
            yield f"{who} has no {kind.__module__}.{kind.__name__}"


def _holds(engine: Engine, voice: Voice, status: VoiceStatus) -> Iterator[str]:
    """What silences every route at once."""
    if engine.buses[status.bus].paused:
        yield f"the {status.bus} bus is paused"
    elif voice.paused:
        yield "it is paused"
    if status.stopping:
        yield "it is stopping"
    if not voice.gain:
        yield "its gain is 0"
    if engine.muted:
        yield "the sound is muted"
    elif not engine.master_volume:
        yield "the master volume is 0"


def _losses(engine: Engine, status: VoiceStatus, sends: list[tuple[str, float]]) -> Iterator[str]:
    for name, send in sends:
        if send or name == status.bus:
            yield from _closed_faders(engine, name)
    if not status.falloff:
        yield f"it is out of range or facing away, at {status.distance:.3g} m"
    if "air" not in _path(engine, status.bus) or (engine.pressure and status.pressure):
        return
    yield f"the {'source' if engine.pressure else 'listener'} is in a vacuum"
    if status.hazard and not engine.resynthesizer:
        yield "there is no resynthesizer"
    elif status.hazard and status.falloff and not status.resynth_send:
        reach = engine.mix.resynth_range[engine.resynthesizer - 1]
        yield f"at {status.distance:.3g} m it is beyond the resynthesizer's range of {reach:g} m"


def _closed_faders(engine: Engine, bus: str) -> Iterator[str]:
    for name in _path(engine, bus):
        if not engine.buses[name].gain * engine.buses[name].get("trim"):
            yield f"the {name} bus is muted"
    slider = "music" if "music" in _path(engine, bus) else "sfx"
    if not getattr(engine, f"{slider}_volume") and not engine.buses[bus].reach:
        yield f"the {bus} bus is muted, as the {slider} volume is 0"


def _path(engine: Engine, bus: str) -> list[str]:
    parent = engine.buses[bus].parent
    return [bus, *_path(engine, parent.name)] if parent else [bus]
