"""Tells the engine the way that each of a scene's sounds takes, and which rooms can be heard.

Sources and reverbs are the columns of one table, so that a tick is a few steps over whole arrays.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssaudio.ecs.components import Inside
from ssaudio.ecs.listener import ListenerState
from ssaudio.ecs.rooms import OUTSIDE, Rooms
from ssaudio.ecs.shared import Shared
from ssaudio.ecs.ship.doors import VACUUM, Floats, Indices, norms
from ssaudio.ecs.ship.ways import Found, find_ways
from ssaudio.ecs.sources import Source, Sources
from ssaudio.ecs.space import FAR, Space
from ssaudio.ecs.walls import Walls
from ssaudio.ecs.watch.world import Row, World
from ssaudio.engine.inspection import Passage
from ssaudio.engine.voice import Voice
from ssaudio.engine.ways import REVERB, WAY, WHOLE_WAY, set_reverbs, set_ways, ways_of
from ssaudio.native import lib, limits

_EVERYWHERE = -1  # the room of a source that is in none: it is always the listener's
_MOST_WALLS = limits("occlusion")[1]
_WIDE_WITHIN = 3.0  # metres from its door, over which what fills a room narrows to a point
_IN_EVERY_TICK, _TURNS = 64, 8  # so many of the least lossy ways are found; the rest take turns
_HORIZON = 1e6  # metres to the point that gives a direction, so that it holds as the listener moves

# The rows of the table. A reverb's id is 0, and the occlusion is the game's. The loss is that of
# the way last found. What fills its room is not placed. Points are in the engine's metres.
_ID, _ROOM, _REVERB, _OCCLUSION, _LOSS, _PLACED = range(6)
_POINT, _ROWS = slice(6, 9), 9


class Ways:
    """Works out ways and reverbs from the rooms, the walls and the sources' places.

    The table's first columns are the reverbs. A source that the tracker follows has its column for
    its label there.
    """

    def __init__(
        self, shared: Shared, world: World, space: Space, listener: ListenerState, sources: Sources
    ) -> None:
        self.rooms = Rooms(shared, world, space)
        self.in_use = False  # whether the engine has any way or reverb of this scene's
        self._shared, self._control = shared, shared.engine.control
        self._space, self._listener, self._sources = space, listener, sources
        self._walls = Walls(shared, sources)
        self._table = np.zeros((_ROWS, 0))  # with columns to spare
        self._columns: dict[Source, int] = {}
        self._listed: list[Source] = []  # in the order of their columns
        self._reverbs: dict[int | None, int] = {}  # the engine's number, by compartment
        self._spots: dict[int, Floats] = {}  # where each that rings and has no door was last heard
        self._numbered_at = self._upheavals = self._turn = 0
        self._surveyed: object = None
        self._reverbs_stale = False  # the engine's are from before the last survey
        self._started: dict[int, Source] = {}  # between ticks, and with no way yet; by voice

    def update(self) -> None:
        """Moves every source, and gives it its way."""
        self._walls.step()  # first, as the game's function may start a sound
        self._sources.move()
        self._started.clear()
        if not self._shared.listener_pose:
            return
        self._survey()
        fresh = self._read_sources()
        table = self._table[:, : len(self._reverbs) + len(self._listed)]
        self._move_spots(table)
        due = self._whose_turn(table, fresh)
        reverbs = due[: due.searchsorted(len(self._reverbs))]
        table[_LOSS, due] = self._send(table.take(due, 1), reverbs)
        self.in_use = self.rooms.in_use or self._walls.in_use
        if not self.in_use:
            self._forget_sources()

    def start(self, source: Source) -> None:
        """Has a one-shot that has just started given its way before the commit, with any others."""
        self._walls.ask_for_new()
        if source.airborne and source.voice.id:
            self._started[source.voice.id] = source
        steps = self._control.before_commit
        if self._started and steps[-1:] != [self._catch_up]:
            steps.append(self._catch_up)  # the last runs first, and a cap goes by what is heard

    def settle(self, ids: Iterable[int]) -> None:
        """Gives these voices their ways now, if any is still waiting for that."""
        if not self._started.keys().isdisjoint(ids):
            self._catch_up()

    def best_case(self, entity: int, row: Row) -> Sequence[float]:
        """Returns `Doors.most_gains` for an entity's room."""
        if self.rooms.edited or self._compartment != self._listener.compartment:
            self._survey()
        if Inside not in row:
            entity, row = self._sources.holder(entity, row, Inside)
        return self.rooms.most_gains(
            self._shared.faults.entity(entity, row.get(Inside), "compartment")
        )

    def close(self) -> None:
        """Takes the scene's reverbs away. A sound that plays out stays as muffled as it was."""
        self._catch_up()
        self._set_reverbs(None)

    def passage(self, voice: Voice) -> Passage:
        """Describes a voice's way."""
        self._catch_up()
        source = self._sources.by_voice.get(voice)
        if not (source and source.airborne and self.in_use):
            return Passage([], None, False)
        doors, column = self.rooms.doors, self._read([source])
        listed = self._shared.reverbs.get(self)
        rings = listed is not None and column[_REVERB, 0] in listed["reverb"]
        [node] = self._search(column).node
        if node == doors.nowhere:
            return Passage([], "no way through the doors leads from it to the listener", False)
        passed = [self.rooms.door_entities[door] for door in doors.passed(node)]
        if doors.thin[node] >= VACUUM:
            return Passage(passed, "its way crosses a vacuum", False)
        return Passage(passed, None, rings)

    # ---- The listener and the rooms ----

    def _state(self) -> tuple[Any, ...]:
        """Returns the listener's ear, its own point and its compartment."""
        listener, ear = self._listener, self._shared.listener_pose[0]
        hearing = next(reversed(self._shared.listeners), listener)
        if hearing is not listener:  # it is another world's, and in none of these compartments
            return ear, ear, None
        # Ways run from its own point, and not from a camera's height above that.
        point = ear if listener.entity is None else self._space.to_engine(listener.point)
        return ear, point, listener.compartment

    def _survey(self) -> None:
        self._surveyed = ear, point, self._compartment = self._state()
        self._origin, self._height = np.array(point)[:, np.newaxis], ear[1] - point[1]
        self.rooms.survey(self._origin, self._compartment, self._sources.pressures)
        self._reverbs_stale = True
        if self._numbered_at != self.rooms.revision:
            self._numbered_at = self.rooms.revision
            self._lay_out_reverbs()

    def _lay_out_reverbs(self) -> None:
        """Starts the table afresh. A reverb fills its room or, with no door, comes from a spot."""
        decays, numbers = self.rooms.decays, self.rooms.numbers
        self._reverbs = {c: self._reverbs.get(c) or next(self._shared.serials) for c in decays}
        far = np.array([FAR, 0, 0])
        self._spots = {c: self._spots.get(c, far) for c in decays if c not in numbers}
        self._all_reverbs = np.zeros(len(decays), REVERB)
        self._all_reverbs["decay"] = list(decays.values())
        self._reverbs_ways = ways_of(self._all_reverbs)
        if not decays:
            self._set_reverbs(None)
        self._forget_sources()
        self._table = table = np.zeros((_ROWS, len(decays)))
        table[_ROOM] = [numbers.get(compartment, OUTSIDE) for compartment in decays]
        table[_REVERB] = list(self._reverbs.values())
        table[_PLACED] = table[_ROOM] == OUTSIDE

    def _move_spots(self, table: Floats) -> None:
        """Puts each reverb with no door at the listener, if in it, or else at its nearest sound."""
        if not self._spots:
            return
        by_number = {self._reverbs[compartment]: compartment for compartment in self._spots}
        inside = table[:, (table[_ROOM] == OUTSIDE) & table[[_ID, _REVERB, _PLACED]].all(0)]
        inside = inside[:, norms(inside[_POINT] - self._origin).argsort()]
        numbers, nearest = np.unique(inside[_REVERB], return_index=True)
        points = inside[_POINT, nearest].T
        self._spots.update(zip(map(by_number.__getitem__, numbers.tolist()), points, strict=True))
        if self._compartment in self._spots:
            self._spots[self._compartment] = self._origin[:, 0]
        columns = [self.rooms.ringing[compartment] for compartment in self._spots]
        self._table[_POINT, columns] = np.transpose(list(self._spots.values()))

    # ---- The sources ----

    def _catch_up(self) -> None:
        """Gives their ways to the one-shots that have started since the last tick or commit."""
        new, self._started = list(self._started.values()), {}
        if not (new and self._shared.listener_pose):
            return
        self.in_use = True
        if self.rooms.edited or self._surveyed != self._state():
            self._survey()
        table, ringing = self._read(new), 0
        if self._reverbs_stale or any(source.compartment in self._spots for source in new):
            self._move_spots(table)
            ringing = len(self._reverbs)
            table = np.concatenate((self._table[:, :ringing], table), 1)
        self._send(table, np.arange(ringing))

    def _forget_sources(self) -> None:
        self._sources.changed, self._columns, self._listed = None, {}, []

    def _read_sources(self) -> list[int]:
        """Brings the table up to date, and returns the columns that have had to be read."""
        sources, tracker, columns = self._sources, self._sources.tracker, self._columns
        changed = sources.by_voice.values() if sources.changed is None else sources.changed
        sources.changed, fresh = {}, []
        for source in changed:
            if source.airborne and sources.by_voice.get(source.voice) is source:
                fresh.append(source)
            elif source in columns:
                self._drop(source)
        for source in fresh:
            if source not in columns:
                columns[source] = len(self._reverbs) + len(self._listed)
                self._listed.append(source)
            tracker.label(source, columns[source])
        if (short := len(self._reverbs) + len(self._listed) - self._table.shape[1]) > 0:
            self._table = np.pad(self._table, ((0, 0), (0, short + len(self._listed))))
        table, due = self._table, [columns[source] for source in fresh]
        if fresh:
            table[:, due] = self._read(fresh)
        if tracker.keys:
            followed = np.array(tracker.labels)
            due += followed[table[_PLACED].take(followed) == 0].tolist()  # they have gained a place
            for row, values in zip(
                table[_PLACED:], (1, *self._space.to_engine(sources.points)), strict=True
            ):
                row[followed] = values
        return due

    def _drop(self, source: Source) -> None:
        """Takes a source's column away, and moves the last into its place."""
        first, column, last = len(self._reverbs), self._columns.pop(source), self._listed.pop()
        if last is not source:
            self._table[:, column] = self._table[:, first + len(self._listed)]
            self._listed[column - first], self._columns[last] = last, column
            self._sources.tracker.label(last, column)

    def _read(self, sources: list[Source]) -> Floats:
        """Returns the columns of these sources."""
        values: list[float] = []
        for source in sources:
            compartment, point = source.compartment, self._sources.point_of(source)
            # One that has lost its position stays where it was.
            point = self._space.to_engine(point) if point else source.voice.position
            room = self.rooms.numbers.get(compartment, OUTSIDE)
            if compartment is None and not (point or source.follows):
                room = _EVERYWHERE
            values += source.voice.id, room, self._reverbs.get(compartment, 0), source.occlusion, 0
            values += (1, *point) if point else (0, 0, 0, 0)
        return np.array(values, float).reshape(-1, _ROWS).T

    def _whose_turn(self, table: Floats, fresh: list[int]) -> Indices:
        """Returns the columns whose way is to be found now, which include the `fresh`."""
        if self._upheavals != self.rooms.upheavals or table.shape[1] <= _IN_EVERY_TICK:
            self._upheavals = self.rooms.upheavals
            return np.arange(table.shape[1])
        self._turn += 1
        due = np.zeros(table.shape[1], bool)
        due[self._turn % _TURNS :: _TURNS] = True
        due[table[_LOSS].argpartition(_IN_EVERY_TICK)[:_IN_EVERY_TICK]] = True
        if fresh:
            due[fresh] = True
        return due.nonzero()[0]

    # ---- The ways ----

    def _send(self, table: Floats, reverbs: Indices) -> Floats:
        """Tells the engine the ways of some columns, and returns their losses.

        They begin with the reverbs of these numbers.
        """
        ringing, self._reverbs_stale = len(reverbs), False
        ways, loss = self._find(table, reverbs)
        set_ways(self._control, table[_ID, ringing:], ways[ringing:])
        if ringing:
            self._reverbs_ways[reverbs] = ways[:ringing].view(WHOLE_WAY)
            losses = self._table[_LOSS, : len(self._reverbs)]
            losses[reverbs] = loss[:ringing]
            # Those that lose least on their way are listed. The engine runs the loudest of them.
            nearest = losses.argsort()[: lib.SSA_MAX_REVERBS]
            self._set_reverbs(self._all_reverbs.take(nearest[losses.take(nearest) < VACUUM]))
        return loss

    def _search(self, table: Floats) -> Found:
        points = (table[_POINT] - self._origin) * table[_PLACED]
        return find_ways(self.rooms.doors, table[_ROOM].astype(np.intp), points, table[_PLACED])

    def _find(self, table: Floats, reverbs: Indices) -> tuple[NDArray[Any], Floats]:
        """Returns each column's `WAY` and its loss."""
        doors, ringing, filling = self.rooms.doors, len(reverbs), 1 - table[_PLACED]
        node, length, occlusion, thin, loss, direction, leaving = self._search(table)
        if ringing:
            thin[:ringing] += (own := self.rooms.thin_where_it_rings.take(reverbs))
            loss[:ringing] += own
            filling[:ringing] = 1
        spread = np.maximum(1 - length / _WIDE_WITHIN, 0) * filling
        if self._height:
            direction *= length
            direction[1] -= self._height * (1 - spread)
            length = norms(direction)
            direction /= np.maximum(length, 1e-12)
        straight = node[ringing:] == doors.listener
        length[ringing:][straight] = 0  # it is heard from its own position
        loss[ringing:][straight] = np.inf  # and that way cannot change

        ways = np.zeros(len(node), WAY)
        ways["toward"] = (direction * _HORIZON + self._origin).T
        ways["length"], ways["spread"] = np.minimum(length, FAR), spread
        ways["gain"] = np.exp(-np.minimum(thin, 200))  # which is 0 in 32 bits
        occlusion += table[_OCCLUSION]
        ways["occlusion"] = np.minimum(np.maximum(occlusion, 0), _MOST_WALLS)
        ways["leaving"] = np.minimum(np.maximum(leaving, -FAR), FAR).T
        ways["reverb"] = table[_REVERB]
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
