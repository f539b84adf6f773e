"""Ensembles of small networks over named statistics, evaluated with NumPy alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dimscope.estimate.readings.statistics import Statistics

# Statistics are clipped here, in standard deviations, so that no single one can carry the networks away.
CLIP = 5.0
LOG_ERROR_RANGE = (-5, 1)


def trend_basis(values: np.ndarray, terms: int) -> np.ndarray:
    """Powers of the first statistic. Where the others follow it, what informs is how they depart from that trend."""
    return np.vander(values[:, 0].clip(-0.5, 4.8), terms, increasing=True)


@dataclass(frozen=True)
class Ensemble:
    names: list[str]
    trend: np.ndarray  # (terms, names)
    scale: np.ndarray
    layers: list[np.ndarray]  # each (networks, inputs + 1, outputs), with the bias last

    def values_of(self, cases: Sequence[Statistics]) -> np.ndarray:
        """A statistic that a case lacks, as of a floor where there is none, is NaN."""
        return np.array([[case.get(name, np.nan) for name in self.names] for case in cases])

    def standardise(self, values: np.ndarray) -> np.ndarray:
        return np.nan_to_num((values - trend_basis(values, len(self.trend)) @ self.trend) / self.scale)

    def outputs(self, values: np.ndarray) -> np.ndarray:
        """(networks, cases, outputs)"""
        x = self.standardise(values).clip(-CLIP, CLIP)
        for depth, layer in enumerate(self.layers):
            if depth:
                x = x * (1 + np.tanh(x / 2)) / 2  # SiLU
            x = x @ layer[:, :-1] + layer[:, -1:]
        return x

    def probabilities(self, values: np.ndarray) -> np.ndarray:
        """Of a classifier, whose one output is the log odds."""
        log_odds = self.outputs(values)[:, :, 0].mean(axis=0)
        return np.exp(-np.logaddexp(0, -log_odds))

    def class_probabilities(self, values: np.ndarray) -> np.ndarray:
        """(cases, classes), of a classifier with an output for each class."""
        outputs = self.outputs(values)
        odds = np.exp(outputs - outputs.max(axis=2, keepdims=True))
        return np.mean(odds / odds.sum(axis=2, keepdims=True), axis=0)


@dataclass(frozen=True)
class Prediction:
    log_dimensions: np.ndarray  # (networks, cases)
    errors: np.ndarray  # the likely size of the error of each
    novelty: np.ndarray  # how unlike the simulated clouds each case is

    @property
    def log_dimension(self) -> np.ndarray:
        return self.log_dimensions.mean(axis=0)

    @property
    def error(self) -> np.ndarray:
        return self.errors.mean(axis=0) + self.log_dimensions.std(axis=0)


@dataclass(frozen=True)
class Regressor:
    """The networks correct the first statistic, predict their own error, and reconstruct their inputs."""

    ensemble: Ensemble
    reach: float = 1.0  # half the 95% interval, in predicted errors
    most_novelty: float = np.inf

    def predict(self, values: np.ndarray) -> Prediction:
        outputs = self.ensemble.outputs(values)
        corrections, log_errors, reconstructions = outputs[:, :, 0], outputs[:, :, 1], outputs[:, :, 2:]
        # Reconstruction works only for the kinds of cloud that were seen in training.
        misfit = reconstructions.mean(axis=0) - self.ensemble.standardise(values)
        return Prediction(
            log_dimensions=values[:, 0] + corrections,
            errors=np.exp(log_errors.clip(*LOG_ERROR_RANGE)),
            novelty=np.sqrt(np.mean(misfit**2, axis=1)),
        )
