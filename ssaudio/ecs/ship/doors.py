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
NO_WAY = 1e9
"""The loss to a door that no way reaches."""

_RATES = np.array([[7.0], [21.0], [63.0]])  # metres for a neper
_WORTH_A_SEARCH = 0.99  # of a way's cost; a smaller saving is under 0.1 dB
_DOORWAY, _CLEAR_OF_IT = 0.75, 1.5  # metres from a door
_PASSABLE = 0.5  # how far open a door is when one can stand in it


class Doors:
    """Holds which doors join which rooms, and the ways to them as of the last `survey`.

    Doors and rooms are numbered from 0. A *node* is a door in one of the trees, and stands for the
    way to it. Points are in metres from the listener, shaped (3, n).
    """

    def __init__(self, ends: Indices, rooms: int, wall: float) -> None:
        """`ends` has the two rooms of each door, and `wall` is the loss of one that is shut."""
        self.wall, self.count = wall, len(ends)
        self.room = -1  # the listener's
        # After the doors' nodes come two that are their own parents.
        self.listener = len(_RATES) * self.count
        self.nowhere = self.listener + 1
        self.door = np.append(np.tile(np.arange(self.count), len(_RATES)), [self.count] * 2)

        sides = ends.ravel()
        self._doors_of = _Lists(sides, rooms + 1)  # room -1 has none
        side, other = self._doors_of.pairs(sides)
        side, other = side[side // 2 != other // 2], other[side // 2 != other // 2]
        # A leg crosses one room, from one of its doors to another.
        self._from, self._to, self._across = side // 2, other // 2, sides[side]
        self._legs_from = _Lists(self._from, self.count)
        self._nodes_of = _Lists(np.tile(sides, len(_RATES)), rooms + 1)

    def survey(self, points: Floats, opens: Floats, air: Floats, room: int) -> None:
        """Finds the ways to the doors from a listener in `room`. `air` is each room's loss."""
        # A door that the listener stands in is taken to be right there, and wide open. So the ways
        # are the same from either side of it.
        self.points = np.zeros((3, self.count + 1))  # these four are by door, and then the listener
        self.passable, self.shut, self.stood_in = np.zeros((3, self.count + 1))
        distances = norms(points)
        self.passable[:-1] = np.minimum(opens / _PASSABLE, 1)
        self.stood_in[:-1] = in_doorway(distances) * self.passable[:-1]
        clear = 1 - self.stood_in[:-1]
        self.points[:, :-1], self.shut[:-1] = points * clear, (1 - opens) * clear
        self._distances = distances * clear
        self._lengths = norms(self.points.take(self._from, 1) - self.points.take(self._to, 1))
        self._air = air.take(self._across)

        if room != self.room:
            self._start_from(room)
        self._measure()
        if self._improve():
            self._index()
            self._measure()

    def entrances(self, rooms: Indices) -> tuple[Indices, Indices]:
        """Returns each way into each of `rooms`: the room's index in those, and the node."""
        which, side = self._nodes_of.pairs(rooms)
        node = side // 2
        enters = self.came_across.take(node) != rooms.take(which)
        return which[enters], node[enters]

    def passed(self, node: int) -> list[int]:
        """Returns the doors on the way from a node to the listener."""
        doors = []
        while node < self.listener:
            doors.append(int(self.door[node]))
            node = self.parent[node]
        return doors

    def _start_from(self, room: int) -> None:
        self.room = room
        self.parent = np.full(self.nowhere + 1, self.nowhere)
        self.parent[self._nodes_of.pairs(np.array([room]))[1] // 2] = self.listener
        self.parent[self.listener] = self.listener
        self._leg = np.full(self.nowhere + 1, -1)  # from each node's parent, if that is a door
        self._index()

    def _index(self) -> None:
        """Works out what follows from the trees' shape alone."""
        self._exits = np.flatnonzero(self.parent[: self.listener] == self.listener)
        self.came_across = np.append(self._across, self.room).take(self._leg)
        # Each node's parent, grandparent, fourth ancestor and so on: sums take one step for each.
        self._ancestors = [self.parent]
        while (last := self._ancestors[-1]).min() < self.listener:
            self._ancestors.append(last.take(last))
        nodes = np.arange(len(self.parent))
        first = np.where(self.parent < self.listener, self.parent, nodes)
        second = np.where(first.take(first) == first, nodes, first)
        for _ in self._ancestors:
            first, second = first.take(first), second.take(second)
        # The doors nearest the listener on each way. They are the same if it has only one.
        self.first, self.second = self.door.take(first), self.door.take(second)

    def _measure(self) -> None:
        """Adds up the length, the shut doors and the loss to thin air of the way to each node."""
        sums = np.empty((3, len(self.parent)))
        sums[0] = np.append(self._lengths, 0).take(self._leg)
        sums[0, self._exits] = self._distances.take(self.door.take(self._exits))
        sums[1] = self.shut.take(self.door)
        sums[2] = np.append(self._air, 0).take(self._leg)
        for ancestor in self._ancestors[:-1]:
            sums += sums.take(ancestor, 1)
        sums[2, self._ancestors[-1] == self.nowhere] = NO_WAY
        self.length, self.occlusion, self.thin = sums

    def _improve(self) -> bool:
        """Gives each node its cheapest parent. Returns False if that was not worth doing."""
        shape, doors = (len(_RATES), self.count), slice(self.listener)
        loss = self.wall * self.occlusion[doors] + self.thin[doors]
        costs = self.length[doors].reshape(shape) + _RATES * loss.reshape(shape)
        prices = self._lengths + _RATES * (self._air + (self.wall * self.shut).take(self._to))
        offers, held = costs.take(self._from, 1) + prices, costs.take(self._to, 1)
        if not (offers < _WORTH_A_SEARCH * held).any():
            return False

        trees, legs = np.nonzero(offers < held)
        cost, changed = costs.ravel(), np.unique(trees * self.count + self._from.take(legs))
        while len(changed):
            which, legs = self._legs_from.pairs(self.door.take(changed))
            parents = changed.take(which)
            trees = parents // self.count
            nodes = trees * self.count + self._to.take(legs)
            offer = cost.take(parents) + prices[trees, legs]
            # The margin keeps rounding from making two doors in one place each other's parent.
            better = offer < cost.take(nodes) * (1 - 1e-9)
            np.minimum.at(cost, nodes[better], offer[better])
            won = np.flatnonzero(better & (offer == cost.take(nodes)))
            changed, once = np.unique(nodes.take(won), return_index=True)
            self.parent[changed], self._leg[changed] = parents[won[once]], legs[won[once]]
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
        shifts = self._ends.take(keys) - sizes.cumsum()
        return which, self._places.take(np.arange(len(which)) + shifts.take(which))


def norms(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->j", vectors, vectors))  # type: ignore[no-any-return]


def in_doorway(distances: Floats) -> Floats:
    """Returns 1 for what is so near a door that it may be on either side, and 0 further off."""
    return np.minimum(np.maximum((_CLEAR_OF_IT - distances) / (_CLEAR_OF_IT - _DOORWAY), 0), 1)
