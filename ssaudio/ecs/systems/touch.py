"""Works out what the player touches, and which Part stands in for each Group."""

from collections.abc import Iterable
from itertools import accumulate, chain

import numpy as np
from numpy.typing import NDArray

from ssaudio.ecs.components import AudioMaterial, Hands, Joint, Part, Proximity, Reactor
from ssaudio.ecs.ship.hierarchy import Contacts, Structure
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.positions import PositionTracker, distances
from ssaudio.ecs.watch.world import ComponentTable

PROXIMITY_METRES = 1.0


class TouchSystem(System):
    """Reads the Parts, Joints, Hands and Proximity, and tells the sources what is touched."""

    def setup(self) -> None:
        stage = self.stage
        self._parts = ComponentTable(stage.world, Part)
        self._joints = ComponentTable(stage.world, Joint)
        self._structure = Structure(self._mass_of)
        self._spheres = PositionTracker[int](stage.world, stage.space, stage.faults)
        self._groups = _Groups(self._structure, self._spheres)
        self._materials = ComponentTable(stage.world, AudioMaterial)  # read once mass matters
        self._state: object = None
        self._stepped = False

    def catch_up(self, entities: Iterable[int | None]) -> None:
        """Steps now if a sound between ticks cannot go by the last tick's touches.

        That is before a scene's first tick, and for a Group that may have been made since.
        """
        stage = self.stage
        for entity in entities:
            row = stage.world.entities.get(entity)  # type: ignore[arg-type]
            unplaced = row is not None and stage.space.kind not in row
            if unplaced and entity not in stage.sources.stand_ins and self._parts.stale:
                self._stepped = False
        if not self._stepped:
            self.step()

    def joints_near(self, part: int) -> list[int]:
        """Returns the entities that may hold a Joint to a Part, even one made since the tick."""
        return sorted(self._structure.joints_of(part) | self._joints.unreported())

    def step(self) -> None:
        stage, structure, self._stepped = self.stage, self._structure, True
        self._read_structure()
        if not structure.parts and self._state is None:
            return

        near: list[int] = []
        reach = self._reach()
        if reach is not None or structure.groups or stage.sources.stand_ins:
            distance = distances(self._spheres.read(), stage.listener.point)
            for group, part in self._groups.changes(distance):
                stage.sources.set_stand_in(group, part)
            if reach is not None:
                slots = np.flatnonzero(distance - np.array(self._spheres.numbers) <= reach)
                near = [self._spheres.keys[slot] for slot in slots.tolist()]
        hands = stage.listener.row.get(Hands)
        held = (
            stage.faults.entity(stage.listener.entity, hands, hand) for hand in ("left", "right")
        )
        grabbed = [part for part in held if part is not None and part in structure.parts]

        state = grabbed, near, structure.revision, stage.world.revision
        if state != self._state:
            self._state = state
            reactors = list(stage.world.having(Reactor))
            stage.sources.set_contacts(Contacts(structure, grabbed, near, reactors))

    def _read_structure(self) -> None:
        faults, structure = self.stage.faults, self._structure
        for entity, _, part in self._parts.changes():
            if part is None:
                structure.remove_part(entity)
                self._spheres.discard(entity)
            else:
                structure.add_part(entity, faults.entity(entity, part, "group"))
                radius = part.radius and faults.number(entity, part, "radius")
                self._spheres.put(entity, entity, self.stage.world.row(entity), radius or 0)
        for entity, _, joint in self._joints.changes():
            a, b = faults.entity(entity, joint, "a"), faults.entity(entity, joint, "b")
            if a is None or b is None:
                structure.cut(entity)
            else:
                structure.join(entity, a, b)
        if structure.has_had_ties:
            for entity, _, _ in self._materials.changes():
                structure.weigh_again(entity)

    def _reach(self) -> float | None:
        stage = self.stage
        if (proximity := stage.listener.row.get(Proximity)) is None:
            return None
        if proximity.radius is None:
            return PROXIMITY_METRES * stage.space.units_per_meter
        return stage.faults.number(stage.listener.entity, proximity, "radius")

    def _mass_of(self, part: int) -> float:
        material = self.stage.world.row(part).get(AudioMaterial)
        return (material and self.stage.faults.number(part, material, "mass")) or 0


class _Groups:
    """Finds each Group's Part nearest the listener, for all Groups at once."""

    def __init__(self, structure: Structure, spheres: PositionTracker[int]) -> None:
        self._structure, self._spheres = structure, spheres
        self._revisions = (-1, -1)
        self._groups: list[int] = []
        self._nearest: NDArray[np.int64] = np.zeros(0, np.int64)

    def changes(self, distance: NDArray[np.float64]) -> list[tuple[int, int | None]]:
        """Returns (group, part) wherever it may be new. `distance` is by the tracker's slots."""
        changes: list[tuple[int, int | None]] = []
        revisions = self._structure.revision, self._spheres.revision
        if revisions != self._revisions:
            self._revisions = revisions
            changes = [(g, None) for g in self._groups if g not in self._structure.groups]
            self._lay_out()
        if not self._groups:
            return changes
        # Positive floats sort as their bits do, so one minimum finds the distance and its index.
        bits = np.append(distance, np.inf).astype(np.float32).view(np.int32)[self._slots]
        keys = bits.astype(np.int64) << 32 | self._indices
        nearest = np.minimum.reduceat(keys, self._starts) & 0xFFFFFFFF
        moved = np.flatnonzero(nearest != self._nearest)
        self._nearest = nearest
        pairs = zip(moved.tolist(), nearest[moved].tolist(), strict=True)
        return changes + [(self._groups[group], self._parts[index]) for group, index in pairs]

    def _lay_out(self) -> None:
        """Puts the Parts of every Group's largest side end to end."""
        self._groups = list(self._structure.groups)
        sides = [self._structure.side(group) for group in self._groups]
        slots = self._spheres.slots
        self._parts = list(chain.from_iterable(sides))
        self._slots = np.array([slots.get(part, -1) for part in self._parts], np.intp)
        self._indices = np.arange(len(self._parts))
        self._starts = np.array([0, *accumulate(map(len, sides))][:-1])
        self._nearest = np.full(len(sides), -1)
