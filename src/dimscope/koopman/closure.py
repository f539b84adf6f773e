"""Does a family close on itself, as a ring does? Then as many coordinates as it has dimensions would tear it."""

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from sklearn.neighbors import kneighbors_graph

from dimscope.koopman.unfolding import unfold

MOST_DIMENSIONS = 5  # beyond which neighbours are too far apart to tell
FEWEST_POINTS = 30  # for each coordinate; with fewer, links jump the gap of an open curve
LINKS = 10
POINTS_PER_CURVE_LINK = 50  # a chance gap cuts a curve, where it would only pierce a sheet
CONNECTED_SHARE = 0.9
FAINTEST = 0.01  # of the widest coordinate's spread
NEIGHBOURS = 20
# A coordinate is needed if neighbours in the others leave this share of its variance unexplained.
NEEDED = 0.6
# What they leave lies on two sheets if a cut explains this share of it. For an even spread that is 0.75.
TWO_SHEETS = 0.83


def _share_between_sheets(values: np.ndarray) -> float:
    """The share of the rows' variance that is explained by cutting each row at its best point."""
    size = values.shape[1]
    centred = np.sort(values - values.mean(axis=1, keepdims=True), axis=1)
    below = np.arange(1, size)
    between = centred.cumsum(axis=1)[:, :-1] ** 2 * size / (below * (size - below))
    return float(between.max(axis=1).sum() / (centred**2).sum())


def _hang_together(points: np.ndarray, links: int) -> bool:
    """Separate clusters leave hollows too."""
    _, groups = connected_components(kneighbors_graph(points, links), directed=False)
    return bool(np.bincount(groups).max() >= CONNECTED_SHARE * len(points))


def is_closed(points: np.ndarray, d: int) -> bool:
    """Whether Isomap needs all of d + 1 coordinates for the points, and leaves them hollow in at least two."""
    points = np.unique(points, axis=0)
    if d > MOST_DIMENSIONS or len(points) < FEWEST_POINTS * (d + 1) or points.shape[1] <= d:
        return False
    links = max(LINKS, len(points) // POINTS_PER_CURVE_LINK) if d == 1 else LINKS
    if not _hang_together(points, links):
        return False
    coordinates = unfold(points, d + 1, links)
    spreads = coordinates.std(axis=0)
    if spreads[-1] < FAINTEST * spreads[0]:
        return False
    coordinates /= spreads
    size = min(NEIGHBOURS, len(points) // 5)
    n_hollow = 0
    for axis in range(d + 1):
        others = np.delete(coordinates, axis, axis=1)
        _, near = KDTree(others).query(others, size)
        values = coordinates[near, axis]
        if values.var(axis=1).mean() < NEEDED:
            return False
        n_hollow += _share_between_sheets(values) > TWO_SHEETS
    return n_hollow >= 2
