"""Nearest-neighbour smoothing (Dunne, Definition 4.2)."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from dimscope.checks import as_rows, densified
from dimscope.defaults import METRIC
from dimscope.errors import InputError
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.euclidean import compact
from dimscope.geometry.spaces import as_space, metric_of
from dimscope.parallel import compiled, map_threads

# Distances this close are a tie, so that a change of unit cannot break one.
TIE = 1e-10
SAMPLED_COLUMNS = 400
CACHED_BYTES = 2**18


def neighbour_count(k: Any, n: int) -> int:
    """`k` is a count, or a fraction of the n rows."""
    if isinstance(k, Real) and not isinstance(k, bool):
        if 0 < float(k) < 1 or (k == 1 and not isinstance(k, Integral)):
            return max(1, round(float(k) * n))
        if 1 <= float(k) <= n and float(k).is_integer():
            return int(float(k))
    raise InputError(f"k must be a count from 1 to the {n} rows, or a fraction of them, not {k!r}")


@compiled
def _keep_candidates(
    block: np.ndarray, bounds: np.ndarray, limits: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """In place, move the values up to each row's limit to its front; all of them if under k reach up to its bound.

    Returns their columns, and how many each row has.
    """
    columns = np.empty(block.shape, np.uint32)
    counts = np.empty(len(block), np.int64)
    for i in range(len(block)):
        row, places, bound = block[i], columns[i], bounds[i]
        n_within = 0
        for j in range(len(row)):
            n_within += row[j] <= bound
        limit = limits[i] if n_within >= k else np.inf
        count = np.uint64(0)
        for j in range(len(row)):
            # Every value is written and few are kept, since a branch would often be mispredicted.
            value = row[j]
            row[count], places[count] = value, j
            count += np.uint64(value <= limit)
        counts[i] = count
    return columns, counts


@compiled
def _keep_shares(
    block: np.ndarray, columns: np.ndarray, counts: np.ndarray, tie_low: np.ndarray, tie_high: np.ndarray, k: int
) -> None:
    """In place, keep the neighbours: 1 / k for each one nearer than the tie, and equal shares for those in it."""
    for i in range(len(block)):
        row, places, low, high = block[i, : counts[i]], columns[i], tie_low[i], tie_high[i]
        n_nearer = n_nearer_or_tied = 0
        for j in range(len(row)):
            n_nearer += row[j] < low
            n_nearer_or_tied += row[j] <= high
        tied_share = (k - n_nearer) / (n_nearer_or_tied - n_nearer) / k
        shares = np.array([tied_share, 1 / k])
        count = np.uint64(0)
        for j in range(len(row)):
            value = row[j]
            row[count], places[count] = shares[np.uint64(value < low)], places[j]
            count += np.uint64(value <= high)
        counts[i] = count


@compiled
def _weighted_sums(shares: np.ndarray, columns: np.ndarray, counts: np.ndarray, points: np.ndarray) -> np.ndarray:
    """All rows take their neighbours from one stretch of the points while it lies in the cache, four at a time."""
    sums = np.zeros((len(shares), points.shape[1]))
    done = np.zeros(len(shares), np.int64)
    stretch = 1 + CACHED_BYTES // points.strides[0]
    for end in range(stretch, len(points) + stretch, stretch):
        for i in range(len(shares)):
            total, weights, places, j = sums[i], shares[i], columns[i], done[i]
            while j + 4 <= counts[i] and places[j] < end:
                p, q, r, s = points[places[j]], points[places[j + 1]], points[places[j + 2]], points[places[j + 3]]
                a, b, c, d = weights[j], weights[j + 1], weights[j + 2], weights[j + 3]
                for m in range(len(total)):
                    total[m] += a * p[m] + b * q[m] + c * r[m] + d * s[m]
                j += 4
            done[i] = j
    for i in range(len(shares)):
        for j in range(done[i], counts[i]):
            for m in range(points.shape[1]):
                sums[i, m] += shares[i, j] * points[columns[i, j], m]
    return sums


def _likely_bounds(block: np.ndarray, k: int) -> np.ndarray:
    """For each row, a value that its k smallest seldom exceed, from a sample of its columns."""
    sample = block[:, :: max(1, block.shape[1] // SAMPLED_COLUMNS)]
    expected = k * sample.shape[1] / block.shape[1]
    rank = min(int(expected + 3 * np.sqrt(expected) + 3), sample.shape[1] - 1)
    return np.partition(sample, rank)[:, rank]


def _ties(space: MetricSpace, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least and the greatest value of a block that tie with each of these."""
    radius = values ** (1 / space.power)
    tolerance = TIE * radius + space.rounding / space.unit
    return np.maximum(radius - tolerance, 0) ** space.power, (radius + tolerance) ** space.power


def _means(space: MetricSpace, points: np.ndarray, rows: np.ndarray, k: int) -> np.ndarray:
    block = space.block(rows)
    bounds = _likely_bounds(block, k)
    _, limits = _ties(space, bounds)
    columns, counts = _keep_candidates(block, bounds, limits, k)
    kth_values = np.array([np.partition(row[:count], k - 1)[k - 1] for row, count in zip(block, counts)])
    _keep_shares(block, columns, counts, *_ties(space, kth_values), k)
    return _weighted_sums(block, columns, counts, points)


def knn_smooth(X: Any, k: float, metric: str = METRIC, rows: np.ndarray | None = None) -> np.ndarray:
    """Move each point to the mean of its k nearest points, itself included.

    This hides noise and fine detail, and leaves the broad shape of the data. Points tied at the k-th distance
    share the remaining weight equally, so the order of the rows cannot matter.

    Parameters
    ----------
    X : array-like of shape (n, n_features) or Dataset
        A point in each row. A distance matrix or a graph has no coordinates to average. Sparse rows become
        dense, up to 250 million values.
    k : int or float
        A count from 1 to n, or a fraction of the n rows. So 1 is the point alone, and 1.0 is all points.
    metric : str, default "euclidean"
        The name of a SciPy metric, which decides who is nearest. Left at its default, a Dataset's own is used.
    rows : ndarray of int, optional
        Smooth only these rows. Their neighbours still come from all of `X`.

    Returns
    -------
    ndarray of shape (n, n_features)
        The smoothed points; one for each of `rows`, if that is given.

    References
    ----------
    K. Dunne, "Metric Space Spread, Intrinsic Dimension and the Manifold Hypothesis", arXiv:2308.01382, 2023,
    Definition 4.2.

    Examples
    --------
    >>> import dimscope as ds
    >>> ds.knn_smooth([[0], [1], [10], [12]], k=2).ravel().tolist()
    [0.5, 0.5, 11.0, 11.0]
    """
    metric = metric_of(X, metric)
    if metric == "precomputed":
        raise InputError("smoothing averages coordinates, and a distance matrix has none")
    points = compact(densified(as_rows(X), "smoothing needs"))
    count = neighbour_count(k, len(points))
    space = as_space(points, metric)
    parts = map_threads(lambda batch: _means(space, points, batch, count), space.batches(rows, whole=True), "smoothing")
    return np.concatenate(parts) if parts else np.empty((0, points.shape[1]))
