"""The ways to read a dimension from statistics, each with its interval."""

from dataclasses import dataclass, replace

import numpy as np

from dimscope.estimate.network import Regressor
from dimscope.estimate.plain import plain_estimate
from dimscope.estimate.statistics import Statistics
from dimscope.geometry.base import MetricSpace

# Simulations cannot vouch for an error smaller than this on data that they have not seen.
LEAST_ERROR = 0.07
HIGHEST_DIMENSION = 400
# Trust fades over this range of novelty, so that a change of seed cannot make the answer jump.
FADE = 0.5


@dataclass(frozen=True)
class Reading:
    dimension: float
    low: float
    high: float
    doubt: str | None = None  # why the interval cannot be trusted

    def capped(self, most: float) -> "Reading":
        return Reading(min(self.dimension, most), min(self.low, most), min(self.high, most), self.doubt)

    def spanning(self, other: "Reading") -> "Reading":
        return replace(self, low=min(self.low, other.low), high=max(self.high, other.high))

    def admits(self, dimension: float) -> bool:
        return self.low <= dimension <= self.high


def _uncalibrated(space: MetricSpace, doubt: str) -> Reading:
    if space.n <= 2:
        return Reading(0.0, 0.0, space.n - 1.0, f"There are only {space.n} distinct point(s)")
    plain = plain_estimate(space)
    if not plain:
        return Reading(0.0, 0.0, 1.0, "No point has two others at a finite distance")
    # A plain estimate falls short by more, the higher it is.
    return Reading(plain, plain / 1.6, plain * max(1.6, plain**0.5), doubt)


def read(space: MetricSpace, statistics: Statistics | None, regressor: Regressor) -> Reading:
    """`statistics` are those of the space, which must be shuffled and without twins."""
    if statistics is None:
        few = "Too few distinct points lie within reach of each other"
        return _uncalibrated(space, few)
    prediction = regressor.predict(regressor.ensemble.values_of([statistics]))
    dimension = float(np.exp(prediction.log_dimension[0]))
    factor = float(np.exp(max(regressor.reach * prediction.error[0], LEAST_ERROR)))
    # Only dust has a dimension under 1, and it is not mistaken for more.
    low = max(dimension / factor, min(dimension, 1) / float(np.exp(LEAST_ERROR)))
    reading = Reading(dimension, low, dimension * factor)

    excess_novelty = float(prediction.novelty[0]) / regressor.most_novelty - 1
    if excess_novelty > 0:
        rough = _uncalibrated(space, "The data are unlike any that the estimate was calibrated on")
        trust = max(0.0, 1 - excess_novelty / FADE)
        return replace(rough.spanning(reading), dimension=rough.dimension ** (1 - trust) * dimension**trust)
    if dimension > HIGHEST_DIMENSION / 1.15:
        # Anything higher is read as about this.
        return replace(
            reading,
            high=max(3 * dimension, space.n - 1),
            doubt=f"The calibration ends at dimension {HIGHEST_DIMENSION}",
        )
    return reading
