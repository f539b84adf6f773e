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
    strata: np.ndarray  # the stratum of each point of the space
    sizes: np.ndarray  # the number of points in each stratum
    taken: np.ndarray  # the number of anchors from each stratum


def _isolation(space: MetricSpace, pilots: np.ndarray) -> np.ndarray:
    """How far each point is from the nearest pilot, other than itself and its copies."""
    return np.concatenate([tile.min(axis=0, where=tile > 0, initial=np.inf) for _, tile in space.tiles(pilots)])


def _descending_ranks(values: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-values, kind="stable"))


def _by_influence(space: MetricSpace, weights: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """The rows of positive weight, the most isolated and the heaviest first."""
    rows = rng.permutation(np.flatnonzero(weights))
    pilots = rows[: min(TILE_ROWS, 8 + count // 8)]
    ranks = _descending_ranks(_isolation(space, pilots)[rows])
    if np.ptp(weights[rows]) > 0:
        ranks = np.minimum(ranks, _descending_ranks(weights[rows]))
    return rows[np.argsort(ranks)]


def _stratum_sizes(n: int, count: int) -> np.ndarray:
    """Strata that grow geometrically, as many as `count` anchors can cover."""
    ends = [n]
    while ends[0] > count / 8 and 2 * FEWEST_PER_STRATUM * (len(ends) + 1) <= count:
        ends.insert(0, ends[0] // STRATUM_RATIO)
    return np.diff([0, *ends])


def _allocate(sizes: np.ndarray, count: int) -> np.ndarray:
    """Half of the anchors go to the strata equally and half by size. The remainder goes wherever there is room."""
    quotas = count / 2 * (1 / len(sizes) + sizes / sizes.sum())
    taken = np.minimum(sizes, quotas.astype(int))
    for stratum in reversed(range(len(sizes))):
        remainder = count - taken.sum()
        taken[stratum] = min(sizes[stratum], taken[stratum] + remainder)
    return taken


def choose_anchors(space: MetricSpace, weights: np.ndarray, count: int, rng: np.random.Generator) -> Anchors:
    rows = _by_influence(space, weights, count, rng)
    sizes = _stratum_sizes(len(rows), count)
    taken = _allocate(sizes, count)
    strata = np.zeros(space.n, int)
    strata[rows] = np.repeat(np.arange(len(sizes)), sizes)
    members = np.split(rows, np.cumsum(sizes)[:-1])
    chosen = [rng.choice(stratum, size, replace=False) for stratum, size in zip(members, taken)]
    return Anchors(rows=np.sort(np.concatenate(chosen)), strata=strata, sizes=sizes, taken=taken)
