"""The spread curve against the Gram product and the paper's algorithm, and smoothing against scikit-learn."""

import numpy as np
from scipy.linalg.blas import dsyrk
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import kneighbors_graph
from timing import row, seconds

import dimscope as ds
from dimscope.datasets import survey
from dimscope.datasets.suite import shapes


def appendix_dimension(distances: np.ndarray, t: float) -> float:
    """The operations of Dunne's Appendix A, which takes the exponential twice."""
    ones = np.ones(len(distances))
    decay = np.exp(-t * distances)
    spread = (1 / (np.exp(-t * distances) @ ones)).sum()
    return t / spread * ((distances * decay) @ ones / (decay @ ones) ** 2).sum()


def appendix_seconds(points: np.ndarray) -> float:
    """For 200 scales: the best of three scales around the peak, multiplied. The distances come free."""
    distances, peak = pairwise_distances(points.astype(float)), ds.spread_profile(points).peak_scale
    return 200 * min(seconds(lambda t=t: appendix_dimension(distances, t), 1) for t in (peak / 3, peak, 2 * peak))


def named(name: str, points: np.ndarray) -> str:
    return f"{name}, {len(points):,} x {points.shape[1]:,}"


def curve(name: str, points: np.ndarray, with_appendix: bool = False) -> None:
    task, doubles = f"Curve, {named(name, points)}", points.astype(float)
    ours = seconds(lambda: ds.spread_profile(points), 4)
    row(task, ours, "the Gram product", seconds(lambda: dsyrk(1.0, doubles.T, trans=1)))
    if with_appendix:
        row(task, ours, "Appendix A", appendix_seconds(points))


def smoothing(name: str, points: np.ndarray) -> None:
    k, doubles = round(0.15 * len(points)), points.astype(float)
    ours = seconds(lambda: ds.knn_smooth(points, k))
    theirs = seconds(lambda: kneighbors_graph(doubles, k, include_self=True, n_jobs=-1) @ doubles / k, 2)
    row(f"Smoothing at k = {k:,}, {named(name, points)}", ours, "scikit-learn's graph", theirs)


def run() -> None:
    rng = np.random.default_rng(1)
    answers, normal = survey.simulate(rng, 16_000), rng.normal(size=(16_000, 50))
    curve("survey answers", answers, with_appendix=True)
    curve("normal", normal)
    curve("normal", rng.normal(size=(16_000, 400)))
    curve("three dimensions", shapes.gaussian(rng, 16_000, 3, 400))
    curve("normal", rng.normal(size=(8000, 2000)))
    smoothing("survey answers", answers)
    smoothing("normal", normal)
    smoothing("normal", normal[:500])
