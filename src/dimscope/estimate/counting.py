"""Count the main directions of a signal in noise, from its eigenvalues and its denoised neighbourhoods."""

from dataclasses import dataclass

import numpy as np

from dimscope.estimate.evidence import Floor
from dimscope.estimate.network import Ensemble, Prediction, Regressor
from dimscope.estimate.readings import LEAST_ERROR, Reading
from dimscope.estimate.statistics import Statistics

AGREEMENT = ["agreement.gap", "agreement.gap_in_errors", "agreement.gap_in_ranks", "agreement.error"]
# The interval leaves out this much probability at each end.
TAIL = 0.02
# The scorer never quite says 0, and many counts with this share of the best one's probability would add up.
NEGLIGIBLE = 0.008
# Directions hide under the noise if the counts have less probability than this in all, and the neighbourhoods
# fill at least this share of those that can be seen.
LEAST_TOTAL, FILLED = 0.4, 0.7
# A count less sure than this is looked at again with other rows, so that the seed does not decide it.
SURE, FURTHER_LOOKS = 0.8, 3
# Leading directions are the signal itself if they hold this share of it, and the next is weaker by this factor.
FLAT_SHARE, FLAT_STEP = 0.7, 1.25
# The signal curves through the later directions if the leading ones predict this share of their variance.
CURVED = 0.4
# Rare groups, such as cell types, give a direction this kurtosis. This step then ends the directions between groups.
GROUP_KURTOSIS, GROUP_STEP = 10, 1.5


def _quantile(weights: np.ndarray, share: float) -> int:
    return 1 + int(np.searchsorted(weights.cumsum()[:-1], share * weights.sum()))


@dataclass(frozen=True)
class Count:
    probabilities: np.ndarray  # of each count, from 1 up
    floor: Floor

    @property
    def _counts(self) -> np.ndarray:
        return np.arange(1, len(self.probabilities) + 1)

    @property
    def _interval(self) -> tuple[int, int]:
        notable = self.probabilities * (self.probabilities > NEGLIGIBLE * self.probabilities.max())
        return _quantile(notable, TAIL), _quantile(notable, 1 - TAIL)

    def _step_after(self, count: int) -> float:
        """The fall of the eigenvalues after so many directions; 1 unless those hold most of the signal."""
        spectrum = self.floor.noise.spectrum
        excess = spectrum.eigenvalues[: spectrum.count] - 1
        holds_most = excess[:count].sum() > FLAT_SHARE * excess.sum()
        return spectrum.eigenvalues[count - 1] / spectrum.eigenvalues[count] if holds_most else 1.0

    @property
    def _median(self) -> int:
        """With each count weighted by its inverse, which makes the expected relative error least."""
        return _quantile(self.probabilities / self._counts, 0.5)

    @property
    def _between_groups(self) -> int | None:
        """The clearest step within the interval, if the directions before it set rare groups apart.

        A few groups look as much like a curve through them as like a flat signal, so the networks cannot decide.
        """
        if self.probabilities[self._median - 1] > 0.5:
            return None
        low, high = self._interval
        count = max(range(low, high + 1), key=self._step_after)
        kurtosis = np.exp(max(each["kurtosis"] for each in self.floor.dependence[:count]))
        return count if self._step_after(count) > GROUP_STEP and kurtosis > GROUP_KURTOSIS else None

    @property
    def best(self) -> int:
        return self._between_groups or self._median

    @property
    def is_curved(self) -> bool:
        dependence = self.floor.dependence
        if self._between_groups or self.best >= len(dependence):
            return False
        return dependence[self.best - 1]["rest_explained"] > CURVED

    @property
    def is_flat(self) -> bool:
        return not self.is_curved and self._step_after(self.best) > FLAT_STEP

    def reading(self) -> Reading:
        """No step marks the dimension of a curved signal, so it may lie between the counts."""
        dimension = 1 / np.sum(self.probabilities / self._counts) if self.is_curved else self.best
        margin = np.exp(LEAST_ERROR)
        low, high = self._interval
        return Reading(float(dimension), min(low, dimension / margin), max(high, dimension * margin))

    def runner_up(self, least_probability: float) -> int | None:
        others = np.where(self._counts == self.best, 0, self.probabilities)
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


def _probabilities(floor: Floor, opinions: Prediction, scorer: Ensemble) -> np.ndarray:
    """Of each count by itself, so they need not add up to one."""
    steps = np.array([list(step.values()) for step in floor.steps()])
    floor_values = np.array(list(floor.statistics.values()))
    each_network = zip(opinions.log_dimensions[:, 0], opinions.errors[:, 0])
    return np.mean([scorer.probabilities(candidates(steps, floor_values, *each)) for each in each_network], axis=0)


def count_directions(floor: Floor, statistics: Statistics, denoised: Regressor, scorer: Ensemble) -> Count | None:
    """`statistics` are those of the floor's denoised view."""
    opinions = denoised.predict(denoised.ensemble.values_of([statistics]))
    probabilities = _probabilities(floor, opinions, scorer)
    if probabilities.sum() < LEAST_TOTAL and np.exp(opinions.log_dimension[0]) > FILLED * len(probabilities):
        return None
    rng = np.random.default_rng([floor.pool.seed, 1])
    for _ in range(FURTHER_LOOKS if probabilities.max() < SURE * probabilities.sum() else 0):
        other = floor.reshuffled(rng)
        if further := other.denoised().statistics():
            probabilities += _probabilities(other, denoised.predict(denoised.ensemble.values_of([further])), scorer)
    return Count(probabilities / probabilities.sum(), floor)
