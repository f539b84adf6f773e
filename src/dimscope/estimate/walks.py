"""A recording that moves by independent steps, as a random walk does.

It may be too short to fill the space that it moves in. Its steps show that space all the same.
"""

import numpy as np

from dimscope.estimate.evidence import Evidence, View
from dimscope.estimate.pool import Pool
from dimscope.estimate.statistics import describe
from dimscope.estimate.twins import without_twins
from dimscope.geometry.euclidean import EuclideanSpace

FEWEST_ROWS, PROBED_ROWS = 50, 500
# Thinning that leaves this many rows needs no help.
ENOUGH_ROWS = 150
LAGS = (2, 8)
# How far the squared distance may depart from growing in proportion to the lag.
TOLERANCE = 0.25


def _is_walk(points: np.ndarray) -> bool:
    first, *others = (np.mean((points[lag:] - points[:-lag]) ** 2) / lag for lag in (1, *LAGS))
    return all(abs(other - first) < TOLERANCE * first for other in others)


def steps_of_walk(pool: Pool, evidence: Evidence) -> View | None:
    """None if the rows are no walk, or if enough of them are independent of each other."""
    space = pool.space
    if not isinstance(space, EuclideanSpace) or space.n < FEWEST_ROWS:
        return None
    if evidence.track.stride > 1 and evidence.n_thinned >= ENOUGH_ROWS:
        return None
    if not _is_walk(space.points[:PROBED_ROWS] / np.abs(space.points[:PROBED_ROWS]).max(initial=1e-300)):
        return None
    steps = np.random.default_rng(pool.seed).permutation(np.diff(space.points, axis=0))
    distinct = without_twins(EuclideanSpace(steps)).space
    return View(distinct, describe(distinct), stride=1)
