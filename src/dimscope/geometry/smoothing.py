"""Nearest-neighbour smoothing (Dunne, Definition 4.2)."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from dimscope.checks import as_rows, densified
from dimscope.defaults import METRIC
from dimscope.errors import InputError
from dimscope.geometry.euclidean import compact
from dimscope.geometry.means import neighbour_means
from dimscope.geometry.spaces import as_space, metric_of
from dimscope.parallel import map_threads


def neighbour_count(k: Any, n: int) -> int:
    """`k` is a count, or a fraction of the n rows."""
    if isinstance(k, Real) and not isinstance(k, bool):
        if 0 < float(k) < 1 or (k == 1 and not isinstance(k, Integral)):
            return max(1, round(float(k) * n))
        if 1 <= float(k) <= n and float(k).is_integer():
            return int(float(k))
    raise InputError(f"k must be a count from 1 to the {n} rows, or a fraction of them, not {k!r}")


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
    batches = space.batches(rows, whole=True)
    parts = map_threads(lambda batch: neighbour_means(space, points, batch, count), batches, "smoothing")
    return np.concatenate(parts) if parts else np.empty((0, points.shape[1]))
