"""Regions of a neighbour graph within which the local dimension is much the same."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from dimscope.estimate.readings.direct import NEIGHBOURS, local_inverses
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.neighbours import nearest

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SMOOTHING_ROUNDS, SETTLING_ROUNDS = 6, 8
# The log odds that a point gives to a part, for each linked neighbour that lies in it.
VOTE = 1.0
LEAST_DEVIATION = 0.15


@dataclass(frozen=True)
class NeighbourGraph:
    """Only mutual neighbours are linked: the nearest to a point of a sparse part may all lie in a dense one."""

    links: "csr_array"
    reaches: "csr_array"  # from each point to its neighbours, mutual or not
    log_dimensions: np.ndarray
    log_radii: np.ndarray

    @classmethod
    def of(cls, space: MetricSpace) -> "NeighbourGraph":
        from scipy.sparse import csr_array

        radii, neighbours = nearest(space, NEIGHBOURS)
        # A point with too few others within reach, as in a scrap of a graph, gets the usual distances.
        is_stranded = np.isinf(radii[:, -1])
        radii[is_stranded] = 1 if is_stranded.all() else np.median(radii[~is_stranded], axis=0)
        starts = np.arange(space.n + 1) * NEIGHBOURS
        reaches = csr_array((np.ones(radii.size), neighbours.ravel(), starts), (space.n, space.n))
        log_dimensions = -np.log(np.maximum(local_inverses(radii), 1 / space.n))
        return cls(reaches.multiply(reaches.T).tocsr(), reaches, log_dimensions, np.log(radii).mean(axis=1))

    def smoothed(self, values: np.ndarray, rounds: int) -> np.ndarray:
        counts = 1 + self.links.sum(axis=1)
        for _ in range(rounds):
            values = (values + self.links @ values) / counts
        return values

    def crossing(self, members: np.ndarray) -> float:
        """The share of the links of these points that lead to others."""
        own = self.links[members]
        return 1 - own[:, members].sum() / max(own.sum(), 1)

    def regions(self, fewest: float, least_ratio: float) -> list[np.ndarray]:
        """Each has at least `fewest` points. Some points may lie in none."""
        from scipy.sparse.csgraph import connected_components

        islands = connected_components(self.reaches, directed=False)[1]
        levels = self.smoothed(self.log_dimensions, SMOOTHING_ROUNDS)
        regions = []
        for island in np.flatnonzero(np.bincount(islands) >= fewest):
            members = np.flatnonzero(islands == island)
            regions += _split(members[np.argsort(levels[members])], levels, int(fewest), np.log(least_ratio))
        return regions


def _split(members: np.ndarray, levels: np.ndarray, fewest: int, least_gap: float) -> list[np.ndarray]:
    """Cut the members, which are sorted by level, wherever Otsu's threshold leaves two sides that differ."""
    values = levels[members]
    sizes = np.arange(fewest, len(values) - fewest + 1)
    if not len(sizes):
        return [members]
    sums = np.cumsum(values - values.mean())[sizes - 1]
    cut = sizes[np.argmax(sums**2 / (sizes * (len(values) - sizes)))]
    if np.median(values[cut:]) - np.median(values[:cut]) < least_gap:
        return [members]
    return [*_split(members[:cut], levels, fewest, least_gap), *_split(members[cut:], levels, fewest, least_gap)]


def _log_density(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(points, parts): of each value under Student's t, fitted to the values of each part."""
    totals = weights.sum(axis=0) + 1e-9
    offsets = values[:, None] - values @ weights / totals
    deviations = np.maximum(np.sqrt((weights * offsets**2).sum(axis=0) / totals), LEAST_DEVIATION)
    return -3 * np.log1p((offsets / deviations) ** 2 / 5) - np.log(deviations)


def settled(graph: NeighbourGraph, groups: list[np.ndarray]) -> np.ndarray:
    """The number of each point's group, once each has been weighed against its own neighbourhood."""
    weights = np.zeros((len(graph.log_radii), len(groups)))
    for label, members in enumerate(groups):
        weights[members, label] = 1
    for _ in range(SETTLING_ROUNDS):
        log_odds = _log_density(graph.log_dimensions, weights) + _log_density(graph.log_radii, weights)
        log_odds += VOTE * (graph.links @ weights)
        weights = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
        weights /= weights.sum(axis=1, keepdims=True)
    return weights.argmax(axis=1)
