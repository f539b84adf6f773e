"""Random laws of a given dimension, the raw material of the calibration clouds."""

import numpy as np
from numpy.random import Generator

from dimscope.estimate.training.draws import log_uniform


def _on_sphere(rng: Generator, n: int, d: int) -> np.ndarray:
    points = rng.standard_normal((n, d + 1))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def gaussian(rng: Generator, n: int, d: int) -> np.ndarray:
    return rng.standard_normal((n, d))


def box(rng: Generator, n: int, d: int) -> np.ndarray:
    return rng.random((n, d))


def ball(rng: Generator, n: int, d: int) -> np.ndarray:
    return _on_sphere(rng, n, d + 1)[:, :d]


def beta(rng: Generator, n: int, d: int) -> np.ndarray:
    """Kumaraswamy's law, which is much like the beta and far quicker to draw."""
    return (1 - rng.random((n, d)) ** log_uniform(rng, 0.15, 2)) ** log_uniform(rng, 0.25, 2)


def skewed(rng: Generator, n: int, d: int) -> np.ndarray:
    match rng.integers(3):
        case 0:
            return np.exp(rng.uniform(0.2, 0.9) * gaussian(rng, n, d))
        case 1:
            return rng.laplace(size=(n, d))
    return rng.exponential(size=(n, d))


def lopsided(rng: Generator, n: int, d: int) -> np.ndarray:
    """Most values of each coordinate crowd at one end, as counts and concentrations do."""
    return rng.gamma(log_uniform(rng, 0.25, 2), size=(n, d)) ** rng.uniform(0.7, 1.5)


def heavy_tailed(rng: Generator, n: int, d: int) -> np.ndarray:
    core = (gaussian, box, skewed)[rng.integers(3)](rng, n, d)
    return core * np.exp(rng.uniform(0.1, 0.9) * gaussian(rng, n, 1))


def shell(rng: Generator, n: int, d: int) -> np.ndarray:
    """The unit sphere of a p-norm, evenly covered or not."""
    if rng.random() < 0.4:
        return _on_sphere(rng, n, d)
    points = gaussian(rng, n, d + 1) if rng.random() < 0.4 else rng.uniform(-1, 1, (n, d + 1))
    points[:, 0] += rng.choice([0, rng.random()])
    return points / np.linalg.norm(points, log_uniform(rng, 1, 40), axis=1, keepdims=True)


def product(rng: Generator, n: int, d: int) -> np.ndarray:
    """Spheres and flat factors, side by side."""
    sizes = np.bincount(rng.integers(rng.integers(1, 2 * d + 1), size=d))
    round_share = rng.choice([0.5, 1])
    factors = [(_on_sphere if rng.random() < round_share else box)(rng, n, size) for size in sizes[sizes > 0]]
    return np.hstack([factor / factor.std() for factor in factors])


def clusters(rng: Generator, n: int, d: int) -> np.ndarray:
    count = int(rng.integers(2, min(12, 3 + n // 60)))
    owner = rng.choice(count, n, p=rng.dirichlet(np.full(count, 4)))
    centres = log_uniform(rng, 0.5, 6) * gaussian(rng, count, d + int(rng.choice([0, count])))
    core = (gaussian, box, ball)[rng.integers(3)](rng, n, d)
    points = centres[owner]
    points[:, :d] += core / core.std() * np.exp(rng.uniform(0, 0.7) * gaussian(rng, count, 1))[owner]
    return points


def lattice(rng: Generator, n: int, d: int) -> np.ndarray:
    """A regular or jittered grid, or whole-number answers where a grid would not fit."""
    side = int(np.ceil(n ** (1 / d)))
    if side < 4:
        return np.round(gaussian(rng, n, d) * rng.uniform(0.9, 3))
    cells = np.column_stack(np.unravel_index(rng.permutation(side**d)[:n], (side,) * d))
    return cells + rng.choice([0, rng.random()]) * box(rng, n, d)


def dust(rng: Generator, n: int, d: int) -> tuple[np.ndarray, float]:
    """A self-similar set on corners of the d-cube, and its dimension, which need not be whole."""
    count, ratio = int(rng.integers(2 ** (d - 1) + 1, 2**d + 1)), rng.uniform(0.3, 0.5)
    corners = np.column_stack(np.unravel_index(rng.permutation(2**d)[:count], (2,) * d))
    points = np.einsum("nld,l->nd", corners[rng.integers(count, size=(n, 20))], ratio ** np.arange(20))
    return points, float(np.log(count) / -np.log(ratio))


def stretched(rng: Generator, points: np.ndarray, contrast: float) -> np.ndarray:
    """The columns shrink by up to `contrast`: at random, geometrically, or by a power of their rank."""
    width = points.shape[1]
    ranks = np.arange(width)
    profiles = np.array([rng.random(width), ranks / max(width - 1, 1), np.log1p(ranks) / np.log(width + 0.1)])
    return points * contrast ** -rng.permutation(profiles[rng.integers(3)])


def coupled(rng: Generator, points: np.ndarray) -> np.ndarray:
    """The columns come to depend on each other: as running sums, or through a shared level or scale."""
    n, width = points.shape
    match rng.integers(3):
        case 0:
            lags = np.subtract.outer(np.arange(width), np.arange(width))
            return points @ np.tril(rng.uniform(0.5, 1) ** abs(lags)).T
        case 1:
            points = points + rng.uniform(0.5, 2.5) * points.mean(axis=1, keepdims=True) * np.sqrt(width)
            return np.tanh(rng.uniform(0.3, 1.2) * points / points.std() + rng.uniform(0, 1.2))
    return (points - points.min(axis=0)) * np.exp(rng.uniform(0.3, 1.2) * gaussian(rng, n, 1))


def process(rng: Generator, n: int, d: int) -> np.ndarray:
    """A Gaussian process in time, rough or smooth, that forgets its past 25 to 1,000 times over."""
    memory = max(n / log_uniform(rng, 25, 1000), 2)
    frequencies = (
        2 * np.pi * memory * np.fft.rfftfreq(2 * n)[:, None] * np.exp(rng.random() * rng.uniform(-0.4, 0.4, d))
    )
    gains = np.exp(-(frequencies**2) / 8) if rng.random() < 0.5 else (1 + frequencies**2) ** -rng.choice([0.5, 1])
    return np.fft.irfft(gains * np.fft.rfft(gaussian(rng, 2 * n, d), axis=0), axis=0)[:n]


LAWS = {
    gaussian: 4,
    box: 6,
    ball: 2,
    beta: 3,
    skewed: 2,
    heavy_tailed: 2,
    shell: 4,
    product: 2,
    clusters: 2,
    lattice: 1,
}
