"""Noise is what the columns do not share. Fit it, and find the directions that stand above it.

Once each row and column is divided by the size of its noise, the eigenvalues of the noise fill a band whose upper
edge is known (Marchenko and Pastur). Whether that band really is noise is judged later, by the calibration.
"""

from dataclasses import dataclass, replace

import numpy as np

from dimscope.estimate.noise.columns import Columns, are_smooth, inspect_columns
from dimscope.estimate.noise.covariance import NULL_EIGENVALUE, Covariance, covariance_of

ROUNDS = 3
# Real noise is never quite even, so the edge is raised by this factor.
ALLOWANCE = 1.1
# A pixel that hardly varies must not be blown up to the size of the others.
LEAST_VARIANCE = 0.02
# Noise reaches every column. A floor that fills less than this share of the directions is signal.
LEAST_FILLED = 0.8
# Noise that is smooth along the columns is independent in columns that lie far enough apart.
COLUMN_STRIDES, FEWEST_THINNED_COLUMNS = (2, 3, 4, 6, 8, 12, 16, 24), 12
# A floor is broad if under this share of the directions stand above it.
BROAD = 1 / 3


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
        return 0 < self.count < len(self.eigenvalues) - 1


@dataclass(frozen=True)
class Noise:
    columns: Columns
    spectrum: Spectrum
    axes: np.ndarray  # (columns, count): the directions above the noise
    is_white: bool
    share: float  # of the variance
    n_rows: int
    row_unevenness: float  # the deviation of the logarithms of the rows' noise variances
    correlation: float  # the mean square of the columns' correlations; 0 for principal components

    @property
    def signal_variances(self) -> np.ndarray:
        """Along the directions above the noise, less what the noise adds to a sample's (Baik and Silverstein, 2006)."""
        aspect = len(self.spectrum.variances) / self.n_rows
        excess = self.spectrum.eigenvalues[: self.spectrum.count] - 1 - aspect
        return np.maximum(excess + np.sqrt(np.maximum(excess**2 - 4 * aspect, 0)), 2 * np.sqrt(aspect)) / 2

    @property
    def participation_ratio(self) -> float:
        """Of the signal."""
        variances = self.signal_variances
        return float(variances.sum() ** 2 / (variances @ variances))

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


def _row_variances(covariance: Covariance) -> np.ndarray:
    """Of the noise of each row, with a median of one: the Dyson equaliser (Landa and Kluger, 2023).

    A row of few columns shows its noise only roughly, so the part that chance explains is taken away.
    """
    totals = covariance.totals
    leverages = covariance.leverages(np.maximum(totals, LEAST_VARIANCE * totals.mean()))
    odds = leverages / (1 - leverages)
    odds = np.maximum(odds, LEAST_VARIANCE * odds.mean())
    logs = np.log(odds / np.median(odds))
    by_chance = 2 / len(totals)
    return np.exp(logs * (1 - by_chance / max(logs.var(), by_chance)))


def _fit(points: np.ndarray, rng: np.random.Generator, column_stride: int) -> Noise | None:
    if (inspected := inspect_columns(points, rng, column_stride)) is None:
        return None
    columns, centred = inspected
    n = len(points)
    as_given = covariance_of(centred)
    row_variances = _row_variances(as_given)
    centre = np.average(centred, axis=0, weights=1 / row_variances)
    centred -= centre
    centred /= np.sqrt(row_variances)[:, None]
    covariance = covariance_of(centred)
    totals = covariance.totals

    white = _spectrum(covariance, np.ones(len(totals)), n)
    if len(white.eigenvalues) <= LEAST_FILLED * min(n - 1, len(totals)):
        return None
    uneven = _factor_analysis(covariance, n)
    spectrum = white if _prefers_white(white, uneven, totals, n) else uneven
    if not spectrum.count:
        return None
    noise_variance = np.minimum(spectrum.variances, totals).sum() * row_variances.mean()
    return Noise(
        columns=replace(columns, centre=columns.centre + centre * columns.unit),
        spectrum=spectrum,
        axes=covariance.axes(spectrum.variances, spectrum.vectors),
        is_white=spectrum is white,
        share=min(float(noise_variance / as_given.totals.sum()), 1.0),
        n_rows=n,
        row_unevenness=float(np.log(row_variances).std()),
        correlation=_mean_square_correlation(covariance),
    )


def _share_above(noise: Noise | None) -> float:
    return noise.spectrum.count / len(noise.spectrum.eigenvalues) if noise else 1.0


def fit_noise(points: np.ndarray, rng: np.random.Generator) -> Noise | None:
    """None where no direction stands above a floor. The rows must be shuffled."""
    noise = _fit(points, rng, 1)
    if _share_above(noise) < BROAD or not are_smooth(points):
        return noise
    strides = [stride for stride in COLUMN_STRIDES if points.shape[1] >= FEWEST_THINNED_COLUMNS * stride]
    thinned = min((_fit(points, rng, stride) for stride in strides), key=_share_above, default=None)
    return thinned if _share_above(thinned) < BROAD else noise
