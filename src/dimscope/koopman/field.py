"""Recover a planar vector field from samples ("Measuring the Data", Eq. 10, 11 and 13)."""

from typing import Any

import numpy as np
import torch
from scipy.interpolate import RBFInterpolator
from scipy.spatial import Delaunay, QhullError
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from dimscope.checks import InputError, as_count, as_points, refuse_rows
from dimscope.koopman.network import Network, as_device, barrier
from dimscope.optimiser import train

FEWEST_SAMPLES = 10
WIDTH = 32
RATE = 1e-2
BARRIER_WEIGHT = 0.5
SIZE_WEIGHT = 3.0
FILLERS = 128
SURVEY_SIDE = 60
SURVEY_SAMPLES = 1000
WORST_ERROR = 0.35


def _inside_hull(points: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    try:
        return Delaunay(points).find_simplex(candidates) >= 0
    except QhullError:
        raise InputError("the points lie on a line, and must cover a region of the plane") from None


def _find_equilibrium(points: np.ndarray, velocities: np.ndarray) -> np.ndarray | None:
    """A place in the samples' hull round which a spline of the field turns, or where it all but stops."""
    grid = np.stack(np.meshgrid(*np.linspace(points.min(axis=0), points.max(axis=0), SURVEY_SIDE).T), axis=2)
    some = slice(None, None, 1 + len(points) // SURVEY_SAMPLES)
    field = RBFInterpolator(points[some], velocities[some], smoothing=1e-2)(grid.reshape(-1, 2))
    flow = (field @ [1, 1j]).reshape(grid.shape[:2])
    corners = np.array([flow[:-1, :-1], flow[1:, :-1], flow[1:, 1:], flow[:-1, 1:]])
    turns = abs(np.angle(corners * np.roll(corners, 1, axis=0).conj()).sum(axis=0)) > np.pi
    still = turns | (abs(corners[0]) < 0.02 * np.median(np.linalg.norm(velocities, axis=1)))
    places = grid[:-1, :-1][still]
    return next(iter(places[_inside_hull(points, places)]), None)


class UnitVelocityField(BaseEstimator):
    """Two independent measurements m with J_m P = 1 at the samples, so that P = J_m^-1 1 everywhere.

    They exist only where the flow has no equilibrium and no closed orbit, and other input is refused.
    After `fit`, `error_` is the mean relative error of the field at the samples.
    """

    def __init__(self, steps: int = 800, device: str = "cpu", random_state: int | None = None) -> None:
        self.steps = steps
        self.device = device
        self.random_state = random_state

    def fit(self, X: Any, velocities: Any) -> "UnitVelocityField":
        points, velocities = as_points(X), as_points(velocities)
        if points.shape != velocities.shape or points.shape[1] != 2 or len(points) < FEWEST_SAMPLES:
            raise InputError(f"X and velocities must both be (n, 2), with n at least {FEWEST_SAMPLES}")
        refuse_rows(
            ~velocities.any(axis=1),
            "velocities",
            "is zero: no unit-velocity measurement exists at an equilibrium",
        )
        centre = points.mean(axis=0)
        size = float((points - centre).std()) or 1.0
        x = (points - centre) / size
        rng, where = np.random.default_rng(self.random_state), as_device(self.device)
        fillers = rng.uniform(x.min(axis=0), x.max(axis=0), (FILLERS, 2))
        fillers = fillers[_inside_hull(x, fillers)]
        if (place := _find_equilibrium(x, velocities)) is not None:
            near = ", ".join(f"{value:.3g}" for value in centre + size * place)
            raise InputError(f"the field has an equilibrium near ({near}), where no unit-velocity measurement exists")

        speed = float(np.median(np.linalg.norm(velocities, axis=1)))
        inputs, flow = (
            torch.tensor(each, dtype=torch.float32, device=where)
            for each in (np.vstack([x, fillers]), velocities / speed)
        )
        network, steps = Network(2, WIDTH, 2, rng).to(where), as_count(self.steps, "steps")
        # Gradients 45 degrees to either side of the flow satisfy Eq. 10 and are independent: a sound start.
        sides = (
            torch.tensor([[1.0], [-1.0]], device=where) * (flow.flip(1) * torch.tensor([-1, 1], device=where))[:, None]
        )
        start = (flow[:, None] + sides) / flow.square().sum(dim=1)[:, None, None]

        def loss(step: int) -> torch.Tensor:
            jacobian = network(inputs)[1]
            if step < steps // 10:
                return (jacobian[: len(x)] - start).square().mean()
            misfit = (jacobian[: len(x)] @ flow[:, :, None] - 1).square().mean()
            # The misfit counts against its own size, so noisy samples get a smoother field.
            penalty = SIZE_WEIGHT / len(x) * sum(layer[:, :-1].square().sum() for layer in network.layers)
            return misfit / misfit.detach() + penalty + BARRIER_WEIGHT * barrier(jacobian @ jacobian.mT)

        train(network.layers, loss, steps, RATE, "field")
        self.centre_, self.size_, self.speed_ = centre, size, speed
        self.network_ = network.cpu().double().requires_grad_(False)
        misses = np.linalg.norm(self.predict(points) - velocities, axis=1) / np.linalg.norm(velocities, axis=1)
        self.error_ = float(misses.mean())
        if not self.error_ <= WORST_ERROR:
            del self.network_
            raise InputError(f"no unit-velocity measurements fit (error {self.error_:.0%}); is there a closed orbit?")
        return self

    def _evaluate(self, X: Any) -> list[np.ndarray]:
        check_is_fitted(self, "network_")
        points = as_points(X)
        if points.shape[1] != 2:
            raise InputError(f"X must have 2 columns, not {points.shape[1]}")
        return [part.numpy() for part in self.network_(torch.tensor((points - self.centre_) / self.size_))]

    def transform(self, X: Any) -> np.ndarray:
        """The two measurements. Each grows by 1 in a unit of time along the flow."""
        return self._evaluate(X)[0] * self.size_ / self.speed_

    def predict(self, X: Any) -> np.ndarray:
        """The field (Eq. 11)."""
        return self.speed_ * np.linalg.inv(self._evaluate(X)[1]).sum(axis=2)
