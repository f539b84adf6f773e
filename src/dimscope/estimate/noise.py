"""Noise is what the columns do not share. Fit it, and find the directions that stand above it.

Once each column is divided by the size of its noise, the eigenvalues of the noise fill a band whose upper
edge is known (Marchenko and Pastur). Whether that band really is noise is judged later, by the calibration.
"""

from dataclasses import dataclass

import numpy as np

from dimscope.estimate.columns import Columns, inspect_columns
from dimscope.estimate.covariance import Covariance, covariance_of

ROUNDS = 3
# Real noise is never quite even, so the edge is raised by this factor.
ALLOWANCE = 1.1
NULL_EIGENVALUE = 1e-11
# A pixel that hardly varies must not be blown up to the size of the others.
LEAST_VARIANCE = 0.02
FEWEST_IN_FLOOR = 2
# Noise under this share of the variance hides little, and thinning the points is enough to look past it.
LEAST_SHARE = 0.008


@dataclass(frozen=True)
class Spectrum:
    """The principal components of the columns, once each has been divided by the deviation of its noise."""

    variances: np.ndarray  # of each column's noise
    eigenvalues: np.ndarray  # those that are not zero, in units of the noise, largest first
    vectors: np.ndarray  # of those above the noise, as `Covariance.whitened` has them
    edge: float

    @property
    def count(self) -> int:
        """How many stand above the noise."""
        return self.vectors.shape[1]

    @property
    def has_floor(self) -> bool:
        return 0 < self.count <= len(self.eigenvalues) - FEWEST_IN_FLOOR


@dataclass(frozen=True)
class Noise:
    columns: Columns
    spectrum: Spectrum
    axes: np.ndarray  # (columns, count): the directions above the noise
    is_white: bool
    share: float  # of the variance
    effective_n: int
    correlation: float  # the mean square of the columns' correlations; 0 for principal components

    def whiten(self, points: np.ndarray) -> np.ndarray:
        whitened = self.columns.transform(points)
        whitened /= np.sqrt(self.spectrum.variances)
        return whitened

    def scores(self, points: np.ndarray) -> np.ndarray:
        return self.whiten(points) @ self.axes

    def residuals(self, points: np.ndarray) -> np.ndarray:
        whitened = self.whiten(points)
        whitened -= whitened @ self.axes @ self.axes.T
        return whitened

    def signal(self, points: np.ndarray) -> np.ndarray:
        """The expected signal along each direction above the noise. A weak one is shrunk towards zero."""
        gains = 1 - 1 / self.spectrum.eigenvalues[: self.spectrum.count]
        return self.scores(points) * gains


def _spectrum(covariance: Covariance, variances: np.ndarray, n: int) -> Spectrum:
    eigenvalues, vectors = np.linalg.eigh(covariance.whitened(variances))
    rank = np.count_nonzero(eigenvalues > NULL_EIGENVALUE * eigenvalues[-1])
    eigenvalues, vectors = eigenvalues[::-1][:rank], vectors[:, ::-1]

    # For each count of signal directions: the level of the noise that is left, and the edge of its band.
    counts = np.arange(rank)
    rows_left = np.maximum(n - 1 - counts, 1)
    columns_left = (len(variances) if rank >= n - 1 else rank) - counts
    levels = np.cumsum(eigenvalues[::-1])[::-1] * (n - 1) / (rows_left * columns_left)
    edges = ALLOWANCE * (np.sqrt(rows_left) + np.sqrt(columns_left) + 0.7) ** 2 / (n - 1)
    count = int(np.append(eigenvalues[:-1] <= (levels * edges)[:-1], True).argmax())

    return Spectrum(variances * levels[count], eigenvalues / levels[count], vectors[:, :count], float(edges[count]))


def _first_variances(covariance: Covariance, n: int) -> np.ndarray:
    """What the other columns leave unexplained of each; with too few rows to tell, all of its variance."""
    totals = covariance.totals
    if n < 2 * len(totals):
        return totals
    eigenvalues, axes = np.linalg.eigh(covariance.correlations())
    # A total score, or shares that sum to one, would explain every column exactly.
    free = eigenvalues > 1e-8
    return totals / (axes[:, free] ** 2 / eigenvalues[free]).sum(axis=1)


def _unshared_variances(spectrum: Spectrum, covariance: Covariance) -> np.ndarray:
    # With more factors than this, they could take over the noise of single columns.
    count = min(spectrum.count, len(spectrum.eigenvalues) // 3 + 1)
    axes = covariance.axes(spectrum.variances, spectrum.vectors[:, :count])
    shared = np.einsum("cf,cf,f->c", axes, axes, spectrum.eigenvalues[:count] - 1) * spectrum.variances
    return np.maximum(covariance.totals - shared, 0.1 * spectrum.variances)


def _factor_analysis(covariance: Covariance, n: int) -> Spectrum:
    def spectrum_at(variances: np.ndarray) -> Spectrum:
        return _spectrum(covariance, np.maximum(variances, LEAST_VARIANCE * variances.mean()), n)

    variances = _first_variances(covariance, n)
    for _ in range(ROUNDS - 1):
        variances = _unshared_variances(spectrum_at(variances), covariance)
    return spectrum_at(variances)


def _prefers_white(white: Spectrum, uneven: Spectrum, totals: np.ndarray, n: int) -> bool:
    """Factor analysis cannot see a signal that lies in a few columns of its own, or in principal components."""
    if not uneven.has_floor or (white.has_floor and white.count <= uneven.count):
        return True
    low, middle = np.quantile(uneven.variances, [0.05, 0.45])
    is_even = middle < 1.15 * np.exp(2.5 * np.sqrt(2 / n)) * low
    unshared_excess = np.maximum(uneven.variances - 2 * middle, 0).sum()
    shared = totals.sum() - uneven.variances.sum()
    return bool(is_even and white.has_floor and unshared_excess > shared / 4)


def _mean_square_correlation(covariance: Covariance) -> float:
    some = slice(None, None, 1 + len(covariance.totals) // 100)
    return float(np.mean(np.triu(covariance.correlations(some), 1) ** 2))


def fit_noise(points: np.ndarray, effective_n: int, rng: np.random.Generator) -> Noise | None:
    """None where no direction stands above a floor. The rows must be shuffled, and `effective_n` of them distinct."""
    if (inspected := inspect_columns(points, rng)) is None:
        return None
    columns, centred = inspected
    n = min(effective_n, len(points))
    del points  # they may be large
    covariance = covariance_of(centred)
    totals = covariance.totals

    spectrum = white = _spectrum(covariance, np.ones(len(totals)), n)
    # Noise in every column would make them all independent.
    if len(white.eigenvalues) > 0.8 * min(n - 1, len(totals)):
        uneven = _factor_analysis(covariance, n)
        spectrum = white if _prefers_white(white, uneven, totals, n) else uneven
    if not spectrum.has_floor:
        return None
    # The floor of columns that depend on each other fills only as many directions as they span.
    spanned = 1 if len(white.eigenvalues) >= n - 1 else len(white.eigenvalues) / len(totals)
    share = spanned * np.minimum(spectrum.variances, totals / spanned).sum() / totals.sum()
    if share < LEAST_SHARE:
        return None
    axes = covariance.axes(spectrum.variances, spectrum.vectors)
    return Noise(columns, spectrum, axes, spectrum is white, float(share), n, _mean_square_correlation(covariance))
