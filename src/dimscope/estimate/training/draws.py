"""Small random draws that all the simulations share."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from dimscope.defaults import METRIC


@dataclass(frozen=True)
class Cloud:
    points: np.ndarray
    dimension: float  # of the signal; NaN where its variances fall with no step
    metric: str = METRIC
    noise_share: float = 0.0
    # The dimension between near neighbours; NaN where noise and signal both show there.
    fine_dimension: float = np.nan
    # Whether any noise is faint enough to be looked past with no fit of it.
    is_plain: bool = True
    is_track: bool = False
    is_endless: bool = False  # whether no floor of noise ends that fall


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def log_whole(rng: Generator, low: float, high: float) -> int:
    return round(log_uniform(rng, low, high))


def pick[Choice](rng: Generator, weights: Mapping[Choice, float]) -> Choice:
    shares = np.array(list(weights.values()))
    return list(weights)[rng.choice(len(shares), p=shares / shares.sum())]


def spacing(points: np.ndarray, rank: int = 1) -> float:
    """The usual distance to the neighbour of this rank, or to a nearer one among few points."""
    rank = max(1, min(rank, len(points) // 8))
    return float(np.median(np.partition(cdist(points[:12], points), rank)[:, rank]))


def is_faint(points: np.ndarray, noise_length: float) -> bool:
    """Whether thinning the points is enough to look past noise of this length."""
    return noise_length < 0.6 * spacing(points, 40)


def standard(points: np.ndarray) -> np.ndarray:
    """Centred, with a mean variance of one."""
    points = points - points.mean(axis=0)
    return points / (points.std() + 1e-300)


def principal_components(points: np.ndarray, count: int) -> np.ndarray:
    """Users often pass on the leading few of these alone."""
    centred = points[:, :400] - points[:, :400].mean(axis=0)
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, : min(count, len(points) - 1)]


def mixed(rng: Generator, points: np.ndarray, columns: int) -> np.ndarray:
    """The points in more columns, turned rigidly or by a random linear map."""
    weights = rng.standard_normal((columns, points.shape[1]))
    if rng.random() < 0.5 and columns >= points.shape[1]:
        weights = np.linalg.qr(weights)[0]
    return points @ weights.T
