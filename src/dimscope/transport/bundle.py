"""Curves and tangent bundles of signals or images ("Measuring the Data", steps 1 and 2)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from dimscope.checks import InputError, as_count, as_numbers
from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.neighbours import nearest
from dimscope.transport import line, plane
from dimscope.transport.masses import as_signals, cleaned

# Signals closer than this, in cells, are copies of each other.
SAME = 1e-6


@dataclass(frozen=True)
class TangentBundle:
    """tangents[i, j] is the velocity at signal i of the curve to signal neighbours[i, j]."""

    neighbours: np.ndarray
    distances: np.ndarray
    tangents: np.ndarray

    @property
    def singular_values(self) -> np.ndarray:
        return spectra(self.tangents.reshape(*self.neighbours.shape, -1))


def spectra(vectors: np.ndarray) -> np.ndarray:
    """The singular values of each stack of vectors, once all have unit length."""
    lengths = np.linalg.norm(vectors, axis=2, keepdims=True)
    return np.linalg.svd(vectors / np.where(lengths > 0, lengths, 1), compute_uv=False)


def masses_of(signals: np.ndarray) -> np.ndarray:
    return cleaned(signals) if signals.ndim == 2 else plane.positive(cleaned(signals))


def embedder(masses: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """A map to coordinates, in cells, in which a difference is a tangent and its length is W2."""
    return (lambda some: line.embed(line.scores(some))) if masses.ndim == 2 else plane.Reference(masses).embed


def tangent_bundle(F: Any, n_neighbors: int = 6) -> TangentBundle:
    """The tangents at each signal or image towards its nearest in transport distance (Eq. 19)."""
    masses = masses_of(as_signals(F, as_count(n_neighbors, "n_neighbors") + 1))
    if masses.ndim == 2:
        scores = line.scores(masses)
        distances, neighbours = nearest(EuclideanSpace(line.embed(scores)), n_neighbors, beyond=SAME)
        return TangentBundle(neighbours, distances, line.tangents(masses, scores, neighbours))
    distances, neighbours = nearest(EuclideanSpace(embedder(masses)(masses)), n_neighbors, beyond=SAME)
    return TangentBundle(neighbours, distances, plane.tangents(masses, neighbours))


def wasserstein(f: Any, g: Any) -> float:
    """The distance W2 between two signals or two images, in cells."""
    masses = masses_of(as_signals([f, g]))
    return (line if masses.ndim == 2 else plane).distance(*masses)


def transport_curve(f: Any, g: Any, times: Any) -> np.ndarray:
    """McCann's interpolation from f (time 0) to g (time 1), in place of Eq. 17."""
    masses, times = masses_of(as_signals([f, g])), np.atleast_1d(as_numbers(times, "times"))
    if times.ndim != 1 or not np.all((times >= 0) & (times <= 1)):
        raise InputError("times must be a list of numbers from 0 to 1")
    return (line if masses.ndim == 2 else plane).curve(masses[0], masses[1], times)
