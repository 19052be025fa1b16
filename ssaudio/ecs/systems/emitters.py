"""Emitters, with the supplies that feed them and the mark that makes them hazards."""

from itertools import compress
from operator import attrgetter, is_not

from ssaudio.ecs.components import Emitter, FedBy, Hazard, Supply
from ssaudio.ecs.index import Index
from ssaudio.ecs.sources import Source, felt_directly
from ssaudio.ecs.space import STILL
from ssaudio.ecs.systems.voices import Playing, VoiceSystem
from ssaudio.ecs.watch.world import ComponentTable
from ssaudio.engine.options import FALLOFF, NO_CONE, SHAPING, TOUCHES, Cone, Options
from ssaudio.engine.voice import Voice
from ssaudio.native import Vector, choose

# The fields that are options of a play, each with the value that is the same as giving none.
_AS_THEY_ARE = {"gain": 1, "rate": 1} | dict.fromkeys(
    ("loop", "times", "pan", "bus", "touch", "priority", *FALLOFF, *SHAPING)
)
_read_options = attrgetter(*_AS_THEY_ARE)
_CONE = frozenset({"direction", "cone_inner", "cone_outer", "cone_outer_gain"})
_SUPPLY_OFF = "its supply is off"
_SPENT = "it has ended"


class EmitterSystem(VoiceSystem[Emitter]):
    """Plays each Emitter's sound at its entity's position."""

    kind = Emitter
    fixed = ("sound", "loop", "times", "bus", "stream", "touch")

    def setup(self) -> None:
        super().setup()
        world = self.stage.world
        self._hazards = ComponentTable(world, Hazard)
        self._feeds = ComponentTable(world, FedBy)
        self._supplies = ComponentTable(world, Supply)
        self._fed = Index[int]()  # by supply
        self._turning: dict[int, Emitter] = {}  # those whose direction can change in place
        self._listener: int | None = None

    def step(self) -> None:
        aimed = self.table.written.get("direction", {})  # from which `step` drops what has gone
        super().step()
        if aimed:
            self._note_directions(aimed)
        if (listener := self.stage.listener.entity) != self._listener:
            self._check_owner(self._listener)
            self._check_owner(listener)
            self._listener = listener
        if self._hazards.in_use:
            for entity, _, _ in self._hazards.changes():
                if voice := self.voice(entity):
                    voice.set_hazard(entity in self._hazards.components)
        if self._feeds.in_use:
            for entity, _, feed in self._feeds.changes():
                self._fed.put(entity, self.stage.faults.entity(entity, feed, "supply"))
                self._feed(entity)
            for supply, _, _ in self._supplies.changes():
                for entity in self._fed.under(supply):
                    self._feed(entity)
        if self._turning:
            self._turn()

    def close(self) -> None:
        """Stops the voices, and notes the one-shots that have played, so a return repeats none."""
        for entity, emitter in self.table.components.items():
            if not self.loops(emitter) and self.why_silent(entity) in (None, _SPENT):
                self.stage.shared.spent.keep(emitter, self.stage.world.scene)
        super().close()

    def describe(self, entity: int, component: Emitter) -> tuple[Source, Options]:
        in_world = entity != self.stage.listener.entity  # the player's own suit needs no air
        feel = None if choose("touch", component.touch, TOUCHES) else felt_directly
        values = _read_options(component)
        given = map(is_not, values, _AS_THEY_ARE.values())
        options = dict(compress(zip(_AS_THEY_ARE, values, strict=True), given))
        if component.times == 1:
            options["loop"] = False
        if component.direction is not None:
            options["cone"] = Cone(*_cone(component, component.direction))
        if component.paused:
            options["paused"] = True
        if component.stream:
            options["stream"] = True
        if self._hazards.in_use and Hazard in self.stage.world.row(entity):
            options["hazard"] = True
        return Source(entity, follows=in_world, airborne=in_world, feel=feel), options

    def loops(self, component: Emitter) -> bool:
        return bool(component.loop) and component.times is None

    def edit(self, voice: Voice, component: Emitter, name: str) -> None:
        space = self.stage.space
        if name in _CONE:
            if component.direction is None:
                voice.set_cone(None)
            else:
                voice.aim(_cone(component, space.direction(component.direction)))
        elif name in FALLOFF:
            voice.set_falloff(
                **space.in_metres({each: getattr(component, each) for each in FALLOFF})
            )
        elif name == "priority":
            voice.set_priority(component.priority)
        elif name == "paused":
            (voice.pause if component.paused else voice.resume)()

    def arrive(self, entity: int, component: Emitter, moved: bool) -> None:
        if moved and (voice := self.voice(entity)):
            voice.set_hazard(Hazard in self.stage.world.row(entity))
            self._check_owner(entity)
            self._feed(entity)
        elif self.stage.shared.spent.take(component) is self.stage.world.scene:
            self.playing[entity] = Playing(self.values_of(component), silence=_SPENT)

    def apply(self, entity: int, component: Emitter) -> None:
        if component.direction is not None:
            self._note_directions({entity: component})
        playing = self.playing.get(entity)
        spent = playing and playing.silence == _SPENT and playing.values["sound"] is component.sound
        if not spent or self.loops(component):
            super().apply(entity, component)

    def restart(self, entity: int, component: Emitter, carry_on: bool = False) -> None:
        voice = self.voice(entity) if carry_on and not self.loops(component) else None
        if voice and not voice.playing:
            return
        if not self._feeds.in_use or self._is_fed(entity):
            super().restart(entity, component, carry_on)
        else:
            self.stop(entity, self.playing[entity], component)
            self.playing[entity].silence = _SUPPLY_OFF

    def _note_directions(self, emitters: dict[int, Emitter]) -> None:
        for entity, emitter in emitters.items():
            if not isinstance(emitter.direction, STILL):
                self._turning[entity] = emitter

    def _turn(self) -> None:
        """Aims the cones whose direction is a list or a vector, which tells of no write."""
        for entity, emitter in list(self._turning.items()):
            still = isinstance(emitter.direction, STILL)
            if still or self.table.components.get(entity) is not emitter:
                del self._turning[entity]
            elif voice := self.voice(entity):
                try:
                    self.edit(voice, emitter, "direction")
                except Exception as error:
                    self.stage.faults.report(entity, Emitter, error)

    def _check_owner(self, entity: int | None) -> None:
        """Restarts an Emitter that has become the player's own, or has ceased to be."""
        if entity is None or entity not in self.playing:
            return
        source, is_own = self.playing[entity].source, entity == self.stage.listener.entity
        if source and source.airborne == is_own and source.voice.playing:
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


def _cone(emitter: Emitter, direction: Vector) -> tuple[Vector, float, float, float]:
    """Returns the fields of an Emitter's `Cone`."""
    return (
        direction,
        NO_CONE.inner if emitter.cone_inner is None else emitter.cone_inner,
        NO_CONE.outer if emitter.cone_outer is None else emitter.cone_outer,
        NO_CONE.outer_gain if emitter.cone_outer_gain is None else emitter.cone_outer_gain,
    )
