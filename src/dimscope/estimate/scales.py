"""Dimension against scale."""

from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING

import numpy as np

from dimscope.dataset import Dataset
from dimscope.estimate.dimension import estimate_pool, shuffled_pool
from dimscope.geometry.neighbours import nearest

if TYPE_CHECKING:
    import pandas as pd

FEWEST_THINNED = 100


@dataclass(frozen=True)
class ScaleStep:
    n_points: int
    radius: float
    dimension: float
    low: float
    high: float
    calibrated: bool


def by_scale(data: Dataset, seed: int) -> list[ScaleStep]:
    """Fewer points lie farther apart, so thinning the data looks at them on a coarser scale."""
    pool = shuffled_pool(data, seed)
    sizes = [pool.n]
    while sizes[-1] // 3 >= FEWEST_THINNED:
        sizes.append(sizes[-1] // 3)
    steps = []
    for size in sizes:
        part = pool.subset(np.arange(size))
        found = estimate_pool(part)
        radius = float(np.median(nearest(part, 10, np.arange(min(size, 128)))[0][:, -1]))
        if np.isfinite(radius):
            steps.append(ScaleStep(size, radius, found.dimension, *found.interval, found.calibrated))
    return steps


def scale_table(steps: list[ScaleStep]) -> "pd.DataFrame":
    """With no steps it has one empty row, which can carry the labels of a figure."""
    import pandas as pd

    return pd.DataFrame([asdict(step) for step in steps] or [{}], columns=[each.name for each in fields(ScaleStep)])
