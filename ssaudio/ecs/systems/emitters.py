"""Emitters, with the supplies that feed them and the mark that makes them hazards."""

from typing import Any

from ssaudio.ecs.components import Emitter, FedBy, Hazard, Supply
from ssaudio.ecs.faults import BAD_DATA
from ssaudio.ecs.sources import Source, felt_directly
from ssaudio.ecs.systems.voiced import Playing, VoicedSystem
from ssaudio.ecs.watch.world import Table
from ssaudio.ecs.weak_map import Memory
from ssaudio.engine.voice import TOUCHES, Cone
from ssaudio.native import choose

_FALLOFF = ("min_distance", "max_distance", "rolloff", "doppler")
_CONE = {"cone_inner": "inner", "cone_outer": "outer", "cone_outer_gain": "outer_gain"}
_SUPPLY_OFF = "its supply is off"
_SPENT = "it has ended"


class EmitterSystem(VoicedSystem[Emitter]):
    kind = Emitter
    fixed = ("sound", "loop", "bus", "stream", "touch")

    def setup(self) -> None:
        super().setup()
        world = self.stage.world
        self._hazards = Table(world, Hazard)
        self._feeds = Table(world, FedBy)
        self._supplies = Table(world, Supply)
        self._turning: dict[int, Emitter] = {}  # those whose direction can change in place
        self._spent = Memory[object]()  # the scene in which a one-shot Emitter has had its turn
        self._listener: int | None = None
        self._scene: object = None

    def step(self) -> None:
        world, listener = self.stage.world, self.stage.ears.entity
        super().step()
        if listener != self._listener:
            self._check_owner(self._listener)
            self._check_owner(listener)
        self._listener, self._scene = listener, world.scene

        for entity, _, _ in self._hazards.changes():
            if voice := self.voice(entity):
                voice.set_hazard(entity in self._hazards.components)
        for entity, _, _ in self._feeds.changes():
            self._feed(entity)
        if self._supplies.changes():
            for entity in self._feeds.components:
                self._feed(entity)
        for entity, emitter in self._turning.items():
            try:
                if voice := self.voice(entity):
                    voice.set_cone(self._cone(emitter))
            except BAD_DATA as error:
                self.stage.faults.report(entity, Emitter, error)

    def start(self, entity: int, component: Emitter, **options: Any) -> Source:
        in_world = entity != self.stage.ears.entity  # the player's own suit needs no air
        feel = None if choose("touch", component.touch, TOUCHES) else felt_directly
        source = Source(entity, follows=in_world, airborne=in_world, feel=feel)
        for name in ("loop", "gain", "rate", "bus", "priority", "touch", *_FALLOFF):
            options[name] = getattr(component, name)
        self.stage.sources.start(
            source,
            component.sound,
            cone=self._cone(component),
            paused=component.paused or None,
            stream=component.stream or None,
            hazard=Hazard in self.stage.world.row(entity) or None,
            **options,
        )
        return source

    def edit(self, source: Source, component: Emitter, name: str) -> None:
        voice = source.voice
        if name in ("gain", "rate"):
            setattr(voice, name, getattr(component, name))
        elif name in _FALLOFF:
            falloff = {field: getattr(component, field) for field in _FALLOFF}
            voice.set_falloff(**self.stage.sources.in_metres(falloff))
        elif name == "direction" or name in _CONE:
            voice.set_cone(self._cone(component))
        elif name == "priority":
            voice.set_priority(component.priority)
        elif name == "paused":
            (voice.pause if component.paused else voice.resume)()

    def restart(self, entity: int, component: Emitter, carry_on: bool = False) -> None:
        if carry_on and not component.loop and (voice := self.voice(entity)) and not voice.playing:
            return
        if self._is_fed(entity):
            super().restart(entity, component, carry_on)
        else:
            self.stop(entity, self.playing[entity], component)
            self.playing[entity].silence = _SUPPLY_OFF

    def leave(self, entity: int, playing: Playing, component: Emitter) -> None:
        self._turning.pop(entity, None)
        new_scene = self.visit != self.stage.world.visit
        if new_scene and not component.loop and playing.silence in (None, _SPENT):
            self._spent.keep(component, self._scene)

    def arrive(self, entity: int, component: Emitter, moved: Playing | None) -> None:
        if moved is not None and moved.source is not None:
            moved.source.voice.set_hazard(Hazard in self.stage.world.row(entity))
            self._check_owner(entity)
            self._feed(entity)
        elif self._spent.take(component) is self.stage.world.scene:
            self.playing[entity] = Playing(vars(component).copy(), silence=_SPENT)

    def apply(self, entity: int, component: Emitter) -> None:
        if component.direction is None or isinstance(component.direction, tuple):
            self._turning.pop(entity, None)
        else:
            self._turning[entity] = component
        playing = self.playing.get(entity)
        spent = playing and playing.silence == _SPENT and playing.fields["sound"] is component.sound
        if not spent or component.loop:
            super().apply(entity, component)

    def _check_owner(self, entity: int | None) -> None:
        """An Emitter may have become the player's own, or have ceased to be."""
        if entity is None or entity not in self.playing:
            return
        source = self.playing[entity].source
        if (
            source
            and source.airborne == (entity == self.stage.ears.entity)
            and source.voice.playing
        ):
            self.restart(entity, self.table.components[entity], carry_on=True)

    def _is_fed(self, entity: int) -> bool:
        world = self.stage.world
        if (feed := world.row(entity).get(FedBy)) is None:
            return True
        supply = world.row(self.stage.faults.entity(entity, feed, "supply")).get(Supply)
        return supply is not None and bool(supply.connected)

    def _feed(self, entity: int) -> None:
        playing = self.playing.get(entity)
        if playing and self._is_fed(entity) == (playing.silence == _SUPPLY_OFF):
            self.restart(entity, self.table.components[entity])

    def _cone(self, emitter: Emitter) -> Cone | None:
        if emitter.direction is None:
            return None
        shape = {name: getattr(emitter, field) for field, name in _CONE.items()}
        given = {name: value for name, value in shape.items() if value is not None}
        return Cone(self.stage.space.direction(emitter.direction), **given)
