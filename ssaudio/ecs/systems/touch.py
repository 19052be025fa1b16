"""Works out what the player touches, and which Part stands in for each Group."""

from collections.abc import Iterable, Set

import numpy as np
from numpy.typing import NDArray

from ssaudio.ecs.components import AudioMaterial, Hands, Joint, Part, Proximity, Reactor
from ssaudio.ecs.ship.hierarchy import Contacts, Structure
from ssaudio.ecs.space import distances
from ssaudio.ecs.stage import System
from ssaudio.ecs.watch.positions import PositionTracker
from ssaudio.ecs.watch.world import ComponentTable, Watch

PROXIMITY_METRES = 1.0
_UNPLACED, _UNKNOWN = -1, -2  # in place of a Group's nearest Part


class TouchSystem(System):
    """Reads the Parts, Joints, Hands and Proximity, and tells the sources what is touched."""

    def setup(self) -> None:
        stage = self.stage
        self._parts = ComponentTable(stage.world, Part)
        self._joints = ComponentTable(stage.world, Joint)
        self._reactors = ComponentTable(stage.world, Reactor)
        self._structure = Structure(self._mass_of)
        self._new_joints: dict[int, tuple[int | None, int | None]] = {}  # read, but not yet built
        self._new_joints_at: dict[int | None, set[int]] = {}  # by their ends
        self._placed: Watch | None = None  # for Groups that gain or lose a position of their own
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
        for entity in entities if self._parts.has_news() or self._parts.written else ():
            row = stage.world.entities.get(entity)  # type: ignore[arg-type]
            unplaced = row is not None and stage.space.kind not in row
            if unplaced and entity not in stage.sources.stand_ins:
                self._stepped = False
        if not self._stepped:
            self.step()

    def joints_near(self, part: int) -> list[int]:
        """Returns the entities that may hold a Joint to a Part, even one made since the tick."""
        self._read_joints()
        return sorted({*self._structure.joints_of(part), *self._new_joints_at.get(part, ())})

    def step(self) -> None:
        stage, structure, self._stepped = self.stage, self._structure, True
        self._read_structure()
        if not structure.parts and self._state is None:
            return

        if structure.groups:
            self._follow_groups()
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

        state = grabbed, sorted(near), structure.revision
        if self._reactors.changes() or state != self._state:
            self._state = state
            reactors = list(self._reactors.components)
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
        self._read_joints()
        if self._new_joints:
            for joint, (a, b) in self._new_joints.items():
                if a is None or b is None:
                    structure.cut(joint)
                else:
                    structure.join(joint, a, b)
            self._new_joints, self._new_joints_at = {}, {}
        structure.settle()
        if structure.has_had_ties:
            for entity, _, _ in self._materials.changes():
                structure.weigh_again(entity)

    def _read_joints(self) -> None:
        faults = self.stage.faults
        for entity, _, joint in self._joints.changes():
            ends = faults.entity(entity, joint, "a"), faults.entity(entity, joint, "b")
            self._new_joints[entity] = ends
            for end in ends:
                self._new_joints_at.setdefault(end, set()).add(entity)

    def _follow_groups(self) -> None:
        stage, groups = self.stage, self._structure.groups
        self._placed = self._placed or Watch(stage.world, stage.space.kind, groups)
        for group in groups.keys() & self._placed.take():
            stage.sources.follow_again(group)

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
    """Finds each Group's Part nearest the listener, for all Groups at once.

    Each Group has a number from 1 up, which is the label of the Parts on its largest side.
    """

    def __init__(self, structure: Structure, spheres: PositionTracker[int]) -> None:
        self._structure, self._spheres = structure, spheres
        self._numbers: dict[int, int] = {}
        self._groups = [0]  # by number, as are the next two
        self._sides: list[Set[int]] = [set()]
        self._nearest: NDArray[np.int64] = np.zeros(1, np.int64)
        self._unused: list[int] = []  # the numbers of Groups that have gone

    def changes(self, distance: NDArray[np.float64]) -> list[tuple[int, int | None]]:
        """Returns (group, part) wherever it may be new. `distance` is by the tracker's slots."""
        gone = self._relabel() if self._structure.changed_groups else []
        if not self._numbers:
            return gone
        labels, least = np.array(self._spheres.labels), np.full(len(self._groups), np.inf)
        np.minimum.at(least, labels, distance)
        slots = (distance == least.take(labels)).nonzero()[0]
        nearest = np.full(len(least), _UNPLACED)
        nearest[labels.take(slots)] = np.array(self._spheres.entities).take(slots)
        moved = (nearest != self._nearest).nonzero()[0]
        self._nearest = nearest
        return gone + [
            (self._groups[number], min(self._sides[number]) if part == _UNPLACED else part)
            for number, part in zip(moved.tolist(), nearest.take(moved).tolist(), strict=True)
            if self._sides[number]
        ]

    def _relabel(self) -> list[tuple[int, int | None]]:
        """Labels the Parts of the Groups that have changed. Returns those that have gone."""
        structure, label = self._structure, self._spheres.label
        changed, structure.changed_groups = structure.changed_groups, set()
        gone: list[tuple[int, int | None]] = []
        for group in changed & self._numbers.keys():
            number = self._numbers.pop(group)
            for part in self._sides[number]:
                label(part, 0)
            self._sides[number] = set()
            self._unused.append(number)
            gone += [] if group in structure.groups else [(group, None)]
        changed &= structure.groups.keys()
        if (more := len(changed) - len(self._unused)) > 0:
            self._unused += range(len(self._groups), len(self._groups) + more)
            self._groups += [0] * more
            self._sides += [set()] * more
            self._nearest = np.resize(self._nearest, len(self._groups))
        for group in changed:
            number = self._numbers[group] = self._unused.pop()
            self._groups[number], self._sides[number] = group, structure.side(group)
            self._nearest[number] = _UNKNOWN
            for part in self._sides[number]:
                label(part, number)
        return gone
