"""Views of a family of signals as a cloud of points, in which a length is a number of cells."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dimscope.transport import parts
from dimscope.transport.bundle import embedder, masses_of
from dimscope.transport.masses import change_per_cell, renoised

KEPT_COLUMNS = 40


@dataclass(frozen=True)
class Coordinates:
    points: np.ndarray  # along the principal axes
    noise: np.ndarray  # how far the signals' own noise would move them


def _leading_axes(centred: np.ndarray) -> np.ndarray:
    sample = centred[:: 1 + len(centred) // 1000]
    return np.linalg.svd(sample, full_matrices=False).Vh[:KEPT_COLUMNS].T


def _embedded(signals: np.ndarray, embed: Callable[[np.ndarray], np.ndarray]) -> Coordinates:
    points = embed(masses_of(signals))
    noisy = renoised(signals, np.random.default_rng(0))
    noiseless = np.allclose(noisy, signals, rtol=0, atol=1e-12)
    noise = np.zeros_like(points) if noiseless else embed(masses_of(noisy)) - points
    points -= points.mean(axis=0)
    axes = _leading_axes(points)
    return Coordinates(points @ axes, noise @ axes)


def transport_coordinates(signals: np.ndarray) -> Coordinates:
    """Their distances are W2."""
    return _embedded(signals, embedder(masses_of(signals)))


def bump_coordinates(signals: np.ndarray, n_parts: int) -> Coordinates:
    """Each of the signals' separate bumps has its own weight, and is transported on its own."""
    return _embedded(signals, parts.embedder(masses_of(signals), n_parts))


def fixed_coordinates(signals: np.ndarray) -> Coordinates:
    """The signals as they are, in which view mixtures of fixed shapes are flat."""
    flat = signals.reshape(len(signals), -1)
    noise = renoised(signals, np.random.default_rng(0)).reshape(flat.shape) - flat
    centred = flat - flat.mean(axis=0)
    unit = change_per_cell(signals)
    # Most of the points' axes follow their own noise, so the new noise gets axes of its own too.
    return Coordinates(centred @ _leading_axes(centred) / unit, noise @ _leading_axes(noise) / unit)
