"""Finds the least lossy ways from the listener to every door. Needs no engine.

A way loses the logarithm of its length, and what its doors and thin air take. A logarithm does not
add up door by door, so no single search finds the best way for every source. But the best is also
the cheapest when a loss is priced in metres, at a rate that is about the way's own length. So there
is a tree of cheapest ways for each of three rates, and a source takes the best that any offers.

The trees are kept from tick to tick. They are measured afresh each time, which is quick, and only
the part that has ceased to be the cheapest is searched again.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

VACUUM = 1e3
"""The loss of a room with no air. Losses are in nepers: a loss of x leaves a gain of e^-x."""

_RATES = np.array([[7.0], [21.0], [63.0]])  # metres for a neper
_SMALL_MOVE, _SMALL_SWING = 0.2, 0.05  # of any door, since the trees were last checked
_SMALL_THINNING = 0.01  # of any room since then, in nepers
_WORTH_A_SEARCH = 0.99  # of a way's cost; a smaller saving is under 0.1 dB
_DOORWAY, CLEAR_OF_DOORWAY = 0.75, 1.5  # metres from a door
_PASSABLE = 0.5  # how far open a door is when one can stand in it
_NO_LEG = np.zeros(1)


class Doors:
    """Holds which doors join which rooms, and the ways to them as of the last `survey`.

    Doors and rooms are numbered from 0. A *node* is a door in one of the trees, and stands for the
    way to it. Points are in metres, shaped (3, n). Arrays by door end with one for the listener.
    """

    def __init__(self, ends: Indices, rooms: int, wall: float) -> None:
        """Takes the two rooms of each door as `ends`, and the loss of a shut one as `wall`."""
        self.wall, self.count, self._rooms = wall, len(ends), rooms
        self.room = -1  # the listener's
        # After the doors' nodes come two that are their own parents.
        self.listener = len(_RATES) * self.count
        self.nowhere = self.listener + 1
        self.door = np.append(np.tile(np.arange(self.count), len(_RATES)), [self.count] * 2)
        self.points = np.zeros((3, self.count + 1))  # from the listener
        self.opens = np.ones(self.count + 1)

        self._sides = np.tile(ends.ravel(), len(_RATES))  # the rooms of node n are at 2n and 2n + 1
        side, other = _Lists(ends.ravel(), rooms).pairs(ends.ravel())
        side, other = side[side // 2 != other // 2], other[side // 2 != other // 2]
        # A leg crosses one room, from one of its doors to another.
        self._from, self._to, self._across = side // 2, other // 2, self._sides[side]
        self._legs_from = _Lists(self._from, self.count)
        self._placed_at: Floats | None = None  # where the doors were when the legs were measured
        self._air = np.zeros(0)
        self.parent = np.full(self.nowhere + 1, self.nowhere)
        self._leg = np.full(self.nowhere + 1, -1)  # from each node's parent, if that is a door

    def survey(self, points: Floats, opens: Floats, air: Floats, at: Floats, room: int) -> None:
        """Finds the ways to the doors from a listener `at` a point in `room`.

        `air` has the loss of each room. It, or `points`, is unchanged while it is the same array.
        """
        moved = self._place(points, opens, at)
        entered, aired, self._air = room != self.room, air is not self._air, air
        if entered:
            self._start_from(room)
        self._measure(legs_too=moved or entered, air_too=aired or entered)
        if (
            entered
            or (aired and _most_change(air, self._checked_air) > _SMALL_THINNING)
            or _most_change(self.shut, self._checked_shut) > _SMALL_SWING
            or _most_change(self.points, self._checked_points) > _SMALL_MOVE
        ):
            self._checked_air: Floats = air
            self._checked_shut: Floats = self.shut
            self._checked_points: Floats = self.points.copy()
            if self._improve():
                self._index()
                self._measure(legs_too=True, air_too=True)

    def entrances(self, rooms: Indices) -> tuple[Indices, Indices]:
        """Returns each way into each of `rooms`: the room's index in those, and the node.

        The listener's room has one, which is the listener's own node, and so has room -1. A room
        that no way reaches has `nowhere`.
        """
        which, entrance = self._entrances.pairs(rooms)
        return which, self._entrance_nodes.take(entrance)

    def most_gains(self) -> Floats:
        """Returns, by room, the most gain that a way into it leaves, and the most for a metre."""
        nodes, most = self._entrance_nodes, np.zeros((2, self._rooms + 1))
        door = self.door.take(nodes)  # which a source may be standing in
        walls = self.occlusion.take(nodes) - (self.shut * _passable(self.opens)).take(door)
        lengths = np.maximum(self.length.take(nodes) - _DOORWAY, 1e-12)
        gains = np.exp(-np.minimum(self.wall * walls + self.thin.take(nodes), 200))
        np.maximum.at(most[0], self._entered, gains)
        np.maximum.at(most[1], self._entered, gains / lengths)
        return most

    def passed(self, node: int) -> list[int]:
        """Returns the doors on the way from a node to the listener."""
        doors = []
        while node < self.listener:
            doors.append(int(self.door[node]))
            node = self.parent[node]
        return doors

    def _place(self, points: Floats, opens: Floats, at: Floats) -> bool:
        """Takes the doors' places. Returns True if the legs may have changed in length."""
        self.points[:, :-1], self.opens[:-1] = points - at, opens
        self._distances, self.shut = norms(self.points), 1 - self.opens
        self.stood_in: Floats | None = None
        if np.minimum.reduce(self._distances[:-1], initial=np.inf) < CLEAR_OF_DOORWAY:
            # A door that the listener stands in is taken to be right there, and wide open. So the
            # ways are the same from either side of it.
            self.stood_in = in_doorway(self._distances, self.opens)
            for array in self.points, self._distances, self.shut:
                array *= 1 - self.stood_in
        elif points is self._placed_at:
            return False
        self._placed_at = points if self.stood_in is None else None
        self._lengths = norms(self.points.take(self._from, 1) - self.points.take(self._to, 1))
        return True

    def _start_from(self, room: int) -> None:
        """Roots the trees in a room. From next door, most of their branches can stay."""
        own = np.flatnonzero(self._sides == room) // 2
        back = np.flatnonzero(self._across == self.room)  # the legs across the room that was left
        back = back[(self._sides.reshape(-1, 2)[self._from[back]] == room).any(1)]
        if len(back):
            back = back[self._from[back] == self._from[back[0]]]
            trees = self.count * np.arange(len(_RATES))[:, np.newaxis]
            self.parent[trees + self._to[back]] = trees + self._from[back]
            self._leg[trees + self._to[back]] = back
        else:
            self.parent[:], self._leg[:] = self.nowhere, -1
        self.room = room
        self.parent[own], self._leg[own] = self.listener, -1
        self.parent[self.listener] = self.listener
        self._index()

    def _index(self) -> None:
        """Works out what follows from the trees' shape alone."""
        # Each node's parent, grandparent, fourth ancestor and so on: a sum takes a step for each.
        self._ancestors, furthest = [], self.parent
        while furthest.min() < self.listener:
            self._ancestors.append(furthest)
            furthest = furthest.take(furthest)
        nodes = np.arange(len(self.parent))
        first = np.where(self.parent < self.listener, self.parent, nodes)
        second = np.where(first.take(first) == first, nodes, first)
        for _ in self._ancestors:
            first, second = first.take(first), second.take(second)
        # The two doors nearest the listener on each way. They are the same if it has only one.
        self.first, self.second = self.door.take(first), self.door.take(second)
        self._list_entrances(furthest == self.listener)

    def _list_entrances(self, reached: NDArray[np.bool_]) -> None:
        """Lists the nodes by the room that they lead into. A way that two trees share is one."""
        doors, after_first = slice(self.listener), slice(self.count, self.listener)
        differs = np.zeros(len(self.parent))
        differs[: self.count] = 1
        differs[after_first] = self._leg[after_first] != self._leg[: self.listener - self.count]
        nodes = np.flatnonzero((reached & (self._along(differs) > 0))[doors])
        one, other = self._sides.take(2 * nodes), self._sides.take(2 * nodes + 1)
        behind = np.append(self._across, self.room).take(self._leg.take(nodes))
        rooms = np.where(one == behind, other, one)
        nodes, rooms = nodes[rooms != self.room], rooms[rooms != self.room]
        rest = np.flatnonzero(np.bincount(rooms, minlength=self._rooms + 1) == 0)
        ends = np.where((rest == self.room) | (rest == self._rooms), self.listener, self.nowhere)
        self._entrance_nodes, self._entered = np.append(nodes, ends), np.append(rooms, rest)
        self._entrances = _Lists(self._entered, self._rooms + 1)
        self._reached = reached

    def _measure(self, legs_too: bool, air_too: bool) -> None:
        """Adds up the length, the shut doors and the loss to thin air of the way to each node."""
        if legs_too:
            self._from_first = self._along_legs(self._lengths)
        if air_too:
            self.thin = self._along_legs(self._air.take(self._across))
            self.thin[~self._reached] = VACUUM**3  # dearer than any way
        self.length = self._from_first + self._distances.take(self.first)
        self.occlusion = self._along(self.shut.take(self.door))

    def _along_legs(self, values: Floats) -> Floats:
        return self._along(np.concatenate((values, _NO_LEG)).take(self._leg))

    def _along(self, values: Floats) -> Floats:
        """Returns, for each node, the sum of the values of the nodes on its way."""
        for ancestor in self._ancestors:
            values += values.take(ancestor)
        return values

    def _improve(self) -> bool:
        """Gives each node its cheapest parent. Returns False if that was not worth doing."""
        shape, doors = (len(_RATES), self.count), slice(self.listener)
        loss = self.wall * self.occlusion[doors] + self.thin[doors]
        costs = self.length[doors].reshape(shape) + _RATES * loss.reshape(shape)
        losses = self._air.take(self._across) + (self.wall * self.shut).take(self._to)
        prices = self._lengths + _RATES * losses
        offers, held = costs.take(self._from, 1) + prices, costs.take(self._to, 1)
        if not (offers < _WORTH_A_SEARCH * held).any():
            return False

        trees, legs = np.divmod(np.flatnonzero(offers < held), len(self._from))
        cost, parents = costs.ravel(), trees * self.count + self._from.take(legs)
        while len(legs):
            nodes = trees * self.count + self._to.take(legs)
            offer = cost.take(parents) + prices[trees, legs]
            # The margin keeps rounding from making two doors in one place each other's parent.
            better = offer < cost.take(nodes) * (1 - 1e-9)
            np.minimum.at(cost, nodes[better], offer[better])
            won = (better & (offer == cost.take(nodes))).nonzero()[0]
            self._leg[nodes.take(won)] = legs.take(won)
            won = won[self._leg.take(nodes.take(won)) == legs.take(won)]  # one of any that tie
            changed = nodes.take(won)
            self.parent[changed] = parents.take(won)
            which, legs = self._legs_from.pairs(self.door.take(changed))
            parents = changed.take(which)
            trees = parents // self.count
        return True


class _Lists:
    """Lists, for each key, the places in an array at which it stands."""

    def __init__(self, keys: Indices, count: int) -> None:
        self._places = np.argsort(keys, kind="stable")
        self._sizes = np.bincount(keys, minlength=count)
        self._ends = np.cumsum(self._sizes)

    def pairs(self, keys: Indices) -> tuple[Indices, Indices]:
        """Returns the lists of `keys` end to end: for each item, its key's index, and the item."""
        sizes = self._sizes.take(keys)
        which = np.arange(len(keys)).repeat(sizes)
        shifts = self._ends.take(keys) - np.add.accumulate(sizes)
        return which, self._places.take(np.arange(len(which)) + shifts.take(which))


def _most_change(now: Floats, before: Floats) -> float:
    return np.maximum.reduce(abs(now - before), None)  # type: ignore[no-any-return]


def norms(vectors: Floats) -> Floats:
    return np.sqrt(np.add.reduce(vectors * vectors))  # type: ignore[no-any-return]


def in_doorway(distances: Floats, opens: Floats) -> Floats:
    """Returns 1 for what is so near an open door that it may be on either side, and 0 if clear."""
    near = np.maximum(CLEAR_OF_DOORWAY - distances, 0) / (CLEAR_OF_DOORWAY - _DOORWAY)
    return np.minimum(near, 1) * _passable(opens)


def _passable(opens: Floats) -> Floats:
    return np.minimum(opens / _PASSABLE, 1)
