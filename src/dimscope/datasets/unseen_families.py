"""Families that had no part in choosing the constants of the rank rule, with their dimensions."""

import numpy as np
from scipy import stats

from dimscope.datasets.families import GRID, SIDE, Family, bell, blob, uniform

RING_WIDTH = 1.5


def beta(rng: np.random.Generator, rows: int) -> np.ndarray:
    a, b = uniform(rng, rows, (2, 9), (2, 9))
    return stats.beta.pdf(GRID / GRID[-1], a, b)


def student(rng: np.random.Generator, rows: int) -> np.ndarray:
    freedom, mu, scale = uniform(rng, rows, (2, 10), (400, 600), (15, 45))
    return stats.t.pdf(GRID, freedom, mu, scale)


def three_bumps(rng: np.random.Generator, rows: int) -> np.ndarray:
    *centres, sigma = uniform(rng, rows, (150, 250), (450, 550), (750, 850), (12, 30))
    return np.mean([bell(centre, sigma) for centre in centres], axis=0)


def rings(rng: np.random.Generator, rows: int) -> np.ndarray:
    x, y, radius = uniform(rng, rows, (19, 28), (19, 28), (5, 11))
    down, across = np.indices((SIDE, SIDE)).reshape(2, -1)
    off_ring = np.hypot(across - x, down - y) - radius
    return np.exp(-(off_ring**2) / (2 * RING_WIDTH**2)).reshape(rows, SIDE, SIDE)


def two_blobs(rng: np.random.Generator, rows: int) -> np.ndarray:
    x, y, other_x, other_y = uniform(rng, rows, (9, 17), (18, 29), (30, 38), (18, 29))
    sigma = np.full((rows, 1), 2.5)
    return blob(x, y, sigma, sigma) + blob(other_x, other_y, sigma, sigma)


UNSEEN = {
    "beta": Family(beta, 2),
    "student": Family(student, 3),
    "three-bumps": Family(three_bumps, 4),
    "rings": Family(rings, 3),
    "two-blobs": Family(two_blobs, 4),
}
