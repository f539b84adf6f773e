"""Families of signals and images with a known number of parameters. Each takes a generator and a count."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

GRID = np.arange(1001.0)  # of a signal
SIDE = 48  # of an image


class Family(NamedTuple):
    """A function that draws rows, and the dimension that they are known to have."""

    draw: Callable[[np.random.Generator, int], np.ndarray]
    dimension: int


def uniform(rng: np.random.Generator, rows: int, *ranges: tuple[float, float]) -> list[np.ndarray]:
    """A column of draws from each range."""
    return [rng.uniform(low, high, (rows, 1)) for low, high in ranges]


def bell(mu: np.ndarray | float, sigma: np.ndarray | float) -> np.ndarray:
    """The Gaussian of "Measuring the Data", Eq. 24, with unit mass."""
    return np.exp(-0.5 * ((GRID - mu) / sigma) ** 2) / (sigma * np.sqrt(2 * np.pi))


def gaussian_grid() -> tuple[np.ndarray, np.ndarray]:
    """The mu and sigma of the paper's 35 signals, as columns."""
    mu, sigma = np.meshgrid(np.linspace(350, 650, 7), np.linspace(20, 100, 5), indexing="ij")
    return mu.reshape(-1, 1), sigma.reshape(-1, 1)


def gaussian_parameters(rng: np.random.Generator, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Random columns of mu and sigma, within the range of the paper's grid."""
    mu, sigma = uniform(rng, rows, (350, 650), (20, 100))
    return mu, sigma


def gaussians(rng: np.random.Generator, rows: int) -> np.ndarray:
    """The paper's grid for 35 rows; otherwise random parameters in its range."""
    mu, sigma = gaussian_grid() if rows == 35 else gaussian_parameters(rng, rows)
    return bell(mu, sigma)


def shifts(rng: np.random.Generator, rows: int) -> np.ndarray:
    return bell(rng.uniform(300, 700, (rows, 1)), 40)


def laplace(rng: np.random.Generator, rows: int) -> np.ndarray:
    mu, scale = uniform(rng, rows, (350, 650), (15, 50))
    return np.exp(-abs(GRID - mu) / scale) / (2 * scale)


def skew_normal(rng: np.random.Generator, rows: int) -> np.ndarray:
    from scipy.special import ndtr

    mu, sigma, skew = uniform(rng, rows, (400, 600), (30, 90), (-4, 4))
    return 2 * bell(mu, sigma) * ndtr(skew * (GRID - mu) / sigma)


def arc(rng: np.random.Generator, rows: int) -> np.ndarray:
    """Gaussians along a half ellipse in (mu, sigma): one parameter, but tangents that span two directions."""
    angle = rng.uniform(0, np.pi, (rows, 1))
    return bell(500 + 150 * np.cos(angle), 20 + 80 * np.sin(angle))


def two_bumps(rng: np.random.Generator, rows: int) -> np.ndarray:
    left, right, weight = uniform(rng, rows, (200, 400), (600, 800), (0.3, 0.7))
    return weight * bell(left, 30) + (1 - weight) * bell(right, 30)


def two_bumps_grid(rng: np.random.Generator, rows: int) -> np.ndarray:
    """Three weights only, so that near neighbours all share theirs."""
    left, right = uniform(rng, rows, (200, 400), (600, 800))
    weight = np.resize([0.3, 0.5, 0.7], (rows, 1))
    return weight * bell(left, 30) + (1 - weight) * bell(right, 30)


def triangles(rng: np.random.Generator, rows: int) -> np.ndarray:
    left, width, skew = uniform(rng, rows, (100, 400), (200, 500), (0.1, 0.9))
    along = (GRID - left) / width
    return np.minimum(along / skew, (1 - along) / (1 - skew)).clip(0) * 2 / width


def mixtures(rng: np.random.Generator, rows: int) -> np.ndarray:
    """Three fixed spectra, in shares that sum to 1."""
    spectra = [(bell(300, 30) + bell(700, 50)) / 2, bell(450, 40), (bell(200, 40) + bell(600, 25)) / 2]
    return rng.dirichlet(np.full(3, 2), rows) @ spectra


def pure_noise(rng: np.random.Generator, rows: int) -> np.ndarray:
    return rng.uniform(size=(rows, len(GRID))) / len(GRID)


def blob(
    x: np.ndarray, y: np.ndarray, sigma_x: np.ndarray, sigma_y: np.ndarray, correlation: np.ndarray | float = 0
) -> np.ndarray:
    """Gaussian images of unit mass, from columns of parameters."""
    down, across = np.indices((SIDE, SIDE)).reshape(2, -1)
    u = (across - x) / sigma_x
    v = (down - y) / sigma_y
    images = np.exp(-(u * u - 2 * correlation * u * v + v * v) / (2 * (1 - correlation**2)))
    images /= images.sum(axis=1, keepdims=True)
    return images.reshape(-1, SIDE, SIDE)


def round_blobs(rng: np.random.Generator, rows: int) -> np.ndarray:
    x, y, sigma = uniform(rng, rows, (18, 29), (18, 29), (2.5, 5))
    return blob(x, y, sigma, sigma)


def blobs(rng: np.random.Generator, rows: int) -> np.ndarray:
    x, y, sigma_x, sigma_y, correlation = uniform(rng, rows, (18, 29), (18, 29), (2.5, 5), (2.5, 5), (-0.5, 0.5))
    return blob(x, y, sigma_x, sigma_y, correlation)


def with_noise(rng: np.random.Generator, signals: np.ndarray, level: float) -> np.ndarray:
    """Gaussian noise, as a share of each signal's own peak."""
    peaks = signals.max(axis=tuple(range(1, signals.ndim)), keepdims=True)
    return signals + level * peaks * rng.standard_normal(signals.shape)
