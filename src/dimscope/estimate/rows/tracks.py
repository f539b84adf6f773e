"""Rows in time order, whose nearest neighbours are the rows just before and after them.

Such neighbours show the track, and not the space that it explores. A curve whose rows come in order looks
the same at first. It differs in that it does not come back, at scattered times, to where it has been.
"""

from dataclasses import dataclass

import numpy as np

from dimscope.estimate.readings.reading import agree
from dimscope.estimate.rows.copies import FEWEST_GROUPS, FEWEST_ROWS
from dimscope.geometry.base import MetricSpace

PROBES = 128
STRIDE_GROWTH = 1.2
# The share of nearest neighbours that may be adjacent in time, beyond chance.
TOLERATED = 0.15
# Noise hides the very next row, so rows count as adjacent within this share of the whole series.
ADJACENT_SHARE = 0.005
# A track has made an excursion once it has moved this share of the usual distance between two rows.
EXCURSION, FEWEST_EXCURSIONS = 0.7, 20
# A tenth of the returns come after more than this share of the series. With no memory it would be 0.68.
LATE_RETURN = 0.27


@dataclass(frozen=True)
class Track:
    stride: int = 1  # rows this far apart are no nearer than others
    is_curve: bool = False  # the rows follow a path that never comes back


class _Lags:
    """The distances from some rows to all the others, by how far apart they lie in the series."""

    def __init__(self, space: MetricSpace) -> None:
        self.n = space.n
        self.probes = np.random.default_rng(0).permutation(space.n)[:PROBES]  # so that no seed decides the stride
        self.distances = space.distances(self.probes)
        self.distances[self.distances == 0] = np.inf

    def at(self, lag: int) -> np.ndarray:
        """The distance from each probe to the row `lag` later, or as much earlier."""
        others = np.where(self.probes + lag < self.n, self.probes + lag, self.probes - lag)
        return self.distances[np.arange(len(others)), others]

    def of_nearest(self, stride: int) -> np.ndarray:
        """The lag of each probe's nearest neighbour, among every `stride`-th row."""
        lags = []
        for probe, row in zip(self.probes, self.distances):
            first = probe % stride
            lags.append(abs(first + stride * row[first::stride].argmin() - probe))
        return np.array(lags)

    def are_adjacent(self, stride: int) -> bool:
        window = max(stride, ADJACENT_SHARE * self.n)
        return bool(np.mean(self.of_nearest(stride) <= window) > TOLERATED + 2 * window / self.n)


def _drifts(lags: _Lags, stride: int) -> bool:
    """Whether distance grows steadily with the lag. In blocks of replicates or classes it jumps at their ends."""
    if stride < 4:
        return True
    start, quarter, end = (np.median(lags.at(lag)) for lag in (1, 1 + stride // 4, 2 * stride))
    return bool(quarter - start > 0.03 * (end - start) > 0)


def _explores(lags: _Lags, stride: int, usual_distance: float) -> bool:
    travelled = np.median(lags.at(max(1, lags.n // FEWEST_EXCURSIONS)))
    furthest = max(travelled, *(np.median(lags.at(max(1, lags.n // count))) for count in (27, 40, 80, 160)))
    comes_back_late = np.quantile(lags.of_nearest(stride), 0.9) > LATE_RETURN * lags.n
    return bool(furthest > EXCURSION * usual_distance and comes_back_late)


def _is_broken(space: MetricSpace, lags: _Lags, stride: int, usual_distance: float) -> bool:
    """Whether the rows are classes in blocks, or so few short curves that thinning would leave too little of them."""
    pairs = np.arange(space.n - 1)[: 40 * stride, None] + [0, 1]
    steps = space.among(pairs[:2000])[:, 0, 1]
    jump_rate = np.mean((steps > 0.4 * usual_distance) & (steps > 3 * np.median(steps)))
    are_trials = jump_rate * space.n >= FEWEST_GROUPS and not agree(np.median(lags.at(1)), np.median(lags.at(2)))
    return bool(jump_rate * stride > 0.2 and not are_trials)


def find_track(space: MetricSpace) -> Track:
    """The rows must be in their own order."""
    if space.n < 2 * FEWEST_ROWS:
        return Track()
    lags = _Lags(space)
    usual_distance = np.median(lags.distances[:, :: 1 + space.n // 500])
    if np.isinf(usual_distance) or np.isinf(np.median(lags.at(1))):
        return Track()
    stride, most = 1, space.n // FEWEST_ROWS
    while stride <= most and lags.are_adjacent(stride):
        stride = int(np.ceil(STRIDE_GROWTH * stride))
    if stride == 1 or not _drifts(lags, min(stride, most)):
        return Track()
    if (
        stride <= most
        and _explores(lags, stride, usual_distance)
        and not _is_broken(space, lags, stride, usual_distance)
    ):
        return Track(stride)
    return Track(is_curve=bool(stride > most and np.mean(lags.of_nearest(1) == 1) > 0.9))
