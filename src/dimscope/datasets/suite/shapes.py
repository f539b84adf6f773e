"""Noise-free signals. Each takes a generator and a number of rows."""

import numpy as np
from numpy.random import Generator

TURN = 2 * np.pi


def rotated(rng: Generator, points: np.ndarray, columns: int) -> np.ndarray:
    """The same shape, turned at random in more columns."""
    frame = np.linalg.qr(rng.standard_normal((columns, points.shape[1])))[0]
    return points @ frame.T


def gaussian(rng: Generator, n: int, d: int, columns: int) -> np.ndarray:
    return rotated(rng, rng.standard_normal((n, d)), columns)


def cube(rng: Generator, n: int, d: int, columns: int) -> np.ndarray:
    return rotated(rng, rng.random((n, d)), columns)


def sphere(rng: Generator, n: int, d: int, columns: int) -> np.ndarray:
    points = rng.standard_normal((n, d + 1))
    return rotated(rng, points / np.linalg.norm(points, axis=1, keepdims=True), columns)


def torus(rng: Generator, n: int, d: int, columns: int) -> np.ndarray:
    angles = rng.uniform(0, TURN, (n, d))
    return rotated(rng, np.hstack([np.cos(angles), np.sin(angles)]), columns)


def swiss_roll(rng: Generator, n: int, columns: int) -> np.ndarray:
    angle = 1.5 * np.pi * (1 + 2 * rng.random(n))
    sheet = np.column_stack([angle * np.cos(angle), 21 * rng.random(n), angle * np.sin(angle)])
    return np.pad(sheet, ((0, 0), (0, columns - 3)))


def factors(rng: Generator, n: int, d: int, columns: int) -> np.ndarray:
    return rng.standard_normal((n, d)) @ rng.standard_normal((d, columns))


def traits(rng: Generator, n: int, d: int, items: int, correlation: float) -> np.ndarray:
    """Each item measures one of d correlated traits, which have unit variance."""
    shared = np.sqrt(correlation) * rng.standard_normal((n, 1))
    scores = shared + np.sqrt(1 - correlation) * rng.standard_normal((n, d))
    return scores[:, np.arange(items) % d]


def falling_spectrum(rng: Generator, n: int, d: int, columns: int) -> np.ndarray:
    """The variances fall as 1 / rank."""
    return rotated(rng, rng.standard_normal((n, d)) / np.sqrt(np.arange(1, d + 1)), columns)


def deep_network(rng: Generator, inputs: np.ndarray, columns: int) -> np.ndarray:
    """The third layer of an untrained network."""
    for _ in range(3):
        weights = rng.standard_normal((inputs.shape[1], columns)) / np.sqrt(inputs.shape[1])
        inputs = np.tanh(inputs @ weights + 0.3 * rng.standard_normal(columns))
    return inputs


def network_states(rng: Generator, n: int, d: int, columns: int) -> np.ndarray:
    return deep_network(rng, rng.standard_normal((n, d)), columns)


def covariances(rng: Generator, n: int, size: int) -> np.ndarray:
    """Matrix exponentials of symmetric matrices: size (size + 1) / 2 dimensions."""
    matrices = 0.25 * rng.standard_normal((n, size, size))
    values, vectors = np.linalg.eigh(matrices + matrices.mT)
    return (vectors * np.exp(values)[:, None] @ vectors.mT).reshape(n, -1)


def outer_squares(rng: Generator, n: int, d: int) -> np.ndarray:
    vectors = rng.uniform(0.3, 1.3, (n, d))
    return (vectors[:, :, None] * vectors[:, None]).reshape(n, -1)


def chirps(rng: Generator, n: int, length: int) -> np.ndarray:
    """Height, pitch and sweep."""
    time = np.linspace(0, 1, length)
    height, pitch, sweep = rng.uniform([0.5, 10, 0], [1.5, 15, 5], (n, 3)).T[:, :, None]
    return height * np.sin(pitch * time + sweep * time**2)


def moving_peaks(rng: Generator, n: int, peaks: int, length: int) -> np.ndarray:
    """Each peak has its own place and height: two dimensions a peak."""
    places = (np.arange(peaks)[:, None] + rng.uniform(0.35, 0.65, (n, peaks, 1))) / peaks
    heights = rng.uniform(0.4, 1.6, (n, peaks, 1))
    offsets = (np.linspace(0, 1, length) - places) * peaks / 0.12
    return (heights * np.exp(-(offsets**2) / 2)).sum(axis=1)


def mixed_spectra(rng: Generator, n: int, substances: int, length: int) -> np.ndarray:
    """The shares sum to one, which takes away a dimension."""
    offsets = (np.linspace(0, 1, length) - rng.random((substances, 5, 1))) / 0.025
    pure = (rng.uniform(0.3, 1, (substances, 5, 1)) / (1 + offsets**2)).sum(axis=1)
    return rng.dirichlet(np.full(substances, 2), n) @ pure


def spots(rng: Generator, n: int, side: int) -> np.ndarray:
    """Images of a spot that moves in x and y."""
    pixels = np.indices((side, side)).reshape(2, 1, -1) / side
    centres = rng.uniform(0.25, 0.75, (2, n, 1))
    return np.exp(-((pixels - centres) ** 2).sum(axis=0) / (2 * 0.11**2))


def bars(rng: Generator, n: int, side: int) -> np.ndarray:
    """Images of a bar that moves in x and y, and turns."""
    down, across = np.indices((side, side)).reshape(2, -1) / side
    x, y, angle = rng.uniform([0.35, 0.35, 0], [0.65, 0.65, np.pi], (n, 3)).T[:, :, None]
    along = (across - x) * np.cos(angle) + (down - y) * np.sin(angle)
    aside = (down - y) * np.cos(angle) - (across - x) * np.sin(angle)
    return np.exp(-((along / 0.25) ** 2) - (aside / 0.1) ** 2)


def ring_rates(rng: Generator, angles: np.ndarray, cells: int) -> np.ndarray:
    preferred = rng.uniform(0, TURN, cells)
    return 0.3 + rng.uniform(4, 12, cells) * np.exp(2.5 * (np.cos(angles[:, None] - preferred) - 1))


def place_rates(rng: Generator, n: int, d: int, cells: int) -> np.ndarray:
    offsets = rng.random((n, 1, d)) - rng.uniform(-0.1, 1.1, (cells, d))
    return 0.2 + 12 * np.exp(-(offsets**2).sum(axis=2) / (2 * 0.25**2))


def expression_rates(rng: Generator, n: int, d: int, genes: int) -> np.ndarray:
    return np.exp(rng.normal(1, 0.8, genes) + 0.6 * factors(rng, n, d, genes) / np.sqrt(d))
