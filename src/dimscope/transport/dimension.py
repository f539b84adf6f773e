"""The dimension of a family of signals or images ("Measuring the Data", step 3)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.base import BaseEstimator

from dimscope.estimate.estimator import IntrinsicDimension
from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.neighbours import nearest, neighbourhoods
from dimscope.notebook import ShowsFit, html_table
from dimscope.parallel import map_threads
from dimscope.transport import parts, rank
from dimscope.transport.bundle import SAME, masses_of, spectra
from dimscope.transport.coordinates import Coordinates, bump_coordinates, fixed_coordinates, transport_coordinates
from dimscope.transport.masses import as_signals
from dimscope.transport.rank import Doubt, Votes
from dimscope.wording import transport_dimension

FEWEST_SIGNALS = 8
SPECTRUM_NEIGHBOURS = 10
MAJORITY = 0.6
MOST_DISSENT = 0.2
CONNECTED_SHARE = 0.8
CLEAR_MAJORITY = 0.8
# Neighbourhoods grow through these sizes while they are too noisy, or fall into separate groups.
LEAST_SIZES = (0, 24, 48, 96)
PILOT_VOTERS = 24

REASONS = {
    Doubt.NO_FIT: "no smooth family fits, up to the {most} dimensions that {n:,} distinct signals can show",
    Doubt.TOO_NOISY: "neighbouring signals differ by little more than their noise",
    Doubt.NO_GAP: "the singular values have no clear gap above the noise",
    Doubt.NOT_FREE: "the tangents span more directions than they fill; more signals may settle it",
}


@dataclass(frozen=True)
class Decision:
    dimension: float  # NaN for no answer
    pointwise: np.ndarray
    reason: str
    is_transported: bool = True  # False for an answer from the signals as they are


@dataclass(frozen=True)
class Rule:
    degree: int  # of the polynomial that the tangents have to follow
    is_second_opinion: bool = True
    coarsest_resolution: float = 0.1
    least_sizes: tuple[int, ...] = LEAST_SIZES


FIRST_RULE = Rule(2, is_second_opinion=False)
# For signals with corners. The wider neighbourhoods of these rules flatter the resolution, so more is asked of it.
BENT_RULES = (Rule(3, coarsest_resolution=0.03), Rule(4, coarsest_resolution=0.03))
# For mixtures, which are flat throughout.
FLAT_RULE = Rule(2, least_sizes=LEAST_SIZES[-1:])


@dataclass(frozen=True)
class View:
    """Another way to look at signals whose transport tangents follow no quadratic."""

    coordinates: Coordinates
    rules: tuple[Rule, ...]
    note: str
    is_transported: bool = True


def _connected(members: np.ndarray, votes: Votes, d: int) -> bool:
    """Whether the neighbourhoods that agree on d overlap. If not, they may be slices of something larger."""
    n, available = members.shape
    examined = np.arange(available) < votes.size[:, None]
    rows, columns = np.nonzero(examined & (votes.dimension == d)[:, None])
    graph = coo_array((np.ones(len(rows)), (rows, members[rows, columns])), shape=(n, n))
    _, components = connected_components(graph, directed=False)
    return np.bincount(components).max() >= CONNECTED_SHARE * n


def _objection(votes: Votes, d: int, rule: Rule) -> str | None:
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
    if resolution > rule.coarsest_resolution:
        return f"{d} directions show, but one as strong as {resolution:.0%} of the first would be lost in the noise"
    return None


def _is_filled(votes: Votes, d: int, clearance: float, rule: Rule) -> bool:
    """Each second opinion is another chance of a false answer, so it has to prove what the first may assume."""
    agree = votes.dimension == d
    thickness = np.median(votes.thickness[agree])
    if thickness < rank.THIN:
        return False
    if rule.is_second_opinion:
        return clearance > rank.OFF_CUBIC
    # A grid of three levels lies on a cubic too, so that alone is no objection.
    is_doubtful = thickness < rank.RATHER_THIN or agree.mean() < CLEAR_MAJORITY
    return not (is_doubtful and clearance < rank.OFF_CUBIC)


def _is_hopeless(points: np.ndarray, noise: np.ndarray, members: np.ndarray, rule: Rule) -> bool:
    """Whether no polynomial fits at most of a few points, which spares asking all of them."""
    pilot = members[:: 1 + len(members) // PILOT_VOTERS]
    votes = rank.vote(points, noise, pilot, rule.least_sizes[0], rule.degree)
    return bool(np.mean(votes.dimension == Doubt.NO_FIT) > MAJORITY)


def _agreement(votes: Votes, d: int) -> str:
    agree = votes.dimension == d
    resolution = np.median(votes.resolution[agree])
    return (
        f"{agree.sum():,} of {len(agree):,} points agree on {d}. "
        f"A direction under {resolution:.1%} of the strongest would go unseen."
    )


def _poll(points: np.ndarray, noise: np.ndarray, rule: Rule) -> Decision:
    """Let each point vote on the dimension. The points must be distinct."""
    if len(points) == 1:
        return Decision(0.0, np.zeros(1), "All the signals have one shape.")
    largest_size = min(len(points), LEAST_SIZES[-1])
    members = neighbourhoods(EuclideanSpace(points), largest_size - 1)
    if rule.is_second_opinion and _is_hopeless(points, noise, members, rule):
        return Decision(np.nan, np.full(len(points), np.nan), "No answer.")
    batches = np.array_split(members, 1 + len(points) // 128)
    for size in rule.least_sizes:
        vote = partial(rank.vote, points, noise, least_size=size, degree=rule.degree)
        votes = Votes.concatenate(map_threads(vote, batches, "rank"))
        values, counts = np.unique(votes.dimension, return_counts=True)
        d = int(values[counts.argmax()])
        pointwise = np.where(votes.dimension > 0, votes.dimension, np.nan)
        if np.mean(votes.dimension == Doubt.TOO_NOISY) > MOST_DISSENT and size < largest_size:
            continue
        if objection := _objection(votes, d, rule):
            return Decision(np.nan, pointwise, f"No answer: {objection}.")
        if not _is_filled(votes, d, rank.clearance(points, members, d), rule):
            return Decision(np.nan, pointwise, f"No answer: {REASONS[Doubt.NOT_FREE]}.")
        if _connected(members, votes, d):
            return Decision(float(d), pointwise, _agreement(votes, d))
    return Decision(np.nan, pointwise, f"No answer: the signals fall into separate groups, each of dimension {d}.")


def _distinct(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each distinct point, and for every row the number of its distinct point."""
    _, first, copies = np.unique(np.round(points / SAME), axis=0, return_index=True, return_inverse=True)
    return first, copies


def _decide_at(coordinates: Coordinates, rule: Rule) -> Decision:
    """The dimension of the signals at these coordinates. Copies of a signal have one vote between them."""
    first, copies = _distinct(coordinates.points)
    decision = _poll(coordinates.points[first], coordinates.noise[first], rule)
    return replace(decision, pointwise=decision.pointwise[copies])


def _other_views(signals: np.ndarray, whole: Coordinates) -> Iterator[View]:
    """Each is worked out only if those before it gave no answer."""
    n_parts = parts.count_parts(masses_of(signals))
    if n_parts == 1:
        yield View(whole, BENT_RULES, "The family bends more sharply than a quadratic.")
    else:
        note = f"Each of {n_parts} bumps was transported on its own, with its weight."
        yield View(bump_coordinates(signals, n_parts), (Rule(2), *BENT_RULES), note)
    yield View(
        fixed_coordinates(signals),
        (FLAT_RULE,),
        "The signals change in weight rather than in place.",
        is_transported=False,
    )


def decide(signals: np.ndarray, whole: Coordinates) -> Decision:
    """The first answer that any view gives, or else why `whole`, the signals' transport coordinates, gave none."""
    decision = _decide_at(whole, FIRST_RULE)
    if not np.isnan(decision.dimension):
        return decision
    for view in _other_views(signals, whole):
        for rule in view.rules:
            opinion = _decide_at(view.coordinates, rule)
            if opinion.dimension >= 1:
                return replace(opinion, reason=f"{opinion.reason} {view.note}", is_transported=view.is_transported)
    return decision


def _advice(signals: np.ndarray) -> str:
    """Where to go from no answer."""
    fit = IntrinsicDimension(random_state=0).fit(signals.reshape(len(signals), -1))
    low, high = fit.interval_
    return (
        f"The estimate, which needs no smooth family, finds {fit.dimension_:.3g} ({low:.3g} to {high:.3g}) in these "
        "signals at unit mass. Try more signals, or take away any baseline; a chart works without this answer."
    )


class TransportDimension(ShowsFit, BaseEstimator):
    """The number of free directions of the transport tangents of signals or images.

    Each signal tries d = 1, 2, ... up to 8. It takes the first d for which its tangents are a quadratic function
    of their first d singular directions, down to the noise, and votes for d if those directions are free of each
    other. There is an answer only if most signals agree, so a few dozen can be enough. Without one, the rule is
    tried again with polynomials of degree 3 and 4, with separate bumps transported one by one, and with no
    transport. Poor evidence gives NaN with a reason.

    Attributes
    ----------
    dimension_ : float
        A whole number, or NaN for no answer.
    reason_ : str
        The evidence for the answer, or why there is none and what `IntrinsicDimension` finds.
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
        >>> fit.dimension_, fit.reason_.split(". ")[0]
        (nan, 'No answer: neighbouring signals differ by little more than their noise')
        """
        signals = as_signals(F, FEWEST_SIGNALS)
        coordinates = transport_coordinates(signals)
        first, copies = _distinct(coordinates.points)
        points = coordinates.points[first]
        k = min(SPECTRUM_NEIGHBOURS, len(copies) - 1)
        neighbours = nearest(EuclideanSpace(points), k).indices
        self.singular_values_ = spectra(points[neighbours] - points[:, None])[copies]
        decision = decide(signals, coordinates)
        self.dimension_ = decision.dimension
        self.dimension_pw_ = decision.pointwise
        self.reason_ = decision.reason
        if np.isnan(decision.dimension):
            self.reason_ += f" {_advice(signals)}"
        return self
