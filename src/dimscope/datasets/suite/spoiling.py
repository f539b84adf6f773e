"""What measurement does to a signal: noise, coarse answers and repeated rows."""

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist


def _added(signal: np.ndarray, noise: np.ndarray, share: float) -> np.ndarray:
    """`share` is the noise's part of the variance of the sum."""
    ratio = share / (1 - share) * signal.var(axis=0).sum() / noise.var(axis=0).sum()
    return signal + np.sqrt(ratio) * noise


def white(rng: Generator, signal: np.ndarray, share: float) -> np.ndarray:
    return _added(signal, rng.standard_normal(signal.shape), share)


def uneven(rng: Generator, signal: np.ndarray, share: float) -> np.ndarray:
    """Some columns are five times as noisy as others."""
    deviations = 5 ** rng.random(signal.shape[1])
    return _added(signal, deviations * rng.standard_normal(signal.shape), share)


def spiky(rng: Generator, signal: np.ndarray, share: float) -> np.ndarray:
    return _added(signal, rng.standard_t(4, signal.shape), share)


def answers(rng: Generator, traits: np.ndarray, levels: int) -> np.ndarray:
    """Items that load 0.5 to 0.8 on their traits, cut into levels."""
    items = traits.shape[1]
    loadings = rng.uniform(0.5, 0.8, items) * rng.choice([-1, 1], items)
    scores = loadings * traits + np.sqrt(1 - loadings**2) * rng.standard_normal(traits.shape)
    cuts = np.linspace(-2, 2, levels + 1)[1:-1]
    return 1 + np.digitize(scores + rng.uniform(-0.5, 0.5, items), cuts)


def log_counts(rng: Generator, rates: np.ndarray) -> np.ndarray:
    """Overdispersed counts, as they are usually passed on."""
    return np.log1p(rng.poisson(rates * rng.gamma(5, 0.2, rates.shape)))


def with_copied_columns(points: np.ndarray, count: int) -> np.ndarray:
    return np.hstack([points, points[:, :count]])


def with_copies(rng: Generator, points: np.ndarray, share: float, copies: int, jitter: float) -> np.ndarray:
    """A share of the rows gains copies, at `jitter` times the usual distance to the nearest row."""
    spacing = np.median(np.partition(cdist(points[:100], points), 1)[:, 1])
    repeated = np.repeat(points[: round(share * len(points))], copies, axis=0)
    repeated = repeated + jitter * spacing / np.sqrt(points.shape[1]) * rng.standard_normal(repeated.shape)
    return rng.permutation(np.vstack([points, repeated]))
