"""The dimension around each point, and the part that it lies in."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from dimscope.dataset import Dataset
from dimscope.defaults import SAMPLE_SIZE
from dimscope.estimate.clumps import without_clumps
from dimscope.estimate.dimension import Estimate
from dimscope.estimate.parts import signal_space
from dimscope.estimate.plain import NEIGHBOURS, local_inverses
from dimscope.estimate.pool import Pool, pool_rows
from dimscope.estimate.regions import NeighbourGraph, settled
from dimscope.estimate.twins import without_twins
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.neighbours import nearest
from dimscope.geometry.projection import flat_view
from dimscope.geometry.spaces import as_space

if TYPE_CHECKING:
    import pandas as pd

AVERAGED = 10  # points, whose estimates are averaged to steady each other
MAPPED_ROWS = 4000


@dataclass(frozen=True)
class Pointwise:
    dimensions: np.ndarray
    parts: np.ndarray  # numbered from 0, by rising dimension


def _local_dimensions(space: MetricSpace, dimension: float) -> np.ndarray:
    """The Levina-Bickel estimate around each point, less the bias that it shows overall.

    That bias grows with the dimension, so it is removed in proportion to the logarithm.
    """
    radii, neighbours = nearest(space, NEIGHBOURS)
    inverses = local_inverses(radii)
    steadied = (inverses + inverses[neighbours[:, : AVERAGED - 1]].sum(axis=1)) / AVERAGED
    steadied = np.maximum(steadied, 1 / space.n)
    local_logs, overall_log = -np.log(steadied), -np.log(np.nanmean(steadied))
    share = np.clip(local_logs / overall_log, 0, 1.5) if overall_log > 0.3 else 1
    return np.exp(local_logs + share * (np.log(dimension) - overall_log))


def _part_labels(whole: Pool, found: Estimate, rows: np.ndarray) -> np.ndarray:
    """The rows that the parts were found in pass their labels on to these."""
    in_pool = pool_rows(whole.space.n, whole.seed)
    known = [in_pool[part.rows] for part in found.parts]
    joined = np.union1d(rows, np.concatenate(known))
    graph = NeighbourGraph.of(signal_space(whole, found, joined))
    labels = settled(graph, [np.searchsorted(joined, members) for members in known])
    return labels[np.searchsorted(joined, rows)]


def _of_distinct_rows(whole: Pool, found: Estimate, rows: np.ndarray) -> Pointwise:
    space = signal_space(whole, found, rows)
    if isinstance(space, EuclideanSpace) and found.signal.flat_count and not found.parts:
        space = EuclideanSpace(space.points_of()[:, : found.signal.flat_count])
    labels = _part_labels(whole, found, rows) if found.parts else np.zeros(len(rows), int)
    dimensions = np.zeros(len(rows))
    for label, dimension in enumerate([part.dimension for part in found.parts] or [found.dimension]):
        members = np.flatnonzero(labels == label)
        can_vary = len(members) > 2 and dimension
        dimensions[members] = _local_dimensions(space.subset(members), dimension) if can_vary else dimension
    return Pointwise(dimensions, labels)


def pointwise(data: Dataset, found: Estimate) -> Pointwise:
    """For every row of the data, of which `found` may have seen a sample."""
    whole = found.pool if len(data) == found.pool.space.n else Pool(as_space(data).unsquared(), found.pool.seed)
    dimensions, parts = np.zeros(len(data)), np.zeros(len(data), int)
    # A pool makes one batch, and its estimate has found its clumps unless it was thinned first.
    is_known = whole is found.pool and found.evidence.track.stride == 1
    for rows in np.array_split(whole.order, -(-len(data) // SAMPLE_SIZE)):
        distinct = found.evidence.distinct if is_known else without_clumps(without_twins(whole.space.subset(rows)))
        batch = _of_distinct_rows(whole, found, rows[distinct.rows])
        dimensions[rows], parts[rows] = batch.dimensions[distinct.places], batch.parts[distinct.places]
    return Pointwise(np.minimum(dimensions, whole.space.most_dimensions), parts)


def map_table(found: Estimate, rows: Pointwise) -> "pd.DataFrame":
    """The table of `plots.estimates.pointwise_map`: some rows in a flat view of the signal."""
    import pandas as pd

    pool = found.pool
    shown = pool.order[:MAPPED_ROWS]
    x, y = flat_view(signal_space(pool, found, shown), np.random.default_rng(pool.seed)).T
    in_data = pool_rows(len(rows.parts), pool.seed)[shown]
    return pd.DataFrame({"x": x, "y": y, "dimension": rows.dimensions[in_data], "part": rows.parts[in_data]})
