"""Parts of a data set that differ in dimension.

Candidates are the islands of the neighbour graph, and the regions of an island whose local dimensions differ.
They count as parts only if their own estimates tell them apart.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from dimscope.estimate.dimension import Estimate, Part, estimate_pool
from dimscope.estimate.pool import Pool
from dimscope.estimate.regions import NeighbourGraph, settled
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.euclidean import EuclideanSpace

SEARCHED_POINTS = 1500
FEWEST_POINTS, LEAST_SHARE = 60, 0.04
# Parts differ by at least this factor. Edges and curvature make smaller differences within one manifold.
LEAST_RATIO = 1.35
# No more of the links of a part may lead to another.
MOST_CROSSING = 0.15


@dataclass(frozen=True)
class _Candidate:
    members: np.ndarray  # among the searched points
    found: Estimate


def signal_space(pool: Pool, found: Estimate, rows: np.ndarray) -> MetricSpace:
    """Some rows of the pool, without the noise that `found` has fitted."""
    noise = found.signal.view.noise
    return EuclideanSpace(pool.signal(noise, rows)) if noise else pool.space.subset(rows)


def _candidate(found: Estimate, members: np.ndarray) -> _Candidate:
    space = found.pool.space.subset(found.evidence.rows[members])
    return _Candidate(members, estimate_pool(Pool(space, found.pool.seed, has_row_order=False)))


def _differ(first: Estimate, second: Estimate) -> bool:
    lower, higher = sorted((first, second), key=lambda each: each.dimension)
    are_outside = lower.dimension < higher.interval[0] and higher.dimension > lower.interval[1]
    return are_outside and higher.dimension > LEAST_RATIO * lower.dimension > 0


def _grouped(found: Estimate, regions: list[np.ndarray]) -> list[np.ndarray]:
    """A region joins a larger one that its estimate does not tell it from."""
    groups: list[list[_Candidate]] = []
    for members in sorted(regions, key=len, reverse=True):
        candidate = _candidate(found, members)
        alike = [group for group in groups if not _differ(group[0].found, candidate.found)]
        if alike:
            min(alike, key=lambda group: abs(group[0].found.dimension - candidate.found.dimension)).append(candidate)
        else:
            groups.append([candidate])
    return [np.concatenate([each.members for each in group]) for group in groups]


def _parts(found: Estimate) -> list[Part]:
    rows = found.evidence.rows[:SEARCHED_POINTS]
    fewest = max(FEWEST_POINTS, LEAST_SHARE * len(rows))
    if len(rows) < 2 * fewest:
        return []
    graph = NeighbourGraph.of(signal_space(found.pool, found, rows))
    regions = graph.regions(fewest, LEAST_RATIO)
    if len(regions) < 2 or len(groups := _grouped(found, regions)) < 2:
        return []
    labels = settled(graph, groups)
    groups = [np.flatnonzero(labels == label) for label in range(len(groups))]
    if any(len(members) < fewest or graph.crossing(members) > MOST_CROSSING for members in groups):
        return []
    parts = sorted((_candidate(found, members) for members in groups), key=lambda each: each.found.dimension)
    if not all(_differ(lower.found, higher.found) for lower, higher in pairwise(parts)):
        return []
    # Shares count near-copies too, among the rows up to the first that was not searched.
    places = found.evidence.distinct.places
    counted = places[np.maximum.accumulate(places) < len(rows)]
    shares = [float(np.isin(counted, each.members).mean()) for each in parts]
    return [
        Part(each.found.dimension, each.found.interval, share, rows[each.members]) for each, share in zip(parts, shares)
    ]


def with_parts(found: Estimate) -> Estimate:
    """The estimate with its parts, if it has any. Its interval then spans theirs."""
    with found.pool.threads():
        parts = _parts(found)
    if not parts:
        return found
    interval = (min(found.interval[0], parts[0].interval[0]), max(found.interval[1], parts[-1].interval[1]))
    return replace(found, parts=parts, interval=interval, doubt="No one dimension holds for all the rows")
