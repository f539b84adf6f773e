"""The dimension of a family of signals or images ("Measuring the Data", step 3)."""

from dataclasses import astuple
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator

from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.neighbours import nearest
from dimscope.parallel import map_threads
from dimscope.transport import rank
from dimscope.transport.bundle import SAME, embedder, masses_of, spectra
from dimscope.transport.masses import as_signals, renoised
from dimscope.transport.rank import Doubt, Votes

FEWEST_SIGNALS = 8
KEPT_COLUMNS = 40
SPECTRUM_NEIGHBOURS = 10
MAJORITY = 0.6
MOST_DISSENT = 0.2
JOINED_SHARE = 0.8
COARSEST = 0.1
LEAST_SIZES = (0, 24, 48, 96)

REASONS = {
    Doubt.NO_FIT: "no smooth family fits, up to the {most} dimensions that {n:,} distinct signals can show",
    Doubt.DROWNED: "neighbouring signals differ by little more than their noise",
    Doubt.NO_GAP: "the singular values have no clear gap above the noise",
    Doubt.NOT_FREE: "the tangents span more directions than they fill; more signals may settle it",
}


def transport_coordinates(signals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Principal transport coordinates, and how far the signals' own noise would move them."""
    masses = masses_of(signals)
    embed = embedder(masses)
    points = embed(masses)
    noisy = renoised(signals, np.random.default_rng(0))
    noise = np.zeros_like(points) if np.allclose(noisy, signals, 0, 1e-12) else embed(masses_of(noisy)) - points
    points -= points.mean(axis=0)
    axes = np.linalg.svd(points[:: 1 + len(points) // 1000], full_matrices=False)[2][:KEPT_COLUMNS].T
    return points @ axes, noise @ axes


def _joined(members: np.ndarray, votes: Votes, d: int) -> bool:
    """Whether the neighbourhoods that agree hang together. If not, they may be slices of something larger."""
    rows, places = np.nonzero((votes.dimension == d)[:, None] & (np.arange(members.shape[1]) < votes.size[:, None]))
    graph = coo_array((np.ones(len(rows)), (rows, members[rows, places])), shape=(len(members),) * 2)
    return np.bincount(connected_components(graph, directed=False)[1]).max() >= JOINED_SHARE * len(members)


def _doubt(votes: Votes, d: int) -> str | None:
    """Why the points' most common verdict cannot stand."""
    n, agree = len(votes.dimension), votes.dimension == d
    if d < 0:
        most = max(m for m in range(1, rank.MOST_DIMENSIONS + 1) if rank.quadratic_terms(m) + m + 3 <= max(n, 7))
        return REASONS[Doubt(d)].format(most=most, n=n)
    if agree.mean() < MAJORITY or np.mean((votes.dimension > 0) & ~agree) > MOST_DISSENT:
        return f"only {agree.sum():,} of {n:,} points agree on {d}"
    if (resolution := np.median(votes.resolution[agree])) > COARSEST:
        return f"{d} directions show, but one as strong as {resolution:.0%} of the first would be lost in the noise"
    if np.median(votes.thickness[agree]) < rank.THIN:
        return REASONS[Doubt.NOT_FREE]
    return None


def decide(points: np.ndarray, noise: np.ndarray) -> tuple[float, np.ndarray, str]:
    """The dimension (or NaN), that at each point, and the reason. The points must be distinct."""
    n = len(points)
    members = np.column_stack([np.arange(n), nearest(EuclideanSpace(points), min(n, LEAST_SIZES[-1]) - 1)[1]])
    parts = np.array_split(members, 1 + n // 128)
    for size in LEAST_SIZES:
        found = map_threads(lambda part, size=size: rank.vote(points, noise, part, size), parts, "rank")  # type: ignore[misc]
        votes = Votes(*map(np.concatenate, zip(*map(astuple, found))))
        values, counts = np.unique(votes.dimension, return_counts=True)
        d = int(values[counts.argmax()])
        pointwise = np.where(votes.dimension > 0, votes.dimension, np.nan)
        if np.mean(votes.dimension == Doubt.DROWNED) > MOST_DISSENT and size < min(n, LEAST_SIZES[-1]):
            continue
        if doubt := _doubt(votes, d):
            return np.nan, pointwise, f"No answer: {doubt}."
        if _joined(members, votes, d):
            resolution = np.median(votes.resolution[votes.dimension == d])
            unseen = f"A direction under {resolution:.1%} of the strongest would go unseen."
            return float(d), pointwise, f"{counts.max():,} of {n:,} points agree on {d}. {unseen}"
    return np.nan, pointwise, f"No answer: the signals fall into separate groups, each of dimension {d}."


class TransportDimension(BaseEstimator):
    """Count the free directions of the transport tangents at each signal or image.

    After `fit`: `dimension_` (NaN where the evidence is poor), `reason_`, `dimension_pw_` (NaN where a
    point has no verdict), and the `singular_values_` of each point's unit tangents to its ten nearest.
    """

    def fit(self, F: Any, y: None = None) -> "TransportDimension":
        return self.fit_coordinates(*transport_coordinates(as_signals(F, FEWEST_SIGNALS)))

    def fit_coordinates(self, points: np.ndarray, noise: np.ndarray) -> "TransportDimension":
        _, first, copies = np.unique(np.round(points / SAME), axis=0, return_index=True, return_inverse=True)
        neighbours = nearest(EuclideanSpace(points[first]), min(SPECTRUM_NEIGHBOURS, len(points) - 1))[1]
        self.singular_values_ = spectra(points[first][neighbours] - points[first, None])[copies]
        if len(first) == 1:
            self.dimension_, pointwise, self.reason_ = 0.0, np.zeros(1), "All the signals have one shape."
        else:
            self.dimension_, pointwise, self.reason_ = decide(points[first], noise[first])
        self.dimension_pw_ = pointwise[copies]
        return self
