"""Copies of a point that one small radius tells from all other pairs. They would pass for dimension zero."""

from dataclasses import dataclass

import numpy as np

from dimscope.estimate.anchors import MOST_NEIGHBOURS, with_copies
from dimscope.geometry.base import MetricSpace
from dimscope.parallel import map_threads

PROBES = 256
ROUNDS = 3
# A neighbour is a twin if chance would put it so near this rarely; a few such are no sign of copying.
CHANCE, TOLERATED = 0.002, 0.02
# Tight groups are twins if there are many of them. A few are clusters, with a dimension of their own.
JUMP, FEWEST_GROUPS = 10, 80
ROUNDING = 1e-7  # of a typical distance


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


def _copy_radius(space: MetricSpace, probes: np.ndarray) -> float:
    """The distance that rounding alone can put between two copies."""
    distances = space.to_distance(space.block(probes[:16], probes))
    distances = distances[(distances > 0) & np.isfinite(distances)]
    return ROUNDING * float(np.median(distances)) if len(distances) else 0.0


def _chance_radius(radii: np.ndarray) -> float | None:
    """The radius inside which chance seldom puts a neighbour, if many points have one there."""
    inverse_dimension = np.median(np.log(radii[:, -1] / radii[:, 9])) / np.log(MOST_NEIGHBOURS / 10)
    share = min(0.3, (CHANCE / 20) ** inverse_dimension)
    if np.mean(radii[:, 0] < share * radii[:, 19]) <= TOLERATED:
        return None
    # Where density varies by orders of magnitude, no one radius is right, and this errs on the small side.
    return share * float(np.quantile(radii[:, 19], 0.1))


def _twin_radius(space: MetricSpace) -> float | None:
    probes = np.arange(min(space.n, PROBES))
    radii = with_copies(space, PROBES).distances[:, 1:]
    copy_radius = _copy_radius(space, probes)
    if np.mean(radii[:, 0] <= copy_radius) > TOLERATED or not radii[:, 0].all():
        return copy_radius
    typical = np.median(radii, axis=0)
    jumps = (typical[1:] > JUMP * typical[:-1]) & np.isfinite(typical[1:])
    if jumps.any():
        last_inside = int(jumps.argmax())
        if space.n >= FEWEST_GROUPS * (last_inside + 2):
            return float(np.sqrt(typical[last_inside] * typical[last_inside + 1]))
    if len(typical) < MOST_NEIGHBOURS or np.isinf(typical[-1]):
        return None
    return _chance_radius(radii[np.isfinite(radii[:, -1])])


def _first_within(space: MetricSpace, radius: float) -> np.ndarray:
    limit = (radius / space.unit) ** space.power

    def search(rows: np.ndarray) -> np.ndarray:
        return (space.block(rows, slice(rows[-1] + 1)) <= limit).argmax(axis=1)

    return np.concatenate(map_threads(search, space.batches(whole=True), "twins"))


def without_twins(space: MetricSpace) -> Distinct:
    """The rows must be shuffled."""
    distinct = Distinct.everything(space)
    for _ in range(ROUNDS):
        before = distinct.space.n
        radius = _twin_radius(distinct.space) if before > 1 else None
        if radius is None:
            break
        distinct = distinct.merged(_first_within(distinct.space, radius))
        if distinct.space.n == before:
            break
    return distinct
