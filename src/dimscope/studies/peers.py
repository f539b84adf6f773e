"""The estimators of scikit-dimension, at their defaults."""

import warnings
from collections.abc import Callable

import numpy as np
import skdim
from sklearn.neighbors import NearestNeighbors

PCA_NEIGHBOURS = 100
PCA_CENTRES = 50


def local_pca(points: np.ndarray) -> float:
    """The mean over about 50 neighbourhoods. The library's own `fit` would take all the points as one."""
    finder = NearestNeighbors(n_neighbors=min(PCA_NEIGHBOURS, len(points))).fit(points)
    groups = finder.kneighbors(points[:: max(1, len(points) // PCA_CENTRES)], return_distance=False)
    return float(np.mean([skdim.id.lPCA().fit(points[group]).dimension_ for group in groups]))


def _default(name: str) -> Callable[[np.ndarray], float]:
    def estimate(points: np.ndarray) -> float:
        with warnings.catch_warnings(action="ignore"):
            try:
                return float(getattr(skdim.id, name)().fit(points).dimension_)
            except ValueError:  # too few points, or tied distances
                return np.nan

    return estimate


PEERS = {
    "local PCA": local_pca,
    "MLE": _default("MLE"),
    "TwoNN": _default("TwoNN"),
    "DANCo": _default("DANCo"),
}
