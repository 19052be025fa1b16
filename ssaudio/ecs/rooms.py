"""Turns a scene's Doors and Compartments into the numbered rooms and arrays of a search."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from ssaudio.ecs.components import Compartment, Door
from ssaudio.ecs.shared import Shared
from ssaudio.ecs.ship.doors import VACUUM, Doors, Floats
from ssaudio.ecs.space import Space
from ssaudio.ecs.watch.positions import PositionTracker
from ssaudio.ecs.watch.world import World
from ssaudio.native import limits

OUTSIDE = 0
"""The room of whatever is in no compartment, or in one that no Door names."""

_SHORTEST_DECAY, _LONGEST_DECAY = limits("decay")
_SUDDEN = 0.1  # nepers that a room's air may take or give back in one tick; about 1 dB


class Rooms:
    """Knows which compartments are walled and which ring, and keeps the search up to date."""

    doors: Doors

    def __init__(self, shared: Shared, world: World, space: Space) -> None:
        self.in_use = False  # whether there is any Door or decay
        self.edited = False  # since the last survey
        self.revision = 0  # counts the times that rooms or doors have been numbered afresh
        self.upheavals = 0  # counts that, the listener's changes of room, and sudden ones of air
        self.numbers: dict[int | None, int] = {}  # the room of each walled compartment
        self.door_entities: list[int] = []  # by number
        self.decays: dict[int, float] = {}  # by compartment
        self.ringing: dict[int, int] = {}  # numbers those, from 0
        self.thin_where_it_rings: Floats = np.zeros(0)  # the loss to the air in each of those
        self._most_gains: list[list[float]] = []  # by room, if asked for since the last survey
        self._shared, self._world, self._space, self._faults = shared, world, space, shared.faults
        self._compartments: set[int] = set()
        self._ends: dict[int, tuple[int | None, int | None]] = {}  # by door, as is the next
        self._opens: dict[int, float] = {}
        self._tracker = PositionTracker[int](world, space, shared.faults)
        self._numbered_at: int | None = None  # the tracker's revision; None if that is not enough
        self._places: bytes | None = None  # the doors' points as they were last read
        self._surveyed: object = None
        self._air_for: object = None
        self._pressures = self._thin = np.zeros(0)  # of the rooms, and then of those that ring
        self._new_air: set[int | None] = set()  # the compartments, since the last survey

    def set_door(self, entity: int, door: Door | None) -> None:
        """Takes a Door that is new or written, or with None one that has gone."""
        before = self._ends.get(entity)
        if door is None:
            del self._ends[entity], self._opens[entity]
            self._tracker.discard(entity)
        else:
            faults = self._faults
            self._ends[entity] = faults.entity(entity, door, "a"), faults.entity(entity, door, "b")
            given = faults.number(entity, door, "open")
            share = self._opens.get(entity, 1) if given is None else min(max(given, 0), 1)
            self._opens[entity] = share
            self._tracker.put(entity, entity, self._world.row(entity), share)
        self._edit(renumber=before != self._ends.get(entity))

    def set_compartment(self, entity: int, compartment: Compartment | None) -> None:
        """Takes a Compartment that is new or written, or with None one that has gone."""
        before = entity in self._compartments, self.decays.get(entity)
        (self._compartments.discard if compartment is None else self._compartments.add)(entity)
        if compartment is None or (decay := self._decay(entity, compartment)) is None:
            self.decays.pop(entity, None)
        else:
            self.decays[entity] = decay
        self._edit(renumber=before != (compartment is not None, self.decays.get(entity)))

    def note_pressures(self, compartments: Iterable[int | None]) -> None:
        """Has the next survey read the pressure of these again. None is the outside."""
        if self.revision:
            self._new_air.update(c for c in compartments if c in self.numbers or c in self.ringing)
            self.edited = True

    def survey(
        self, origin: Floats, compartment: int | None, pressures: Mapping[int | None, float]
    ) -> None:
        """Finds the ways to the doors from a listener at `origin`, in the engine's metres."""
        points = self._tracker.read()
        places, state = points.tobytes(), (origin.tobytes(), compartment, self._tracker.revision)
        if places != self._places:
            self._places, self._points = places, np.array(self._space.to_engine(points))
        elif state == self._surveyed and not self.edited:
            return
        self._surveyed = state
        if self._numbered_at != self._tracker.revision:
            self._number()
        if self._new_air or self._air_for != (self.revision, compartment):
            self._weigh_air(compartment, pressures)
        room = self.numbers.get(compartment, OUTSIDE)
        self.doors.survey(self._points, np.array(self._tracker.numbers), self._air, origin, room)
        self.edited, self._most_gains = False, []

    def most_gains(self, compartment: int | None) -> list[float]:
        """Returns `Doors.most_gains` for one compartment."""
        self._most_gains = self._most_gains or self.doors.most_gains().T.tolist()
        return self._most_gains[self.numbers.get(compartment, OUTSIDE)]

    def _weigh_air(self, own: int | None, pressures: Mapping[int | None, float]) -> None:
        """Works out the loss in each room, and each that rings, for a listener in `own`."""
        while self._new_air:
            compartment = self._new_air.pop()
            if compartment in self.numbers:
                pressure = pressures.get(compartment, pressures[None])
                self._pressures[self.numbers[compartment]] = pressure
            if compartment in self.ringing:
                pressure = pressures.get(compartment, 1)
                self._pressures[len(self.numbers) + self.ringing[compartment]] = pressure
        thin = _thinness(self._pressures, pressures.get(own, pressures[None]))
        self._air, self.thin_where_it_rings = thin[: len(self.numbers)], thin[len(self.numbers) :]
        if own in self.ringing:  # the air bus sees to the listener's own air
            self.thin_where_it_rings[self.ringing[own]] = 0
        if self._air_for != (self.revision, own) or abs(thin - self._thin).max() > _SUDDEN:
            self.upheavals += 1
        self._air_for, self._thin = (self.revision, own), thin

    def _edit(self, renumber: bool) -> None:
        self.in_use, self.edited = bool(self._ends or self.decays), True
        if renumber:
            self._numbered_at = None

    def _decay(self, entity: int, compartment: Compartment) -> float | None:
        if compartment.decay is None:
            return None
        decay = self._faults.number(entity, compartment, "decay")
        if decay and not _SHORTEST_DECAY <= decay <= _LONGEST_DECAY:
            cause = f"decay must be from {_SHORTEST_DECAY:g} to {_LONGEST_DECAY:g} s"
            self._faults.report(entity, Compartment, f"{cause} (got {decay!r})")
        return min(max(decay, _SHORTEST_DECAY), _LONGEST_DECAY) if decay and decay > 0 else None

    def _number(self) -> None:
        self._numbered_at = self._tracker.revision
        self.revision += 1
        self.numbers = {None: OUTSIDE}
        numbers = self.numbers
        for entity, ends in self._ends.items():
            faults = []
            if self._space.kind not in self._world.row(entity):
                faults.append("it has no position, so no sound passes through it")
            for name, end in zip("ab", ends, strict=True):
                if end in self._compartments:
                    numbers.setdefault(end, len(numbers))
                elif end is not None:
                    faults.append(f"{name} names no Compartment, and is taken for the outside")
            if faults:
                self._faults.report(entity, Door, "; ".join(faults))
        self.ringing = {compartment: number for number, compartment in enumerate(self.decays)}
        self._pressures, self._new_air = (
            np.ones(len(numbers) + len(self.decays)),
            {*numbers, *self.decays},
        )
        self.door_entities = list(self._tracker.keys)
        sides = [numbers.get(end, OUTSIDE) for e in self.door_entities for end in self._ends[e]]
        wall = self._shared.engine.mix.occlusion_db * math.log(10) / 20
        self.doors = Doors(np.array(sides, np.intp).reshape(-1, 2), len(numbers), wall)


def _thinness(pressures: Floats, own: float) -> Floats:
    """Returns the loss in air of each pressure, beyond what the listener's `own` takes anyway."""
    gains = np.sin(pressures * (math.pi / 2)) / max(math.sin(own * math.pi / 2), 1e-9)
    return np.where(gains > 0, -np.log(np.minimum(np.maximum(gains, 1e-9), 1)), VACUUM)
