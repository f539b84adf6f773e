"""Sample and smooth a data set."""

from dataclasses import replace

import numpy as np

from dimscope.checks import as_count
from dimscope.dataset import Dataset, noting
from dimscope.defaults import SAMPLE_SIZE
from dimscope.errors import InputError
from dimscope.geometry.samples import global_sample, local_sample
from dimscope.geometry.smoothing import neighbour_count
from dimscope.geometry.spaces import as_space
from dimscope.measure.settings import SAMPLES


def sample(data: Dataset, size: int | str = SAMPLE_SIZE, kind: str = "global", seed: int = 0) -> Dataset:
    """Draw the sample that the command and the workflow measure.

    Parameters
    ----------
    data : Dataset
        What `load` returned.
    size : int or "all", default 16000
        The number of rows. A data set with fewer is taken whole.
    kind : {"global", "local"}, default "global"
        A global sample is drawn at random. A local one is a random row and its nearest (Dunne, Section 4.1).
    seed : int, default 0
        The `seed` of the config, or `--seed` of the command.

    Returns
    -------
    Dataset
        The chosen rows, in the order that they had.

    Examples
    --------
    >>> import dimscope as ds
    >>> import numpy as np
    >>> np.save("points.npy", np.random.default_rng(0).normal(size=(500, 3)))
    >>> ds.sample(ds.load("points.npy"), 100).values.shape
    (100, 3)
    """
    if not isinstance(data, Dataset):
        raise InputError("data must be a Dataset, as `load` returns it")
    if kind not in SAMPLES:
        raise InputError(f"kind must be one of {SAMPLES}, not {kind!r}")
    count = len(data) if size == "all" else as_count(size, "size")
    data = noting(data, sample=kind, sample_seed=seed, rows_available=len(data))
    if count == len(data):
        return data
    if count > len(data):
        return noting(data, f"The {kind} sample takes all {len(data):,} rows, which are fewer than {count:,}.")
    rng = np.random.default_rng(seed)
    if kind == "local":
        return data.take(local_sample(as_space(data), count, rng))
    return data.take(global_sample(len(data), count, rng))


def smoothed(data: Dataset, points: np.ndarray, smoothing: float) -> Dataset:
    """The data set with the `points` that smoothing gave in place of its own."""
    moved = replace(data, values=points.reshape(data.values.shape))
    return noting(moved, variant="smoothed", smoothing=smoothing, k=neighbour_count(smoothing, len(data)))
