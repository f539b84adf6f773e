"""Points under a metric, a distance matrix or a graph as a metric space."""

from typing import Any

import numpy as np

from dimscope.checks import as_numbers, as_points, refuse_rows
from dimscope.dataset import Dataset
from dimscope.defaults import METRIC
from dimscope.errors import InputError
from dimscope.geometry.base import ALL, TILE_COLUMNS, Columns, MetricSpace
from dimscope.geometry.euclidean import EuclideanSpace, SquaredSpace
from dimscope.geometry.graph import GraphSpace

# Matrices that were saved as text or float32 are symmetric only to about this.
MATRIX_TOLERANCE = 1e-5
# SciPy fits these to the rows of each call, so under another name they would differ from block to block.
ALIASES = {"se": "seuclidean", "s": "seuclidean", "mahal": "mahalanobis", "mah": "mahalanobis"}


class ScipySpace(MetricSpace):
    def __init__(self, points: np.ndarray, metric: str) -> None:
        from scipy.spatial.distance import cdist

        try:
            cdist(points[:1], points[:1], metric)
        except ValueError as error:
            raise InputError(f"metric must be 'precomputed' or a SciPy metric: {error}") from None
        self.points, self.metric, self.n, self._cdist = points, metric, len(points), cdist
        self.most_dimensions = float(points.shape[1])

    def block(self, rows: np.ndarray, columns: Columns = ALL) -> np.ndarray:
        block = self._cdist(self.points[rows], self.points[columns], self.metric)
        self.zero_diagonal(block, rows, columns)
        if not block.min() >= 0:
            i, j = np.argwhere(~(block >= 0))[0]
            other = self.numbers(columns)[j]
            raise InputError(f"the {self.metric} distance of rows {rows[i]} and {other} is {block[i, j]}")
        return block


class MatrixSpace(MetricSpace):
    """The user's own matrix, never copied whole. An infinite distance is allowed."""

    def __init__(self, matrix: Any) -> None:
        self.matrix = as_numbers(matrix, "the distance matrix")
        if self.matrix.ndim != 2 or self.matrix.shape[0] != self.matrix.shape[1] or not self.matrix.size:
            raise InputError(f"a distance matrix must be square; its shape is {self.matrix.shape}")
        self.n = len(self.matrix)
        self._check()

    def _check(self) -> None:
        what = "the distance matrix"
        refuse_rows(~(self.matrix.min(axis=1) >= 0), what, "holds a NaN or a negative distance")
        first = self.matrix[0].astype(float)
        slack = MATRIX_TOLERANCE * first[np.isfinite(first)].max(initial=0)
        refuse_rows(self.matrix.diagonal() > slack, what, "is not 0 on the diagonal; are these similarities?")
        side = TILE_COLUMNS // 8
        for i in range(0, self.n, side):
            for j in range(i, self.n, side):
                upper = self.matrix[i : i + side, j : j + side]
                lower = self.matrix[j : j + side, i : i + side].T
                if np.array_equal(upper, lower):
                    continue
                unequal = ~np.isclose(upper, lower, MATRIX_TOLERANCE, slack)
                if unequal.any():
                    row, column = np.argwhere(unequal)[0]
                    raise InputError(f"{what} is not symmetric at row {i + row}, column {j + column}")

    def block(self, rows: np.ndarray, columns: Columns = ALL) -> np.ndarray:
        cells = self.matrix[rows if isinstance(columns, slice) else rows[:, None], columns]
        block = np.ascontiguousarray(cells, dtype=float)
        return self.zero_diagonal(block, rows, columns) if self.matrix[rows, rows].any() else block


def _directions(points: np.ndarray, metric: str) -> np.ndarray:
    if metric == "correlation":
        refuse_rows(np.ptp(points, axis=1) == 0, "X", "is constant, so it has no correlation distance")
        points = points - points.mean(axis=1, keepdims=True)
    sizes = np.abs(points).max(axis=1, keepdims=True)
    refuse_rows(sizes == 0, "X", "is all zeros, so it has no cosine distance")
    points = points / sizes
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def _whitened(points: np.ndarray, metric: str) -> np.ndarray:
    constant = np.ptp(points, axis=0) == 0
    if constant.any():
        raise InputError(f"column {constant.argmax()} is constant, so there is no {metric} distance")
    points = (points - points.mean(axis=0)) / points.std(axis=0, ddof=1)
    if metric == "seuclidean":
        return points
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(points.T)))
    if variances[0] < 1e-12 * variances[-1]:
        raise InputError("the columns are linearly dependent, so there is no mahalanobis distance")
    return points @ (axes / np.sqrt(variances))


def metric_of(data: Any, metric: str) -> str:
    """The metric that is meant. A data set brings its own, which the default does not overrule."""
    if not isinstance(metric, str):
        raise InputError(f"metric must be 'precomputed' or the name of a SciPy metric, not {metric!r}")
    metric = ALIASES.get(metric.lower(), metric.lower())
    if not isinstance(data, Dataset) or data.metric in (METRIC, metric):
        return metric
    if metric != METRIC:
        raise InputError(f"the data set was loaded with the metric {data.metric!r}, so it cannot take {metric!r}")
    return data.metric


def as_space(data: Any, metric: str = METRIC) -> MetricSpace:
    if isinstance(data, MetricSpace):
        return data
    metric = metric_of(data, metric)
    if isinstance(data, Dataset) and data.nodes is not None:
        return GraphSpace(data.values).subset(data.nodes)
    if metric == "precomputed":
        return MatrixSpace(data.values if isinstance(data, Dataset) else data)
    points = as_points(data)
    match metric:
        case "euclidean" | "minkowski":
            return EuclideanSpace(points)
        case "sqeuclidean":
            return SquaredSpace(points)
        case "cosine" | "correlation":
            return SquaredSpace(_directions(points, metric), 0.5)
        case "seuclidean" | "mahalanobis":
            return EuclideanSpace(_whitened(points, metric))
    return ScipySpace(points, metric)
