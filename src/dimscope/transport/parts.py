"""Signals that consist of separate bumps.

If weight passes from one bump to another, the quantile function jumps at a level that moves, and no smooth map
follows that. So each bump is transported on its own, and its weight is a coordinate.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from dimscope.transport import line

MOST_PARTS = 6
# A bump rises above the valleys beside it by these shares of its own height and of the highest bump's.
OWN_RISE, LEAST_RISE = 0.5, 0.05
BLUR = 0.004  # of the length; it keeps noise from making bumps
REGULAR_SHARE = 0.9  # of the signals, which must have just as many bumps as the signal with the fewest
LEAST_WEIGHT = 1e-9


def _valleys(signal: np.ndarray) -> np.ndarray:
    """The lowest cell between each bump and the next, the deepest valley first."""
    smooth = gaussian_filter1d(signal, BLUR * len(signal))
    padded = np.pad(smooth, 1)  # so that a bump may lie at either end
    peaks, _ = find_peaks(padded, prominence=np.maximum(OWN_RISE * padded, LEAST_RISE * smooth.max()))
    valleys = np.array([left + smooth[left:right].argmin() for left, right in pairwise(peaks - 1)], dtype=int)
    return valleys[np.argsort(smooth[valleys])]


def count_parts(masses: np.ndarray) -> int:
    """The number of separate bumps that all the signals share. It is 1 if they differ in that, and for images."""
    if masses.ndim != 2:
        return 1
    counts = np.array([1 + len(_valleys(signal)) for signal in masses])
    fewest = int(counts.min())
    return fewest if fewest <= MOST_PARTS and np.mean(counts == fewest) >= REGULAR_SHARE else 1


def split(masses: np.ndarray, count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each of the bumps that `count_parts` found: its (n, 1) weights, and its shapes at unit mass."""
    if count == 1:
        yield np.ones((len(masses), 1)), masses
        return
    cells = np.arange(masses.shape[1])
    part_of_cell = np.array([np.searchsorted(np.sort(_valleys(signal)[: count - 1]), cells) for signal in masses])
    for part in range(count):
        pieces = masses * (part_of_cell == part)
        weights = np.maximum(pieces.sum(axis=1, keepdims=True), LEAST_WEIGHT)
        yield weights, pieces / weights


def embedder(masses: np.ndarray, count: int) -> Callable[[np.ndarray], np.ndarray]:
    """A map to coordinates in cells: each bump's quantiles, and its weight times the distance that mass travels."""
    cells = np.arange(masses.shape[1])
    typical = masses.mean(axis=0)
    travel = np.sqrt(typical.clip(0) @ (cells - typical @ cells) ** 2)
    mean_weights = [weights.mean() for weights, _ in split(masses, count)]

    def embed(some_masses: np.ndarray) -> np.ndarray:
        columns = []
        for (weights, shapes), mean_weight in zip(split(some_masses, count), mean_weights):
            columns += [travel * weights, np.sqrt(mean_weight) * line.embed(line.scores(shapes))]
        return np.hstack(columns)

    return embed
