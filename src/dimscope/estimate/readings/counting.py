"""Count the main directions of a signal in noise, from its eigenvalues and its denoised neighbourhoods."""

from dataclasses import dataclass

import numpy as np

from dimscope.estimate.evidence import Floor
from dimscope.estimate.noise.fitting import Noise
from dimscope.estimate.readings.network import Ensemble, Regressor
from dimscope.estimate.readings.reading import AGREEMENT, LEAST_ERROR, Method, Reading, agree, read_neighbourhoods

AGREEMENT_NAMES = ["agreement.gap", "agreement.gap_in_errors", "agreement.gap_in_ranks", "agreement.error"]
# The interval leaves out this much probability at each end.
TAIL = 0.02
# The scorer never quite says 0, and many counts with this share of the best one's probability would add up.
NEGLIGIBLE = 0.008
# Leading directions are the signal itself if they hold this share of it, and a step follows them.
FLAT_SHARE = 0.7
HIDDEN = "More directions may be hidden under the noise."


@dataclass(frozen=True)
class Count:
    probabilities: np.ndarray  # of each count from 1 up, and last of all higher counts together
    noise: Noise
    neighbourhoods: Reading  # of the signal

    @property
    def _counts(self) -> np.ndarray:
        higher = len(self.probabilities)
        return np.append(np.arange(1, higher), max(higher, self.neighbourhoods.dimension))

    def _quantile(self, share: float) -> float:
        return float(self._counts[np.searchsorted(self.probabilities.cumsum()[:-1], share)])

    @property
    def dimension(self) -> float:
        """The interquartile mean, which is a whole number where one count is clear.

        Where counts far apart compete, it is shrunk towards the signal's participation ratio, which is steadier.
        """
        weights = np.diff(self.probabilities.cumsum().clip(0.25, 0.75), prepend=0.25)
        mean = np.average(np.log(self._counts), weights=weights)
        variance = np.average((np.log(self._counts) - mean) ** 2, weights=weights)
        ratio = np.clip(self.noise.participation_ratio, self._quantile(0.25), self._quantile(0.75))
        shrunk = np.average([mean, np.log(ratio)], weights=[np.log(AGREEMENT) ** 2, variance])
        return round(float(np.exp(shrunk)), 10)

    @property
    def main_directions(self) -> int | None:
        """Their number, if the signal lies along them and does not curve through more."""
        eigenvalues, count = self.noise.spectrum.eigenvalues, round(self.dimension)
        excess = eigenvalues[: self.noise.spectrum.count] - 1
        if count > len(excess) or excess[:count].sum() <= FLAT_SHARE * excess.sum():
            return None
        return None if agree(eigenvalues[count - 1], eigenvalues[count]) else count

    def reading(self) -> Reading:
        dimension, margin = self.dimension, float(np.exp(LEAST_ERROR))
        reading = Reading(Method.COUNT, dimension, dimension / margin, dimension * margin)
        reading = reading.spanning(self._quantile(TAIL), self._quantile(1 - TAIL))
        if self.probabilities[-1] > TAIL:
            reading = reading.spanning(self.neighbourhoods.high)
        lower, upper = self._quantile(0.25), self._quantile(0.75)
        if upper > self.noise.spectrum.count:
            return reading.doubted(HIDDEN)
        if not agree(lower, upper):
            return reading.doubted(f"No one count is clear: any from {lower:.0f} to {upper:.0f} is a fair reading.")
        return reading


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
    return [*step_names, *(f"floor.{name}" for name in floor_names), *AGREEMENT_NAMES]


def _probabilities(floor: Floor, denoised: Regressor, scorer: Ensemble) -> np.ndarray:
    assert floor.denoised.statistics
    opinions = denoised.predict(denoised.ensemble.values_of([floor.denoised.statistics]))
    steps = np.array([list(step.values()) for step in floor.steps()])
    floor_values = np.array(list(floor.statistics.values()))
    each_network = zip(opinions.log_dimensions[:, 0], opinions.errors[:, 0])
    scores = np.mean([scorer.probabilities(candidates(steps, floor_values, *each)) for each in each_network], axis=0)
    return scores / scores.sum()


def count_directions(looks: list[Floor], denoised: Regressor, scorer: Ensemble) -> Count | None:
    """None where the signal has too few distinct points."""
    if not (floors := [floor for floor in looks if floor.denoised.statistics]):
        return None
    probabilities = np.mean([_probabilities(floor, denoised, scorer) for floor in floors], axis=0)
    probabilities[probabilities < NEGLIGIBLE * probabilities.max()] = 0
    statistics = [floor.denoised.statistics for floor in floors]
    neighbourhoods = read_neighbourhoods(floors[0].denoised.space, statistics, denoised)
    return Count(probabilities / probabilities.sum(), floors[0].noise, neighbourhoods)
