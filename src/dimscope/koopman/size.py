"""How many coordinates a chart gets where the user does not say."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dimscope.estimate.estimator import IntrinsicDimension
from dimscope.geometry.samples import global_sample
from dimscope.koopman.closure import is_closed
from dimscope.koopman.rows import Rows
from dimscope.koopman.views import as_masses, principal_scores
from dimscope.transport import rank
from dimscope.transport.coordinates import transport_coordinates
from dimscope.transport.dimension import FEWEST_SIGNALS, decide
from dimscope.transport.sinkhorn import NotConverged
from dimscope.wording import with_interval

TRANSPORTED_ROWS, UNFOLDED_ROWS = 600, 1000
# A table is taken for signals if a typical row has so many cells, and comes down to this share of its peak.
FEWEST_CELLS, HIGHEST_BASELINE = 16, 0.05
EVEN_TOTALS = 0.02
MOST_PIXELS = 64 * 64  # of an image on which transport is tried unasked


@dataclass(frozen=True)
class Size:
    dimension: int
    source: str  # which method found it, in words
    closed: bool  # whether the family closes on itself
    is_transported: bool = False  # whether the rows were found to move, and not just to change in weight

    def within(self, most: int, may_close: bool) -> "Size":
        """With no more than `most` coordinates."""
        closed = self.closed and may_close and self.dimension < most
        source = self.source if self.dimension <= most else f"the size of the data, which cannot hold {self.source}"
        return replace(self, dimension=min(self.dimension, most), source=source, closed=closed)

    @property
    def n_coordinates(self) -> int:
        return self.dimension + self.closed

    @property
    def note(self) -> str:
        found = f"The dimension is taken as {self.dimension}, from {self.source}."
        if not self.closed:
            return found
        return f"{found} The family closes on itself like a ring, so it needs {self.n_coordinates} coordinates."


def _sample(rows: np.ndarray, size: int) -> np.ndarray:
    """A random sample, since every k-th row might share a setting of the experiment."""
    return rows[global_sample(len(rows), size, np.random.default_rng(0))]


def _size_by_transport(signals: np.ndarray) -> Size | None:
    signals = _sample(signals, TRANSPORTED_ROWS)
    try:
        coordinates = transport_coordinates(signals)
        decision = decide(signals, coordinates)
    except NotConverged:
        return None
    if not decision.dimension >= 1:
        return None
    d = int(decision.dimension)
    # The turning of a die moves little mass. It shows only when all the directions count equally.
    leading = coordinates.points[:, : d + 1]
    spreads = leading.std(axis=0)
    is_visible = spreads[-1] > max(rank.CELL_FLOOR, rank.RELATIVE_FLOOR * spreads[0])
    closed = bool(is_visible and is_closed(leading / spreads, d))
    return Size(d, "transport", closed, decision.is_transported)


def size_if_signals(points: Rows) -> Size | None:
    """Transport's answer, for rows that nobody declared to be masses but that look like them."""
    values, cells = points.values, points.values.shape[1]
    if len(values) < FEWEST_SIGNALS or cells < FEWEST_CELLS or (len(points.shape) > 1 and cells > MOST_PIXELS):
        return None
    signals = as_masses(values, points.shape)
    if signals is None or np.median(values.min(axis=1) / values.max(axis=1)) > HIGHEST_BASELINE:
        return None
    return _size_by_transport(signals)


def _size_by_estimate(rows: np.ndarray, random_state: Any) -> Size:
    fit = IntrinsicDimension(random_state=random_state, standardise=False).fit(rows)
    low, _ = fit.interval_
    source = f"the estimate of {with_interval(fit.dimension_, fit.interval_, fit.calibrated_)}"
    nearest = max(1, round(fit.dimension_))
    # Roots even out the noise of counts and rates, which would fill a ring in.
    sample = _sample(rows, UNFOLDED_ROWS)
    points = principal_scores(np.sqrt(sample) if sample.min() >= 0 else sample)
    # A thick ring reads high, so the next lower dimension is tried first if the interval admits it.
    for d in range(max(1, nearest - 1), nearest + 1):
        if d >= min(low, nearest) and is_closed(points, d):
            return Size(d, source, closed=True)
    return Size(nearest, source, closed=False)


def default_size(rows: Rows, random_state: Any) -> Size:
    """Transport is blind to height, so it speaks for points only if their totals hardly differ."""
    totals = rows.values.sum(axis=1)
    size = None
    if rows.kind == "masses":
        size = _size_by_transport(rows.shaped)
    elif totals.std() <= EVEN_TOTALS * totals.mean():
        size = size_if_signals(rows)
    return size or _size_by_estimate(rows.values, random_state)
