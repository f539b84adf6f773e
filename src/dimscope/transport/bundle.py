"""Curves and tangent bundles of signals or images ("Measuring the Data", steps 1 and 2)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from dimscope.checks import as_count, as_numbers
from dimscope.dataset import Dataset
from dimscope.errors import InputError
from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.neighbours import nearest
from dimscope.transport import line, plane
from dimscope.transport.masses import as_signals, cleaned

# Signals closer than this, in cells, are copies of each other.
SAME = 1e-6


@dataclass(frozen=True)
class TangentBundle:
    """The velocities of the transport curves from each signal to its neighbours, as `tangent_bundle` returns them.

    Attributes
    ----------
    neighbours : ndarray of shape (n, n_neighbors)
        The row numbers of each signal's nearest, nearest first. Copies of a signal do not count.
    distances : ndarray of shape (n, n_neighbors)
        The transport distances to them, in cells: W2 without the outer 2% of each tail for signals, and a
        linearised W2 for images. Where there are too few distinct signals, the distance is infinite.
    tangents : ndarray of shape (n, n_neighbors, length) or (n, n_neighbors, height, width)
        ``tangents[i, j]`` is the velocity at signal i of the curve to signal ``neighbours[i, j]``.

    References
    ----------
    I. Cohen, "Measuring the Data", arXiv:2504.02083, 2025, Eq. 19.

    Examples
    --------
    >>> import dimscope as ds
    >>> import numpy as np
    >>> F = [np.exp(-((np.arange(100) - mu) ** 2) / 50) for mu in (40, 43, 50)]
    >>> bundle = ds.tangent_bundle(F, n_neighbors=2)
    >>> bundle.neighbours[0].tolist(), bundle.distances[0].round(1).tolist()
    ([1, 2], [3.0, 10.0])
    """

    neighbours: np.ndarray
    distances: np.ndarray
    tangents: np.ndarray

    @property
    def singular_values(self) -> np.ndarray:
        """The singular values of each signal's tangents, once these have unit length.

        Returns
        -------
        ndarray of shape (n, min(n_neighbors, cells))
            Largest first. On a flat family, a gap follows as many values as it has dimensions.

        Examples
        --------
        Shifts of one shape have a single direction.

        >>> import dimscope as ds
        >>> import numpy as np
        >>> F = [np.exp(-((np.arange(100) - mu) ** 2) / 50) for mu in (40, 43, 50)]
        >>> ds.tangent_bundle(F, n_neighbors=2).singular_values[0].round(2).tolist()
        [1.41, 0.0]
        """
        return spectra(self.tangents.reshape(*self.neighbours.shape, -1))


def spectra(vectors: np.ndarray) -> np.ndarray:
    """The singular values of each stack of vectors, once all have unit length."""
    lengths = np.linalg.norm(vectors, axis=2, keepdims=True)
    return np.linalg.svd(vectors / np.where(lengths > 0, lengths, 1), compute_uv=False)


def masses_of(signals: np.ndarray) -> np.ndarray:
    """What is transported: the signals without background noise, and images also without negative pixels."""
    masses = cleaned(signals)
    return masses if signals.ndim == 2 else plane.positive(masses)


def embedder(masses: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A map to coordinates, in cells, in which a difference is a tangent and its length is W2."""
    if masses.ndim == 2:
        return lambda signals: line.embed(line.scores(signals))
    return plane.Reference(masses).embed


def tangent_bundle(F: Any, n_neighbors: int = 6) -> TangentBundle:
    """The tangents at each signal or image towards its nearest in transport distance.

    If T is the optimal map from f to a neighbour, the transport curve leaves f with the velocity::

        V = -div(f (T - x))

    On a line T matches quantiles. Between images it is the entropic map.

    Parameters
    ----------
    F : array-like of shape (n, length) or (n, height, width), or Dataset
        Signals or grey images with a baseline of zero. Each is scaled to unit mass.
    n_neighbors : int, default 6
        The number of tangents at each signal; less than n.

    Returns
    -------
    TangentBundle
        The neighbours, the distances to them and the tangents.

    References
    ----------
    I. Cohen, "Measuring the Data", arXiv:2504.02083, 2025, Eq. 19.

    Examples
    --------
    Gaussians of varying mean and width have two directions at each point.

    >>> import dimscope as ds
    >>> import numpy as np
    >>> x = np.arange(200)
    >>> F = [np.exp(-(((x - mu) / sigma) ** 2) / 2) for mu in (96, 100, 104) for sigma in (8, 12, 16)]
    >>> bundle = ds.tangent_bundle(F)
    >>> bundle.tangents.shape
    (9, 6, 200)
    >>> (bundle.singular_values > 0.05).sum(axis=1).tolist()
    [2, 2, 2, 2, 2, 2, 2, 2, 2]
    """
    k = as_count(n_neighbors, "n_neighbors")
    masses = masses_of(as_signals(F, least=k + 1))
    if masses.ndim == 2:
        scores = line.scores(masses)
        near = nearest(EuclideanSpace(line.embed(scores)), k, beyond=SAME)
        tangents = line.tangents(masses, scores, near.indices)
    else:
        points = plane.Reference(masses).embed(masses)
        near = nearest(EuclideanSpace(points), k, beyond=SAME)
        tangents = plane.tangents(masses, near.indices)
    return TangentBundle(neighbours=near.indices, distances=near.distances, tangents=tangents)


def _as_pair(f: Any, g: Any) -> np.ndarray:
    """The masses of two signals or images. A data set stands for its only row."""
    pair = []
    for name, signal in (("f", f), ("g", g)):
        if isinstance(signal, Dataset):
            if len(signal) != 1:
                raise InputError(f"{name} must be one signal or image, and this data set has {len(signal):,} rows")
            signal = as_numbers(signal, name)[0]
        pair.append(signal)
    return masses_of(as_signals(pair))


def wasserstein(f: Any, g: Any) -> float:
    """The transport distance W2 between two signals or two images.

    Its square is the least cost of a plan p that moves the mass of f onto that of g::

        W2(f, g)^2 = min_p sum_xy p(x, y) |x - y|^2

    Parameters
    ----------
    f, g : array-like of shape (length,) or (height, width), or Dataset of one row
        Signals or grey images of the same shape, with a baseline of zero. Each is scaled to unit mass. An image
        may have at most 6,000 filled pixels.

    Returns
    -------
    float
        The distance, in cells.

    References
    ----------
    I. Cohen, "Measuring the Data", arXiv:2504.02083, 2025.

    Examples
    --------
    >>> import dimscope as ds
    >>> import numpy as np
    >>> x = np.arange(100)
    >>> f, g = np.exp(-((x - 40) ** 2) / 50), np.exp(-((x - 55) ** 2) / 50)
    >>> round(ds.wasserstein(f, g), 2)
    15.0
    """
    first, second = _as_pair(f, g)
    distance = line.distance if first.ndim == 1 else plane.distance
    return distance(first, second)


def transport_curve(f: Any, g: Any, times: Any) -> np.ndarray:
    """The shortest curve in transport distance from one signal or image to another.

    This is McCann's interpolation. If T is the optimal map from f to g, then at the time t the mass from x has
    reached::

        (1 - t) x + t T(x)

    Parameters
    ----------
    f, g : array-like of shape (length,) or (height, width), or Dataset of one row
        Signals or grey images of the same shape, with a baseline of zero. Each is scaled to unit mass. An image
        may have at most 6,000 filled pixels.
    times : array-like of shape (n_times,)
        Numbers from 0, which gives f, to 1, which gives g.

    Returns
    -------
    ndarray of shape (n_times, length) or (n_times, height, width)
        A signal or image of unit mass for each time.

    References
    ----------
    I. Cohen, "Measuring the Data", arXiv:2504.02083, 2025. Its Eq. 17 interpolates the inverse map instead.

    Examples
    --------
    The bump travels, where a blend would fade from one place to the other.

    >>> import dimscope as ds
    >>> import numpy as np
    >>> x = np.arange(100)
    >>> f, g = np.exp(-((x - 30) ** 2) / 50), np.exp(-((x - 70) ** 2) / 50)
    >>> ds.transport_curve(f, g, [0, 0.25, 0.5, 1]).argmax(axis=1).tolist()
    [30, 40, 50, 70]
    """
    first, second = _as_pair(f, g)
    times = np.atleast_1d(as_numbers(times, "times"))
    if times.ndim != 1 or not np.all((times >= 0) & (times <= 1)):
        raise InputError("times must be a list of numbers from 0 to 1")
    curve = line.curve if first.ndim == 1 else plane.curve
    return curve(first, second, times)
