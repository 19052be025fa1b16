"""The voices that belong to a scene: every one starts here, and follows its entity from here."""

import math
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ssaudio.ecs.components import FADE, Inside, Parameters
from ssaudio.ecs.index import Index
from ssaudio.ecs.shared import Shared
from ssaudio.ecs.ship.hierarchy import Contacts, Structure
from ssaudio.ecs.space import FAR, Point, Space
from ssaudio.ecs.watch.positions import PositionTracker
from ssaudio.ecs.watch.world import NO_ROW, Row, World
from ssaudio.engine.banks import Value
from ssaudio.engine.moves import move_upright
from ssaudio.engine.options import DEFAULT_FALLOFF, Options, Touch, check_options
from ssaudio.engine.sounds import Sound
from ssaudio.engine.voice import Voice
from ssaudio.media.clip import Clip
from ssaudio.native import ffi

OUT_OF_EARSHOT = "it was out of earshot"
_IN_AIR, _IN_SUIT = {"bus": "air"}, {"bus": "game"}


@dataclass(eq=False, slots=True)
class Source:
    """Says where a voice comes from. Without `follows` or a `point`, it fills its room."""

    entity: int | None = None
    follows: bool = False  # it is at its entity's position
    point: Point | None = None  # or it stays here, in the game's units
    airborne: bool = True
    # Gives its touch route. It is asked when its entity's touches change or, if felt anywhere, any.
    feel: Callable[[Contacts, int | None], Touch] | None = None
    felt_anywhere: bool = False
    # Set by `Sources`:
    voice: Voice = None  # type: ignore[assignment]
    row: Row = None  # type: ignore[assignment]
    parameters: dict[str, Value] | None = None  # given for this sound, over its entity's
    compartment: int | None = None
    pressure: float = 1
    touch: Touch = None
    occlusion: float = 0  # what `audio.occlusion` last gave


def felt_directly(contacts: Contacts, entity: int | None) -> Touch:
    return contacts.of(entity).route


class Sources:
    """Keeps each voice's position, pressure, touch and parameters those of its entity.

    Systems tell it what has changed through the `set_*` methods, and it passes that on.
    """

    def __init__(self, shared: Shared, world: World, space: Space) -> None:
        self.pressures: dict[int | None, float] = {None: 1}  # by compartment; None is outside
        self.contacts = Contacts(Structure())
        self.stand_ins: dict[int, int] = {}  # for each Group, its Part nearest the listener
        self.by_entity: dict[int | None, dict[Source, None]] = {}
        self.by_voice: dict[Voice, Source] = {}
        self.tracker = PositionTracker[Source](world, space, shared.faults, "Q")  # voices' ids
        self.points: Any = np.empty((3, 0))  # by the tracker's slots
        # Those that have come, gone, or changed in room or occlusion. None while nobody asks.
        self.changed: dict[Source, None] | None = None
        self.unasked: list[Source] = []  # those that have started while there is `audio.occlusion`
        self.loops_started: set[object] = set()  # the sounds of this tick's new components
        self._shared, self._engine, self._faults = shared, shared.engine, shared.faults
        self._world, self._space, self._launcher = world, space, shared.engine.launcher
        self._scale = ffi.new("ssa_point *", space.to_engine((1, 1, 1)))
        self._by_compartment = Index[Source]()
        self._felt_anywhere: dict[Source, None] = {}
        self._loops: dict[Source, None] = {}  # with no component to stop them
        self._ended: deque[Voice] = deque()  # any thread may add to it
        self._at_end = (self._ended.append,)
        self._placed = bool(shared.listener_pose)  # until there is a listener, nothing is
        self._world_revision = 0

    # ---- Voices ----

    def start(self, source: Source, sound: Sound, options: Options) -> Voice:
        """Plays a sound from a source. `options` are in the game's units. Needs a tick."""
        self.check(options)
        self._launch(source, sound, options)
        self.add(source)
        return source.voice

    def check(self, options: Options) -> None:
        """Checks the options that a game has given, and puts them in metres."""
        if options:
            check_options(self._space.in_metres(options), self._launcher.random.uniform)

    def start_one_shot(self, source: Source, sound: Sound, options: Options) -> Voice:
        """Plays a sound that has no component. If it loops, it stops when its entity goes.

        Call `tidy` first, and `check` for options that come from the game.
        """
        voice = self._launch(source, sound, options)
        if voice.id:
            self.add(source)
            voice.endings += self._at_end
            if voice.loops:
                self._loops[source] = None
        return voice

    def tidy(self) -> None:
        """Lets go of the one-shots that have ended."""
        self._launcher.run_endings()
        while self._ended:
            if source := self.by_voice.get(self._ended.popleft()):
                self.remove(source)

    def _launch(self, source: Source, sound: Sound, options: Options) -> Voice:
        # A last sound is often played on an entity whose deletion is pending, so that counts too.
        source.row = row = self._world.entities.get(source.entity, NO_ROW)  # type: ignore[arg-type]
        source.parameters = options.get("parameters")
        if Parameters in row:
            options["parameters"] = row[Parameters] | dict(source.parameters or ())
        if point := options.get("position") or self._point(source):  # a hit's is known by now
            options["position"] = point
        if (
            self.contacts.touched
            and source.feel
            and (touch := source.feel(self.contacts, source.entity))
        ):
            options["touch"] = source.touch = touch
        source.pressure = self._pressure(source)
        if source.pressure != 1 and "pressure" not in options:
            options["pressure"] = source.pressure
        # The engine would take only a voice with a position to be in the air.
        defaults = (
            None if source.airborne == bool(point) else _IN_AIR if source.airborne else _IN_SUIT
        )
        launcher = self._launcher
        opened = sound if type(sound) is Clip else launcher.open(sound, options, defaults)
        voice = source.voice = launcher.start(sound, opened, options, defaults)
        voice.entity = source.entity
        if self._shared.occlusion is not None:
            self.unasked.append(source)
        if self._space.units_assumed and point:
            self.check_units(voice, point)
        return voice

    def add(self, source: Source) -> None:
        """Starts to follow a source that has its voice and row."""
        self.by_entity.setdefault(source.entity, {})[source] = None
        self.by_voice[source.voice] = source
        if self.changed is not None:
            self.changed[source] = None
        if source.compartment is not None:
            self._by_compartment.put(source, source.compartment)
        if source.felt_anywhere:
            self._felt_anywhere[source] = None
        if source.follows:
            entity, row = source.entity, source.row
            if entity in self.stand_ins:
                entity, row = self.holder(entity, row, self._space.kind)
            self.tracker.put(source, entity, row, source.voice.id)  # type: ignore[arg-type]

    def remove(self, source: Source) -> None:
        """Leaves a source's voice to itself."""
        if self.by_voice.pop(source.voice, None) is None:
            return
        del (sources := self.by_entity[source.entity])[source]
        if not sources:
            del self.by_entity[source.entity]
        if self.changed is not None:
            self.changed[source] = None
        if source.compartment is not None:
            self._by_compartment.put(source, None)
        if source.felt_anywhere:
            del self._felt_anywhere[source]
        if self._loops:
            self._loops.pop(source, None)
        self.tracker.discard(source)

    def stop(self, source: Source, fade: float) -> None:
        self.remove(source)
        source.voice.stop(fade)

    def hand_over(self, source: Source, entity: int) -> None:
        """Moves a sound to another entity, with no break."""
        self.remove(source)
        source.entity = source.voice.entity = entity
        source.row = self._world.row(entity)
        self.add(source)
        self.refresh(entity)
        self.set_parameters({entity: dict(source.row.get(Parameters, ()))})

    def row_followed_by(self, voice: Voice) -> Row | None:
        """Returns the row in which a voice looks for its position, if it follows an entity."""
        source = self.by_voice.get(voice)
        if not (source and source.follows):
            return None
        return self.holder(source.entity, source.row, self._space.kind)[1]

    def point_of(self, source: Source) -> Point | None:
        """Returns a source's point in the game's units, if it has one that can be read."""
        return self.read(source.entity, source.row) if source.follows else source.point

    def read(self, entity: int | None, row: Row) -> Point | None:
        """Returns an entity's point in the game's units, if it has one that can be read."""
        kind = self._space.kind
        try:
            return self._space.read(
                (row if kind in row else self.holder(entity, row, kind)[1])[kind]
            )
        except (KeyError, ValueError):  # the tracker reports a bad one
            return None

    def holder(self, entity: Any, row: Row, kind: type) -> tuple[Any, Row]:
        """Returns an entity and its row or, for a Group with no `kind`, its stand-in and that's."""
        if kind not in row and entity in self.stand_ins:
            entity = self.stand_ins[entity]
            return entity, self._world.entities.get(entity, NO_ROW)
        return entity, row

    def check_units(self, voice: Voice, point: Point) -> None:
        """Warns, once, if a 2D game's pixels seem to have been taken for metres."""
        pose, reach = self._shared.listener_pose, DEFAULT_FALLOFF["max_distance"]
        distance = math.dist(point, pose[0]) if pose and pose[3] else 0
        if not reach < distance < FAR / 2 or "max_distance" in voice.options:
            return
        if voice.silence == OUT_OF_EARSHOT or ((status := voice.status) and not status.falloff):
            self._space.units_assumed = False
            cause = (
                f"a sound {distance:.0f} units from the listener is out of earshot, as units are "
                "taken for metres. Give install a units_per_meter: 32 or so for pixels, or else 1"
            )
            self._faults.report(voice.entity, self._space.kind, cause)

    def note_change(self, source: Source) -> None:
        """Has a source read again, when ways are next found."""
        if self.changed is not None:
            self.changed[source] = None

    def close(self) -> None:
        """Fades the loops that have no component. Other one-shots play out where they are."""
        for source in self._loops:
            source.voice.stop(FADE)

    # ---- What systems say ----

    def set_parameters(self, values: Mapping[int, dict[str, Value]]) -> None:
        """Gives each entity's sounds its new values, which must not be changed afterwards."""
        if banks := self._engine.banks:
            by_entity = self.by_entity
            banks.set_voice_parameters(
                [
                    (source.voice, own | source.parameters if source.parameters else own)
                    for entity, own in values.items()
                    for source in by_entity.get(entity, ())
                ]
            )

    def set_pressures(self, changes: Mapping[int | None, float | None]) -> None:
        """Takes new pressures by compartment, with None for one that has gone."""
        for compartment, pressure in changes.items():
            if pressure == self.pressures.get(compartment):
                continue
            if pressure is None:
                del self.pressures[compartment]
            else:
                self.pressures[compartment] = pressure
            if compartment is None:
                rooms = self.pressures.keys() - {None}
                sources = [s for s in self.by_voice.values() if s.compartment not in rooms]
            else:
                sources = list(self._by_compartment.under(compartment))
            for source in sources:
                self._give_air(source)

    def set_contacts(self, contacts: Contacts) -> None:
        """Takes this tick's touches."""
        before, self.contacts = self.contacts, contacts
        for entity in before.touched.keys() | contacts.touched.keys():
            self.refresh(entity)
        for source in self._felt_anywhere if before.touched or contacts.touched else ():
            self._feel(source)

    def set_stand_in(self, group: int, part: int | None) -> None:
        """Takes the Part whose position and compartment a Group has, if it lacks its own."""
        if part == self.stand_ins.get(group):
            return
        if part is None:
            del self.stand_ins[group]
        else:
            self.stand_ins[group] = part
        if group in self.by_entity:
            self.follow_again(group)
            self.refresh(group)

    def follow_again(self, group: int) -> None:
        """Has a Group's sounds follow its own position if it has one, and else its stand-in's."""
        for source in self.by_entity.get(group, ()):
            self.add(source)

    def refresh(self, entity: int | None) -> None:
        """Brings the pressure and the touch of an entity's sounds up to date."""
        for source in self.by_entity.get(entity, ()):
            self._give_air(source)
            self._feel(source)

    # ---- Positions ----

    def move(self) -> None:
        """Gives the engine every position, in one call. This is the last step of a tick."""
        self.loops_started.clear()
        if self._ended:
            self.tidy()
        if self._world_revision != self._world.revision:
            self._world_revision = self._world.revision
            for source in list(self._loops):
                if source.entity is not None and self._world.row(source.entity) is not source.row:
                    self.stop(source, FADE)
        if not self._placed and self._shared.listener_pose:
            self._placed = True
            for source in self.by_voice.values():
                if point := self._point(source):
                    source.voice.position = point
        if self._placed and self.tracker.followed:
            control, ids = self._engine.control, self.tracker.numbers
            try:
                self.points = self.tracker.read(check=False)  # the core does, and sooner
                move_upright(control, ids, self.points, self._scale)
            except ValueError:
                self.points = self.tracker.read()
                move_upright(control, ids, self.points, self._scale)
            if self._engine.banks:
                self._engine.banks.measure_distances()

    def _point(self, source: Source) -> Any:
        point, space = source.point, self._space
        if source.follows:
            entity, row = source.entity, source.row
            if space.kind not in row:
                entity, row = self.holder(entity, row, space.kind)
            try:
                point = space.read(row[space.kind]) if space.kind in row else None
            except ValueError as error:
                self._faults.report(entity, space.kind, error)
                return FAR, 0, 0  # out of earshot until the position is mended
        return space.to_engine(point) if point and self._shared.listener_pose else None

    # ---- Air and touch ----

    def _pressure(self, source: Source) -> float:
        """Returns the pressure at a source, and brings its compartment up to date."""
        if not source.airborne:
            return 1
        if (
            Inside in source.row
            or source.compartment is not None
            or source.entity in self.stand_ins
        ):
            entity, row = self.holder(source.entity, source.row, Inside)
            if Inside in row or self._world.row(
                source.entity
            ):  # a Group that has gone has no Parts
                source.compartment = self._faults.entity(entity, row.get(Inside), "compartment")
        if source.compartment is None and not (source.follows or source.point):
            return 1  # it is wherever the listener is
        return self.pressures.get(source.compartment, self.pressures[None])

    def _give_air(self, source: Source) -> None:
        compartment, pressure = source.compartment, self._pressure(source)
        if source.compartment != compartment:
            self._by_compartment.put(source, source.compartment)
            self.note_change(source)
        if pressure != source.pressure:
            source.pressure = pressure
            source.voice.set_pressure(pressure)

    def _feel(self, source: Source) -> None:
        if source.feel and (touch := source.feel(self.contacts, source.entity)) != source.touch:
            source.touch = touch
            source.voice.set_touch(touch)
