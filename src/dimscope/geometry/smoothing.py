"""Nearest-neighbour smoothing (Dunne, Definition 4.2)."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from dimscope.checks import InputError, as_points
from dimscope.geometry.spaces import as_space
from dimscope.parallel import compiled, map_threads

# Distances this close are a tie, so that a change of unit cannot break one.
TIE = 1e-10
# Above this share of the rows, a matrix product beats adding up the neighbours one by one.
DENSE_SHARE = 0.08


def neighbour_count(k: Any, n: int) -> int:
    """`k` is a count, or a fraction of the n rows."""
    if isinstance(k, Real) and not isinstance(k, bool):
        if 0 < float(k) < 1 or (k == 1 and not isinstance(k, Integral)):
            return max(1, round(float(k) * n))
        if 1 <= float(k) <= n and float(k).is_integer():
            return int(float(k))
    raise InputError(f"k must be a count from 1 to the {n} rows, or a fraction of them, not {k!r}")


@compiled
def _to_shares(block: np.ndarray, low: np.ndarray, high: np.ndarray, k: int) -> None:
    for i in range(block.shape[0]):
        row, below, above = block[i], low[i], high[i]
        inside = reached = 0
        for j in range(len(row)):
            inside += row[j] < below
            reached += row[j] <= above
        full, tied = 1 / k, (k - inside) / (reached - inside) / k
        for j in range(len(row)):
            row[j] = full if row[j] < below else (tied if row[j] <= above else 0.0)


@compiled
def _sparse_product(shares: np.ndarray, points: np.ndarray) -> np.ndarray:
    means = np.zeros((len(shares), points.shape[1]))
    for i in range(len(shares)):
        for j in range(len(points)):
            share = shares[i, j]
            if share:
                for c in range(points.shape[1]):
                    means[i, c] += share * points[j, c]
    return means


def knn_smooth(X: Any, k: float, metric: str = "euclidean", rows: np.ndarray | None = None) -> np.ndarray:
    """Move each point (or those in `rows`) to the mean of its k nearest, itself included.

    `k` is a count, or a fraction of the rows. Points tied at the k-th distance share the weight that
    is left, so the order of the rows cannot matter.
    """
    if metric == "precomputed":
        raise InputError("smoothing averages coordinates, and a distance matrix has none")
    points = as_points(X)
    count = neighbour_count(k, len(points))
    space = as_space(points, metric)
    product = np.matmul if count > DENSE_SHARE * space.n else _sparse_product

    def smooth(batch: np.ndarray) -> np.ndarray:
        block = space.block(batch)
        edge = np.array([np.partition(row, count - 1)[count - 1] for row in block]) ** (1 / space.power)
        slack = TIE * edge + space.rounding / space.unit
        _to_shares(block, np.maximum(edge - slack, 0) ** space.power, (edge + slack) ** space.power, count)
        return product(block, points)

    return np.concatenate([points[:0], *map_threads(smooth, space.batches(rows, whole=True), "smoothing")])
