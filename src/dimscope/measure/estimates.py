"""The calibrated dimension of a sample, and how it changes with scale."""

import numpy as np

from dimscope.estimate.dimension import POOL, Estimate, estimate
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.neighbours import nearest
from dimscope.io.store import Record

FEWEST_THINNED = 100


def shuffled(space: MetricSpace, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(space.n)


def estimate_record(found: Estimate, n: int, variant: str = "raw") -> Record:
    low, high = found.interval
    value = f"{found.dimension:.3g} independent directions (95% interval {low:.3g} to {high:.3g})."
    if variant == "raw":
        meaning = (
            f"Between near neighbours the data vary in about {value} Noise that is wider than their spacing counts too."
        )
    else:
        meaning = f"After smoothing, near neighbours differ in about {value} Smoothing leaves a fine grain of its own."
    return {
        "method": "estimate",
        "n_points": n,
        "dimension": found.dimension,
        "interval": [low, high],
        "calibrated": found.calibrated,
        "reason": " ".join([meaning, *found.notes]),
    }


def by_scale(space: MetricSpace, order: np.ndarray, whole: Estimate) -> list[Record]:
    """Fewer points lie farther apart, so thinning the data looks at them on a coarser scale."""
    sizes = [min(space.n, POOL)]
    while sizes[-1] // 3 >= FEWEST_THINNED:
        sizes.append(sizes[-1] // 3)
    rows = []
    for size in sizes:
        found = whole if size == sizes[0] else estimate(space, order[:size])
        radii = nearest(space.subset(order[:size]), 10, np.arange(min(size, 128)))[0][:, -1]
        if np.isfinite(radius := np.median(radii)):
            low, high = found.interval
            rows.append(
                {
                    "n_points": size,
                    "radius": radius,
                    "dimension": found.dimension,
                    "low": low,
                    "high": high,
                    "calibrated": found.calibrated,
                }
            )
    return rows
