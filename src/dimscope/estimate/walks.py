"""A recording that moves by independent steps, as a random walk does.

It may be too short to fill the space that it moves in. Its steps show that space all the same.
"""

import numpy as np

from dimscope.estimate.evidence import Evidence, View
from dimscope.estimate.pool import Pool
from dimscope.estimate.statistics import describe
from dimscope.estimate.twins import without_twins
from dimscope.geometry.euclidean import EuclideanSpace

FEWEST_ROWS, PROBED_ROWS = 100, 2000
# Thinning that leaves this many rows needs no help.
ENOUGH_ROWS = 150
# At each lag, how far the squared distance may depart from growing in proportion to the lag.
TOLERANCES = {2: 0.1, 4: 0.18, 8: 0.3}
MOST_CORRELATION = 0.25  # of the lengths of consecutive steps


def _is_walk(space: EuclideanSpace) -> bool:
    rows = np.arange(min(space.n, PROBED_ROWS))
    squares = space.of_pairs(rows[1:], rows[:-1])
    usual = np.median(squares)
    for lag, tolerance in TOLERANCES.items():
        per_step = np.median(space.of_pairs(rows[lag:], rows[:-lag])) / lag
        if not abs(per_step - usual) < tolerance * usual:
            return False
    # A jagged curve can pass so far, but its pace changes smoothly.
    lengths = np.sqrt(squares) - np.sqrt(squares).mean()
    return bool(lengths[1:] @ lengths[:-1] <= MOST_CORRELATION * (lengths @ lengths))


def steps_of_walk(pool: Pool, evidence: Evidence) -> View | None:
    """None if the rows are no walk, or if enough of them are independent of each other."""
    space = pool.space
    if not isinstance(space, EuclideanSpace) or space.n < FEWEST_ROWS:
        return None
    if evidence.track.stride > 1 and len(evidence.distinct.places) >= ENOUGH_ROWS:
        return None
    if not _is_walk(space):
        return None
    points = space.points_of()
    steps = EuclideanSpace(np.subtract(points[1:], points[:-1], dtype=float))
    distinct = without_twins(steps.subset(np.random.default_rng(pool.seed).permutation(steps.n))).space
    return View(distinct, describe(distinct), stride=1)
