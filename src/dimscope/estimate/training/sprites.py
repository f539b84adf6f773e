"""Images of a moving shape. Their sharp edges bend a manifold in a way that smooth maps do not."""

import numpy as np
from numpy.random import Generator

from dimscope.estimate.training.draws import log_uniform

MOTIONS = 7


def sprites(rng: Generator, n: int, d: int) -> np.ndarray:
    """A lobed shape, perhaps hollow, that moves in d of these ways: x, y, angle, size, aspect, light, ground."""
    side, lobes = int(rng.integers(12, 25)), int(rng.integers(1, 7))
    radius, depth = side * rng.uniform(0.14, 0.26), rng.uniform(0.12, 0.6) / np.sqrt(lobes)
    travel = (side / 2 - radius) * rng.uniform(0.4, 1)
    reach = np.array([travel, travel, np.pi / lobes * min(1, rng.uniform(0.3, 2)), 0.3, 0.3, 0.4, 0.15])
    moving = rng.choice(MOTIONS, d, replace=False, p=np.array([8, 8, 6, 3, 1, 1, 1]) / 28)
    poses = np.zeros((MOTIONS, n, 1), np.float32)
    poses[moving] = rng.uniform(-1, 1, (d, n, 1)) * reach[moving, None, None]
    x, y, angle, size, aspect, light, ground = poses
    down, across = (np.indices((side, side)).reshape(2, -1) - rng.normal(side / 2, 0.3, (2, 1))).astype(np.float32)
    u, v = (across - x) * np.exp(aspect - size), (down - y) * np.exp(-aspect - size)
    gap, sharpness = np.sqrt(u * u + v * v), log_uniform(rng, 0.5, 4)
    inside = radius * (1 + depth * np.cos(lobes * (np.arctan2(v, u) - angle))) - gap
    if rng.random() < 0.4:
        inside = np.minimum(inside, gap - radius * rng.uniform(0.2, 0.5))
    return (1 + light) * (1 + np.tanh(sharpness * inside)) / 2 + ground
