"""A flat view of a metric space, by landmark scaling (de Silva and Tenenbaum). Of points, it is their first two PCs."""

import numpy as np

from dimscope.geometry.base import MetricSpace
from dimscope.parallel import map_threads

LANDMARKS = 300


def flat_view(space: MetricSpace, rng: np.random.Generator) -> np.ndarray:
    """(n, 2) coordinates, in units of the largest distance."""
    landmarks = rng.permutation(space.n)[:LANDMARKS]
    distances = np.concatenate(map_threads(space.distances, space.batches(landmarks), "landmarks")).T
    longest = distances[np.isfinite(distances)].max() or 1.0
    squares = np.minimum(distances / longest, 2) ** 2
    squares -= squares[landmarks].mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    eigenvalues, axes = np.linalg.eigh(-squares[landmarks] / 2)
    leading = axes[:, ::-1][:, :2] / np.sqrt(np.maximum(eigenvalues[::-1][:2], 1e-12))
    return np.pad(-squares / 2 @ leading, ((0, 0), (0, 2 - leading.shape[1])))
