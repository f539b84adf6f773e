"""The spread and the spread dimension of a finite metric space at all scales."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dimscope.checks import InputError, as_count, as_numbers, refuse_rows
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.spaces import as_space
from dimscope.spread import reading
from dimscope.spread.anchors import choose_anchors
from dimscope.spread.kernel import row_rules
from dimscope.spread.sums import RowSums

SCALE_COUNT = 200
SCAN_STEPS_PER_OCTAVE = 3
LIGHTEST_WEIGHT = 1e-100


@dataclass(frozen=True)
class SpreadProfile:
    """Curves over `scales`, and what can be read from them. The peak is that of all t, listed or not."""

    scales: np.ndarray
    spread: np.ndarray
    dimension: np.ndarray
    stderr: np.ndarray  # of G, from the choice of anchors; 0 for the exact curve
    peak: float
    peak_scale: float
    ceiling: float
    n_points: int
    n_anchors: int

    def at(self, scales: np.ndarray, sums: RowSums) -> "SpreadProfile":
        curve = sums.at(scales)
        return replace(self, scales=scales, spread=curve.spread, dimension=curve.dimension, stderr=curve.stderr)

    @property
    def log_ratio(self) -> np.ndarray:
        """F = ln(spread) / ln(t) (Dunne, Definition 1.3); NaN at t = 1."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(self.scales == 1, np.nan, np.log(self.spread) / np.log(self.scales))

    @property
    def peak_is_lower_bound(self) -> bool:
        """Whether there are too few points for the peak to show a higher dimension."""
        return self.peak > reading.NEAR_CEILING * self.ceiling

    @property
    def plateau(self) -> reading.Plateau | None:
        order = np.argsort(self.scales)
        return reading.longest_plateau(self.scales[order], self.dimension[order])

    @property
    def knee(self) -> reading.Knee | None:
        order = np.argsort(self.scales)
        return reading.knee(self.scales[order], self.dimension[order], self.log_ratio[order])


def _as_scales(scales: Any) -> np.ndarray:
    array = np.atleast_1d(as_numbers(scales, "scales")).astype(float)
    if array.ndim != 1 or not array.size or not np.all((array >= 0) & (array < np.inf)):
        raise InputError("scales must be a list of finite numbers, none below 0")
    return array


def as_weights(weights: Any, n: int) -> np.ndarray:
    """Weights from 0 up, the heaviest of them 1."""
    if weights is None:
        return np.ones(n)
    array = as_numbers(weights, "weights").astype(float)
    if array.shape != (n,):
        raise InputError(f"weights must hold one number for each of the {n} points; its shape is {array.shape}")
    refuse_rows(~((array >= 0) & (array < np.inf)), "weights", "is negative, NaN or infinite")
    if not array.any():
        raise InputError("weights are all zero")
    array /= array.max()
    refuse_rows((array > 0) & (array < LIGHTEST_WEIGHT), "weights", "is under 1e-100 of the largest; make it 0")
    return array


def row_sums(space: MetricSpace, weights: Any = None, anchors: int | None = None, random_state: Any = None) -> RowSums:
    """Make the one pass over the distances, from all rows or from `anchors` of them."""
    weights, chosen = as_weights(weights, space.n), None
    if anchors is not None and as_count(anchors, "anchors", 2) < np.count_nonzero(weights):
        chosen = choose_anchors(space, weights, anchors, np.random.default_rng(random_state))
    rows = np.flatnonzero(weights) if chosen is None else chosen.rows
    return RowSums(row_rules(space, rows, weights), weights, chosen)


def _refine_peak(sums: RowSums, scales: np.ndarray, dimension: np.ndarray) -> tuple[float, float]:
    """Zoom in on the best few local maxima of a scan. Returns G and t."""
    inner = dimension[1:-1]
    tops = 1 + np.flatnonzero((inner >= dimension[:-2]) & (inner >= dimension[2:]) & (inner > 0.9 * inner.max()))
    centres = scales[tops[np.argsort(-dimension[tops])[:4]]]
    step = np.log(scales[1] / scales[0])
    for _ in range(3):
        step /= 4
        grid = np.outer(centres, np.exp(step * np.arange(-4, 5)))
        values = sums.at(grid.ravel()).dimension.reshape(grid.shape)
        row, column = np.unravel_index(values[:, 1:-1].argmax(), (len(grid), 7))
        left, top, right = values[row, column : column + 3]
        offset = np.clip((right - left) / (2 * min(left + right - 2 * top, -1e-300)), -1, 1)
        centres = grid[row, column + 1, None] * np.exp(-offset * step)
    return float(max(top, top - offset * (right - left) / 4)), float(centres[0])


def read_sums(sums: RowSums, scales: np.ndarray | None = None) -> SpreadProfile:
    """Find the range of scales and the peak, and evaluate the curves."""
    weights = sums.weights[sums.weights > 0]
    crowd = weights.sum() / weights.min()
    if len(sums.distances) == 1:
        peak, peak_scale, span = 0.0, np.nan, (0.01, 100.0)
    else:
        low, high = 0.005 / sums.distances[-1], min((np.log(crowd) + 10) / sums.distances[1], 1e307)
        scan = np.geomspace(low, high, int(SCAN_STEPS_PER_OCTAVE * (np.log2(high) - np.log2(low))))
        curve = sums.at(scan)
        peak, peak_scale = _refine_peak(sums, scan, curve.dimension)
        # Show all of the rise but for its first 1% (at most) and its last 0.1%.
        rise = np.log(curve.spread / curve.spread[0])
        first, last = np.searchsorted(rise, [0.01 * min(rise[-1], 1), rise[-1] - 0.001 * min(rise[-1], 1)])
        span = scan[max(first - 1, 0)], scan[last]
    scales = np.geomspace(*span, SCALE_COUNT) if scales is None else scales
    curve = sums.at(scales)
    peak = max(peak, float(curve.dimension.max()))
    most = reading.ceiling(crowd)
    used = len(weights) if sums.anchors is None else len(sums.anchors.rows)
    return SpreadProfile(
        scales, curve.spread, curve.dimension, curve.stderr, min(peak, most), peak_scale, most, len(weights), used
    )


def spread_profile(
    X: Any,
    scales: Any = None,
    metric: str = "euclidean",
    weights: Any = None,
    anchors: int | None = None,
    random_state: Any = None,
) -> SpreadProfile:
    """The spread (Dunne, Definition 1.1) and its growth G (Eq. 3 and 12), in one pass over the distances.

    X holds a point in each row, or a distance matrix if `metric` is "precomputed". `scales` defaults to
    200 values that cover the rise of the spread. `weights` is the measure on the points. With
    `anchors`, only that many random rows are summed, and `stderr` gives the error that this brings.
    """
    scales = None if scales is None else _as_scales(scales)
    return read_sums(row_sums(as_space(X, metric), weights, anchors, random_state), scales)
