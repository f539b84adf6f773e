"""Random maps that bend a cloud and keep its dimension.

Each takes points of unit variance and `pace`, the frequency at which it may turn. A pace tied to the
spacing of the points leaves the manifold resolved, so that its dimension can still be told.
"""

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from dimscope.estimate.training.draws import log_uniform, log_whole

MOST_COLUMNS = 240


def _count(rng: Generator, x: np.ndarray, least: float, most: float) -> int:
    return int(np.clip(round(x.shape[1] * log_uniform(rng, least, most)), 1, MOST_COLUMNS))


def _mix(rng: Generator, x: np.ndarray, count: int) -> np.ndarray:
    """Unit-variance combinations of all the columns, or of a few each."""
    weights = rng.standard_normal((x.shape[1], count))
    if rng.random() < 0.5:
        priority = rng.random(weights.shape)
        priority[np.arange(count) % len(priority), np.arange(count)] = -1  # so that every column is used in turn
        chosen = priority.argsort(axis=0).argsort(axis=0) < rng.integers(1, 4)
        weights = np.sign(weights) * (0.5 + abs(weights)) * chosen
    return x @ (weights / np.linalg.norm(weights, axis=0))


def _sine(rng: Generator, phases: np.ndarray) -> np.ndarray:
    return np.sin(phases + rng.uniform(0, 2 * np.pi, phases.shape[1]))


def ripples(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    """The graph of a few or many waves."""
    waves = _sine(rng, pace * _mix(rng, x, _count(rng, x, 0.1, 5)))
    return np.hstack([x, log_uniform(rng, 0.3, 4) / pace * waves])


def waves(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    """Random Fourier features alone."""
    return _sine(rng, pace * _mix(rng, x, max(_count(rng, x, 2, 12) + 2, 2 * x.shape[1])))


def layer(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    """A layer of a random neural network."""
    count = max(_count(rng, x, 1.5, 12) + 1, 2 * x.shape[1])
    inner = min(pace, 2.5) * (_mix(rng, x, count) + rng.uniform(0, 1) * rng.standard_normal(count))
    return np.tanh(inner) if rng.random() < 0.5 else inner + np.sqrt(inner**2 + rng.uniform(0, 1))


def modulation(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    """Products of one combination with a wave in another, beside the points or in their place."""
    count = max(_count(rng, x, 1, 4), x.shape[1])
    heights = _mix(rng, x, count) + rng.uniform(0, 2.5)
    phases = min(pace, 3) * _mix(rng, x, count)[:, rng.permutation(count)]
    return np.hstack([heights * _sine(rng, phases), heights * _sine(rng, phases) if rng.random() < 0.5 else x])


def polynomial(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    count = _count(rng, x, 0.2, 4)
    terms = _mix(rng, x, count) + rng.uniform(0, 1.5)
    degree = rng.integers(1, 3)
    terms *= terms**degree if rng.random() < 0.5 else _mix(rng, x, count)[:, rng.permutation(count)] ** degree
    return np.hstack([x, min(pace, 2) * terms / (terms.std() + 1e-9)])


def coils(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    """Some coordinates wind up into helices or spirals."""
    count = int(rng.integers(1, x.shape[1] + 1))
    wound = x[:, :count]
    radii = np.exp(rng.uniform(0, 0.4) * _mix(rng, x, count)[:, ::-1].clip(-3, 3)) / pace
    rise = log_uniform(rng, 0.1, 1) * wound
    return np.hstack([radii * np.cos(pace * wound), radii * np.sin(pace * wound), rise, x[:, count:]])


def roll(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    """One coordinate winds up into a flat spiral, which takes one more column."""
    radii = (x[:, 0] - x[:, 0].min()) * rng.uniform(0.2, 0.6) + rng.uniform(0.3, 1)
    return np.column_stack([radii * np.cos(pace * x[:, 0]), radii * np.sin(pace * x[:, 0]), x[:, 1:]])


def wave(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    """The graph of a single wave."""
    return np.hstack([x, rng.uniform(0.4, 1.5) * _sine(rng, pace * _mix(rng, x, 1))])


def curves(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    """Each coordinate runs along a curve of its own, or all along the same one."""
    shape = (int(rng.integers(2, 5)), 1, x.shape[1] if rng.random() < 0.5 else 1)
    phases = pace * rng.uniform(0.4, 1.4, shape) * x + rng.uniform(0, 2 * np.pi, shape)
    return np.hstack(np.sin(phases + rng.random() * np.sin(2 * phases)) * rng.uniform(0.3, 1, shape))


def rotors(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    """Complex amplitudes: each coordinate sets a phase, and a random combination its strength."""
    strengths = np.logaddexp(0, 3 * (_mix(rng, x, x.shape[1]) + rng.uniform(0.8, 3)))
    return np.hstack([strengths * np.cos(pace * x), strengths * np.sin(pace * x)])


def twist(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    """A plane turns as another coordinate grows."""
    x = np.pad(x, ((0, 0), (0, max(1, 3 - x.shape[1]))))
    turned = (x[:, 1] + rng.uniform(0, 2) + 1j * x[:, -1]) * np.exp(1j * pace / 2 * x[:, 0])
    x[:, 1], x[:, -1] = turned.real, turned.imag
    return x


def sensors(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    """Many detectors that each respond within a soft or sharp-edged range, as pixels do."""
    spots = 1.3 * x[rng.integers(len(x), size=log_whole(rng, 60, 400))]
    gaps = cdist(x, spots + 0.3 * rng.standard_normal(spots.shape))
    reach = np.quantile(gaps[:50], rng.uniform(0.1, 0.5))
    return np.tanh(max(3 * pace, 1) * (reach - gaps))


def fields(rng: Generator, x: np.ndarray, pace: float) -> np.ndarray:
    """Cells that each fire most near a place of their own."""
    places = x[rng.integers(len(x), size=max(log_whole(rng, 12, 300), 8 * x.shape[1]))]
    squares = cdist(x, places + 0.2 * rng.standard_normal(places.shape), "sqeuclidean") / x.shape[1]
    sharpness = np.clip(pace, 0.5, 3) * np.exp(rng.uniform(0, 0.4) * rng.standard_normal(len(places)))
    return np.exp(-sharpness * squares) * np.exp(rng.uniform(0, 0.7) * rng.standard_normal(len(places)))


BENDS = {ripples: 4, waves: 3, layer: 3, modulation: 3, polynomial: 3, coils: 3, twist: 1, sensors: 5}
