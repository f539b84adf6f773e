"""Entropic transport between many pairs of images at once.

The Gaussian kernel is separable, so applying it costs two small matrix products. Each pair's kernel is
shifted by the gap between its centres of mass. The plan stays the same, and the scalings stay in range.
"""

import numpy as np

from dimscope.checks import InputError
from dimscope.parallel import map_threads

TOLERANCE = 1e-6
MOST_ROUNDS = 1000
CHECK_EVERY = 4
BATCH_PIXELS = 2**15
TINY = 1e-280
FAINTEST = 1e-13


class NotConverged(InputError):
    pass


def centres(images: np.ndarray) -> np.ndarray:
    """(n, 2) centres of mass, as row and column."""
    return np.column_stack([images.sum(axis=3 - axis) @ np.arange(images.shape[axis]) for axis in (1, 2)])


def _kernels(size: int, shifts: np.ndarray, blur: float) -> np.ndarray:
    gaps = np.subtract.outer(np.arange(size), np.arange(size)) + shifts[:, None, None]
    return np.exp(-np.minimum(gaps * gaps / blur, 300))


def _solve(sources: np.ndarray, targets: np.ndarray, blur: float, tolerance: float) -> np.ndarray:
    sources, targets = ((each + FAINTEST) / (1 + FAINTEST * each[0].size) for each in (sources, targets))
    height, width = sources.shape[1:]
    shifts = centres(targets) - centres(sources)
    down, across = _kernels(height, shifts[:, 0], blur), _kernels(width, shifts[:, 1], blur)
    down_back, across_back = down.transpose(0, 2, 1).copy(), across.transpose(0, 2, 1).copy()
    right = np.sqrt(targets)
    with np.errstate(all="ignore"):
        reach = down @ right @ across_back + TINY
        for round_ in range(1, MOST_ROUNDS):
            left = sources / reach
            right = targets / (down_back @ left @ across + TINY)
            reach = down @ right @ across_back + TINY
            if not round_ % CHECK_EVERY:
                error = np.abs(left * reach - sources).sum(axis=(1, 2)).max()
                if not error > tolerance:
                    break
    if not error <= tolerance:
        raise NotConverged("transport between these images did not converge")
    rows = (down * np.arange(height)) @ right @ across_back
    columns = down @ right @ (across_back * np.arange(width)[:, None])
    return np.stack([rows, columns], axis=1) / reach[:, None]


def maps(images: np.ndarray, pairs: np.ndarray, blur: float, tolerance: float = TOLERANCE) -> np.ndarray:
    """Where the mass of each source pixel goes on average: (pairs, 2, height, width), as row and column.

    `pairs` holds the numbers of a source and a target; `blur` is the entropic weight in square pixels.
    """
    batches = np.array_split(pairs, min(len(pairs), 1 + len(pairs) * images[0].size // BATCH_PIXELS))
    return np.concatenate(
        map_threads(
            lambda batch: _solve(images[batch[:, 0]], images[batch[:, 1]], blur, tolerance),
            batches,
            "transport",
        )
    )
