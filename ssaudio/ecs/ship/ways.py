"""Carries the ways to the doors on to the sources beyond them. Needs no engine."""

from typing import NamedTuple

import numpy as np

from ssaudio.ecs.ship.doors import CLEAR_OF_DOORWAY, Doors, Floats, Indices, in_doorway, norms

_BEND = 0.5  # the occlusion of a way that doubles right back; a right angle has under a third of it
_NEAR = 2.0  # metres, within which a sound gets no louder


class Found(NamedTuple):
    """Describes the least lossy way of each source."""

    node: Indices  # the listener's own if it passes no door
    length: Floats
    occlusion: Floats
    thin: Floats  # the loss to thin air
    loss: Floats  # to all three
    direction: Floats  # from the listener; of length 1, or 0 if it has none
    leaving: Floats  # from the source to the next place on its way


def find_ways(doors: Doors, rooms: Indices, points: Floats, placed: Floats) -> Found:
    """Measures every way into each source's room, and returns the best.

    `points` are in metres from the listener. Where `placed` is 0 and not 1, a source fills its
    room, so its way ends at the door.
    """
    which, nodes = doors.entrances(rooms)
    door, placed = doors.door.take(nodes), placed.take(which)
    gates = doors.points.take(door, 1)
    beyond = (points.take(which, 1) - gates) * placed
    rest, straight = norms(beyond), norms(gates + beyond)
    length, occlusion = doors.length.take(nodes) + rest, doors.occlusion.take(nodes)

    # A door that a source stands in is taken to be right there, as it is for the listener.
    if len(near := ((rest < CLEAR_OF_DOORWAY) * placed).nonzero()[0]):
        door, rest, parent = door.take(near), rest.take(near), doors.parent.take(nodes.take(near))
        share = in_doorway(rest, doors.opens.take(door))
        gate, onward = gates.take(near, 1), beyond.take(near, 1)
        before = doors.points.take(doors.door.take(parent), 1)
        gates[:, near] = moved = gate + onward * share
        beyond[:, near] = onward + (gate - before) * share
        length[near] = doors.length.take(parent) + norms(moved - before) + rest * (1 - share)
        occlusion[near] -= doors.shut.take(door) * share

    # Bends are told by the detour that they make. An angle would flip as one passes its corner.
    far, thin = np.maximum(length, _NEAR), doors.thin.take(nodes)
    occlusion += _BEND * (length - straight) / far
    loss = np.log(far + 1e-6 * length) + doors.wall * occlusion + thin  # of two near, the nearer

    least, best = np.full(len(rooms), np.inf), np.zeros(len(rooms), np.intp)
    np.minimum.at(least, which, loss)
    winners = (loss == least.take(which)).nonzero()[0]
    best[which.take(winners)] = winners
    node = nodes.take(best)
    direction = _directions(doors, node, gates.take(best, 1), points)
    lengths, walls, thin = length.take(best), occlusion.take(best), thin.take(best)
    return Found(node, lengths, walls, thin, least, direction, -beyond.take(best, 1))


def _directions(doors: Doors, nodes: Indices, gates: Floats, points: Floats) -> Floats:
    """Returns where each way comes from: its first door or, from that doorway, what lies beyond."""
    first, second = doors.first.take(nodes), doors.second.take(nodes)
    gates = np.where(nodes == doors.listener, points, gates)
    toward = _units(np.where(first == second, gates, doors.points.take(first, 1)))
    if doors.stood_in is None:
        return toward
    beyond = _units(np.where(first == second, points, doors.points.take(second, 1)))
    return _units(toward + (beyond - toward) * doors.stood_in.take(first))


def _units(vectors: Floats) -> Floats:
    return vectors / np.maximum(norms(vectors), 1e-12)
