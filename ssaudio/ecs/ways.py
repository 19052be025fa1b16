"""Tells the engine the way that each of a scene's sounds takes, and which rooms can be heard.

Sources and reverbs are the columns of one table, so that a tick is a few steps over whole arrays.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssaudio.ecs.listener import ListenerState
from ssaudio.ecs.rooms import OUTSIDE, Rooms
from ssaudio.ecs.shared import Shared
from ssaudio.ecs.ship.doors import VACUUM, Floats, Indices, norms
from ssaudio.ecs.ship.ways import find_ways
from ssaudio.ecs.sources import Source, Sources
from ssaudio.ecs.space import FAR, Space
from ssaudio.ecs.walls import Walls
from ssaudio.ecs.watch.world import World
from ssaudio.engine.voice import Voice
from ssaudio.engine.ways import REVERB, WAY, set_reverbs, set_ways
from ssaudio.native import lib, limits

_EVERYWHERE = -1  # the room of a source that is in none: it is always the listener's
_WAY_FIELDS = list(WAY.names or ())
_MOST_WALLS = limits("occlusion")[1]
_WIDE_WITHIN = 3.0  # metres from its door, over which what fills a room narrows to a point
_IN_EVERY_TICK, _TURNS = 64, 8  # so many of the least lossy ways are found; the rest take turns
_HORIZON = 1e6  # metres to the point that gives a direction, so that it holds as the listener moves


class Passage(NamedTuple):
    """Describes one sound's way, for `explain`."""

    doors: list[int]  # their entities, from the source to the listener
    blocked: str | None  # why it carries nothing
    rings: bool  # whether the reverb of its room can be heard


class _Columns:
    """Holds what is known of each source or reverb. Points are in the engine's metres."""

    def __init__(self, count: int) -> None:
        self.ids = np.zeros(count)  # of the voices; 0 for a reverb
        self.points = np.zeros((3, count))
        self.placed = np.zeros(count)  # 1, or 0 for one that fills its room
        self.rooms = np.zeros(count, np.intp)
        self.reverbs = np.zeros(count, np.uint32)
        self.occlusion = np.zeros(count)  # the game's
        self.loss = np.zeros(count)  # on its way, when that was last found

    def resized(self, count: int) -> "_Columns":
        new, kept = _Columns(count), min(count, len(self.ids))
        for name, array in vars(self).items():
            getattr(new, name)[..., :kept] = array[..., :kept]
        return new


class Ways:
    """Works out ways and reverbs from the rooms, the walls and the sources' places.

    The table's columns are the reverbs, the sources that the tracker follows, and then the rest.
    """

    def __init__(
        self, shared: Shared, world: World, space: Space, listener: ListenerState, sources: Sources
    ) -> None:
        self.rooms = Rooms(shared, world, space)
        self.in_use = False  # whether the engine has any way or reverb of this scene's
        self._shared, self._control = shared, shared.engine.control
        self._space, self._listener, self._sources = space, listener, sources
        self._walls = Walls(shared, sources)
        self._table = _Columns(0)
        self._unfollowed: list[Source] = []
        self._reverbs: dict[int | None, int] = {}  # the engine's number, by compartment
        self._ringing: dict[int, int] = {}  # the column, by compartment
        self._spots: dict[int, Floats] = {}  # where each that rings and has no door was last heard
        self._numbered_at = self._turn = self._rest_from = 0
        self._sorted_at: object = None
        self._surveyed: object = None
        self._found_for: object = None

    def update(self) -> None:
        """Moves every source, and gives it its way."""
        self._walls.step()  # first, as the game's function may start a sound
        self._sources.move()
        if not self._shared.listener_pose:
            return
        self._survey()
        due = self._whose_turn(self._read_sources())
        self._send(self._table, due, len(self._ringing))
        self.in_use = self.rooms.in_use or self._walls.in_use
        if not self.in_use:
            self._sources.changed, self._table = None, _Columns(0)

    def start(self, voices: list[Voice]) -> None:
        """Gives their ways to one-shots that have just started, between ticks. Needs a batch."""
        new = [s for s in map(self._sources.by_voice.get, voices) if s and s.airborne]
        self._walls.ask_for_new()
        if not (new and self._shared.listener_pose):
            return
        self.in_use = True
        stale = self.rooms.edited or self._surveyed != self._state()
        if stale:
            self._survey()
        stale |= any(source.compartment in self._spots for source in new)
        first = len(self._ringing) if stale else 0
        table = self._table.resized(first).resized(first + len(new))
        for column, source in enumerate(new, first):
            self._read(table, column, source)
        self._send(table, np.arange(len(table.ids)), first)

    def close(self) -> None:
        """Takes the scene's reverbs away. A sound that plays out stays as muffled as it was."""
        self._set_reverbs(None)

    def passage(self, voice: Voice) -> Passage:
        """Describes a voice's way."""
        source = self._sources.by_voice.get(voice)
        if not (source and source.airborne and self.in_use):
            return Passage([], None, False)
        doors, table = self.rooms.doors, _Columns(1)
        self._read(table, 0, source)
        listed = self._shared.reverbs.get(self)
        rings = listed is not None and table.reverbs[0] in listed["reverb"]
        [node] = find_ways(doors, table.rooms, table.points - self._origin, table.placed).node
        if node == doors.nowhere:
            return Passage([], "no way through the doors leads from it to the listener", False)
        passed = [self.rooms.door_entities[door] for door in doors.passed(node)]
        if doors.thin[node] >= VACUUM:
            return Passage(passed, "its way crosses a vacuum", False)
        return Passage(passed, None, rings)

    # ---- The listener and the rooms ----

    def _state(self) -> tuple[Any, ...]:
        """Returns the listener's ear, its own point and its compartment, and the pressures."""
        listener, ear = self._listener, self._shared.listener_pose[0]
        hearing = next(reversed(self._shared.listeners), listener)
        if hearing is not listener:  # it is another world's, and in none of these compartments
            return ear, ear, None, self._sources.pressures
        # Ways run from its own point, and not from a camera's height above that.
        point = ear if listener.entity is None else self._space.to_engine(listener.point)
        return ear, point, listener.compartment, self._sources.pressures

    def _survey(self) -> None:
        self._surveyed = ear, point, self._compartment, pressures = self._state()
        self._origin, self._height = np.reshape(point, (3, 1)), ear[1] - point[1]
        self.rooms.survey(self._origin, self._compartment, pressures)
        if self._numbered_at != self.rooms.revision:
            self._numbered_at = self.rooms.revision
            self._lay_out_reverbs()

    def _lay_out_reverbs(self) -> None:
        """Starts the table afresh. A reverb fills its room or, with no door, comes from a spot."""
        decays, numbers = self.rooms.decays, self.rooms.numbers
        self._reverbs = {c: self._reverbs.get(c) or next(self._shared.serials) for c in decays}
        self._ringing = {compartment: column for column, compartment in enumerate(decays)}
        far = np.array([FAR, 0, 0])
        self._spots = {c: self._spots.get(c, far) for c in decays if c not in numbers}
        self._all_reverbs = np.zeros(len(decays), REVERB)
        self._all_reverbs["decay"] = list(decays.values())
        if not decays:
            self._set_reverbs(None)
        self._table = table = _Columns(len(decays))
        table.rooms[:] = [numbers.get(compartment, OUTSIDE) for compartment in decays]
        table.reverbs[:] = list(self._reverbs.values())
        table.placed[:] = table.rooms == OUTSIDE

    def _move_spots(self, table: _Columns, first: int) -> None:
        """Puts each reverb with no door at the listener, if in it, or else at its nearest sound."""
        by_number = {self._reverbs[compartment]: compartment for compartment in self._spots}
        inside = (table.rooms == OUTSIDE) & (table.reverbs > 0) & (table.placed > 0)
        columns = np.flatnonzero(inside[first:]) + first
        columns = columns[norms(table.points[:, columns] - self._origin).argsort()]
        numbers, nearest = np.unique(table.reverbs[columns], return_index=True)
        points = table.points[:, columns[nearest]].T
        self._spots.update(zip(map(by_number.__getitem__, numbers.tolist()), points, strict=True))
        if self._compartment in self._spots:
            self._spots[self._compartment] = self._origin[:, 0]
        table.points[:, [self._ringing[c] for c in self._spots]] = np.transpose(
            list(self._spots.values())
        )

    # ---- The sources ----

    def _read_sources(self) -> NDArray[np.bool_]:
        """Brings the table up to date, and returns which columns have had to be read."""
        sources, tracker, first = self._sources, self._sources.tracker, len(self._ringing)
        changed, sources.changed = sources.changed or set(), set()
        if self._sorted_at != (sorted_at := (sources.revision, tracker.revision)):
            self._sorted_at = sorted_at
            rest = [source for source in sources.by_voice.values() if source not in tracker.slots]
            self._unfollowed = [source for source in rest if source.airborne]
        rest_from = first + len(tracker.keys)
        ids = np.zeros(rest_from + len(self._unfollowed))
        ids[first:rest_from] = tracker.numbers
        ids[rest_from:] = [0 if s in changed else s.voice.id for s in self._unfollowed]
        if len(ids) != len(self._table.ids):
            self._table = self._table.resized(len(ids))
        table = self._table
        fresh: NDArray[np.bool_] = table.ids != ids
        fresh[[first + tracker.slots[s] for s in changed if s in tracker.slots]] = True
        # One that has lost or gained a position may be in the very column that it had.
        if self._rest_from != rest_from:
            fresh[min(self._rest_from, rest_from) : max(self._rest_from, rest_from)] = True
            self._rest_from = rest_from
        for column in (fresh[first:].nonzero()[0] + first).tolist():
            if column < rest_from:
                self._read(table, column, tracker.keys[column - first], is_followed=True)
            else:
                self._read(table, column, self._unfollowed[column - rest_from])
        if tracker.keys:
            table.points[:, first:rest_from] = sources.places.T
        return fresh

    def _read(
        self, table: _Columns, column: int, source: Source, is_followed: bool = False
    ) -> None:
        table.ids[column], table.occlusion[column] = source.voice.id, source.occlusion
        table.rooms[column] = self.rooms.numbers.get(source.compartment, OUTSIDE)
        table.reverbs[column] = self._reverbs.get(source.compartment, 0)
        table.placed[column] = 1
        if is_followed:
            return
        if point := self._sources.point_of(source):
            table.points[:, column] = self._space.to_engine(point)
        elif point := source.voice.position:  # it stays where it last had one
            table.points[:, column] = point
        else:
            table.placed[column] = 0
            if source.compartment is None and not source.follows:
                table.rooms[column] = _EVERYWHERE

    def _whose_turn(self, due: NDArray[np.bool_]) -> Indices:
        """Returns the columns whose way is to be found now, with those that are `due` anyway."""
        found_for = self.rooms.revision, self._compartment, self._sources.pressures
        if self._found_for != found_for or len(due) <= _IN_EVERY_TICK:
            self._found_for = found_for
            return np.arange(len(due))
        self._turn += 1
        due[self._turn % _TURNS :: _TURNS] = True
        due[self._table.loss.argpartition(_IN_EVERY_TICK)[:_IN_EVERY_TICK]] = True
        return due.nonzero()[0]

    # ---- The ways ----

    def _send(self, table: _Columns, columns: Indices, first: int) -> None:
        """Finds the ways of these columns, and tells the engine. Those before `first` ring."""
        if first and self._spots:
            self._move_spots(table, first)
        ringing = int(columns.searchsorted(first))
        ways, loss = self._find(table, columns, ringing)
        table.loss[columns] = loss
        set_ways(self._control, table.ids.take(columns[ringing:]), ways[ringing:])
        if first:
            self._all_reverbs[_WAY_FIELDS][columns[:ringing]] = ways[:ringing]
            # Those that lose least on their way are listed. The engine runs the loudest of them.
            nearest = table.loss[:first].argsort()[: lib.SSA_MAX_REVERBS]
            self._set_reverbs(self._all_reverbs.take(nearest[table.loss.take(nearest) < VACUUM]))

    def _find(self, table: _Columns, columns: Indices, ringing: int) -> tuple[NDArray[Any], Floats]:
        """Returns each column's `WAY` and its loss. So many at the start are `ringing`."""
        doors, placed = self.rooms.doors, table.placed.take(columns)
        points = (table.points.take(columns, 1) - self._origin) * placed
        node, length, occlusion, thin, loss, direction = find_ways(
            doors, table.rooms.take(columns), points, placed
        )
        if ringing:
            thin[:ringing] += (own := self.rooms.thin_where_it_rings.take(columns[:ringing]))
            loss[:ringing] += own
            placed[:ringing] = 0
        spread = np.maximum(1 - length / _WIDE_WITHIN, 0) * (1 - placed)
        if self._height:
            direction *= length
            direction[1] -= self._height * (1 - spread)
            length = norms(direction)
            direction /= np.maximum(length, 1e-12)
        straight = node[ringing:] == doors.listener
        length[ringing:][straight] = 0  # it is heard from its own position
        loss[ringing:][straight] = np.inf  # and that way cannot change

        ways = np.zeros(len(columns), WAY)
        ways["toward"] = (direction * _HORIZON + self._origin).T
        ways["length"], ways["spread"] = np.minimum(length, FAR), spread
        ways["gain"] = np.exp(-np.minimum(thin, 200))  # which is 0 in 32 bits
        occlusion += table.occlusion.take(columns)
        ways["occlusion"] = np.minimum(np.maximum(occlusion, 0), _MOST_WALLS)
        ways["reverb"] = table.reverbs.take(columns)
        return ways, loss

    def _set_reverbs(self, reverbs: NDArray[Any] | None) -> None:
        """Gives the engine this scene's list, with those of any others that are ticking."""
        lists = self._shared.reverbs
        if reverbs is not None:
            lists[self] = reverbs
        elif lists.pop(self, None) is None:
            return
        if len(lists) != 1 or reverbs is None:
            reverbs = np.concatenate([np.zeros(0, REVERB), *reversed(lists.values())], dtype=REVERB)
        set_reverbs(self._control, reverbs[: lib.SSA_MAX_REVERBS])
