"""Copies and near-copies of a point, which would pass for structure of dimension zero."""

import numpy as np

from dimscope.geometry.base import MetricSpace
from dimscope.geometry.neighbours import nearest
from dimscope.parallel import map_threads

PROBES = 256
NEIGHBOURS = 40
# A neighbour is a twin if chance would put it so near this rarely; a few such are no sign of copying.
CHANCE, TOLERATED = 0.002, 0.02
# Tight groups are twins if there are many of them. A few are clusters, with a dimension of their own.
JUMP, FEWEST_GROUPS = 10, 80
SPECK = 1e-7  # of a typical distance


def _twin_radius(space: MetricSpace) -> float | None:
    probes = np.arange(min(space.n, PROBES))
    radii = nearest(space, min(space.n, NEIGHBOURS + 1), probes, beyond=None)[0][:, 1:]
    far = space.to_distance(space.block(probes[:16], probes))
    far = far[(far > 0) & np.isfinite(far)]
    speck = SPECK * float(np.median(far)) if len(far) else 0.0
    if np.mean(radii[:, 0] <= speck) > TOLERATED or not radii[:, 0].all():
        return speck
    typical = np.median(radii, axis=0)
    for j in np.flatnonzero((typical[1:] > JUMP * typical[:-1]) & np.isfinite(typical[1:]))[:1]:
        if space.n >= FEWEST_GROUPS * (j + 2):
            return float(np.sqrt(typical[j] * typical[j + 1]))
    if len(typical) < NEIGHBOURS or np.isinf(typical[-1]):
        return None
    radii = radii[np.isfinite(radii[:, -1])]
    inverse_dimension = np.median(np.log(radii[:, -1] / radii[:, 9])) / np.log(NEIGHBOURS / 10)
    share = min(0.3, (CHANCE / 20) ** inverse_dimension)
    twinned = radii[:, 0] < share * radii[:, 19]
    # Where density varies by orders of magnitude, no one radius is right, and this errs on the small side.
    return share * float(np.quantile(radii[:, 19], 0.1)) if twinned.mean() > TOLERATED else None


def without_twins(space: MetricSpace) -> tuple[MetricSpace, np.ndarray]:
    """The space of one point from each set of twins, and each point's place in it. Rows must be shuffled."""
    places = np.arange(space.n)
    for _ in range(3):
        if space.n < 2 or (radius := _twin_radius(space)) is None:
            break
        limit = (radius / space.unit) ** space.power

        def first_twins(rows: np.ndarray, space: MetricSpace = space, limit: float = limit) -> np.ndarray:
            return (space.block(rows, slice(rows[-1] + 1)) <= limit).argmax(axis=1)

        first = np.concatenate(map_threads(first_twins, space.batches(whole=True), "twins"))
        while not np.array_equal(first, first[first]):
            first = first[first]
        kept, inverse = np.unique(first, return_inverse=True)
        if len(kept) == space.n:
            break
        space, places = space.subset(kept), inverse[places]
    return space, places
