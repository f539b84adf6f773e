"""Noise is what the columns do not share. Fit it, and find the directions that stand above it.

Once each column is divided by the size of its noise, the eigenvalues of the noise fill a band whose upper
edge is known (Marchenko and Pastur). Whether that band really is noise is judged later, by the calibration.
"""

from dataclasses import dataclass

import numpy as np

from dimscope.estimate.columns import Columns, inspect_columns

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
    axes: np.ndarray  # (columns, count)
    edge: float

    @property
    def count(self) -> int:
        """How many stand above the noise."""
        return self.axes.shape[1]

    @property
    def has_floor(self) -> bool:
        return 0 < self.count <= len(self.eigenvalues) - FEWEST_IN_FLOOR


@dataclass(frozen=True)
class Noise:
    columns: Columns
    spectrum: Spectrum
    is_white: bool
    share: float  # of the variance
    effective_n: int
    correlation: float  # the mean square of the columns' correlations; 0 for principal components

    def whiten(self, points: np.ndarray) -> np.ndarray:
        return self.columns.transform(points) / np.sqrt(self.spectrum.variances)

    def signal(self, points: np.ndarray) -> np.ndarray:
        """The expected signal along each direction above the noise. A weak one is shrunk towards zero."""
        gains = 1 - 1 / self.spectrum.eigenvalues[: self.spectrum.count]
        return self.whiten(points) @ (self.spectrum.axes * gains)


def _root(centred: np.ndarray) -> np.ndarray:
    """A matrix R with no more rows than columns, such that R'R is the covariance."""
    n, width = centred.shape
    if n <= width:
        return centred / np.sqrt(n - 1)
    eigenvalues, axes = np.linalg.eigh(centred.T @ centred / (n - 1))
    return (axes * np.sqrt(eigenvalues.clip(0))).T


def _spectrum(root: np.ndarray, variances: np.ndarray, n: int) -> Spectrum:
    whitened = root / np.sqrt(variances)
    eigenvalues, vectors = np.linalg.eigh(whitened @ whitened.T)
    rank = np.count_nonzero(eigenvalues > NULL_EIGENVALUE * eigenvalues[-1])
    eigenvalues, vectors = eigenvalues[::-1][:rank], vectors[:, ::-1]

    # For each count of signal directions: the level of the noise that is left, and the edge of its band.
    counts = np.arange(rank)
    rows_left = np.maximum(n - 1 - counts, 1)
    columns_left = (root.shape[1] if rank >= n - 1 else rank) - counts
    levels = np.cumsum(eigenvalues[::-1])[::-1] * (n - 1) / (rows_left * columns_left)
    edges = ALLOWANCE * (np.sqrt(rows_left) + np.sqrt(columns_left) + 0.7) ** 2 / (n - 1)
    count = int(np.append(eigenvalues[:-1] <= (levels * edges)[:-1], True).argmax())

    axes = whitened.T @ vectors[:, :count] / np.sqrt(eigenvalues[:count])
    return Spectrum(variances * levels[count], eigenvalues / levels[count], axes, float(edges[count]))


def _first_variances(root: np.ndarray, n: int) -> np.ndarray:
    """What the other columns leave unexplained of each; with too few rows to tell, all of its variance."""
    totals = (root**2).sum(axis=0)
    if n < 2 * len(totals):
        return totals
    correlations = root.T @ root / np.sqrt(np.outer(totals, totals))
    eigenvalues, axes = np.linalg.eigh(correlations)
    # A total score, or shares that sum to one, would explain every column exactly.
    free = eigenvalues > 1e-8
    return totals / (axes[:, free] ** 2 / eigenvalues[free]).sum(axis=1)


def _factor_analysis(root: np.ndarray, n: int) -> Spectrum:
    totals = (root**2).sum(axis=0)
    variances = _first_variances(root, n)
    for _ in range(ROUNDS):
        spectrum = _spectrum(root, np.maximum(variances, LEAST_VARIANCE * variances.mean()), n)
        # With more factors than this, they could take over the noise of single columns.
        count = min(spectrum.count, len(spectrum.eigenvalues) // 3 + 1)
        shared = spectrum.axes[:, :count] ** 2 @ (spectrum.eigenvalues[:count] - 1) * spectrum.variances
        variances = np.maximum(totals - shared, 0.1 * spectrum.variances)
    return spectrum


def _prefers_white(white: Spectrum, uneven: Spectrum, totals: np.ndarray, n: int) -> bool:
    """Factor analysis cannot see a signal that lies in a few columns of its own, or in principal components."""
    if not uneven.has_floor or (white.has_floor and white.count <= uneven.count):
        return True
    low, middle = np.quantile(uneven.variances, [0.05, 0.45])
    is_even = middle < 1.15 * np.exp(2.5 * np.sqrt(2 / n)) * low
    unshared_excess = np.maximum(uneven.variances - 2 * middle, 0).sum()
    shared = totals.sum() - uneven.variances.sum()
    return bool(is_even and white.has_floor and unshared_excess > shared / 4)


def _mean_square_correlation(root: np.ndarray, totals: np.ndarray) -> float:
    some = slice(None, None, 1 + len(totals) // 100)
    scores = root[:, some] / np.sqrt(totals[some])
    return float(np.mean(np.triu(scores.T @ scores, 1) ** 2))


def fit_noise(points: np.ndarray, effective_n: int, rng: np.random.Generator) -> Noise | None:
    """None where no direction stands above a floor. The rows must be shuffled, and `effective_n` of them distinct."""
    if not np.ptp(points, axis=0).any():
        return None
    columns = inspect_columns(points, rng)
    root = _root(columns.transform(points))
    n, totals = min(effective_n, len(points)), (root**2).sum(axis=0)

    spectrum = white = _spectrum(root, np.ones(len(totals)), n)
    # Noise in every column would make them all independent.
    if len(white.eigenvalues) > 0.8 * min(n - 1, len(totals)):
        uneven = _factor_analysis(root, n)
        spectrum = white if _prefers_white(white, uneven, totals, n) else uneven
    if not spectrum.has_floor:
        return None
    # The floor of columns that depend on each other fills only as many directions as they span.
    spanned = 1 if len(white.eigenvalues) >= n - 1 else len(white.eigenvalues) / len(totals)
    share = spanned * np.minimum(spectrum.variances, totals / spanned).sum() / totals.sum()
    if share < LEAST_SHARE:
        return None
    return Noise(columns, spectrum, spectrum is white, float(share), n, _mean_square_correlation(root, totals))
