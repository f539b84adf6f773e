"""Principal components: the flat chart, and the axes along which the curved ones are held."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils.extmath import randomized_svd

# Beyond this many rows and columns, a few leading axes are found by random projection.
EXACT_SIZE = 400
EXACT_FLOOR = 1e-7  # of the first singular value; a weaker axis holds only rounding errors


@dataclass(frozen=True)
class Subspace:
    mean: np.ndarray  # (cells,)
    axes: np.ndarray  # (count, cells), orthonormal and the strongest first

    def encode(self, rows: np.ndarray) -> np.ndarray:
        return (rows - self.mean) @ self.axes.T

    def decode(self, coordinates: np.ndarray) -> np.ndarray:
        return self.mean + coordinates @ self.axes

    def jacobians(self, rows: np.ndarray) -> np.ndarray:
        return np.tile(self.axes, (len(rows), 1, 1))


def principal_subspace(rows: np.ndarray, most: int, least: int = 1) -> Subspace:
    """Up to `most` principal axes. Those past the first `least` are left out if the rows do not vary along them."""
    mean = rows.mean(axis=0)
    centred = rows - mean
    if min(centred.shape) <= max(EXACT_SIZE, 2 * most):
        _, strengths, axes = np.linalg.svd(centred, full_matrices=False)
    else:
        _, strengths, axes = randomized_svd(centred, most, n_iter=2, random_state=0)
    varying = np.count_nonzero(strengths > EXACT_FLOOR * strengths[0])
    return Subspace(mean, axes[: np.clip(varying, least, most)])
