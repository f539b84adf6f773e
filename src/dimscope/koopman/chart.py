"""Intrinsic coordinates for signals or images, and the way back ("Measuring the Data", step 4)."""

import json
import warnings
import zipfile
import zlib
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
from scipy.interpolate import RBFInterpolator
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.validation import check_is_fitted

from dimscope.checks import as_count, as_points
from dimscope.errors import InputError
from dimscope.koopman.evaluate import chart_jacobians, chart_values, tangent_residuals
from dimscope.koopman.examples import Examples, examples
from dimscope.koopman.training import fit_network
from dimscope.transport import codes
from dimscope.transport.bundle import masses_of
from dimscope.transport.dimension import FEWEST_SIGNALS, Coordinates, decide, transport_coordinates
from dimscope.transport.masses import as_signals

FORMAT = 1
LEARNT = ("n_components_", "residual_", "reconstruction_error_")
MOST_TRAINING_SIGNALS = 1000
BARYCENTRES = 1500
COMPONENTS_PER_DIMENSION = 24
INPUT_SIZE = 2.0
DECODER_KNOTS = 1500
# A chart that does worse than this on its own training signals has failed.
WORST_RESIDUAL = 0.3
WORST_ERROR = 0.1
# What NumPy, zipfile and torch raise on an archive that is not a whole chart.
DAMAGE = (ValueError, LookupError, TypeError, RuntimeError, OSError, EOFError, zipfile.BadZipFile, zlib.error)


class NoDimension(InputError):
    """Transport has no answer, so the chart has no dimension to take."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"A chart needs a dimension, so give n_components. {self.reason}"


class KoopmanChart(TransformerMixin, BaseEstimator):
    """Intrinsic coordinates for a family of signals or images, and the way back to a signal.

    A small network phi is trained so that at each signal the rows of its Jacobian J span the transport tangents V.
    With the gradients kept independent, it minimises::

        min_alpha |J' alpha - V|^2 / |V|^2

    A spline leads back from coordinates to signals. A family that closes on itself, such as a turning shape, has
    no single chart.

    Parameters
    ----------
    n_components : int, optional
        The number of coordinates. By default the answer of `TransportDimension`.
    loss : {"improved", "paper"}, default "improved"
        "paper" trains on the data's own tangents alone. "improved" adds transport barycentres, asks that chart
        distances equal W2 in cells, and guards against folds.
    steps : int, default 2400
        The number of training steps.
    device : str, default "cpu"
        The PyTorch device to train on, such as "cuda". A fitted chart runs on the processor.
    random_state : int, optional
        The seed for the training.

    Attributes
    ----------
    n_components_ : int
        The number of coordinates.
    residual_ : float
        The mean length of a unit tangent outside the row space of J, on the training signals.
    reconstruction_error_ : float
        The mean relative error of a training signal that is sent to its coordinates and back.
    arrays_ : dict of ndarray
        The network and the spline, as `save` writes them.

    References
    ----------
    I. Cohen, "Measuring the Data", arXiv:2504.02083, 2025, Eq. 14 and 20 to 23.

    Examples
    --------
    Twenty shifts of one bump need one coordinate.

    >>> import dimscope as ds
    >>> import numpy as np
    >>> F = np.exp(-((np.arange(64) - np.arange(22, 42)[:, None]) ** 2) / 32)
    >>> chart = ds.KoopmanChart(steps=100, random_state=0)
    >>> Z = chart.fit_transform(F)
    >>> Z.shape, chart.reconstruction_error_ < 0.01
    ((20, 1), True)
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

    def fit(self, F: Any, y: None = None) -> "KoopmanChart":
        """Train the chart, and warn if it fits badly.

        Parameters
        ----------
        F : array-like of shape (n, length) or (n, height, width), or Dataset
            At least 8 signals or grey images with a baseline of zero. Each is scaled to unit mass. At most 1,000
            random rows are used.
        y : None
            Ignored; scikit-learn's pipelines pass it.

        Returns
        -------
        KoopmanChart
            This chart, fitted.

        Raises
        ------
        InputError
            If `n_components` is not given and `TransportDimension` has no answer.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> F = np.exp(-((np.arange(64) - np.arange(22, 42)[:, None]) ** 2) / 32)
        >>> chart = ds.KoopmanChart(steps=100, random_state=0).fit(F)
        >>> chart.n_components_
        1
        """
        if self.loss not in ("improved", "paper"):
            raise InputError(f"loss must be 'improved' or 'paper', not {self.loss!r}")
        steps = as_count(self.steps, "steps")
        rng = np.random.default_rng(self.random_state)
        signals = as_signals(F, FEWEST_SIGNALS)
        chosen = rng.permutation(len(signals))[:MOST_TRAINING_SIGNALS]
        signals = signals[np.sort(chosen)]

        coordinates = transport_coordinates(signals)
        d = self._dimension(signals, coordinates)
        masses = masses_of(signals)
        n_barycentres = BARYCENTRES if self.loss == "improved" else 0
        training = examples(masses, coordinates.points, d, n_barycentres, rng)
        arrays = self._fit_encoder(training, steps, rng)
        arrays["shape"] = np.array(signals.shape[1:])
        arrays["knots"], arrays["codes"] = _decoder_knots(arrays, training)

        self.n_components_ = d
        self.arrays_ = arrays
        self.__dict__.pop("_decoder", None)  # cached from an earlier fit
        self._assess(masses, training.frames[: len(masses)])
        return self

    def _dimension(self, signals: np.ndarray, coordinates: Coordinates) -> int:
        if self.n_components is not None:
            d = as_count(self.n_components, "n_components")
            limit = min(coordinates.points.shape)
            if d >= limit:
                raise InputError(f"n_components must be under {limit} for these signals, not {d}")
            return d
        decision = decide(signals, coordinates)
        if not decision.dimension >= 1:
            raise NoDimension(decision.reason)
        return int(decision.dimension)

    def _fit_encoder(self, training: Examples, steps: int, rng: np.random.Generator) -> dict[str, Any]:
        """The network sees the leading principal components, with inputs and outputs of about unit size."""
        mean = training.signals.mean(axis=0)
        centred = training.signals - mean
        axes = _principal_axes(centred, training.frames, rng)
        axes *= INPUT_SIZE / np.linalg.norm(centred @ axes, axis=1).mean()
        size = np.linalg.norm(training.guide, axis=1).mean()
        guide = training.guide / size if self.loss == "improved" else None
        layers = fit_network(centred @ axes, size * training.frames @ axes, guide, steps, self.device, rng)
        return dict(layers, mean=mean, axes=axes, size=size)

    def _assess(self, masses: np.ndarray, frames: np.ndarray) -> None:
        flat = masses.reshape(len(masses), -1)
        self.residual_ = float(tangent_residuals(chart_jacobians(self.arrays_, flat), frames).mean())
        decoded = self.inverse_transform(chart_values(self.arrays_, flat)).reshape(flat.shape)
        errors = np.linalg.norm(decoded - flat, axis=1) / np.linalg.norm(flat, axis=1)
        self.reconstruction_error_ = float(errors.mean())
        if self.failure_:
            warnings.warn(self.failure_, stacklevel=3)

    @property
    def failure_(self) -> str | None:
        """Why the chart should not be trusted.

        Returns
        -------
        str or None
            The warning that `fit` gave; None if `residual_` is at most 0.3 and `reconstruction_error_` at most 10%.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> F = np.exp(-((np.arange(64) - np.arange(22, 42)[:, None]) ** 2) / 32)
        >>> chart = ds.KoopmanChart(steps=100, random_state=0).fit(F)
        >>> chart.failure_ is None
        True
        """
        if self.residual_ <= WORST_RESIDUAL and self.reconstruction_error_ <= WORST_ERROR:
            return None
        return (
            f"The chart fits badly (tangent residual {self.residual_:.2f}, signal error "
            f"{self.reconstruction_error_:.0%}). The data may be noisy, or close on themselves like a circle."
        )

    def _flat_masses(self, F: Any) -> np.ndarray:
        check_is_fitted(self)
        signals = as_signals(F)
        shape = tuple(self.arrays_["shape"].tolist())
        if signals.shape[1:] != shape:
            raise InputError(f"the chart was fitted to rows of shape {shape}, not {signals.shape[1:]}")
        return masses_of(signals).reshape(len(signals), -1)

    def transform(self, F: Any) -> np.ndarray:
        """The coordinates of signals, seen before or not. Errors grow quickly beyond the range of the training data.

        Parameters
        ----------
        F : array-like of shape (n, length) or (n, height, width), or Dataset
            Signals or images of the shape that the chart was fitted to.

        Returns
        -------
        ndarray of shape (n, n_components_)
            With the improved loss, the distance between near rows is about W2, in cells.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> F = np.exp(-((np.arange(64) - np.arange(22, 42)[:, None]) ** 2) / 32)
        >>> chart = ds.KoopmanChart(steps=100, random_state=0).fit(F)
        >>> Z = chart.transform(F[[5, 10]])
        >>> round(np.linalg.norm(Z[1] - Z[0]))
        5
        """
        flat = self._flat_masses(F)
        return chart_values(self.arrays_, flat)

    def jacobian(self, F: Any) -> np.ndarray:
        """The gradients of the coordinates with respect to the cells of a signal of unit mass (Eq. 22).

        Parameters
        ----------
        F : array-like of shape (n, length) or (n, height, width), or Dataset
            Signals or images of the shape that the chart was fitted to.

        Returns
        -------
        ndarray of shape (n, n_components_, cells)
            The pixels of an image are flattened.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> F = np.exp(-((np.arange(64) - np.arange(22, 42)[:, None]) ** 2) / 32)
        >>> chart = ds.KoopmanChart(steps=100, random_state=0).fit(F)
        >>> chart.jacobian(F[:3]).shape
        (3, 1, 64)
        """
        flat = self._flat_masses(F)
        return chart_jacobians(self.arrays_, flat)

    @cached_property
    def _decoder(self) -> RBFInterpolator:
        return RBFInterpolator(self.arrays_["knots"] / self.arrays_["size"], self.arrays_["codes"], smoothing=1e-3)

    def inverse_transform(self, Z: Any) -> np.ndarray:
        """The signals at given coordinates.

        Parameters
        ----------
        Z : array-like of shape (n, n_components_) or Dataset
            Coordinates in the chart.

        Returns
        -------
        ndarray of shape (n, length) or (n, height, width)
            Signals or images of unit mass.

        Examples
        --------
        Halfway between the bumps at 26 and 36 lies one at 31.

        >>> import dimscope as ds
        >>> import numpy as np
        >>> F = np.exp(-((np.arange(64) - np.arange(22, 42)[:, None]) ** 2) / 32)
        >>> chart = ds.KoopmanChart(steps=100, random_state=0).fit(F)
        >>> halfway = chart.transform(F[[4, 14]]).mean(axis=0, keepdims=True)
        >>> int(chart.inverse_transform(halfway).argmax())
        31
        """
        check_is_fitted(self)
        coordinates = as_points(Z)
        if coordinates.shape[1] != self.n_components_:
            raise InputError(f"Z must have {self.n_components_} columns, not {coordinates.shape[1]}")
        interpolated = self._decoder(coordinates / self.arrays_["size"])
        return codes.decode(interpolated, tuple(self.arrays_["shape"]))

    def save(self, path: str | Path) -> None:
        """Write the fitted chart as an .npz archive of plain arrays, with no pickle.

        Parameters
        ----------
        path : str or Path
            The file to write. No suffix is added. A `random_state` that is no number is saved as None.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> F = np.exp(-((np.arange(64) - np.arange(22, 42)[:, None]) ** 2) / 32)
        >>> chart = ds.KoopmanChart(steps=100, random_state=0).fit(F)
        >>> chart.save("chart.npz")
        """
        check_is_fitted(self)
        learnt = {name: getattr(self, name) for name in LEARNT}
        settings = self.get_params()
        if not isinstance(self.random_state, Integral):
            settings["random_state"] = None  # a generator has moved on since the fit, and would not repeat it
        about = json.dumps({"format": FORMAT, "settings": settings, "learnt": learnt}, default=int)
        with Path(path).open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, about=about, **self.arrays_)

    @classmethod
    def load(cls, path: str | Path) -> "KoopmanChart":
        """Read a chart that `save` or the workflow wrote.

        Parameters
        ----------
        path : str or Path
            The archive.

        Returns
        -------
        KoopmanChart
            The chart, fitted and with its settings.

        Raises
        ------
        InputError
            If the file is not a chart, is damaged, or is of a later format.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> F = np.exp(-((np.arange(64) - np.arange(22, 42)[:, None]) ** 2) / 32)
        >>> chart = ds.KoopmanChart(steps=100, random_state=0).fit(F)
        >>> chart.save("chart.npz")
        >>> np.array_equal(ds.KoopmanChart.load("chart.npz").transform(F), chart.transform(F))
        True
        """
        with Path(path).open("rb") as file:
            try:
                with np.load(file, allow_pickle=False) as archive:
                    arrays = dict(archive)
                about = json.loads(str(arrays.pop("about")))
                if about["format"] <= FORMAT:
                    return cls._restored(about, arrays)
            except DAMAGE:
                raise InputError(f"{path} is not a chart saved by dimscope, or it is damaged") from None
        raise InputError(f"{path} is a chart of format {about['format']}; upgrade dimscope to read it")

    @classmethod
    def _restored(cls, about: dict[str, Any], arrays: dict[str, Any]) -> "KoopmanChart":
        chart = cls(**about["settings"])
        chart.arrays_ = arrays
        for name in LEARNT:
            setattr(chart, name, about["learnt"][name])
        # One trip there and back uses every array, so a missing or misshapen one shows now.
        chart.inverse_transform(chart_values(arrays, arrays["mean"][None]))
        return chart


def _principal_axes(centred: np.ndarray, frames: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Of the signals and their unit tangents together, since the Jacobian has to hold the tangents."""
    _, d, cells = frames.shape
    vectors = np.vstack([centred, frames.reshape(-1, cells)])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-300
    count = min(COMPONENTS_PER_DIMENSION * d, *vectors.shape)
    _, _, axes = randomized_svd(vectors, count, n_iter=2, random_state=rng.integers(2**31))
    return axes.T


def _decoder_knots(arrays: dict[str, Any], training: Examples) -> tuple[np.ndarray, np.ndarray]:
    """The coordinates and codes of distinct examples. Copies would make the spline singular."""
    knots = chart_values(arrays, training.signals)
    _, first = np.unique(np.round(knots / arrays["size"], 4), axis=0, return_index=True)
    kept = np.sort(first)[:DECODER_KNOTS]
    return knots[kept], training.codes[kept]
