"""Figures that are computed directly, with no calibration."""

import numpy as np

from dimscope.defaults import METRIC
from dimscope.estimate.anchors import of_anchors
from dimscope.estimate.pool import Pool
from dimscope.estimate.readings.statistics import ANCHORS, inverse_dimensions
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.euclidean import EuclideanSpace

NEIGHBOURS = 20
SHELL_ANCHORS = 128
INNER_COUNT, OUTER_COUNT = 25, 150
TIE = 1e-6
RATIO_ROWS = 2500
# No column counts for more than this many times the deviation that nine columns in ten stay under.
COLUMN_CAP = 2.0
WIDEST_CAPPED = 100_000  # columns; with more, too few rows would fit in memory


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


def levina_bickel(space: MetricSpace) -> float:
    """Of a shuffled space without copies; 0 if no point has two others within reach."""
    radii = of_anchors(space, NEIGHBOURS, ANCHORS).distances
    inverses = local_inverses(radii)
    if np.isnan(inverses).all():
        return 0.0
    reached = np.isfinite(radii[:, 1:])
    tied = np.mean(radii[:, 1:][reached] < radii[:, :-1][reached] * (1 + TIE)) > 0.3
    return float(min(_shell_growth(space) if tied else 1 / np.nanmean(inverses), space.n - 1))


def capped_squares(pool: Pool, rows: np.ndarray) -> np.ndarray:
    """The squared distances among some rows, in any unit, once a few huge columns are scaled down."""
    if pool.has_columns and pool.metric == METRIC and pool.width <= WIDEST_CAPPED:
        points = pool.points(pool.first(rows, len(rows))).astype(float)
        points /= np.ptp(points, axis=0).max() or 1
        deviations = points.std(axis=0)
        cap = COLUMN_CAP * np.quantile(deviations[deviations > 0], 0.9) if deviations.any() else 1
        points *= cap / np.maximum(deviations, cap)
        space: MetricSpace = EuclideanSpace(points)
    else:
        space = pool.space.subset(rows)
    everything = np.arange(space.n)
    distances = space.to_distance(space.block(everything, everything))
    farthest = distances.max(where=np.isfinite(distances), initial=0) or 1
    return np.minimum(distances / farthest, 2) ** 2


def participation_ratio(squares: np.ndarray) -> float:
    """(sum of the variances)² / (sum of their squares), from at least four rows' squared distances.

    Szekely and Rizzo's U-centring frees it of the bias that a small sample would give it.
    """
    n = len(squares)
    totals = squares.sum(axis=1)
    products = (totals[:, None] + totals) / (n - 2) - totals.sum() / (n - 1) / (n - 2) - squares
    np.fill_diagonal(products, 0)
    variance = totals.sum() / (n * (n - 1))
    return float(variance**2 / max(np.vdot(products, products) / (n * (n - 3)), variance**2 / n**2))
