"""Move the rows' places to where a smooth surface through the rows is likeliest.

This is the latent variable model of a Gaussian process (Lawrence, 2005). With K the covariance of the spline at n
places and Y their rows, it minimises log det K + n log trace(Y' K^-1 Y).
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from dimscope.koopman.spline import Layout
from dimscope.parallel import serial_blas

TUNING_STEPS = 12
LOG_SLOPE_BOUNDS = (-7.0, 7.0)
LOG_NOISE_BOUNDS = (-16.0, 5.0)
LOG_STRETCH_BOUNDS = (-3.0, 3.0)


@dataclass(frozen=True)
class Misfit:
    """The loss for each row, and its derivatives."""

    value: float
    by_places: np.ndarray
    by_log_slope: float
    by_log_noise: float


@contextmanager
def repeatable() -> Iterator[None]:
    """Relaxing magnifies rounding errors into another chart, and those depend on how many threads share a sum."""
    torch_threads = torch.get_num_threads()
    with serial_blas, threadpool_limits(1, user_api="blas"):  # SciPy has a BLAS of its own
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(torch_threads)


def _misfit(layout: Layout, rows: torch.Tensor) -> Misfit:
    n = len(rows)
    places = torch.as_tensor(layout.places, device=rows.device)
    bumps = torch.cdist(places, places).square_().add_(1).reciprocal_()
    affine = torch.column_stack([places, torch.ones_like(places[:, 0])])
    covariance = torch.addmm(bumps, affine, affine.T, alpha=layout.slope_variance)
    covariance.diagonal().add_(layout.noise_variance)
    factor = torch.linalg.cholesky(covariance)
    inverse = torch.cholesky_inverse(factor)
    weights = inverse @ rows
    energy = float((weights * rows).sum())

    by_covariance = inverse.addmm_(weights, weights.T, beta=1 / n, alpha=-1 / energy)
    by_affine = 2 * layout.slope_variance * by_covariance @ affine
    pulls = bumps.square_().mul_(by_covariance)
    by_places = 4 * (pulls @ places - pulls.sum(dim=1, keepdim=True) * places) + by_affine[:, :-1]
    return Misfit(
        value=float(2 * factor.diagonal().log().mean()) + np.log(energy),
        by_places=by_places.cpu().numpy(),
        by_log_slope=float((by_affine * affine).sum()) / 2,
        by_log_noise=layout.noise_variance * float(by_covariance.trace()),
    )


def relax(layout: Layout, points: np.ndarray, steps: int, device: torch.device, move_places: bool = True) -> Layout:
    """Improve the stiffness, the stretch of each axis and, if `move_places`, each place."""
    n, d = layout.places.shape
    rows = torch.as_tensor(points - points.mean(axis=0), device=device)
    # In these units a step in any of the variables changes the loss about equally.
    stride = np.sqrt(n) * 0.1 if move_places else 0.0

    def layout_at(variables: np.ndarray) -> Layout:
        log_slope, log_noise, log_stretch, shifts = np.split(variables, [1, 2, 2 + d])
        places = (layout.places + stride * shifts.reshape(n, d)) * np.exp(log_stretch)
        return Layout(places, float(np.exp(log_slope[0])), float(np.exp(log_noise[0])))

    def loss_and_gradient(variables: np.ndarray) -> tuple[float, np.ndarray]:
        trial = layout_at(variables)
        misfit = _misfit(trial, rows)
        by_log_stretch = (misfit.by_places * trial.places).sum(axis=0)
        by_shifts = stride * misfit.by_places * np.exp(variables[2 : 2 + d])
        return misfit.value, np.hstack([misfit.by_log_slope, misfit.by_log_noise, by_log_stretch, by_shifts.ravel()])

    start = np.hstack([np.log(layout.slope_variance), np.log(layout.noise_variance), np.zeros(d + n * d)])
    bounds = [LOG_SLOPE_BOUNDS, LOG_NOISE_BOUNDS, *[LOG_STRETCH_BOUNDS] * d, *[(-10.0, 10.0)] * (n * d)]
    options = {"maxfun": steps, "maxiter": steps, "maxls": 8}
    return layout_at(minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x)


def first_layout(coordinates: np.ndarray, points: np.ndarray, device: torch.device) -> Layout:
    """Places at these rough coordinates of the points, with the stiffness that suits them."""
    radius = np.sqrt(coordinates.var(axis=0).sum())
    guess = Layout(coordinates / radius, slope_variance=1.0, noise_variance=0.01)
    return relax(guess, points, TUNING_STEPS, device, move_places=False)
