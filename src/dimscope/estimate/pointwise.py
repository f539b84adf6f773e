"""The dimension around each point."""

import numpy as np

from dimscope.dataset import Dataset
from dimscope.defaults import SAMPLE_SIZE
from dimscope.estimate.clumps import without_clumps
from dimscope.estimate.dimension import Estimate
from dimscope.estimate.plain import NEIGHBOURS, local_inverses
from dimscope.estimate.pool import Pool
from dimscope.estimate.twins import without_twins
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.neighbours import nearest
from dimscope.geometry.spaces import as_space

AVERAGED = 10  # points, whose estimates are averaged to steady each other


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


def pointwise(data: Dataset, found: Estimate) -> np.ndarray:
    """For every row of the data, of which `found` may have seen a sample."""
    whole = found.pool if len(data) == found.pool.space.n else Pool(as_space(data).unsquared(), found.pool.seed)
    noise = found.signal.view.noise
    dimensions = np.zeros(len(data))
    for rows in np.array_split(whole.order, -(-len(data) // SAMPLE_SIZE)):
        distinct = without_clumps(without_twins(whole.space.subset(rows)))
        space = distinct.space
        if noise:
            space = EuclideanSpace(whole.signal(noise, rows[distinct.rows])[:, : found.signal.flat_count])
        if space.n > 2 and found.dimension:
            dimensions[rows] = _local_dimensions(space, found.dimension)[distinct.places]
    return np.minimum(dimensions, whole.space.most_dimensions)
