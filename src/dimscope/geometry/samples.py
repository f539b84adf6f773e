"""Global and local samples (Dunne, Section 4.1) and shards, as sorted row numbers."""

import numpy as np

from dimscope.geometry.base import MetricSpace


def global_sample(n: int, size: int, rng: np.random.Generator) -> np.ndarray:
    return np.sort(rng.choice(n, min(size, n), replace=False))


def local_sample(space: MetricSpace, size: int, rng: np.random.Generator) -> np.ndarray:
    """A random point and those nearest to it. A tie at the edge is broken at random, not by the row order."""
    distances = space.block(rng.integers(space.n, size=1))[0]
    tie_breakers = rng.random(space.n)
    return np.sort(np.lexsort((tie_breakers, distances))[:size])


def share_of(rows: np.ndarray, shard: int, shards: int) -> np.ndarray:
    """The rows of one shard. Shards count from 1."""
    return rows[len(rows) * (shard - 1) // shards : len(rows) * shard // shards]
