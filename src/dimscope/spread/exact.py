"""Spaces whose spread is known in closed form. Each returns the spread and G at the scales t."""

import numpy as np


def sphere(t: np.ndarray, dimension: int) -> tuple[np.ndarray, np.ndarray]:
    """The unit sphere under arc length (Dunne, Theorem 4.1; Eq. 15 for the circle)."""
    x = np.pi * t
    decay = np.exp(-x)
    if dimension % 2:
        spread = x / -np.expm1(-x)
        growth = 1 + x * decay / np.expm1(-x)
    else:
        spread = 2 / (1 + decay)
        growth = x * decay / (1 + decay)
    for divisor in range(dimension - 1, 0, -2):
        square = (t / divisor) ** 2
        spread = spread * (1 + square)
        growth = growth + 2 * square / (1 + square)
    return spread, growth


def interval(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The unit interval (Dunne, Lemma 2.14)."""
    root = np.sqrt(-np.expm1(-t))
    arctanh = np.log1p(root) + t / 2  # stays finite where the root rounds to 1
    spread = arctanh / root
    growth = t / (2 * root) * (1 / arctanh - np.exp(-t) / root)
    return spread, growth
