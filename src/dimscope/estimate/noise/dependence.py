"""How the directions above the noise depend on each other.

Those of a flat signal are independent. Where a signal curves, the weaker directions follow from the stronger
ones, and the points leave most of the space empty. Both show at a scale far coarser than the noise.
"""

from itertools import pairwise

import numpy as np

from dimscope.estimate.readings.statistics import Statistics, prefixed

POINTS, PROBES = 600, 160
MOST_DIRECTIONS = 9
NEIGHBOURS = 10
SUMMARY_RANKS = (1, 2, 3, 5, 8)


def _leading_squares(scores: np.ndarray) -> np.ndarray:
    """(directions, probes, points): the squared distances within the first direction, the first two, and so on."""
    columns = scores.T.astype(np.float32, order="C")
    squares = (columns[:, :PROBES, None] - columns[:, None]) ** 2
    for earlier, later in pairwise(squares):  # many times faster than a cumsum along this axis
        later += earlier
    probes = np.arange(squares.shape[1])
    squares[:, probes, probes] = np.inf
    return squares


def _mean_log_radii(squares: np.ndarray, count: int) -> np.ndarray:
    return np.log(np.partition(squares, count)[:, :, count] + 1e-6).mean(axis=1) / 2


def describe_dependence(scores: np.ndarray, rng: np.random.Generator) -> list[Statistics]:
    """For the first direction, the first two and so on: how little of their space is filled, and what they predict."""
    scores = scores[:POINTS, :MOST_DIRECTIONS]
    scores = scores - scores.mean(axis=0)
    deviations = scores.std(axis=0) + 1e-12
    # Halfway to equal weights, so that neither the strongest direction nor the noisiest decides who is near.
    weighted = scores / np.sqrt(deviations * deviations[0])
    count = min(NEIGHBOURS, len(scores) // 4)
    squares, unrelated = _leading_squares(weighted), _leading_squares(rng.permuted(weighted, axis=0))
    neighbours = np.argpartition(squares, count)[:, :, :count]
    crowding = _mean_log_radii(unrelated, count) - _mean_log_radii(squares, count)

    found = []
    for rank, near in enumerate(neighbours, 1):
        later = scores[:, rank:]
        by_chance = (later[:PROBES] ** 2).mean(axis=0) + later.var(axis=0) / count + 1e-12
        explained = by_chance - ((later[:PROBES] - later[near].mean(axis=1)) ** 2).mean(axis=0)
        found.append(
            {
                "emptiness": np.arcsinh(3 * rank * crowding[rank - 1]),
                "next_explained": explained[:1].sum() / max(by_chance[:1].sum(), 1e-12),
                "rest_explained": explained.sum() / max(by_chance.sum(), 1e-12),
                "kurtosis": np.log(np.mean((scores[:, rank - 1] / deviations[rank - 1]) ** 4) + 1e-3),
            }
        )
    return found


def at_rank(dependence: list[Statistics], rank: int) -> Statistics:
    """Past the last direction, as at the last. With no directions, all are 0."""
    if not dependence:
        return dict.fromkeys(("emptiness", "next_explained", "rest_explained", "kurtosis"), 0.0)
    return dependence[min(rank, len(dependence)) - 1]


def summarised(dependence: list[Statistics]) -> Statistics:
    found: Statistics = {}
    for rank in SUMMARY_RANKS:
        found.update(prefixed(f"first_{rank}", at_rank(dependence, rank)))
    return found
