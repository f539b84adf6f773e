"""The calibrated estimate of a metric space's dimension."""

from dataclasses import dataclass

import numpy as np

from dimscope.dataset import Dataset
from dimscope.defaults import SAMPLE_SIZE
from dimscope.estimate import calibration
from dimscope.estimate.plain import plain_estimate
from dimscope.estimate.statistics import describe
from dimscope.estimate.twins import without_twins
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.samples import global_sample
from dimscope.geometry.spaces import as_space

FEWEST_POINTS = 80
HIGHEST_DIMENSION = 100
FADE = 0.5


@dataclass(frozen=True)
class Estimate:
    dimension: float
    interval: tuple[float, float]
    calibrated: bool
    notes: list[str]


def _rough_interval(plain: float) -> tuple[float, float]:
    """A plain estimate falls short by more, the higher it is."""
    return plain / 1.6, plain * max(1.6, np.sqrt(plain))


def _uncalibrated(dimension: float, low: float, high: float, why: str, notes: list[str]) -> Estimate:
    return Estimate(dimension, (low, high), False, [*notes, f"{why}, so the estimate is rough and its interval wide."])


def _estimate(space: MetricSpace, notes: list[str]) -> Estimate:
    if space.n <= 2:
        return Estimate(0.0, (0.0, space.n - 1.0), False, [*notes, f"There are only {space.n} distinct point(s)."])
    if space.n < FEWEST_POINTS or (statistics := describe(space)) is None:
        plain = plain_estimate(space)
        if not plain:
            return Estimate(0.0, (0.0, 1.0), False, [*notes, "No point has two others at a finite distance."])
        why = f"Fewer than {FEWEST_POINTS} distinct points lie within reach of each other"
        return _uncalibrated(plain, *_rough_interval(plain), why, notes)

    fitted = calibration.load()
    log, error, strangeness = (float(each[0]) for each in fitted.predict(statistics[None]))
    dimension, reach = float(np.exp(log)), float(np.exp(max(fitted.reach * error, calibration.LEAST_ERROR)))
    if strangeness > fitted.strangest:
        plain = plain_estimate(space)
        low, high = _rough_interval(plain)
        low, high = min(low, dimension / reach), max(high, min(dimension * reach, space.n - 1))
        # Trust fades over a range, so that a change of seed cannot make the answer jump.
        trust = max(0.0, 1 - (strangeness / fitted.strangest - 1) / FADE)
        return _uncalibrated(
            plain * (dimension / plain) ** trust,
            low,
            high,
            "The data are unlike any that the estimate was calibrated on",
            notes,
        )
    if min(dimension * reach, 1.3 * dimension) > HIGHEST_DIMENSION:
        # Anything higher is read as about this, and so is a lower dimension that curves through as many.
        low = min(dimension / reach, plain_estimate(space))
        why = f"The calibration ends at dimension {HIGHEST_DIMENSION}"
        return _uncalibrated(dimension, low, max(3 * dimension, space.n - 1), why, notes)
    return Estimate(dimension, (dimension / reach, dimension * reach), True, notes)


def shuffled_pool(data: Dataset, seed: int) -> MetricSpace:
    """The sample that the workflow would draw from these data, in random order."""
    if len(data) > SAMPLE_SIZE:
        data = data.take(global_sample(len(data), SAMPLE_SIZE, np.random.default_rng(seed)))
    return as_space(data).unsquared().subset(np.random.default_rng(seed).permutation(len(data)))


def estimate_pool(pool: MetricSpace) -> Estimate:
    distinct, notes = without_twins(pool)[0], []
    if distinct.n < pool.n:
        notes.append(f"{pool.n - distinct.n:,} of {pool.n:,} points are copies or near-copies and count once.")
    found = _estimate(distinct, notes)
    low, high = (min(float(end), pool.most_dimensions) for end in found.interval)
    return Estimate(min(found.dimension, pool.most_dimensions), (low, high), found.calibrated, found.notes)


def estimate(data: Dataset, seed: int) -> Estimate:
    return estimate_pool(shuffled_pool(data, seed))
