"""Sample and smooth a data set."""

from dataclasses import replace

import numpy as np

from dimscope.geometry.base import MetricSpace
from dimscope.geometry.graph import GraphSpace
from dimscope.geometry.samples import global_sample, local_sample
from dimscope.geometry.smoothing import neighbour_count
from dimscope.geometry.spaces import as_space
from dimscope.io.store import Dataset


def space_of(data: Dataset) -> MetricSpace:
    if data.nodes is not None:
        return GraphSpace(data.values).subset(data.nodes)
    return as_space(data.points, data.record["metric"])


def sample(data: Dataset, kind: str, size: int | str, seed: int) -> Dataset:
    """`kind` is "global" or "local"; `size` is a count or "all"."""
    facts = {"sample": kind, "variant": "raw", "sample_seed": seed, "rows_available": len(data)}
    if isinstance(size, str) or size == len(data):
        return data.noting(**facts)
    if size > len(data):
        return data.noting(f"The {kind} sample takes all {len(data):,} rows; its size is set to {size:,}.", **facts)
    rng = np.random.default_rng(seed)
    rows = local_sample(space_of(data), size, rng) if kind == "local" else global_sample(len(data), size, rng)
    return data.take(rows).noting(**facts)


def smoothed(data: Dataset, points: np.ndarray, k: float) -> Dataset:
    facts = {"variant": "smoothed", "smoothing": k, "k": neighbour_count(k, len(data))}
    return replace(data, values=points.reshape(data.values.shape)).noting(**facts)


def thinned(data: Dataset, size: int) -> Dataset:
    """At most `size` random rows of a sample, for transport."""
    if size >= len(data):
        return data
    rows = global_sample(len(data), size, np.random.default_rng(data.record["sample_seed"]))
    return data.take(rows).noting(f"Transport took {size:,} random rows of the sample's {len(data):,}.")
