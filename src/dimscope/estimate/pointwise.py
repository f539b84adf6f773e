"""The dimension around each point."""

import numpy as np

from dimscope.dataset import Dataset
from dimscope.defaults import SAMPLE_SIZE
from dimscope.estimate.plain import NEIGHBOURS, local_inverses
from dimscope.estimate.twins import without_twins
from dimscope.geometry.neighbours import nearest
from dimscope.geometry.spaces import as_space


def pointwise(data: Dataset, dimension: float, seed: int) -> np.ndarray:
    """The Levina-Bickel estimate around each point, with the bias taken out that it shows overall.

    That bias grows with the dimension, so it is removed in proportion to the logarithm.
    """
    space = as_space(data)
    order = np.random.default_rng(seed).permutation(space.n)
    found, whole = np.zeros(space.n), space.unsquared()
    for rows in np.array_split(order, -(-space.n // SAMPLE_SIZE)):
        part, places = without_twins(whole.subset(rows))
        if part.n > 2 and dimension:
            radii, neighbours = nearest(part, NEIGHBOURS)
            inverses = local_inverses(radii)
            local = -np.log(np.maximum((inverses + inverses[neighbours[:, :9]].sum(axis=1)) / 10, 1 / part.n))
            overall = -np.log(np.nanmean(np.exp(-local)))
            share = np.clip(local / overall, 0, 1.5) if overall > 0.3 else 1
            found[rows] = np.exp(local + share * (np.log(dimension) - overall))[places]
    return np.minimum(found, space.most_dimensions)
