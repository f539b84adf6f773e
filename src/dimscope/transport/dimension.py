"""The dimension of a family of signals or images ("Measuring the Data", step 3)."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator

from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.neighbours import nearest, neighbourhoods
from dimscope.notebook import ShowsFit, html_table
from dimscope.parallel import map_threads
from dimscope.transport import rank
from dimscope.transport.bundle import SAME, embedder, masses_of, spectra
from dimscope.transport.masses import as_signals, renoised
from dimscope.transport.rank import Doubt, Votes
from dimscope.wording import transport_dimension

FEWEST_SIGNALS = 8
KEPT_COLUMNS = 40
SPECTRUM_NEIGHBOURS = 10
MAJORITY = 0.6
MOST_DISSENT = 0.2
CONNECTED_SHARE = 0.8
COARSEST_RESOLUTION = 0.1
# Neighbourhoods grow through these sizes while they are too noisy, or fall into separate groups.
LEAST_SIZES = (0, 24, 48, 96)

REASONS = {
    Doubt.NO_FIT: "no smooth family fits, up to the {most} dimensions that {n:,} distinct signals can show",
    Doubt.TOO_NOISY: "neighbouring signals differ by little more than their noise",
    Doubt.NO_GAP: "the singular values have no clear gap above the noise",
    Doubt.NOT_FREE: "the tangents span more directions than they fill; more signals may settle it",
}


@dataclass(frozen=True)
class Coordinates:
    points: np.ndarray  # principal transport coordinates, in cells
    noise: np.ndarray  # how far the signals' own noise would move them


@dataclass(frozen=True)
class Decision:
    dimension: float  # NaN for no answer
    pointwise: np.ndarray
    reason: str


def transport_coordinates(signals: np.ndarray) -> Coordinates:
    masses = masses_of(signals)
    embed = embedder(masses)
    points = embed(masses)
    noisy = renoised(signals, np.random.default_rng(0))
    noiseless = np.allclose(noisy, signals, rtol=0, atol=1e-12)
    noise = np.zeros_like(points) if noiseless else embed(masses_of(noisy)) - points
    points -= points.mean(axis=0)
    sample = points[:: 1 + len(points) // 1000]
    axes = np.linalg.svd(sample, full_matrices=False).Vh[:KEPT_COLUMNS].T
    return Coordinates(points @ axes, noise @ axes)


def _connected(members: np.ndarray, votes: Votes, d: int) -> bool:
    """Whether the neighbourhoods that agree on d overlap. If not, they may be slices of something larger."""
    n, available = members.shape
    examined = np.arange(available) < votes.size[:, None]
    rows, columns = np.nonzero(examined & (votes.dimension == d)[:, None])
    graph = coo_array((np.ones(len(rows)), (rows, members[rows, columns])), shape=(n, n))
    _, components = connected_components(graph, directed=False)
    return np.bincount(components).max() >= CONNECTED_SHARE * n


def _objection(votes: Votes, d: int) -> str | None:
    """Why d, the most common vote, cannot stand."""
    n = len(votes.dimension)
    if d < 0:
        testable = [m for m in range(1, rank.MOST_DIMENSIONS + 1) if rank.fewest_points(m) <= n]
        return REASONS[Doubt(d)].format(most=max(testable, default=1), n=n)
    agree = votes.dimension == d
    dissent = (votes.dimension > 0) & ~agree
    if agree.mean() < MAJORITY or dissent.mean() > MOST_DISSENT:
        return f"only {agree.sum():,} of {n:,} points agree on {d}"
    resolution = np.median(votes.resolution[agree])
    if resolution > COARSEST_RESOLUTION:
        return f"{d} directions show, but one as strong as {resolution:.0%} of the first would be lost in the noise"
    if np.median(votes.thickness[agree]) < rank.THIN:
        return REASONS[Doubt.NOT_FREE]
    return None


def _agreement(votes: Votes, d: int) -> str:
    agree = votes.dimension == d
    resolution = np.median(votes.resolution[agree])
    return (
        f"{agree.sum():,} of {len(agree):,} points agree on {d}. "
        f"A direction under {resolution:.1%} of the strongest would go unseen."
    )


def _poll(points: np.ndarray, noise: np.ndarray) -> Decision:
    """Let each point vote on the dimension. The points must be distinct."""
    if len(points) == 1:
        return Decision(0.0, np.zeros(1), "All the signals have one shape.")
    largest_size = min(len(points), LEAST_SIZES[-1])
    members = neighbourhoods(EuclideanSpace(points), largest_size - 1)
    batches = np.array_split(members, 1 + len(points) // 128)
    for size in LEAST_SIZES:
        vote = partial(rank.vote, points, noise, least_size=size)
        votes = Votes.concatenate(map_threads(vote, batches, "rank"))
        values, counts = np.unique(votes.dimension, return_counts=True)
        d = int(values[counts.argmax()])
        pointwise = np.where(votes.dimension > 0, votes.dimension, np.nan)
        if np.mean(votes.dimension == Doubt.TOO_NOISY) > MOST_DISSENT and size < largest_size:
            continue
        if objection := _objection(votes, d):
            return Decision(np.nan, pointwise, f"No answer: {objection}.")
        if _connected(members, votes, d):
            return Decision(float(d), pointwise, _agreement(votes, d))
    return Decision(np.nan, pointwise, f"No answer: the signals fall into separate groups, each of dimension {d}.")


def _distinct(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each distinct point, and for every row the number of its distinct point."""
    _, first, copies = np.unique(np.round(points / SAME), axis=0, return_index=True, return_inverse=True)
    return first, copies


def decide(coordinates: Coordinates) -> Decision:
    """The dimension of the signals at these coordinates. Copies of a signal have one vote between them."""
    first, copies = _distinct(coordinates.points)
    decision = _poll(coordinates.points[first], coordinates.noise[first])
    return replace(decision, pointwise=decision.pointwise[copies])


class TransportDimension(ShowsFit, BaseEstimator):
    """The number of free directions of the transport tangents of signals or images.

    Each signal tries d = 1, 2, ... up to 8. It takes the first d for which its tangents are a quadratic function
    of their first d singular directions, down to the noise, and votes for d if those directions are free of each
    other. There is an answer only if most signals agree, so a few dozen can be enough, and poor evidence gives
    NaN with a reason.

    Attributes
    ----------
    dimension_ : float
        A whole number, or NaN for no answer.
    reason_ : str
        The evidence for the answer, or why there is none.
    dimension_pw_ : ndarray of shape (n,)
        The vote of each signal; NaN where it has none.
    singular_values_ : ndarray of shape (n, 10)
        Those of each signal's unit tangents to its ten nearest; fewer for very few or very short signals.

    References
    ----------
    I. Cohen, "Measuring the Data", arXiv:2504.02083, 2025, step 3. The paper reads the rank by eye.

    Examples
    --------
    Gaussians of varying mean and width:

    >>> import dimscope as ds
    >>> import numpy as np
    >>> x = np.arange(200)
    >>> F = [np.exp(-(((x - mu) / sigma) ** 2) / 2) for mu in range(80, 121, 8) for sigma in range(6, 19, 3)]
    >>> fit = ds.TransportDimension().fit(F)
    >>> fit.dimension_
    2.0
    >>> fit.reason_.split(". ")[0]
    '30 of 30 points agree on 2'
    """

    def _fit_as_html(self) -> str:
        title = f"Transport between {len(self.dimension_pw_):,} signals"
        return html_table(title, [transport_dimension(self.dimension_)], [self.reason_])

    def fit(self, F: Any, y: None = None) -> "TransportDimension":
        """Find the dimension of a family of signals or images.

        Parameters
        ----------
        F : array-like of shape (n, length) or (n, height, width), or Dataset
            At least 8 signals or grey images with a baseline of zero. Each is scaled to unit mass, so its height
            is never a dimension.
        y : None
            Ignored; scikit-learn's pipelines pass it.

        Returns
        -------
        TransportDimension
            This estimator, fitted.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> noise = np.random.default_rng(0).uniform(size=(30, 200))
        >>> fit = ds.TransportDimension().fit(noise)
        >>> fit.dimension_, fit.reason_
        (nan, 'No answer: neighbouring signals differ by little more than their noise.')
        """
        coordinates = transport_coordinates(as_signals(F, FEWEST_SIGNALS))
        first, copies = _distinct(coordinates.points)
        points = coordinates.points[first]
        k = min(SPECTRUM_NEIGHBOURS, len(copies) - 1)
        neighbours = nearest(EuclideanSpace(points), k).indices
        self.singular_values_ = spectra(points[neighbours] - points[:, None])[copies]
        decision = decide(coordinates)
        self.dimension_ = decision.dimension
        self.dimension_pw_ = decision.pointwise
        self.reason_ = decision.reason
        return self
