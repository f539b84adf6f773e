"""The covariance of the columns, held in whichever form is smaller."""

from abc import ABC, abstractmethod

import numpy as np

BATCH_COLUMNS = 4096
NULL_EIGENVALUE = 1e-11  # as a share of the largest


def _ridge(eigenvalues: np.ndarray) -> float:
    return float(np.median(eigenvalues[eigenvalues > NULL_EIGENVALUE * eigenvalues[-1]]))


class Covariance(ABC):
    totals: np.ndarray  # the variance of each column

    @abstractmethod
    def among(self, columns: slice) -> np.ndarray:
        """The covariance matrix of some columns."""

    @abstractmethod
    def whitened(self, variances: np.ndarray) -> np.ndarray:
        """A symmetric matrix with the eigenvalues of the covariance once each column's unit is the given variance."""

    @abstractmethod
    def axes(self, variances: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """The directions among the columns that some eigenvectors of `whitened` stand for."""

    @abstractmethod
    def leverages(self, variances: np.ndarray) -> np.ndarray:
        """Of each row, under a ridge as high as the median eigenvalue of `whitened`."""

    def correlations(self, columns: slice = slice(None)) -> np.ndarray:
        return self.among(columns) / np.sqrt(np.outer(self.totals[columns], self.totals[columns]))


class _OfTall(Covariance):
    def __init__(self, centred: np.ndarray) -> None:
        self._rows = centred
        self._matrix = centred.T @ centred / (len(centred) - 1)
        self.totals = self._matrix.diagonal()

    def among(self, columns: slice) -> np.ndarray:
        return self._matrix[columns, columns]

    def whitened(self, variances: np.ndarray) -> np.ndarray:
        return self._matrix / np.sqrt(np.outer(variances, variances))

    def axes(self, variances: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        return vectors.copy()

    def leverages(self, variances: np.ndarray) -> np.ndarray:
        eigenvalues, axes = np.linalg.eigh(self.whitened(variances))
        axes /= np.sqrt(np.outer(variances, eigenvalues + _ridge(eigenvalues)) * (len(self._rows) - 1))
        batches = np.array_split(self._rows, 1 + len(self._rows) // BATCH_COLUMNS)
        return np.concatenate([np.square(batch @ axes).sum(axis=1) for batch in batches])


class _OfWide(Covariance):
    """The rows' Gram matrix has the same eigenvalues."""

    def __init__(self, centred: np.ndarray) -> None:
        self._rows = centred
        self._degrees = len(centred) - 1
        self.totals = np.einsum("ij,ij->j", centred, centred) / self._degrees

    def among(self, columns: slice) -> np.ndarray:
        return self._rows[:, columns].T @ self._rows[:, columns] / self._degrees

    def whitened(self, variances: np.ndarray) -> np.ndarray:
        gram = np.zeros((len(self._rows), len(self._rows)))
        for start in range(0, len(variances), BATCH_COLUMNS):
            batch = slice(start, start + BATCH_COLUMNS)
            rows = self._rows[:, batch] / np.sqrt(variances[batch])
            gram += rows @ rows.T
        return gram / self._degrees

    def axes(self, variances: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        axes = self._rows.T @ vectors
        axes /= np.sqrt(variances)[:, None]
        axes /= np.sqrt(np.einsum("ij,ij->j", axes, axes))
        return axes

    def leverages(self, variances: np.ndarray) -> np.ndarray:
        eigenvalues, vectors = np.linalg.eigh(self.whitened(variances))
        return vectors**2 @ (eigenvalues / (eigenvalues + _ridge(eigenvalues)))


def covariance_of(centred: np.ndarray) -> Covariance:
    n, width = centred.shape
    return _OfTall(centred) if n > width else _OfWide(centred)
