"""The estimate of a group at a given size, and the interval of its difference from another.

A difference has two errors. That of sampling is found by resampling. That of the calibration is much the same
for data that look alike, so only the part that the two groups do not share is left.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from dimscope.dataset import Dataset
from dimscope.estimate import calibration
from dimscope.estimate.dimension import Estimate, estimate
from dimscope.estimate.evidence import COARSE_POINTS
from dimscope.estimate.explanation import notes
from dimscope.estimate.network import CLIP, Regressor
from dimscope.estimate.readings import read
from dimscope.estimate.statistics import FEWEST_POINTS, describe

# A large group is drawn from several times, and its median draw stands for it.
MOST_DRAWS, MOST_DRAWN_ROWS = 5, 6000
RESAMPLES = 8
# Data whose statistics differ by this many standard deviations share 1/e of the calibration's error.
LIKENESS = 1.0
LEAST_DIMENSION = 0.1  # so that it has a logarithm
BURIED = "Hardly any direction stands above the noise that the other groups have. More rows might show some."


@dataclass(frozen=True)
class ErrorSources:
    """What tells how much of its error a reading of neighbourhoods shares with another."""

    is_denoised: bool
    log_margin: float  # half its own interval, in logarithms
    resampled: list[float]  # departures of the log dimension, scaled to the size at which the group is compared
    statistics: list[float]  # in standard deviations from their trend with the dimension


@dataclass(frozen=True)
class GroupEstimate:
    name: str | int
    n_points: int  # in the whole group
    dimension: float
    interval: tuple[float, float]
    calibrated: bool
    notes: list[str]
    fine_dimension: float
    noise_share: float
    above_noise: float  # the dimension if its floor is noise after all; 0 if no direction stands above one
    sources: ErrorSources | None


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


def _resampled(found: Estimate, regressor: Regressor) -> list[float]:
    """A delete-d jackknife of the points that were read. Groups whose rows are the same items lose the same rows."""
    view = found.signal.view
    n, kept = view.space.n, min(view.space.n // 2, COARSE_POINTS)
    rows = found.evidence.rows if len(found.evidence.rows) == n else np.arange(n)
    logs = []
    for lots in np.random.default_rng(found.pool.seed).random((RESAMPLES, found.pool.space.n)):
        space = view.space.subset(np.argsort(lots[rows])[:kept])
        statistics = replace(view, space=space, fine=describe(space)).statistics()
        logs.append(np.log(max(read(space, statistics, regressor).dimension, LEAST_DIMENSION)))
    # The variance of a mean would scale by this ratio. That of the estimate falls only as about its root.
    ratio = kept / (n - kept)
    return ((np.array(logs) - np.mean(logs)) * ratio**0.25).tolist()


def _error_sources(found: Estimate) -> ErrorSources | None:
    """None for a count, whose probabilities already hold its whole error, and for a reading with no calibration."""
    signal = found.signal
    if signal.count or signal.statistics is None or signal.view.space.n < 2 * FEWEST_POINTS:
        return None
    fitted = calibration.load()
    regressor = fitted.denoised if signal.view.noise else fitted.plain
    standard = regressor.ensemble.standardise(regressor.ensemble.values_of([signal.statistics]))[0]
    low, high = np.log(np.maximum(found.interval, LEAST_DIMENSION))
    return ErrorSources(
        signal.view.noise is not None,
        float(high - low) / 2,
        _resampled(found, regressor),
        standard.clip(-CLIP, CLIP).tolist(),
    )


def estimate_group(name: str | int, data: Dataset, size: int, seed: int) -> GroupEstimate:
    found = _median_draw(data, size, seed)
    return GroupEstimate(
        name=name,
        n_points=len(data),
        dimension=found.dimension,
        interval=found.interval,
        calibrated=found.calibrated,
        notes=notes(found),
        fine_dimension=found.fine_dimension,
        noise_share=found.noise_share,
        above_noise=next((rival.reading.dimension for rival in found.rivals if rival.view.noise), 0.0),
        sources=_error_sources(found),
    )


def with_buried_signals(groups: list[GroupEstimate]) -> list[GroupEstimate]:
    """By itself, noise alone looks like many dimensions. Beside groups that are mostly such noise, it is not."""
    noisy = [group.fine_dimension for group in groups if group.noise_share > 0.5]
    if 2 * len(noisy) <= len(groups):
        return groups
    marked = []
    for group in groups:
        if not group.noise_share and group.dimension > np.median(noisy) / 2:
            interval = (0.0, group.interval[1])
            group = replace(
                group, dimension=group.above_noise, interval=interval, calibrated=False, notes=[BURIED], sources=None
            )
        marked.append(group)
    return marked


def _of_independent_errors(first: GroupEstimate, second: GroupEstimate) -> Difference:
    """From the ends of their own intervals (Zou and Donner's method of variance estimates recovery)."""
    gap = first.dimension - second.dimension
    below = math.hypot(first.dimension - first.interval[0], second.interval[1] - second.dimension)
    above = math.hypot(first.interval[1] - first.dimension, second.dimension - second.interval[0])
    return Difference(gap, gap - below, gap + above)


def _log_margin(own: ErrorSources, other: ErrorSources) -> float:
    """Half the interval of the difference of the logarithms."""
    # Pairing is always right: rows that are not the same items just gain nothing by it.
    deviation = np.std(np.subtract(own.resampled, other.resampled), ddof=1)
    sampling = stdtrit(RESAMPLES - 1, 0.975) * deviation
    unlikeness = np.mean(np.subtract(own.statistics, other.statistics) ** 2)
    shared = np.exp(-unlikeness / LIKENESS**2)
    unshared = np.sqrt(1 - shared) * math.hypot(own.log_margin, other.log_margin)
    return math.hypot(sampling, unshared)


def difference(first: GroupEstimate, second: GroupEstimate) -> Difference:
    """The first dimension less the second, with its 95% interval."""
    widest = _of_independent_errors(first, second)
    if not first.sources or not second.sources or first.sources.is_denoised != second.sources.is_denoised:
        return widest
    # Errors are relative, and each dimension takes half of the margin.
    factor = math.exp(_log_margin(first.sources, second.sources) / 2)
    low = first.dimension / factor - second.dimension * factor
    high = first.dimension * factor - second.dimension / factor
    return Difference(widest.estimate, max(low, widest.low), min(high, widest.high))
