"""Horn's parallel analysis: keep the components whose eigenvalues beat those of shuffled columns."""

from dataclasses import dataclass

import numpy as np

SHUFFLES = 20


@dataclass(frozen=True)
class Eigenvalues:
    observed: np.ndarray  # of the correlations, largest first
    chance: np.ndarray  # their 95th percentile once each column is shuffled

    @property
    def kept(self) -> int:
        return int(np.cumprod(self.observed > self.chance).sum())


def standard_scores(points: np.ndarray) -> np.ndarray:
    varying = points[:, np.ptp(points, axis=0) > 0].astype(float)
    return (varying - varying.mean(axis=0)) / varying.std(axis=0)


def _spectrum(columns: np.ndarray) -> np.ndarray:
    """`columns` has a row for each standardised column. The smaller of its two Gram matrices will do."""
    width, n = columns.shape
    gram = columns @ columns.T if width <= n else columns.T @ columns
    return np.linalg.eigvalsh(gram / n)[::-1]


def parallel_analysis(points: np.ndarray, rng: np.random.Generator) -> Eigenvalues:
    columns = np.ascontiguousarray(standard_scores(points).T)
    shuffled = [_spectrum(rng.permuted(columns, axis=1)) for _ in range(SHUFFLES)]
    return Eigenvalues(_spectrum(columns), np.quantile(shuffled, 0.95, axis=0))
