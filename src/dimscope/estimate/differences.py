"""The estimate of a group at a given size, and the interval of its difference from another.

A difference has two errors. That of sampling is found by resampling. That of the calibration is much the same
for data that look alike, so only the part that the two groups do not share is left.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from dimscope.dataset import Dataset
from dimscope.estimate import calibration
from dimscope.estimate.dimension import Estimate, estimate
from dimscope.estimate.explanation import notes
from dimscope.estimate.network import CLIP
from dimscope.geometry.samples import global_sample

QUANTILE = 0.975
# A large group is drawn from several times, and its median draw stands for it.
MOST_DRAWS, MOST_DRAWN_ROWS = 5, 6000
RESAMPLES, LARGEST_RESAMPLE = 8, 500
# Data whose statistics differ by this many standard deviations share 1/e of the calibration's error.
LIKENESS = 1.5
LEAST_DIMENSION = 0.1  # so that it has a logarithm


@dataclass(frozen=True)
class GroupEstimate:
    name: str | int
    n_points: int  # in the whole group
    dimension: float
    interval: tuple[float, float]
    calibrated: bool
    notes: list[str]
    resampled: list[float]  # departures of the log dimension, scaled to the size at which the group is compared
    statistics: list[float]  # in standard deviations from their trend with the dimension

    @property
    def log_error(self) -> float:
        low, high = np.log(np.maximum(self.interval, LEAST_DIMENSION))
        return float(high - low) / (2 * ndtri(QUANTILE))


class Difference(NamedTuple):
    estimate: float
    low: float
    high: float


def _median_draw(data: Dataset, size: int, seed: int) -> Estimate:
    if len(data) == size:
        return estimate(data, seed)
    most = max(1, min(MOST_DRAWS, min(len(data), MOST_DRAWN_ROWS) // size))
    count = most if most % 2 else most - 1
    draws = np.random.default_rng(seed).permutation(len(data))[: count * size].reshape(count, size)
    estimates = sorted((estimate(data.take(np.sort(rows)), seed) for rows in draws), key=lambda each: each.dimension)
    return estimates[count // 2]


def _resampled(data: Dataset, size: int, seed: int) -> list[float]:
    """A delete-d jackknife. Groups with as many rows as each other lose the same rows."""
    rng = np.random.default_rng(seed)
    kept = min(size, len(data) // 2, LARGEST_RESAMPLE)
    dimensions = [estimate(data.take(global_sample(len(data), kept, rng)), seed).dimension for _ in range(RESAMPLES)]
    logs = np.log(np.maximum(dimensions, LEAST_DIMENSION))
    # The variance of a mean would scale by this ratio. That of the estimate falls only as about its root.
    ratio = kept / size / (1 - kept / len(data))
    return ((logs - logs.mean()) * ratio**0.25).tolist()


def _standard_statistics(found: Estimate) -> list[float]:
    if found.signal.statistics is None:
        return []
    ensemble = calibration.load().denoised.ensemble
    return ensemble.standardise(ensemble.values_of([found.signal.statistics]))[0].clip(-CLIP, CLIP).tolist()


def estimate_group(name: str | int, data: Dataset, size: int, seed: int) -> GroupEstimate:
    found = _median_draw(data, size, seed)
    return GroupEstimate(
        name=name,
        n_points=len(data),
        dimension=found.dimension,
        interval=found.interval,
        calibrated=found.calibrated,
        notes=notes(found),
        resampled=_resampled(data, size, seed),
        statistics=_standard_statistics(found),
    )


def _sampling_margin(first: GroupEstimate, second: GroupEstimate) -> float:
    """Pairing is right whenever the sizes agree: rows that are not the same items just gain nothing by it."""
    if first.n_points == second.n_points:
        variance = np.var(np.subtract(first.resampled, second.resampled), ddof=1)
    else:
        variance = np.var(first.resampled, ddof=1) + np.var(second.resampled, ddof=1)
    return stdtrit(RESAMPLES - 1, QUANTILE) * np.sqrt(variance)


def _calibration_margin(first: GroupEstimate, second: GroupEstimate) -> float:
    shared = 0.0
    if first.statistics and second.statistics:
        shared = np.exp(-np.mean(np.subtract(first.statistics, second.statistics) ** 2) / LIKENESS**2)
    own, other = first.log_error, second.log_error
    return ndtri(QUANTILE) * np.sqrt((own - other) ** 2 + 2 * (1 - shared) * own * other)


def difference(first: GroupEstimate, second: GroupEstimate) -> Difference:
    """The first dimension less the second, with its 95% interval. Errors are relative, so it is found in logs."""
    margin = np.hypot(_sampling_margin(first, second), _calibration_margin(first, second))
    own, other = np.maximum([first.dimension, second.dimension], LEAST_DIMENSION)
    gap = first.dimension - second.dimension
    # Each dimension takes half of the margin.
    factor = np.exp(margin / 2)
    low, high = own / factor - other * factor, own * factor - other / factor
    return Difference(gap, float(min(low, gap)), float(max(high, gap)))
