"""The paper's chart: a network whose gradients span the transport tangents, and a spline back."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.interpolate import RBFInterpolator
from sklearn.utils.extmath import randomized_svd

from dimscope.errors import InputError
from dimscope.koopman.evaluate import chart_jacobians, chart_values, tangent_residuals
from dimscope.koopman.examples import Examples, examples
from dimscope.koopman.training import fit_network
from dimscope.transport import codes
from dimscope.transport.bundle import masses_of
from dimscope.transport.coordinates import transport_coordinates

MOST_TRAINING_SIGNALS = 1000
BARYCENTRES = 1500
COMPONENTS_PER_DIMENSION = 24
INPUT_SIZE = 2.0
DECODER_KNOTS = 1500


@dataclass(frozen=True)
class NetworkChart:
    """It takes and gives flat signals of unit mass."""

    arrays: dict[str, Any]  # by their names in a saved chart

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.arrays["shape"].tolist())

    def masses(self, rows: np.ndarray) -> np.ndarray:
        """What the network sees of the rows."""
        return masses_of(rows.reshape(-1, *self.shape)).reshape(rows.shape)

    def encode(self, rows: np.ndarray) -> np.ndarray:
        return chart_values(self.arrays, self.masses(rows))

    def jacobians(self, rows: np.ndarray) -> np.ndarray:
        return chart_jacobians(self.arrays, self.masses(rows))

    @cached_property
    def _spline(self) -> RBFInterpolator:
        return RBFInterpolator(self.arrays["knots"] / self.arrays["size"], self.arrays["codes"], smoothing=1e-3)

    def decode(self, coordinates: np.ndarray) -> np.ndarray:
        signals = codes.decode(self._spline(coordinates / self.arrays["size"]), self.shape)
        return signals.reshape(len(signals), -1)


@dataclass(frozen=True)
class TrainedNetwork:
    model: NetworkChart
    rows: np.ndarray  # that it was trained on
    residual: float


def _principal_axes(centred: np.ndarray, frames: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Of the signals and their unit tangents together, since the Jacobian has to hold the tangents."""
    _, d, cells = frames.shape
    vectors = np.vstack([centred, frames.reshape(-1, cells)])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-300
    count = min(COMPONENTS_PER_DIMENSION * d, *vectors.shape)
    _, _, axes = randomized_svd(vectors, count, n_iter=2, random_state=rng.integers(2**31))
    return axes.T


def _fit_encoder(training: Examples, guided: bool, steps: int, device: str, rng: np.random.Generator) -> dict[str, Any]:
    """The network sees the leading principal components, with inputs and outputs of about unit size."""
    mean = training.signals.mean(axis=0)
    centred = training.signals - mean
    axes = _principal_axes(centred, training.frames, rng)
    axes *= INPUT_SIZE / np.linalg.norm(centred @ axes, axis=1).mean()
    size = np.linalg.norm(training.guide, axis=1).mean()
    guide = training.guide / size if guided else None
    layers = fit_network(centred @ axes, size * training.frames @ axes, guide, steps, device, rng)
    return dict(layers, mean=mean, axes=axes, size=size)


def _decoder_knots(arrays: dict[str, Any], training: Examples) -> tuple[np.ndarray, np.ndarray]:
    """The coordinates and codes of distinct examples. Copies would make the spline singular."""
    knots = chart_values(arrays, training.signals)
    _, first = np.unique(np.round(knots / arrays["size"], 4), axis=0, return_index=True)
    kept = np.sort(first)[:DECODER_KNOTS]
    return knots[kept], training.codes[kept]


def train_network(
    signals: np.ndarray, d: int, loss: str, steps: int, device: str, rng: np.random.Generator
) -> TrainedNetwork:
    signals = signals[np.sort(rng.permutation(len(signals))[:MOST_TRAINING_SIGNALS])]
    points = transport_coordinates(signals).points
    if d >= min(points.shape):
        raise InputError(f"n_components must be under {min(points.shape)} for a network on these signals, not {d}")
    is_improved = loss == "improved"
    training = examples(masses_of(signals), points, d, BARYCENTRES if is_improved else 0, rng)
    arrays = _fit_encoder(training, is_improved, steps, device, rng)
    arrays["shape"] = np.array(signals.shape[1:])
    arrays["knots"], arrays["codes"] = _decoder_knots(arrays, training)

    model, rows = NetworkChart(arrays), signals.reshape(len(signals), -1)
    residual = tangent_residuals(model.jacobians(rows), training.frames[: len(rows)]).mean()
    return TrainedNetwork(model, rows, float(residual))
