"""Recover a planar vector field from samples ("Measuring the Data", Eq. 10, 11 and 13)."""

from typing import Any

import numpy as np
import torch
from scipy.interpolate import RBFInterpolator
from scipy.spatial import Delaunay, QhullError
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from dimscope.checks import as_count, as_points, refuse_rows
from dimscope.errors import InputError
from dimscope.koopman.network import Network, Output, as_device, as_tensor, barrier
from dimscope.optimiser import train

FEWEST_SAMPLES = 10
WIDTH = 32
RATE = 1e-2
BARRIER_WEIGHT = 0.5
RIDGE_WEIGHT = 3.0
COLLOCATION_POINTS = 128  # where the barrier also holds, between the samples
SURVEY_SIDE = 60
SURVEY_SAMPLES = 1000
WORST_ERROR = 0.35


def _triangulate(points: np.ndarray) -> Delaunay:
    try:
        return Delaunay(points)
    except QhullError:
        raise InputError("the points lie on a line, and must cover a region of the plane") from None


def _inside(hull: Delaunay, candidates: np.ndarray) -> np.ndarray:
    return candidates[hull.find_simplex(candidates) >= 0]


def _find_equilibria(points: np.ndarray, velocities: np.ndarray) -> np.ndarray:
    """The grid cells in the samples' hull round which a spline of the field winds, or where it all but stops."""
    hull = _triangulate(points)
    xs, ys = np.linspace(points.min(axis=0), points.max(axis=0), SURVEY_SIDE).T
    grid = np.stack(np.meshgrid(xs, ys), axis=2)
    stride = 1 + len(points) // SURVEY_SAMPLES
    spline = RBFInterpolator(points[::stride], velocities[::stride], smoothing=1e-2)
    # As complex numbers, so that the angle between two velocities is that of a product.
    flow = (spline(grid.reshape(-1, 2)) @ [1, 1j]).reshape(grid.shape[:2])
    corners = np.array([flow[:-1, :-1], flow[1:, :-1], flow[1:, 1:], flow[:-1, 1:]])
    winding = np.angle(corners * np.roll(corners, 1, axis=0).conj()).sum(axis=0)
    slow = abs(corners[0]) < 0.02 * np.median(np.linalg.norm(velocities, axis=1))
    cells = grid[:-1, :-1][(abs(winding) > np.pi) | slow]
    return _inside(hull, cells)


def _first_jacobians(flow: torch.Tensor) -> torch.Tensor:
    """Gradients 45 degrees to either side of the flow, which satisfy Eq. 10 and are independent."""
    u, v = flow.T
    normal = torch.stack([-v, u], dim=1)
    gradients = torch.stack([flow + normal, flow - normal], dim=1)
    return gradients / flow.square().sum(dim=1)[:, None, None]


def _fit_network(
    x: np.ndarray, flow: np.ndarray, steps: int, device: torch.device, rng: np.random.Generator
) -> Network:
    """Minimise Eq. 13 with a barrier, on points and velocities of about unit size."""
    n = len(x)
    between = rng.uniform(x.min(axis=0), x.max(axis=0), (COLLOCATION_POINTS, 2))
    inputs = as_tensor(np.vstack([x, _inside(_triangulate(x), between)]), device)
    velocities = as_tensor(flow, device)
    start = _first_jacobians(velocities)
    network = Network(2, WIDTH, 2, rng).to(device)

    def loss(step: int) -> torch.Tensor:
        jacobians = network(inputs).jacobians
        if step < steps // 10:
            return (jacobians[:n] - start).square().mean()
        misfit = (jacobians[:n] @ velocities[:, :, None] - 1).square().mean()
        ridge = RIDGE_WEIGHT / n * sum(layer[:, :-1].square().sum() for layer in network.layers)
        # The misfit counts relative to its own size, so noisy samples get a smoother field.
        return misfit / misfit.detach() + ridge + BARRIER_WEIGHT * barrier(jacobians @ jacobians.mT)

    train(network.layers, loss, steps, RATE, "field")
    return network.cpu().double().requires_grad_(False)


class UnitVelocityField(BaseEstimator):
    """A planar vector field, recovered from samples through two unit-velocity measurements.

    A small network learns two independent functions m that each grow at unit rate along the field P. With J their
    Jacobian, that gives the field everywhere::

        J P = (1, 1)  at the samples,  so  P = inverse(J) (1, 1)

    Such functions exist only where the flow has no equilibrium and no closed orbit, and other input is refused.

    Parameters
    ----------
    steps : int, default 800
        The number of training steps.
    device : str, default "cpu"
        The PyTorch device to train on, such as "cuda". A fitted field runs on the processor.
    random_state : int, optional
        The seed for the training.

    Attributes
    ----------
    error_ : float
        The mean relative error of the field at the samples.

    References
    ----------
    I. Cohen, "Measuring the Data", arXiv:2504.02083, 2025, Eq. 10, 11 and 13.

    Examples
    --------
    A rotation, sampled away from its centre:

    >>> import dimscope as ds
    >>> import numpy as np
    >>> X = np.random.default_rng(0).uniform(1, 2, (50, 2))
    >>> velocities = X[:, ::-1] * [-1, 1]
    >>> field = ds.UnitVelocityField(steps=200, random_state=0).fit(X, velocities)
    >>> field.predict([[1.4, 1.6]]).round(1).tolist()
    [[-1.6, 1.4]]
    """

    def __init__(self, steps: int = 800, device: str = "cpu", random_state: int | None = None) -> None:
        self.steps = steps
        self.device = device
        self.random_state = random_state

    def fit(self, X: Any, velocities: Any) -> "UnitVelocityField":
        """Train the two measurements.

        Parameters
        ----------
        X : array-like of shape (n, 2) or Dataset
            At least 10 points that cover a region of the plane.
        velocities : array-like of shape (n, 2) or Dataset
            The field at those points.

        Returns
        -------
        UnitVelocityField
            This estimator, fitted.

        Raises
        ------
        InputError
            If the region holds an equilibrium, or the error at the samples stays above 35%.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> X = np.random.default_rng(0).uniform(1, 2, (50, 2))
        >>> field = ds.UnitVelocityField(steps=200, random_state=0).fit(X, X)
        >>> field.error_ < 0.05
        True
        """
        points, velocities = as_points(X), as_points(velocities)
        if points.shape != velocities.shape or points.shape[1] != 2 or len(points) < FEWEST_SAMPLES:
            raise InputError(f"X and velocities must both be (n, 2), with n at least {FEWEST_SAMPLES}")
        at_rest = ~velocities.any(axis=1)
        refuse_rows(at_rest, "velocities", "is zero: no unit-velocity measurement exists at an equilibrium")
        steps = as_count(self.steps, "steps")
        device = as_device(self.device)

        centre = points.mean(axis=0)
        size = float((points - centre).std()) or 1.0
        x = (points - centre) / size
        equilibria = _find_equilibria(x, velocities)
        if len(equilibria):
            near = ", ".join(f"{value:.3g}" for value in centre + size * equilibria[0])
            raise InputError(f"the field has an equilibrium near ({near}), where no unit-velocity measurement exists")

        speeds = np.linalg.norm(velocities, axis=1)
        speed = float(np.median(speeds))
        self.network_ = _fit_network(x, velocities / speed, steps, device, np.random.default_rng(self.random_state))
        self.centre_, self.size_, self.speed_ = centre, size, speed
        errors = np.linalg.norm(self.predict(points) - velocities, axis=1) / speeds
        self.error_ = float(errors.mean())
        if not self.error_ <= WORST_ERROR:
            del self.network_
            raise InputError(f"no unit-velocity measurements fit (error {self.error_:.0%}); is there a closed orbit?")
        return self

    def _evaluate(self, X: Any) -> Output:
        check_is_fitted(self, "network_")
        points = as_points(X)
        if points.shape[1] != 2:
            raise InputError(f"X must have 2 columns, not {points.shape[1]}")
        return self.network_(torch.tensor((points - self.centre_) / self.size_))

    def transform(self, X: Any) -> np.ndarray:
        """The two measurements. Each grows by 1 in a unit of time along the flow.

        Parameters
        ----------
        X : array-like of shape (n, 2) or Dataset
            Points in the region of the samples.

        Returns
        -------
        ndarray of shape (n, 2)
            The measurements, in units of time and up to a constant each.

        Examples
        --------
        The field P(x) = x carries a point from x to exp(0.3) x in the time 0.3.

        >>> import dimscope as ds
        >>> import numpy as np
        >>> X = np.random.default_rng(0).uniform(1, 2, (50, 2))
        >>> field = ds.UnitVelocityField(steps=200, random_state=0).fit(X, X)
        >>> start = np.array([1.3, 1.3])
        >>> before, after = field.transform([start, np.exp(0.3) * start])
        >>> (after - before).round(1).tolist()
        [0.3, 0.3]
        """
        return self._evaluate(X).values.numpy() * self.size_ / self.speed_

    def predict(self, X: Any) -> np.ndarray:
        """The recovered field (Eq. 11).

        Parameters
        ----------
        X : array-like of shape (n, 2) or Dataset
            Points in the region of the samples.

        Returns
        -------
        ndarray of shape (n, 2)
            The velocity at each point.

        Examples
        --------
        >>> import dimscope as ds
        >>> import numpy as np
        >>> X = np.random.default_rng(0).uniform(1, 2, (50, 2))
        >>> field = ds.UnitVelocityField(steps=200, random_state=0).fit(X, X)
        >>> field.predict([[1.4, 1.6]]).round(1).tolist()
        [[1.4, 1.6]]
        """
        jacobians = self._evaluate(X).jacobians.numpy()
        return self.speed_ * np.linalg.inv(jacobians).sum(axis=2)
