"""A recording that moves by independent steps, as a random walk does.

It may be too short to fill the space that it moves in. Its steps show that space all the same.
"""

import numpy as np

from dimscope.geometry.base import MetricSpace
from dimscope.geometry.euclidean import EuclideanSpace

# A walk needs so many steps to be told, and thinning that leaves so many rows needs no help from them.
ENOUGH_ROWS = 128
PROBED_ROWS = 2000
# The squared distance grows as a power of the lag, which is within this much of 1.
TOLERANCE = 0.15
MOST_CORRELATION = 0.25  # of the lengths of consecutive steps


def _is_walk(space: EuclideanSpace) -> bool:
    rows = np.arange(min(space.n, PROBED_ROWS))
    squares = space.of_pairs(rows[1:], rows[:-1])
    usual = np.median(squares)
    for lag in (2, 4, 8):
        per_step = np.median(space.of_pairs(rows[lag:], rows[:-lag])) / lag
        if not usual / lag**TOLERANCE < per_step < usual * lag**TOLERANCE:
            return False
    # A jagged curve can pass so far, but its pace changes smoothly.
    lengths = np.sqrt(squares) - np.sqrt(squares).mean()
    return bool(lengths[1:] @ lengths[:-1] <= MOST_CORRELATION * (lengths @ lengths))


def steps_of_walk(space: MetricSpace) -> MetricSpace | None:
    """None if the rows, which must be in their own order, are no walk."""
    if not isinstance(space, EuclideanSpace) or space.n < ENOUGH_ROWS or not _is_walk(space):
        return None
    points = space.points_of()
    return EuclideanSpace(np.subtract(points[1:], points[:-1], dtype=float))
