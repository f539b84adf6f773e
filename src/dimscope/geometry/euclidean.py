"""Euclidean distances from matrix products, with close pairs recomputed exactly."""

from copy import copy

import numpy as np

from dimscope.geometry.base import ALL, Columns, MetricSpace
from dimscope.parallel import compiled

# |a|^2 + |b|^2 - 2ab is good to about 1e-16 |a|^2. Pairs this far below |a|^2 are summed directly.
CANCELLATION_LIMIT = 1e-5
# Points are scaled to this power of two, which leaves the squares room at both ends.
TOP_EXPONENT = 400
BATCH_CELLS = 2**17


@compiled
def _recompute_close_pairs(
    block: np.ndarray, limits: np.ndarray, row_points: np.ndarray, column_points: np.ndarray, gain: float
) -> None:
    for i in range(block.shape[0]):
        row, limit = block[i], limits[i]
        # Counting vectorises, and most rows hold no close pair.
        n_close = 0
        for j in range(len(row)):
            n_close += row[j] < limit
        if not n_close:
            continue
        for j in range(len(row)):
            if row[j] < limit:
                total = 0.0
                for c in range(row_points.shape[1]):
                    total += ((row_points[i, c] - column_points[j, c]) * gain) ** 2
                row[j] = total


class EuclideanSpace(MetricSpace):
    """A point b is stored as (b, 1, |b|^2). Its product with (-2a, |a|^2, 1) is the squared distance from a."""

    power = 2

    def __init__(self, points: np.ndarray) -> None:
        self.points = points
        self.n, width = points.shape
        self.most_dimensions = float(width)
        # A median is robust to outliers, and taking one of the values keeps whole numbers exact.
        sample = points[:: max(1, self.n // 128)]
        centre = np.sort(sample, axis=0)[len(sample) // 2]
        self.rounding = 4 * np.finfo(float).eps * float(np.hypot.reduce(np.abs(centre)))

        self._augmented = np.empty((self.n, width + 2))
        centred = np.subtract(points, centre, out=self._augmented[:, :width])
        _, exponent = np.frexp(max(centred.max(), -centred.min()))
        self._gain = 2.0 ** min(TOP_EXPONENT - int(exponent), 1000)
        self.unit = 1 / self._gain
        centred *= self._gain
        self._augmented[:, -2] = 1
        self._augmented[:, -1] = np.einsum("ij,ij->i", centred, centred)

    def block(self, rows: np.ndarray, columns: Columns = ALL) -> np.ndarray:
        queries = self._augmented[rows]
        squared_norms = queries[:, -1].copy()
        queries *= -2
        queries[:, -2] = squared_norms
        queries[:, -1] = 1
        block = queries @ self._augmented[columns].T
        limits = CANCELLATION_LIMIT * squared_norms
        _recompute_close_pairs(block, limits, self.points[rows], self.points[columns], self._gain)
        return block

    def among(self, groups: np.ndarray) -> np.ndarray:
        """Seen from a group's first point, few pairs are far enough from the origin to lose many digits."""
        size = groups.shape[1]
        blocks = np.empty((len(groups), size, size))
        per_batch = max(1, BATCH_CELLS // (size * self.points.shape[1]))
        for start in range(0, len(groups), per_batch):
            members = self.points[groups[start : start + per_batch]]
            offsets = (members - members[:, :1]) * self._gain
            np.matmul(offsets, offsets.mT, out=blocks[start : start + per_batch])
        squared_norms = blocks.diagonal(axis1=1, axis2=2).copy()
        blocks *= -2
        blocks += squared_norms[:, :, None]
        blocks += squared_norms[:, None]
        limits = CANCELLATION_LIMIT * squared_norms
        is_close = (blocks < limits[:, :, None]) & ~np.eye(size, dtype=bool)
        for place in np.flatnonzero(is_close.any(axis=(1, 2))):
            members = self.points[groups[place]]
            _recompute_close_pairs(blocks[place], limits[place], members, members, self._gain)
        return self.to_distance(np.maximum(blocks, 0, out=blocks))

    def subset(self, members: np.ndarray) -> MetricSpace:
        part = copy(self)
        part.points = self.points[members]
        part._augmented = self._augmented[members]
        part.n = len(members)
        return part


class SquaredSpace(EuclideanSpace):
    """`factor` times the squared Euclidean distance."""

    power = 1

    def __init__(self, points: np.ndarray, factor: float = 1.0) -> None:
        super().__init__(points)
        self.unit = factor * self.unit**2
        self.rounding = 0.0

    def unsquared(self) -> MetricSpace:
        return EuclideanSpace(self.points)
