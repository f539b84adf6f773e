"""Estimates that need no calibration. They run low in high dimensions."""

import numpy as np

from dimscope.estimate.anchors import of_anchors
from dimscope.estimate.statistics import ANCHORS, inverse_dimensions
from dimscope.geometry.base import MetricSpace

NEIGHBOURS = 20
SHELL_ANCHORS = 128
INNER_COUNT, OUTER_COUNT = 25, 150
TIE = 1e-6


def local_inverses(radii: np.ndarray) -> np.ndarray:
    """Levina and Bickel's 1/d from as many neighbours as each row has; NaN where that is too few."""
    counts = np.isfinite(radii).sum(axis=1)
    inverses = np.full(len(radii), np.nan)
    for k in np.unique(counts[counts > 1]):
        inverses[counts == k] = inverse_dimensions(radii[counts == k], k)
    return inverses


def _shell_growth(space: MetricSpace) -> float:
    """On a lattice or a graph, neighbours come in shells. Count to the middle of an inner and an outer one."""
    slopes = []
    for row in space.distances(np.arange(min(space.n, SHELL_ANCHORS))):
        logs = np.log(np.sort(row[(row > 0) & np.isfinite(row)]))
        ends = np.flatnonzero(np.diff(logs, append=np.inf) > TIE) + 1
        if len(ends) > 1:
            middles = ends - np.diff(ends, prepend=0) / 2 + 0.5
            outer = int(np.clip(np.searchsorted(ends, min(OUTER_COUNT, len(logs) / 3)), 1, len(ends) - 1))
            inner = min(int(np.searchsorted(ends, min(INNER_COUNT, len(logs) / 18))), outer - 1)
            rise = np.log(middles[outer] / middles[inner])
            slopes.append(rise / (logs[ends[outer] - 1] - logs[ends[inner] - 1]))
    # An edge of the data cuts shells short, so the faster growth is the truer.
    return float(np.quantile(slopes, 0.8)) if slopes else np.inf


def plain_estimate(space: MetricSpace) -> float:
    """For a shuffled space without twins; 0 if no point has two others within reach."""
    radii = of_anchors(space, NEIGHBOURS, ANCHORS).distances
    inverses = local_inverses(radii)
    if np.isnan(inverses).all():
        return 0.0
    reached = np.isfinite(radii[:, 1:])
    tied = np.mean(radii[:, 1:][reached] < radii[:, :-1][reached] * (1 + TIE)) > 0.3
    return float(min(_shell_growth(space) if tied else 1 / np.nanmean(inverses), space.n - 1))
