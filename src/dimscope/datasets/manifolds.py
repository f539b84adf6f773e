"""Manifolds that are set aside for scoring. None enters the calibration."""

from collections.abc import Callable

import numpy as np
from scipy.spatial.distance import cdist

Generator = np.random.Generator
TURN = 2 * np.pi


def frames(rng: Generator, n: int, size: int, count: int) -> np.ndarray:
    """Uniformly random orthonormal columns."""
    q, r = np.linalg.qr(rng.standard_normal((n, size, count)))
    return q * np.sign(r.diagonal(axis1=1, axis2=2))[:, None]


def rotations(rng: Generator, n: int, size: int) -> np.ndarray:
    q = frames(rng, n, size, size)
    q[:, 0] *= np.linalg.det(q)[:, None]
    return q


def projections(rng: Generator, n: int, size: int, rank: int) -> np.ndarray:
    q = frames(rng, n, size, rank)
    return q @ q.mT


def klein_bottle(rng: Generator, n: int) -> np.ndarray:
    u, v = rng.uniform(0, TURN, (2, n))
    ring = 2 + np.cos(v)
    return np.column_stack([ring * np.cos(u), ring * np.sin(u), np.sin(v) * np.cos(u / 2), np.sin(v) * np.sin(u / 2)])


def trefoil(rng: Generator, n: int) -> np.ndarray:
    t = rng.uniform(0, TURN, n)
    return np.column_stack([np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)])


def robot_arm(rng: Generator, n: int, joints: int) -> np.ndarray:
    ends = np.exp(1j * rng.uniform(-1.2, 1.2, (n, joints)).cumsum(axis=1)).cumsum(axis=1)
    return np.hstack([ends.real, ends.imag])


def damped_tones(rng: Generator, n: int) -> np.ndarray:
    t = np.linspace(0, 1, 60)
    height, pitch, damping = (rng.uniform(low, high, (n, 2, 1)) for low, high in ((0.5, 1.5), (0, 3), (0.5, 3)))
    return (height * np.exp(-damping * t) * np.sin((pitch + np.array([[8], [22]])) * t)).sum(axis=1)


def softmax(rng: Generator, n: int, d: int) -> np.ndarray:
    scores = np.exp(rng.standard_normal((n, d)) @ rng.standard_normal((d, 4 * d)) / np.sqrt(d))
    return scores / scores.sum(axis=1, keepdims=True)


def autoregression(rng: Generator, n: int, d: int) -> np.ndarray:
    lags = abs(np.subtract.outer(np.arange(d), np.arange(d)))
    return rng.standard_normal((n, d)) @ np.linalg.cholesky(0.7**lags).T


def bond_lengths(rng: Generator, n: int, atoms: int) -> np.ndarray:
    """All distances within a trembling molecule."""
    places = rng.standard_normal((atoms, 3)) + 0.15 * rng.standard_normal((n, atoms, 3))
    first, second = np.triu_indices(atoms, 1)
    return np.linalg.norm(places[:, first] - places[:, second], axis=2)


SET_ASIDE: dict[str, tuple[Callable[[Generator, int], np.ndarray], int]] = {
    "trefoil knot": (trefoil, 1),
    "Klein bottle": (klein_bottle, 2),
    "rotations of 3-space": (lambda rng, n: rotations(rng, n, 3), 3),
    "projective 4-space": (lambda rng, n: projections(rng, n, 5, 1), 4),
    "robot arm": (lambda rng, n: robot_arm(rng, n, 5), 5),
    "damped tones": (damped_tones, 6),
    "softmax": (lambda rng, n: softmax(rng, n, 7), 7),
    "planes in 6-space": (lambda rng, n: projections(rng, n, 6, 2), 8),
    "rank-one matrices": (lambda rng, n: rng.uniform(0.2, 1, (n, 5, 1)) * rng.uniform(0.2, 1, (n, 1, 6)), 10),
    "3-frames in 6-space": (lambda rng, n: frames(rng, n, 6, 3), 12),
    "simplex": (lambda rng, n: rng.dirichlet(np.ones(16), n), 15),
    "bond lengths": (lambda rng, n: bond_lengths(rng, n, 8), 18),
    "autoregression": (lambda rng, n: autoregression(rng, n, 30), 30),
    "rotations of 10-space": (lambda rng, n: rotations(rng, n, 10), 45),
}


def set_aside(rng: Generator, name: str, n: int, noise: float = 0) -> np.ndarray:
    """`noise` is the length of the Gaussian noise, as a share of the median distance to the nearest point."""
    points = SET_ASIDE[name][0](rng, n).reshape(n, -1)
    spacing = np.median(np.partition(cdist(points[:200], points), 1)[:, 1])
    return points + noise * spacing / np.sqrt(points.shape[1]) * rng.standard_normal(points.shape)
