"""The dimension of a family of signals or images ("Measuring the Data", step 3)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from dimscope.estimate.estimator import IntrinsicDimension
from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.neighbours import nearest
from dimscope.notebook import ShowsFit, html_table
from dimscope.transport import parts
from dimscope.transport.bundle import masses_of, spectra
from dimscope.transport.coordinates import Coordinates, bump_coordinates, fixed_coordinates, transport_coordinates
from dimscope.transport.masses import as_signals
from dimscope.transport.poll import BENT_RULES, FIRST_RULE, FLAT_RULE, Decision, Rule, decide_at, distinct
from dimscope.wording import transport_dimension, with_interval

FEWEST_SIGNALS = 8
SPECTRUM_NEIGHBOURS = 10


@dataclass(frozen=True)
class View:
    """Another way to look at signals whose transport tangents follow no quadratic."""

    coordinates: Coordinates
    rules: tuple[Rule, ...]
    note: str
    is_transported: bool = True


def _other_views(signals: np.ndarray, whole: Coordinates) -> Iterator[View]:
    """Each is worked out only if those before it gave no answer."""
    n_parts = parts.count_parts(masses_of(signals))
    if n_parts == 1:
        yield View(whole, BENT_RULES, "The family bends more sharply than a quadratic.")
    else:
        note = f"Each of {n_parts} bumps was transported on its own, with its weight."
        yield View(bump_coordinates(signals, n_parts), (Rule(2), *BENT_RULES), note)
    note = "The signals change in weight rather than in place."
    yield View(fixed_coordinates(signals), (FLAT_RULE,), note, is_transported=False)


def decide(signals: np.ndarray, whole: Coordinates) -> Decision:
    """The first answer that any view gives, or else why `whole`, the signals' transport coordinates, gave none."""
    decision = decide_at(whole, FIRST_RULE)
    if not np.isnan(decision.dimension):
        return decision
    for view in _other_views(signals, whole):
        for rule in view.rules:
            opinion = decide_at(view.coordinates, rule)
            if opinion.dimension >= 1:
                return replace(opinion, reason=f"{opinion.reason} {view.note}", is_transported=view.is_transported)
    return decision


def _advice(signals: np.ndarray) -> str:
    """Where to go from no answer."""
    fit = IntrinsicDimension(random_state=0, standardise=False).fit(signals.reshape(len(signals), -1))
    found = with_interval(fit.dimension_, fit.interval_, fit.calibrated_)
    return (
        f"The estimate, which needs no smooth family, finds {found} in these signals at unit mass. "
        "Try more signals, or take away any baseline; a chart works without this answer."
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
        first, copies = distinct(coordinates.points)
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
