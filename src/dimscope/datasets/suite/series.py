"""Rows that follow each other in time."""

import numpy as np
from numpy.random import Generator
from scipy.integrate import odeint
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter


def autoregressive(rng: Generator, n: int, d: int, memory: float) -> np.ndarray:
    """Independent AR(1) series of unit variance."""
    settling = round(10 / (1 - memory))
    shocks = np.sqrt(1 - memory**2) * rng.standard_normal((settling + n, d))
    return lfilter([1], [1, -memory], shocks, axis=0)[settling:]


def smooth_track(rng: Generator, n: int, d: int, width: float) -> np.ndarray:
    track = gaussian_filter1d(rng.standard_normal((n, d)), width, axis=0, mode="wrap")
    return track / track.std()


def lorenz(rng: Generator, n: int, step: float) -> np.ndarray:
    """Its attractor has dimension 2.06."""

    def velocity(state: np.ndarray, _: float) -> list[float]:
        x, y, z = state
        return [10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z]

    times = np.append(0, 20 + step * np.arange(n))
    return odeint(velocity, rng.normal(5, 1, 3), times, mxstep=10**5)[1:]


def oscillators(rng: Generator, n: int, d: int, step: float) -> np.ndarray:
    """Incommensurate frequencies, whose orbit fills a torus."""
    phases = step * np.arange(n)[:, None] * np.sqrt([1, 2, 3, 5])[:d] + rng.uniform(0, 6, d)
    return np.hstack([np.cos(phases), np.sin(phases)])


def helix(rng: Generator, n: int, turns: int) -> np.ndarray:
    angles = np.sort(rng.uniform(0, 2 * np.pi * turns, n))
    return np.column_stack([np.cos(angles), np.sin(angles), 0.1 * angles])


def spiral(rng: Generator, n: int, turns: int) -> np.ndarray:
    angles = np.sort(rng.uniform(np.pi, 2 * np.pi * turns, n))
    return np.column_stack([angles * np.cos(angles), angles * np.sin(angles), np.sqrt(angles)])
