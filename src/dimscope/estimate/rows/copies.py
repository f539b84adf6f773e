"""Copies of a row, and groups of replicates, which one radius tells from all other pairs."""

from dataclasses import dataclass

import numpy as np

from dimscope.estimate.anchors import with_copies
from dimscope.geometry.base import MetricSpace
from dimscope.parallel import map_threads

PROBES = 256
# Among fewer rows, none can be told to be wild or too close to another.
FEWEST_ROWS = 16
ROUNDING = 1e-7  # of a typical distance
# Tight groups are replicates, and short curves are trials, if there are so many. Fewer have a dimension of their own.
FEWEST_GROUPS = 30
# The edge of a row's group is a step in its neighbours' distances, this many times as steep as is usual.
STEP = 8
# So many of the rows must have such a step, and so many of the pairs in a usual group must lie within its radius.
GROUPED_SHARE, CLOSED_SHARE = 0.25, 0.85


@dataclass(frozen=True)
class Distinct:
    """One point from each group of a space."""

    space: MetricSpace
    rows: np.ndarray  # the points that were kept
    places: np.ndarray  # for every point, the place of its group among those

    @classmethod
    def everything(cls, space: MetricSpace) -> "Distinct":
        return cls(space, np.arange(space.n), np.arange(space.n))

    def merged(self, leaders: np.ndarray) -> "Distinct":
        """Each point joins the group of its leader, which is itself or an earlier point."""
        while not np.array_equal(leaders, leaders[leaders]):
            leaders = leaders[leaders]
        kept, places = np.unique(leaders, return_inverse=True)
        return Distinct(self.space.subset(kept), self.rows[kept], places[self.places])


def _first_within(space: MetricSpace, radius: float) -> np.ndarray:
    limit = (radius / space.unit) ** space.power

    def search(rows: np.ndarray) -> np.ndarray:
        return (space.block(rows, slice(rows[-1] + 1)) <= limit).argmax(axis=1)

    return np.concatenate(map_threads(search, space.batches(whole=True), "copies"))


def _copy_radius(space: MetricSpace) -> float:
    """The distance that rounding alone can put between two copies."""
    probes = np.arange(min(space.n, PROBES))
    distances = space.to_distance(space.block(probes[:16], probes))
    distances = distances[(distances > 0) & np.isfinite(distances)]
    return ROUNDING * float(np.median(distances)) if len(distances) else 0.0


def without_copies(space: MetricSpace) -> Distinct:
    """The rows must be shuffled. Copies would pass for dimension zero."""
    distinct = Distinct.everything(space)
    radius = _copy_radius(space)
    if space.n < 2 or with_copies(space, PROBES).distances[:, 1].min() > radius:
        return distinct
    return distinct.merged(_first_within(space, radius))


def _edges_of_groups(radii: np.ndarray) -> np.ndarray:
    """From the distances to each row's neighbours: the radius at its steep step, or NaN if it has none."""
    # With no groups, each of these is about 1 / d.
    steepness = np.diff(np.log(radii)) * np.arange(1, radii.shape[1])
    rows, last = np.arange(len(radii)), steepness[:, : radii.shape[1] // 2].argmax(axis=1)
    usual = steepness[:, radii.shape[1] // 2 :].mean()
    edges = np.sqrt(radii[rows, last]) * np.sqrt(radii[rows, last + 1])
    return np.where(steepness[rows, last] > STEP * usual, edges, np.nan)


def _replicate_radius(space: MetricSpace) -> float | None:
    probes = np.arange(min(space.n, PROBES // 4))
    distances = space.distances(probes)
    radii = np.sort(distances)[:, 1 : 2 * (space.n // FEWEST_GROUPS) + 2]
    if radii.shape[1] < FEWEST_ROWS or not np.isfinite(radii).all() or not radii.all():
        return None
    edges = _edges_of_groups(radii)
    is_grouped = ~np.isnan(edges)
    if is_grouped.mean() < GROUPED_SHARE:
        return None
    radius = float(np.median(edges[is_grouped]))
    # A lattice has such steps too, but the neighbours of one of its points are not those of each other.
    groups = [np.flatnonzero(row <= radius)[:FEWEST_GROUPS] for row in distances[is_grouped]]
    closed_shares = [np.mean(space.among(group[None]) <= radius) for group in groups]
    return radius if np.median(closed_shares) >= CLOSED_SHARE else None


def without_replicates(distinct: Distinct) -> Distinct:
    """Keep one row of each tight group, whatever its size. The rows must be shuffled and without copies."""
    if (radius := _replicate_radius(distinct.space)) is None:
        return distinct
    return distinct.merged(_first_within(distinct.space, radius))
