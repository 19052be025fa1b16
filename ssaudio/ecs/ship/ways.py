"""Carries the ways to the doors on to the sources beyond them. Needs no engine.

Sources come as arrays. `points` are in metres from the listener, shaped (3, n). Where `placed` is 0
and not 1, a source fills its room, so its way ends at the door.
"""

from typing import NamedTuple

import numpy as np

from ssaudio.ecs.ship.doors import Doors, Floats, Indices, in_doorway, norms

_BEND = 0.5  # the occlusion of a way that doubles right back; a right angle has under a third of it
_NEAR = 2.0  # metres, within which a sound gets no louder


class Traced(NamedTuple):
    """Describes the way of each source."""

    length: Floats
    occlusion: Floats
    thin: Floats  # the loss to thin air
    loss: Floats  # to all three
    gate: Floats  # the point at which it passes the door of the source's room


def choose(doors: Doors, rooms: Indices, points: Floats, placed: Floats) -> Indices:
    """Returns the node of each source's least lossy way."""
    which, nodes = doors.entrances(rooms)
    loss = trace(doors, nodes, points.take(which, 1), placed.take(which)).loss
    least = np.full(len(rooms), np.inf)
    np.minimum.at(least, which, loss)
    best = loss == least.take(which)
    chosen = np.full(len(rooms), doors.nowhere)
    chosen[which[best]] = nodes[best]
    return chosen


def trace(doors: Doors, nodes: Indices, points: Floats, placed: Floats) -> Traced:
    """Measures each source's way through its node."""
    door = doors.door.take(nodes)
    gate = doors.points.take(door, 1)
    beyond = (points - gate) * placed
    rest, straight = norms(beyond), norms(gate + beyond)
    length, occlusion = doors.length.take(nodes) + rest, doors.occlusion.take(nodes)

    # A door that a source stands in is taken to be right there, as it is for the listener.
    share = in_doorway(rest) * placed * doors.passable.take(door)
    if len(near := share.nonzero()[0]):
        share, parent = share.take(near), doors.parent.take(nodes.take(near))
        gate[:, near] = moved = gate.take(near, 1) + beyond.take(near, 1) * share
        leg = norms(moved - doors.points.take(doors.door.take(parent), 1))
        length[near] = doors.length.take(parent) + leg + rest.take(near) * (1 - share)
        occlusion[near] -= doors.shut.take(door.take(near)) * share

    # Bends are told by the detour that they make. An angle would flip as one passes its corner.
    far = np.maximum(length, _NEAR)
    occlusion += _BEND * (length - straight) / far
    thin = doors.thin.take(nodes)
    loss = np.log(far + 1e-6 * length) + doors.wall * occlusion + thin  # of two near, the nearer
    return Traced(length, occlusion, thin, loss, gate)


def directions(doors: Doors, nodes: Indices, points: Floats, gate: Floats) -> Floats:
    """Returns where each way comes from: its first door or, from that doorway, what lies beyond."""
    first, second = doors.first.take(nodes), doors.second.take(nodes)
    only = first == second
    gate = np.where(nodes == doors.listener, points, gate)
    toward = _units(np.where(only, gate, doors.points.take(first, 1)))
    if (share := doors.stood_in.take(first)).any():
        beyond = _units(np.where(only, points, doors.points.take(second, 1)))
        toward = _units(toward + (beyond - toward) * share)
    return toward


def _units(vectors: Floats) -> Floats:
    return vectors * (1 / np.maximum(norms(vectors), 1e-12))
