"""Count the main directions of a signal in noise, from its eigenvalues and its denoised neighbourhoods."""

from dataclasses import dataclass

import numpy as np

from dimscope.estimate.network import Ensemble
from dimscope.estimate.readings import LEAST_ERROR, Reading
from dimscope.estimate.statistics import Statistics

AGREEMENT = ["agreement.gap", "agreement.gap_in_errors", "agreement.gap_in_ranks", "agreement.error"]
# The interval leaves out this much probability at each end.
TAIL = 0.02
# Directions hide under the noise if the counts have less probability than this in all, and the neighbourhoods
# fill at least this share of those that can be seen.
LEAST_TOTAL, FILLED = 0.4, 0.7


@dataclass(frozen=True)
class Count:
    probabilities: np.ndarray  # of each count, from 1 up

    def quantile(self, share: float) -> int:
        return 1 + int(np.searchsorted(self.probabilities.cumsum()[:-1], share))

    @property
    def best(self) -> int:
        """The count with the least expected relative error: the median, with each weighted by its inverse."""
        weights = self.probabilities / np.arange(1, len(self.probabilities) + 1)
        return Count(weights / weights.sum()).quantile(0.5)

    def reading(self) -> Reading:
        count = self.best
        margin = float(np.exp(LEAST_ERROR))
        low, high = self.quantile(TAIL), self.quantile(1 - TAIL)
        return Reading(float(count), min(low, count / margin), max(high, count * margin))

    def runner_up(self, least_probability: float) -> int | None:
        others = np.where(np.arange(1, len(self.probabilities) + 1) == self.best, 0, self.probabilities)
        return 1 + int(others.argmax()) if others.max() >= least_probability else None


def candidates(steps: np.ndarray, floor: np.ndarray, log_dimension: float, error: float) -> np.ndarray:
    """A row of statistics for each count: of its step, of the floor, and of how the neighbourhoods agree with it."""
    counts = np.arange(1, len(steps) + 1)
    gaps = np.log(counts) - log_dimension
    agreement = [
        np.arcsinh(5 * gaps),
        np.arcsinh(gaps / error),
        np.arcsinh(2 * (counts - np.exp(log_dimension))),
        np.full(len(counts), np.log(error)),
    ]
    return np.column_stack([steps, np.tile(floor, (len(steps), 1)), *agreement])


def candidate_names(step_names: list[str], floor_names: list[str]) -> list[str]:
    return [*step_names, *(f"floor.{name}" for name in floor_names), *AGREEMENT]


def count_directions(
    steps: list[Statistics], floor: Statistics, log_dimensions: np.ndarray, errors: np.ndarray, scorer: Ensemble
) -> Count | None:
    """`log_dimensions` and `errors` are what each network reads from the denoised neighbourhoods."""
    step_values = np.array([list(step.values()) for step in steps])
    floor_values = np.array(list(floor.values()))
    rows = [candidates(step_values, floor_values, *opinion) for opinion in zip(log_dimensions, errors)]
    probabilities = np.mean([scorer.probabilities(each) for each in rows], axis=0)
    if probabilities.sum() < LEAST_TOTAL and np.exp(log_dimensions.mean()) > FILLED * len(steps):
        return None
    return Count(probabilities / probabilities.sum())
