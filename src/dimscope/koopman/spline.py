"""Smooth maps from coordinates to rows: an affine part, and a bump 1 / (1 + r^2) at each knot."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular
from scipy.spatial.distance import cdist

from dimscope.koopman.subspace import Subspace, principal_subspace

MOST_KNOTS = 1000
MOST_AXES = 160
JITTER = 1e-9  # knots may coincide


@dataclass(frozen=True)
class Layout:
    """A place for each row, in units of a bump's width, and how stiff a spline through them should be."""

    places: np.ndarray  # (n, d); the first of them become the knots
    slope_variance: float  # of the affine part, where that of a bump is 1
    noise_variance: float


def _bumps(places: np.ndarray, knots: np.ndarray) -> np.ndarray:
    return 1 / (1 + cdist(places, knots, "sqeuclidean"))


def _affine_terms(places: np.ndarray) -> np.ndarray:
    return np.column_stack([places, np.ones(len(places))])


@dataclass(frozen=True)
class Spline:
    """Its values are scores along the axes of `subspace`, which keeps it small however long a row is."""

    knots: np.ndarray  # (count, d)
    weights: np.ndarray  # (count, axes)
    affine: np.ndarray  # (d + 1, axes)
    subspace: Subspace

    def scores(self, places: np.ndarray) -> np.ndarray:
        return _bumps(places, self.knots) @ self.weights + _affine_terms(places) @ self.affine

    def slopes(self, places: np.ndarray) -> np.ndarray:
        """(n, d, axes) derivatives of the scores."""
        steepness = 2 * _bumps(places, self.knots) ** 2
        slopes = []
        for place, knot, affine_slope in zip(places.T, self.knots.T, self.affine):
            slopes.append((steepness * (knot - place[:, None])) @ self.weights + affine_slope)
        return np.stack(slopes, axis=1)

    def values(self, places: np.ndarray) -> np.ndarray:
        return self.subspace.decode(self.scores(places))


class SplineFitter:
    """Kernel ridge regression on the places of a layout, of which there may be many more than knots."""

    def __init__(self, layout: Layout) -> None:
        self.knots = layout.places[:MOST_KNOTS]
        self._slope = np.sqrt(layout.slope_variance)
        # In this basis of bumps the penalty is a plain sum of squares.
        factor = np.linalg.cholesky(_bumps(self.knots, self.knots) + JITTER * np.eye(len(self.knots)))
        self._whitening = solve_triangular(factor, np.eye(len(factor)), lower=True).T
        bumps = _bumps(layout.places, self.knots) @ self._whitening
        self._terms = np.hstack([bumps, self._slope * _affine_terms(layout.places)])
        penalty = layout.noise_variance * np.eye(self._terms.shape[1])
        self._factor = cho_factor(self._terms.T @ self._terms + penalty)

    def fit(self, values: np.ndarray) -> Spline:
        """`values` has a row for each place."""
        subspace = principal_subspace(values, MOST_AXES)
        coefficients = cho_solve(self._factor, self._terms.T @ subspace.encode(values))
        of_bumps, of_affine = np.split(coefficients, [len(self.knots)])
        return Spline(self.knots, self._whitening @ of_bumps, self._slope * of_affine, subspace)
