"""Euclidean distances from matrix products, with the near pairs put right."""

from copy import copy

import numpy as np

from dimscope.geometry.base import ALL, Columns, MetricSpace
from dimscope.parallel import compiled

# |a|^2 + |b|^2 - 2ab is good to about 1e-16 |a|^2. Pairs this far below |a|^2 are summed directly.
SUSPECT = 1e-5
# Points are scaled to this power of two, which leaves the squares room at both ends.
TOP_EXPONENT = 400


@compiled
def _repair(block: np.ndarray, limits: np.ndarray, left: np.ndarray, right: np.ndarray, gain: float) -> None:
    for i in range(block.shape[0]):
        row, limit = block[i], limits[i]
        suspects = 0
        for j in range(len(row)):
            suspects += row[j] < limit
        if suspects:
            for j in range(len(row)):
                if row[j] < limit:
                    total = 0.0
                    for c in range(left.shape[1]):
                        total += ((left[i, c] - right[j, c]) * gain) ** 2
                    row[j] = total


class EuclideanSpace(MetricSpace):
    power = 2

    def __init__(self, points: np.ndarray) -> None:
        self.points = points
        self.n, width = points.shape
        self.most_dimensions = float(width)
        # A median is deaf to outliers, and one of the values themselves keeps whole numbers exact.
        probe = points[:: max(1, self.n // 128)]
        centre = np.sort(probe, axis=0)[len(probe) // 2]
        self.rounding = 4 * np.finfo(float).eps * float(np.hypot.reduce(np.abs(centre)))

        self._right = np.empty((self.n, width + 2))
        centred = np.subtract(points, centre, out=self._right[:, :width])
        exponent = int(np.frexp(max(centred.max(), -centred.min()))[1])
        self._gain = 2.0 ** min(TOP_EXPONENT - exponent, 1000)
        self.unit = 1 / self._gain
        centred *= self._gain
        self._right[:, -2] = 1
        self._right[:, -1] = np.einsum("ij,ij->i", centred, centred)

    def block(self, rows: np.ndarray, columns: Columns = ALL) -> np.ndarray:
        left = self._right[rows]
        norms = left[:, -1].copy()
        left *= -2
        left[:, -2], left[:, -1] = norms, 1
        block = left @ self._right[columns].T
        _repair(block, SUSPECT * norms, self.points[rows], self.points[columns], self._gain)
        return block

    def subset(self, members: np.ndarray) -> MetricSpace:
        part = copy(self)
        part.points, part._right, part.n = self.points[members], self._right[members], len(members)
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
