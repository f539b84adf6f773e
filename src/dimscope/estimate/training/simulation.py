"""The statistics of simulated clouds, beside their true dimensions."""

from collections.abc import Sequence

import numpy as np

from dimscope.estimate.statistics import describe
from dimscope.estimate.training.clouds import cloud, image_cloud, rough_cloud, thin_cloud
from dimscope.estimate.twins import without_twins
from dimscope.geometry.spaces import as_space
from dimscope.parallel import progress

KINDS = [image_cloud] + 6 * [rough_cloud] + 7 * [cloud] + 2 * [thin_cloud]


def simulate_cases(seed: int, numbers: Sequence[int]) -> np.ndarray:
    """A row for each cloud: its dimension, then its statistics. A cloud depends on the seed and its number."""
    rows = []
    for number in progress(numbers, "clouds"):
        draw = KINDS[number % len(KINDS)]
        points, metric, truth = draw(np.random.default_rng([seed, number]))
        if (statistics := describe(without_twins(as_space(points, metric))[0])) is not None:
            rows.append([truth, *statistics])
    return np.array(rows)
