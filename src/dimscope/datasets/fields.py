"""Planar vector fields, each with a box that holds no equilibrium."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Box(NamedTuple):
    lower: tuple[float, float]
    upper: tuple[float, float]


class Field(NamedTuple):
    velocity: Callable[[np.ndarray], np.ndarray]
    box: Box


def linear(x: np.ndarray) -> np.ndarray:
    """A stable spiral."""
    return x @ np.array([[-1.0, -2.0], [2.0, -1.0]]).T


def limit_cycle(x: np.ndarray) -> np.ndarray:
    """Every orbit winds onto the unit circle."""
    rotation = np.column_stack([-x[:, 1], x[:, 0]])
    squared_radius = (x**2).sum(axis=1, keepdims=True)
    return rotation + x * (1 - squared_radius)


def pendulum(x: np.ndarray) -> np.ndarray:
    angle, angular_velocity = x.T
    return np.column_stack([angular_velocity, -np.sin(angle)])


FIELDS = {
    "linear": Field(linear, Box((1.0, 0.5), (3.0, 2.5))),
    "limit-cycle": Field(limit_cycle, Box((0.3, 0.3), (1.3, 1.3))),
    "pendulum": Field(pendulum, Box((-2.0, 1.0), (2.0, 2.5))),
}


def noisy_samples(rng: np.random.Generator, name: str, rows: int, noise: float) -> tuple[np.ndarray, np.ndarray]:
    """Points and velocities. The root mean square of the noise is `noise` times the local speed."""
    field = FIELDS[name]
    points = rng.uniform(field.box.lower, field.box.upper, (rows, 2))
    velocities = field.velocity(points)
    speeds = np.linalg.norm(velocities, axis=1, keepdims=True)
    return points, velocities + noise * speeds * rng.standard_normal((rows, 2)) / np.sqrt(2)
