"""Intrinsic coordinates for signals or images, and the way back ("Measuring the Data", step 4)."""

import json
import warnings
import zipfile
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy.interpolate import RBFInterpolator
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted

from dimscope.checks import InputError, as_count, as_points
from dimscope.koopman.evaluate import evaluate, tangent_residuals
from dimscope.koopman.examples import Examples, examples
from dimscope.transport import codes
from dimscope.transport.bundle import masses_of
from dimscope.transport.dimension import FEWEST_SIGNALS, TransportDimension, transport_coordinates
from dimscope.transport.masses import as_signals

FORMAT = 1
LEARNT = ("n_components_", "residual_", "reconstruction_error_")
MOST_TRAINING_SIGNALS = 1000
BARYCENTRES = 1500
COMPONENTS_PER_DIMENSION = 24
INPUT_SIZE = 2.0
DECODER_KNOTS = 1500
# A chart that does worse than this on its own training signals has failed.
WORST_RESIDUAL, WORST_ERROR = 0.3, 0.1


class KoopmanChart(TransformerMixin, BaseEstimator):
    """Coordinates whose gradients span the transport tangents (Eq. 14 and 20 to 23).

    `loss="paper"` trains on the data's own tangents alone. `"improved"` adds transport barycentres and asks
    that chart distances equal W2, in cells. `n_components` defaults to the `TransportDimension`.

    After `fit`: `n_components_`, and on the training signals the mean tangent `residual_` and the mean
    relative `reconstruction_error_`.
    """

    def __init__(
        self,
        n_components: int | None = None,
        loss: str = "improved",
        steps: int = 2400,
        device: str = "cpu",
        random_state: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.loss = loss
        self.steps = steps
        self.device = device
        self.random_state = random_state

    def _dimension(self, points: np.ndarray, noise: np.ndarray) -> int:
        if self.n_components is not None:
            d = as_count(self.n_components, "n_components")
            if d >= min(points.shape):
                raise InputError(f"n_components must be under {min(points.shape)} for these signals, not {d}")
            return d
        found = TransportDimension().fit_coordinates(points, noise)
        if not found.dimension_ >= 1:
            raise InputError(f"A chart needs a dimension, so give n_components. {found.reason_}")
        return int(found.dimension_)

    def fit(self, F: Any, y: None = None) -> "KoopmanChart":
        from dimscope.koopman.training import fit_network

        if self.loss not in ("improved", "paper"):
            raise InputError(f"loss must be 'improved' or 'paper', not {self.loss!r}")
        steps, improved = as_count(self.steps, "steps"), self.loss == "improved"
        rng, signals = np.random.default_rng(self.random_state), as_signals(F, FEWEST_SIGNALS)
        signals = signals[np.sort(rng.permutation(len(signals))[:MOST_TRAINING_SIGNALS])]
        points, noise = transport_coordinates(signals)
        d, masses = self._dimension(points, noise), masses_of(signals)
        given = examples(masses, points, d, BARYCENTRES if improved else 0, rng)

        # The network sees the leading principal components, with inputs and outputs of about unit size.
        mean = given.signals.mean(axis=0)
        axes = _principal_axes(given, mean, COMPONENTS_PER_DIMENSION * d, rng)
        axes *= INPUT_SIZE / np.linalg.norm((given.signals - mean) @ axes, axis=1).mean()
        size = np.linalg.norm(given.guide, axis=1).mean()
        guide = given.guide / size if improved else None
        layers = fit_network((given.signals - mean) @ axes, size * given.frames @ axes, guide, steps, self.device, rng)

        self.__dict__.pop("_decoder", None)
        self.n_components_ = d
        self.arrays_ = layers | {
            "mean": mean,
            "axes": axes,
            "size": size,
            "shape": np.array(signals.shape[1:]),
        }
        knots = evaluate(self.arrays_, given.signals)[0]
        # Copies would make the spline singular.
        distinct = np.sort(np.unique(np.round(knots / size, 4), axis=0, return_index=True)[1])[:DECODER_KNOTS]
        self.arrays_ |= {"knots": knots[distinct], "codes": given.codes[distinct]}
        self._assess(masses, given.frames[: len(masses)])
        return self

    def _assess(self, masses: np.ndarray, frames: np.ndarray) -> None:
        flat = masses.reshape(len(masses), -1)
        values, jacobians = evaluate(self.arrays_, flat, jacobian=True)
        self.residual_ = float(tangent_residuals(jacobians, frames).mean())
        errors = np.linalg.norm(self.inverse_transform(values).reshape(flat.shape) - flat, axis=1)
        self.reconstruction_error_ = float(np.mean(errors / np.linalg.norm(flat, axis=1)))
        if self.failure_:
            warnings.warn(self.failure_, stacklevel=3)

    @property
    def failure_(self) -> str | None:
        if self.residual_ <= WORST_RESIDUAL and self.reconstruction_error_ <= WORST_ERROR:
            return None
        return (
            f"The chart fits badly (tangent residual {self.residual_:.2f}, signal error "
            f"{self.reconstruction_error_:.0%}). The data may be noisy, or close on themselves like a circle."
        )

    def _flat(self, F: Any) -> np.ndarray:
        check_is_fitted(self)
        signals, shape = as_signals(F), tuple(self.arrays_["shape"].tolist())
        if signals.shape[1:] != shape:
            raise InputError(f"the chart was fitted to rows of shape {shape}, not {signals.shape[1:]}")
        return masses_of(signals).reshape(len(signals), -1)

    def transform(self, F: Any) -> np.ndarray:
        """The coordinates of signals, seen before or not."""
        flat = self._flat(F)
        return evaluate(self.arrays_, flat)[0]

    def jacobian(self, F: Any) -> np.ndarray:
        """(n, n_components, cells): the gradients of the coordinates at unit-mass signals (Eq. 22)."""
        flat = self._flat(F)
        return evaluate(self.arrays_, flat, jacobian=True)[1]

    @cached_property
    def _decoder(self) -> RBFInterpolator:
        return RBFInterpolator(self.arrays_["knots"] / self.arrays_["size"], self.arrays_["codes"], smoothing=1e-3)

    def inverse_transform(self, Z: Any) -> np.ndarray:
        """Signals of unit mass at the given coordinates."""
        check_is_fitted(self)
        coordinates = as_points(Z)
        if coordinates.shape[1] != self.n_components_:
            raise InputError(f"Z must have {self.n_components_} columns, not {coordinates.shape[1]}")
        return codes.decode(self._decoder(coordinates / self.arrays_["size"]), tuple(self.arrays_["shape"]))

    def save(self, path: str | Path) -> None:
        """Write an .npz archive of plain arrays."""
        check_is_fitted(self)
        learnt = {name: getattr(self, name) for name in LEARNT}
        about = json.dumps({"format": FORMAT, "settings": self.get_params(), "learnt": learnt}, default=int)
        with Path(path).open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, about=about, **self.arrays_)

    @classmethod
    def load(cls, path: str | Path) -> "KoopmanChart":
        try:
            with np.load(path, allow_pickle=False) as archive:
                arrays = dict(archive)
            about = json.loads(str(arrays.pop("about")))
        except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
            raise InputError(f"{path} is not a chart saved by dimscope") from None
        if about["format"] > FORMAT:
            raise InputError(f"{path} is a chart of format {about['format']}; upgrade dimscope to read it")
        chart = cls(**about["settings"])
        chart.arrays_ = arrays
        chart.n_components_, chart.residual_, chart.reconstruction_error_ = (about["learnt"][name] for name in LEARNT)
        return chart


def _principal_axes(given: Examples, mean: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Of the signals and their unit tangents together, since the Jacobian has to hold the tangents."""
    vectors = np.vstack([given.signals - mean, given.frames.reshape(-1, len(mean))])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-300
    return randomized_svd(vectors, min(count, *vectors.shape), n_iter=2, random_state=rng.integers(2**31))[2].T
