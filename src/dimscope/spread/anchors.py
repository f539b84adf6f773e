"""Choose the rows that stand for all in an estimate of the profile.

An isolated point adds a whole unit to the spread while a crowded one adds almost nothing. A plain random
sample misses the few isolated ones, and then understates its own error too. So rows are put in strata by
their distance from a few pilot rows, and the small strata of outliers are sampled most densely.
"""

from dataclasses import dataclass

import numpy as np

from dimscope.geometry.base import TILE_ROWS, MetricSpace

STRATUM_RATIO = 4
FEWEST_PER_STRATUM = 8


@dataclass(frozen=True)
class Anchors:
    rows: np.ndarray
    strata: np.ndarray  # of each point
    sizes: np.ndarray  # of each stratum
    taken: np.ndarray  # from each stratum


def _isolation(space: MetricSpace, pilots: np.ndarray) -> np.ndarray:
    return np.concatenate([tile.min(axis=0, where=tile > 0, initial=np.inf) for _, tile in space.tiles(pilots)])


def choose_anchors(space: MetricSpace, weights: np.ndarray, count: int, rng: np.random.Generator) -> Anchors:
    rows = rng.permutation(np.flatnonzero(weights))
    scores = [_isolation(space, rows[: min(TILE_ROWS, 8 + count // 8)])] + ([weights] if np.ptp(weights[rows]) else [])
    rows = rows[np.argsort(np.min([np.argsort(np.argsort(-score[rows], kind="stable")) for score in scores], axis=0))]

    ends = [len(rows)]
    while ends[0] > count / 8 and 2 * FEWEST_PER_STRATUM * (len(ends) + 1) <= count:
        ends.insert(0, ends[0] // STRATUM_RATIO)
    sizes = np.diff([0, *ends])
    # Half of the anchors go to the strata equally and half by size; what is left goes wherever there is room.
    taken = np.minimum(sizes, (count / 2 * (1 / len(sizes) + sizes / len(rows))).astype(int))
    for stratum in reversed(range(len(sizes))):
        taken[stratum] = min(sizes[stratum], taken[stratum] + count - taken.sum())
    strata = np.zeros(space.n, int)
    strata[rows] = np.repeat(np.arange(len(sizes)), sizes)
    chosen = [rng.choice(part, size, replace=False) for part, size in zip(np.split(rows, ends[:-1]), taken)]
    return Anchors(np.sort(np.concatenate(chosen)), strata, sizes, taken)
