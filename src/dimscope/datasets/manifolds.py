"""Manifolds that are set aside for scoring. The calibration calls none of these generators."""

from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from dimscope.datasets.families import Family

TURN = 2 * np.pi


def frames(rng: Generator, n: int, size: int, count: int) -> np.ndarray:
    """Uniformly random orthonormal columns."""
    q, r = np.linalg.qr(rng.standard_normal((n, size, count)))
    signs = np.sign(r.diagonal(axis1=1, axis2=2))  # those that QR picks are not uniform
    return q * signs[:, None]


def rotations(rng: Generator, n: int, size: int) -> np.ndarray:
    q = frames(rng, n, size, size)
    q[:, 0] *= np.linalg.det(q)[:, None]  # turns each reflection into a rotation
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
    """The ends of the unit links of a planar arm."""
    bends = rng.uniform(-1.2, 1.2, (n, joints))
    links = np.exp(1j * bends.cumsum(axis=1))
    ends = links.cumsum(axis=1)
    return np.hstack([ends.real, ends.imag])


def damped_tones(rng: Generator, n: int) -> np.ndarray:
    """The sum of a low and a high tone, each with three parameters."""
    t = np.linspace(0, 1, 60)
    amplitude = rng.uniform(0.5, 1.5, (n, 2, 1))
    frequency = rng.uniform(0, 3, (n, 2, 1)) + np.array([[8], [22]])
    damping = rng.uniform(0.5, 3, (n, 2, 1))
    tones = amplitude * np.exp(-damping * t) * np.sin(frequency * t)
    return tones.sum(axis=1)


def softmax(rng: Generator, n: int, d: int) -> np.ndarray:
    latent = rng.standard_normal((n, d))
    weights = rng.standard_normal((d, 4 * d))
    scores = np.exp(latent @ weights / np.sqrt(d))
    return scores / scores.sum(axis=1, keepdims=True)


def autoregression(rng: Generator, n: int, d: int) -> np.ndarray:
    lags = abs(np.subtract.outer(np.arange(d), np.arange(d)))
    covariance = 0.7**lags
    return rng.standard_normal((n, d)) @ np.linalg.cholesky(covariance).T


def bond_lengths(rng: Generator, n: int, atoms: int) -> np.ndarray:
    """All distances within a trembling molecule."""
    places = rng.standard_normal((atoms, 3)) + 0.15 * rng.standard_normal((n, atoms, 3))
    first, second = np.triu_indices(atoms, 1)
    return np.linalg.norm(places[:, first] - places[:, second], axis=2)


def rank_one_matrices(rng: Generator, n: int) -> np.ndarray:
    return rng.uniform(0.2, 1, (n, 5, 1)) * rng.uniform(0.2, 1, (n, 1, 6))


def simplex(rng: Generator, n: int, corners: int) -> np.ndarray:
    return rng.dirichlet(np.ones(corners), n)


SET_ASIDE = {
    "trefoil knot": Family(trefoil, 1),
    "Klein bottle": Family(klein_bottle, 2),
    "rotations of 3-space": Family(partial(rotations, size=3), 3),
    "projective 4-space": Family(partial(projections, size=5, rank=1), 4),
    "robot arm": Family(partial(robot_arm, joints=5), 5),
    "damped tones": Family(damped_tones, 6),
    "softmax": Family(partial(softmax, d=7), 7),
    "planes in 6-space": Family(partial(projections, size=6, rank=2), 8),
    "rank-one matrices": Family(rank_one_matrices, 10),
    "3-frames in 6-space": Family(partial(frames, size=6, count=3), 12),
    "simplex": Family(partial(simplex, corners=16), 15),
    "bond lengths": Family(partial(bond_lengths, atoms=8), 18),
    "autoregression": Family(partial(autoregression, d=30), 30),
    "rotations of 10-space": Family(partial(rotations, size=10), 45),
}


def set_aside(rng: Generator, name: str, n: int, noise: float = 0) -> np.ndarray:
    """`noise` is the length of the Gaussian noise, as a share of the median distance to the nearest point."""
    points = SET_ASIDE[name].draw(rng, n).reshape(n, -1)
    distances = cdist(points[:200], points)
    to_nearest = np.partition(distances, 1)[:, 1]  # the least in each row is the zero to the point itself
    deviation = noise * np.median(to_nearest) / np.sqrt(points.shape[1])
    return points + deviation * rng.standard_normal(points.shape)
