"""Entropic transport between many pairs of images at once.

The Gaussian kernel is separable, so applying it costs two small matrix products. Each pair's kernel is
shifted by the gap between its centres of mass. The plan stays the same, and the scalings stay in range.
"""

import numpy as np

from dimscope.errors import InputError
from dimscope.parallel import map_threads

TOLERANCE = 1e-6
MOST_ROUNDS = 1000
CHECK_EVERY = 4
BATCH_PIXELS = 2**15
TINY = 1e-280
FAINTEST = 1e-13


class NotConverged(InputError):
    """The blur is too small for the distance that some mass has to travel."""


def centres(images: np.ndarray) -> np.ndarray:
    """(n, 2) centres of mass, as row and column."""
    _, height, width = images.shape
    rows = images.sum(axis=2) @ np.arange(height)
    columns = images.sum(axis=1) @ np.arange(width)
    return np.column_stack([rows, columns])


def _kernels(size: int, shifts: np.ndarray, blur: float) -> np.ndarray:
    gaps = np.subtract.outer(np.arange(size), np.arange(size)) + shifts[:, None, None]
    return np.exp(-np.minimum(gaps * gaps / blur, 300))


def _nowhere_zero(images: np.ndarray) -> np.ndarray:
    return (images + FAINTEST) / (1 + FAINTEST * images[0].size)


def _solve(sources: np.ndarray, targets: np.ndarray, blur: float, tolerance: float) -> np.ndarray:
    """Sinkhorn's iteration for the plan diag(u) K diag(v), where K v = vertical @ v @ horizontal.T."""
    sources, targets = _nowhere_zero(sources), _nowhere_zero(targets)
    _, height, width = sources.shape
    shifts = centres(targets) - centres(sources)
    vertical = _kernels(height, shifts[:, 0], blur)
    horizontal = _kernels(width, shifts[:, 1], blur)
    vertical_t, horizontal_t = vertical.mT.copy(), horizontal.mT.copy()
    v = np.sqrt(targets)
    with np.errstate(all="ignore"):
        kv = vertical @ v @ horizontal_t + TINY
        for iteration in range(1, MOST_ROUNDS):
            u = sources / kv
            v = targets / (vertical_t @ u @ horizontal + TINY)
            kv = vertical @ v @ horizontal_t + TINY
            if iteration % CHECK_EVERY == 0:
                error = np.abs(u * kv - sources).sum(axis=(1, 2)).max()
                if error <= tolerance or np.isnan(error):
                    break
    if not error <= tolerance:
        raise NotConverged("transport between these images did not converge")
    rows = (vertical * np.arange(height)) @ v @ horizontal_t
    columns = vertical @ v @ (horizontal_t * np.arange(width)[:, None])
    return np.stack([rows, columns], axis=1) / kv[:, None]


def maps(images: np.ndarray, pairs: np.ndarray, blur: float, tolerance: float = TOLERANCE) -> np.ndarray:
    """Where the mass of each source pixel goes on average: (pairs, 2, height, width), as row and column.

    `pairs` holds the numbers of a source and a target; `blur` is the entropic weight in square pixels.
    """

    def solve(batch: np.ndarray) -> np.ndarray:
        sources, targets = batch.T
        return _solve(images[sources], images[targets], blur, tolerance)

    n_batches = min(len(pairs), 1 + len(pairs) * images[0].size // BATCH_PIXELS)
    return np.concatenate(map_threads(solve, np.array_split(pairs, n_batches), "transport"))
