"""Geometry of directions on a sphere, with +x right, +y up and -z ahead."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import ConvexHull, KDTree, SphericalVoronoi
from scipy.spatial.distance import cdist

Floats = NDArray[np.float64]

SAME = np.radians(0.25)  # directions nearer than this are one
GAP = np.radians(14)  # a direction further than this from any measurement is filled in
RING_STEP = 10  # degrees between the directions that fill a gap


def distinct(directions: Floats) -> NDArray[np.intp]:
    """Returns the indices of the directions that repeat no earlier one."""
    # Exact repeats go first, or thousands of them would make millions of pairs.
    firsts = np.sort(np.unique(directions.round(3), axis=0, return_index=True)[1])
    repeats = set()
    for earlier, later in sorted(KDTree(directions[firsts]).query_pairs(SAME)):
        if earlier not in repeats:  # or a fine sweep would lose all but its first
            repeats.add(later)
    return np.delete(firsts, list(repeats))


def areas(directions: Floats) -> Floats:
    """Returns the share of the sphere that is nearest to each direction."""
    return np.asarray(SphericalVoronoi(directions).calculate_areas() / (4 * np.pi))


def gaps(directions: Floats) -> Floats:
    """Returns directions that cover the parts of the sphere that these leave out."""
    rings = []
    for elevation in np.radians(range(-90, 91, RING_STEP)):
        count = max(1, 2 * round(180 / RING_STEP * np.cos(elevation)))
        azimuth = 2 * np.pi * np.arange(count) / count
        x, z = np.cos(elevation) * np.sin(azimuth), -np.cos(elevation) * np.cos(azimuth)
        rings.append(np.column_stack([x, np.full(count, np.sin(elevation)), z]))
    grid = np.concatenate(rings)
    return np.asarray(grid[KDTree(directions).query(grid)[0] > GAP])


def blends(wanted: Floats, known: Floats) -> Floats:
    """Returns, for each wanted direction, the weights with which to blend the known ones.

    Those as far to the side count most, as they have the same differences between the ears.
    """
    stretch = np.array([4, 1, 1])
    weights = cdist(wanted * stretch, known * stretch) ** -8
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def triangles(directions: Floats) -> NDArray[np.uint16]:
    """Returns the triangles that cover the sphere, as `ssa_head` has them."""
    # Four corners on one circle can be split either way. A slight roughness decides which,
    # alike on the left and the right, and in every version of the hull's code.
    roughness = 1e-8 * np.sin(abs(directions) @ [1009, 1709, 2903])
    corners = ConvexHull(directions * (1 + roughness[:, np.newaxis])).simplices
    corners = np.unique(np.sort(corners, axis=1), axis=0)
    clockwise = np.linalg.det(directions[corners]) < 0
    corners[clockwise] = corners[clockwise, ::-1]

    rows = corners.tolist()
    owner = {edge: i for i, (a, b, c) in enumerate(rows) for edge in ((a, b), (b, c), (c, a))}
    opposite = [(owner[c, b], owner[a, c], owner[b, a]) for a, b, c in rows]
    return np.hstack([corners, opposite]).astype(np.uint16)
