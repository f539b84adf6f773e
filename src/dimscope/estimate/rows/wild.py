"""Wild rows and cells: the few that lie far from all the others."""

from dataclasses import dataclass, replace

import numpy as np

from dimscope.estimate.pool import MOST_CELLS, Pool
from dimscope.estimate.rows.copies import FEWEST_ROWS
from dimscope.gaps import fill_gaps
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.spaces import as_space
from dimscope.geometry.sparse import SparseSpace

PROBES = 128
# A larger share of the rows is a part of the data, however far it lies.
LARGEST_SHARE = 0.1
# A wild row or cell lies this many times as far out as the outer ones among the rest.
FAR = 2.0
# A spike lies this many times as far from its column's median as all but a twentieth of that column.
SPIKE = 5.0
# A row has a lone spike in at most this share of its cells. With more, it differs as a whole.
LONE_SHARE = 0.03


@dataclass(frozen=True)
class Wild:
    pool: Pool  # with any wild cells filled in
    is_far: np.ndarray  # for each row
    has_spike: np.ndarray
    are_spikes_filled: bool = False

    @classmethod
    def none(cls, pool: Pool) -> "Wild":
        return cls(pool, np.zeros(pool.space.n, bool), np.zeros(pool.space.n, bool))

    @property
    def is_set_aside(self) -> np.ndarray:
        return self.is_far if self.are_spikes_filled else self.is_far | self.has_spike


def _probes(n: int, count: int) -> np.ndarray:
    """The same at any seed, so that the same rows are named."""
    return np.random.default_rng(0).permutation(n)[:count]


def _are_far(space: MetricSpace) -> np.ndarray:
    """Whether each row is farther from the nearest tenth of the rows than twice the upper quartile of all distances."""
    probes = _probes(space.n, PROBES)
    distances = space.distances(probes)
    usual = np.quantile(distances[:, probes], 0.75, method="higher")
    rank = round(LARGEST_SHARE * len(probes))
    distances.partition(rank, axis=0)
    return (distances[rank] > FAR * usual) & (usual > 0)


@dataclass(frozen=True)
class _Spikes:
    medians: np.ndarray  # of the columns
    limits: np.ndarray

    @classmethod
    def of(cls, points: np.ndarray) -> "_Spikes":
        medians = np.median(points, axis=0)
        offsets = np.abs(points - medians)
        usual, outer = np.quantile(offsets, [0.5, 0.95], axis=0)
        limits = np.maximum(SPIKE * outer, FAR * np.quantile(offsets, 0.99))
        # In a column that is mostly one value, as of rare counts, the other values are the data.
        return cls(medians, np.where(usual > 0, limits, np.inf))

    def among(self, points: np.ndarray) -> np.ndarray:
        return np.abs(points - self.medians) > self.limits

    def are_lone(self, points: np.ndarray) -> np.ndarray:
        """A column that says whether each row has a few of them."""
        counts = self.among(points).sum(axis=1, keepdims=True)
        return (counts > 0) & (counts <= max(1, LONE_SHARE * points.shape[1]))


def _filled(pool: Pool, spikes: _Spikes) -> Pool:
    points = pool.points(np.arange(pool.space.n)).astype(float)
    gapped = np.where(spikes.among(points), np.nan, points)
    unit = np.nanmax(np.abs(gapped))
    points = np.where(spikes.are_lone(points) & np.isnan(gapped), unit * fill_gaps(gapped / unit), points)
    return replace(pool, space=as_space(points, pool.metric))


def _with_spikes(pool: Pool) -> Wild:
    """A few rows with spikes are set aside whole. Where there are many, the spikes are filled in like gaps."""
    n = pool.space.n
    is_large = n * pool.space.most_dimensions > MOST_CELLS  # among so many cells, each counts for little
    if not pool.has_columns or pool.metric == "hamming" or (is_large and isinstance(pool.space, SparseSpace)):
        return Wild.none(pool)
    spikes = _Spikes.of(pool.points(pool.first(_probes(n, 2 * PROBES), n)).astype(float))
    found = replace(Wild.none(pool), has_spike=pool.mapped(spikes.are_lone, np.arange(n), 1, bool)[:, 0])
    if found.has_spike.mean() <= LARGEST_SHARE:
        return found
    return Wild.none(pool) if is_large else replace(found, pool=_filled(pool, spikes), are_spikes_filled=True)


def find_wild(pool: Pool) -> Wild:
    if pool.space.n < FEWEST_ROWS:
        return Wild.none(pool)
    found = _with_spikes(pool)
    return replace(found, is_far=_are_far(found.pool.space))
