"""The voices that belong to the world: every one starts here, and follows its entity from here."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ssaudio.ecs.components import FADE, Inside, Parameters
from ssaudio.ecs.faults import Faults
from ssaudio.ecs.listener import Ears
from ssaudio.ecs.ship.hierarchy import Contacts, Structure
from ssaudio.ecs.space import FAR, Point, Space
from ssaudio.ecs.watch.positions import Tracker
from ssaudio.ecs.watch.world import NO_ROW, Row, World
from ssaudio.engine.engine import Engine
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import MIN_DISTANCE, Touch, Voice


@dataclass(eq=False, slots=True)
class Source:
    """Where a sound comes from. Without `follows` or a `point`, it is everywhere."""

    entity: int | None = None
    follows: bool = False  # it is at its entity's position
    point: Point | None = None  # or it stays here, in the game's units
    airborne: bool = True
    # Its touch route. This is asked when its entity's touches change, or with `far_felt`, any.
    feel: Callable[[Contacts, int | None], Touch] | None = None
    far_felt: bool = False
    # Set by `Sources`:
    voice: Voice = None  # type: ignore[assignment]
    row: Row = None  # type: ignore[assignment]
    parameters: dict[str, float | str] | None = None  # given for this sound, over its entity's
    compartment: int | None = None
    pressure: float = 1
    touch: Touch = None

    @property
    def located(self) -> bool:
        return self.follows or self.point is not None


def felt_directly(contacts: Contacts, entity: int | None) -> Touch:
    return contacts.of(entity).route


class Sources:
    """Systems write what they know into the public attributes, and then call `refresh`."""

    def __init__(
        self, engine: Engine, world: World, space: Space, faults: Faults, ears: Ears
    ) -> None:
        self.pressures: dict[int | None, float] = {None: 1}  # by compartment; None is outside
        self.contacts = Contacts(Structure())
        self.stand_ins: dict[int, int] = {}  # for each Group, its Part nearest the listener
        self.by_entity: dict[int | None, dict[Source, None]] = {}
        self.track: dict[int, Voice] = {}  # the MusicTrack's, which follows only Parameters
        self._engine, self._world, self._space, self._faults = engine, world, space, faults
        self._ears = ears
        self._tracker = Tracker[Source](world, space, faults)
        self._far_felt: dict[Source, None] = {}
        self._one_shots: deque[Source] = deque()
        self._loops: dict[Source, None] = {}  # the one-shots that would never end by themselves
        self._placed = False
        self._visit = self._revision = 0

    def start(self, source: Source, sound: Sound, **options: Any) -> Voice:
        """`options` are those of `engine.play`, with distances in the game's units."""
        source.row = self._row(source.entity)
        options = self.in_metres(options)
        source.parameters = options.get("parameters")
        if Parameters in source.row:
            options["parameters"] = source.row[Parameters] | (source.parameters or {})
        point = self._point(source)
        if source.airborne:  # starting with a position is what puts a sound in the air
            options["position"] = point or (0, 0, 0)
        if (pressure := self._pressure(source)) != 1:
            options.setdefault("pressure", pressure)
        source.pressure = pressure
        if source.feel and (touch := source.feel(self.contacts, source.entity)):
            options["touch"] = source.touch = touch

        source.voice = self._engine.play(sound, **options)
        if source.airborne == (point is None):
            source.voice.position = point
        self._add(source)
        return source.voice

    def start_one_shot(self, source: Source, sound: Sound, **options: Any) -> Voice:
        """The same, for a voice with no component. If it loops, it goes with its entity."""
        self._forget_ended(2)
        voice = self.start(source, sound, **options)
        self._one_shots.append(source)
        if voice.loop:
            self._loops[source] = None
        return voice

    def stop(self, source: Source, fade: float) -> None:
        self._remove(source)
        source.voice.stop(fade)

    def hand_over(self, source: Source, entity: int) -> None:
        """Moves a sound to another entity, with no break."""
        self._remove(source)
        had_parameters = Parameters in source.row
        source.entity, source.row = entity, self._row(entity)
        self._add(source)
        self.refresh(entity)
        if had_parameters or Parameters in source.row:
            self.hand_parameters({entity: dict(source.row.get(Parameters, ()))})

    def hand_parameters(self, values: dict[int, dict[str, float | str]]) -> None:
        """Gives each entity's sounds its new values, which must not be changed afterwards."""
        by_entity = self.by_entity
        self._engine.desk.hand(
            [
                (source.voice, own | source.parameters if source.parameters else own)
                for entity, own in values.items()
                for source in by_entity.get(entity, ())
            ]
            + [(voice, values[entity]) for entity, voice in self.track.items() if entity in values]
        )

    def refresh(self, entity: int | None) -> None:
        """Brings the pressure and the touch of an entity's sounds up to date."""
        for source in self.by_entity.get(entity, ()):
            if (pressure := self._pressure(source)) != source.pressure:
                source.pressure = pressure
                source.voice.set_pressure(pressure)
            self._feel(source)

    def refresh_far_felt(self) -> None:
        for source in self._far_felt:
            self._feel(source)

    def refresh_place(self, entity: int) -> None:
        for source in self.by_entity.get(entity, ()):
            self._track(source)

    def row_followed_by(self, voice: Voice) -> Row | None:
        """Where a voice looks for its position, if it follows an entity."""
        for source in self._all():
            if source.voice is voice and source.follows:
                return self._holder(source, self._space.kind)[1]
        return None

    def begin(self) -> None:
        """Leaves the last scene's sounds where they are, and places any that awaited a listener."""
        if self._visit != self._world.visit:
            self._visit = self._world.visit
            for source in list(self._loops):
                self.stop(source, FADE)
            for source in self._all():
                self._remove(source)
            self._one_shots.clear()
            self.pressures = {None: self.pressures[None]}
            self.contacts, self.stand_ins = Contacts(Structure()), {}
        if self._placed != self._ears.placed:
            self._placed = True
            for source in self._all():
                source.voice.position = self._point(source)

    def move(self) -> None:
        if not self.by_entity:
            return
        self._forget_ended(2 + len(self._one_shots) // 16)
        if self._revision != self._world.revision:
            self._revision = self._world.revision
            for source in list(self._loops):
                if source.entity is not None and self._world.row(source.entity) is not source.row:
                    self.stop(source, FADE)
            for group in self.stand_ins.keys() & self.by_entity.keys():
                self.refresh_place(group)  # it may have gained or lost a position
        if not self._placed:
            return
        points, all_good = self._tracker.read()
        ids = np.array(self._tracker.numbers)
        if not all_good:  # those stay where they last were
            good = np.isfinite(points[0])
            ids, points = ids[good], points[:, good]
        places = np.empty((len(ids), 3), np.float32)
        places[:, 0], places[:, 1], places[:, 2] = self._space.to_engine(points)
        self._engine.move(ids, places)

    def in_metres(self, options: dict[str, Any]) -> dict[str, Any]:
        """Leaves out what is None, so that the sound's own defaults hold."""
        given = {name: value for name, value in options.items() if value is not None}
        for name in ("min_distance", "max_distance"):
            if name in given:
                given[name] = given[name] / self._space.units_per_meter
        if "max_distance" in given and given["max_distance"] <= MIN_DISTANCE:
            given.setdefault("min_distance", given["max_distance"] / 2)
        return given

    def _all(self) -> list[Source]:
        return [source for sources in self.by_entity.values() for source in sources]

    def _row(self, entity: int | None) -> Row:
        """Even of an entity whose deletion is pending: a last sound is often played on one."""
        return NO_ROW if entity is None else self._world.entities.get(entity, NO_ROW)

    def _holder(self, source: Source, kind: type) -> tuple[int | None, Row]:
        """The source's entity or, for a Group with no `kind` of its own, its nearest Part."""
        if kind not in source.row and source.entity in self.stand_ins:
            part = self.stand_ins[source.entity]
            return part, self._row(part)
        return source.entity, source.row

    def _point(self, source: Source) -> Any:
        point, space = source.point, self._space
        if source.follows:
            entity, row = self._holder(source, space.kind)
            try:
                point = space.read(row[space.kind]) if space.kind in row else None
            except ValueError as error:
                self._faults.report(entity, space.kind, error)
                return FAR, 0, 0  # out of earshot until the position is mended
        return space.to_engine(point) if point is not None and self._ears.placed else None

    def _pressure(self, source: Source) -> float:
        if not (source.airborne and source.located):
            return 1
        entity, row = self._holder(source, Inside)
        if Inside in row or self._world.row(source.entity):  # a Group that has gone has no Parts
            source.compartment = self._faults.entity(entity, row.get(Inside), "compartment")
        return self.pressures.get(source.compartment, self.pressures[None])

    def _feel(self, source: Source) -> None:
        if source.feel and (touch := source.feel(self.contacts, source.entity)) != source.touch:
            source.touch = touch
            source.voice.set_touch(touch)

    def _track(self, source: Source) -> None:
        if source.follows:
            entity, row = self._holder(source, self._space.kind)
            assert entity is not None
            self._tracker.put(source, entity, row, source.voice.id)

    def _add(self, source: Source) -> None:
        self.by_entity.setdefault(source.entity, {})[source] = None
        if source.far_felt:
            self._far_felt[source] = None
        self._track(source)

    def _remove(self, source: Source) -> None:
        sources = self.by_entity.get(source.entity, {})
        sources.pop(source, None)
        if not sources:
            self.by_entity.pop(source.entity, None)
        self._far_felt.pop(source, None)
        self._loops.pop(source, None)
        self._tracker.discard(source)

    def _forget_ended(self, patience: int) -> None:
        """Takes the one-shots in turn, until `patience` of them have proved to be playing."""
        shots = self._one_shots
        while shots and patience:
            if shots[0].voice.playing:
                shots.rotate(-1)
                patience = min(patience, len(shots)) - 1
            else:
                self._remove(shots.popleft())
