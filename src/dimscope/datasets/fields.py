"""Planar vector fields, each with a box (lower and upper corner) that holds no equilibrium."""

import numpy as np


def linear(x: np.ndarray) -> np.ndarray:
    """A stable spiral."""
    return x @ np.array([[-1.0, -2.0], [2.0, -1.0]]).T


def limit_cycle(x: np.ndarray) -> np.ndarray:
    """Every orbit winds onto the unit circle."""
    return x[:, ::-1] * [-1, 1] + x * (1 - (x**2).sum(axis=1, keepdims=True))


def pendulum(x: np.ndarray) -> np.ndarray:
    return np.column_stack([x[:, 1], -np.sin(x[:, 0])])


FIELDS = {
    "linear": (linear, ((1.0, 0.5), (3.0, 2.5))),
    "limit-cycle": (limit_cycle, ((0.3, 0.3), (1.3, 1.3))),
    "pendulum": (pendulum, ((-2.0, 1.0), (2.0, 2.5))),
}


def noisy_samples(rng: np.random.Generator, name: str, rows: int, noise: float) -> tuple[np.ndarray, np.ndarray]:
    """Points and velocities. The root mean square of the noise is `noise` times the local speed."""
    field, box = FIELDS[name]
    points = rng.uniform(*box, (rows, 2))
    velocities = field(points)
    speeds = np.linalg.norm(velocities, axis=1, keepdims=True)
    return points, velocities + noise * speeds * rng.standard_normal((rows, 2)) / np.sqrt(2)
