"""The neighbours of the first rows of a shuffled space. Several steps ask for them, and one search serves all."""

from weakref import WeakKeyDictionary

import numpy as np

from dimscope.geometry.base import MetricSpace
from dimscope.geometry.neighbours import Neighbours, nearest

MOST_NEIGHBOURS = 40

_searched: WeakKeyDictionary[MetricSpace, Neighbours] = WeakKeyDictionary()


def with_copies(space: MetricSpace, n_anchors: int) -> Neighbours:
    """Each row itself and its nearest, among which may be copies of it."""
    count, k = min(n_anchors, space.n), min(1 + MOST_NEIGHBOURS, space.n)
    radii, indices = _searched.get(space, (np.empty((0, k)), np.empty((0, k), int)))
    if len(radii) < count:
        more = nearest(space, k, np.arange(len(radii), count), beyond=None)
        radii, indices = np.vstack([radii, more.distances]), np.vstack([indices, more.indices])
        _searched[space] = Neighbours(radii, indices)
    return Neighbours(radii[:count], indices[:count])


def of_anchors(space: MetricSpace, k: int, n_anchors: int) -> Neighbours:
    """What `nearest` gives for the first rows."""
    if k <= min(MOST_NEIGHBOURS, space.n - 1):
        radii, indices = with_copies(space, n_anchors)
        if radii[:, 1].all():
            return Neighbours(radii[:, 1 : k + 1], indices[:, 1 : k + 1])
    return nearest(space, k, np.arange(min(n_anchors, space.n)))
