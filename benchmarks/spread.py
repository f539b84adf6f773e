"""The spread curve against the paper's algorithm, and smoothing against scikit-learn."""

import numpy as np
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import kneighbors_graph
from timing import peak_gigabytes, row, seconds

import dimscope as ds

SHAPES = [(16_000, 50), (16_000, 400), (500, 50)]


def appendix_dimension(distances: np.ndarray, t: float) -> float:
    """The operations of Dunne's Appendix A, which takes the exponential twice."""
    ones = np.ones(len(distances))
    decay = np.exp(-t * distances)
    spread = (1 / (np.exp(-t * distances) @ ones)).sum()
    return t / spread * ((distances * decay) @ ones / (decay @ ones) ** 2).sum()


def appendix_seconds(points: np.ndarray) -> float:
    """For 200 scales: the best of three scales around the peak, multiplied. The distances come free."""
    distances, peak = pairwise_distances(points), ds.spread_profile(points).peak_scale
    return 200 * min(seconds(lambda t=t: appendix_dimension(distances, t), 1) for t in (peak / 3, peak, 2 * peak))


def compare(shape: tuple[int, int]) -> None:
    points, size = np.random.default_rng(1).normal(size=shape), f"{shape[0]:,} x {shape[1]}"
    memory = peak_gigabytes(
        f"import dimscope, numpy; dimscope.spread_profile(numpy.random.default_rng(1).normal(size={shape}))"
    )
    row(
        f"200-scale curve, {size}",
        seconds(lambda: ds.spread_profile(points), 5),
        "Appendix A",
        appendix_seconds(points),
        f"{memory:.2f} GB",
    )
    k = round(0.15 * len(points))
    theirs = seconds(lambda: kneighbors_graph(points, k, include_self=True, n_jobs=-1) @ points / k, 2)
    row(
        f"Smoothing at k = {k:,}, {size}",
        seconds(lambda: ds.knn_smooth(points, k)),
        "scikit-learn's graph",
        theirs,
    )


def run() -> None:
    for shape in SHAPES:
        compare(shape)
