"""The simulated clouds of known dimension that the estimate is calibrated on."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from dimscope.estimate.training import bends, latents
from dimscope.estimate.training.bends import BENDS, sensors
from dimscope.estimate.training.latents import Generator, log_uniform
from dimscope.estimate.training.sprites import sprites

HIGHEST_DIMENSION = 110
FEWEST_POINTS, MOST_POINTS = 80, 20_000
MOST_CELLS = 600_000


def _pick(rng: Generator, choices: dict[Any, float] | dict[Any, int]) -> Any:
    weights = np.array(list(choices.values()))
    return list(choices)[rng.choice(len(weights), p=weights / weights.sum())]


def _spacing(points: np.ndarray, rank: int) -> float:
    return float(np.median(np.partition(cdist(points[:12], points), rank)[:, rank]))


def _standard(points: np.ndarray) -> np.ndarray:
    points = points - points.mean(axis=0)
    return points / points.std()


def _stretched(rng: Generator, points: np.ndarray, least: float = 1.2, most: float = 15) -> np.ndarray:
    width, contrast = points.shape[1], log_uniform(rng, least, most)
    places = (rng.random(width), np.linspace(0, 1, width), np.log1p(np.arange(width)) / np.log(width + 0.1))
    return points * contrast ** -np.array(places)[rng.integers(3), rng.permutation(width)]


def cloud(rng: Generator) -> tuple[np.ndarray, str, float]:
    """Points, their metric and their dimension."""
    d = round(log_uniform(rng, 0.8, HIGHEST_DIMENSION if rng.random() < 0.55 else 30))
    n = round(log_uniform(rng, *((FEWEST_POINTS, MOST_POINTS) if rng.random() < 0.5 else (400, 4000))))
    if d <= 4 and rng.random() < 0.06:
        points, truth = latents.dust(rng, n, d)
        return points, "euclidean", truth
    points = _standard(_pick(rng, latents.LAWS)(rng, n, d))
    if rng.random() < 0.35:
        points = _stretched(rng, points)
    for _ in range(_pick(rng, {0: 3, 1: 5.5, 2: 1.5})):
        points = _standard(points)
        bend = _pick(rng, BENDS | ({sensors: 0} if points.shape[1] > 10 else {}))
        if points.size <= MOST_CELLS and points.shape[1] <= 120:
            # The turn that one step to the nearest neighbour makes, along one direction.
            turn = log_uniform(rng, 0.03, 0.3) if rng.random() < 0.35 else rng.uniform(0.2, 1.5)
            step = _spacing(points, 1) / np.sqrt(points.shape[1]) + 1e-6
            points = bend(rng, points, min(turn / step / (1 + 2 / d**2), log_uniform(rng, 1.5, 40)))
    if rng.random() < 0.15:
        points = points @ rng.standard_normal((points.shape[1], round(points.shape[1] * log_uniform(rng, 1.3, 4)) + 1))
    metric = (
        _pick(rng, {"euclidean": 92, "cityblock": 6, "chebyshev": 2}) if points.size < MOST_CELLS / 4 else "euclidean"
    )
    if rng.random() < 0.4:
        size = (
            _spacing(points, 1) * rng.uniform(0.01, 0.6)
            if rng.random() < 0.7
            else _spacing(points, 40) * log_uniform(rng, 0.02, 0.6)
        )
        extra = 0 if rng.random() < 0.5 else round(log_uniform(rng, 1, 100))
        points = np.pad(points, ((0, 0), (0, extra)))
        points += size / np.sqrt(points.shape[1]) * rng.standard_normal(points.shape)
    return points, metric, d


def _faintly_noisy(rng: Generator, points: np.ndarray) -> np.ndarray:
    size = _spacing(points, 1) * rng.uniform(0, 0.5) * (rng.random() < 0.3)
    return points + size / np.sqrt(points.shape[1]) * rng.standard_normal(points.shape)


def image_cloud(rng: Generator) -> tuple[np.ndarray, str, float]:
    d = _pick(rng, {1: 1, 2: 3, 3: 4, 4: 3, 5: 2, 6: 1})
    return (
        _faintly_noisy(rng, sprites(rng, round(log_uniform(rng, max(FEWEST_POINTS, 50 * d), 4000)), d)),
        "euclidean",
        d,
    )


def rough_cloud(rng: Generator) -> tuple[np.ndarray, str, float]:
    """Strongly curved or very uneven, where plain estimates go most wrong."""
    d, n = round(log_uniform(rng, 1.5, 32)), round(log_uniform(rng, 300, 6000))
    laws = {
        latents.box: 8,
        latents.lopsided: 5,
        latents.gaussian: 2,
        latents.beta: 2,
        latents.heavy_tailed: 2,
        latents.shell: 2,
    }
    points = _standard(_pick(rng, laws)(rng, n, d))
    bend = _pick(
        rng,
        {
            bends.curves: 5,
            bends.rotors: 4,
            bends.modulation: 2,
            bends.coils: 2,
            bends.waves: 1,
            bends.polynomial: 2,
            None: 3,
        },
    )
    if bend:
        pace = rng.uniform(0.3, 1.4) * np.sqrt(d) / _spacing(points, 1) / (1 + 2 / d**2)
        points = bend(rng, points, min(pace, log_uniform(rng, 1.2, 12)))
    return _faintly_noisy(rng, points), "euclidean", d


def thin_cloud(rng: Generator) -> tuple[np.ndarray, str, float]:
    """Far longer in some directions than in others, perhaps gently bent, with any noise under the thinnest."""
    d, n = round(log_uniform(rng, 1.6, 60)), round(log_uniform(rng, 150, 8000))
    points = _standard(
        _stretched(
            rng, _pick(rng, {latents.box: 4, latents.gaussian: 4, latents.ball: 1, latents.shell: 1})(rng, n, d), 5, 150
        )
    )
    thinnest = points.std(axis=0).min()
    if bend := _pick(rng, {None: 4, bends.waves: 2, bends.layer: 2, bends.ripples: 1, bends.polynomial: 1}):
        points = _standard(bend(rng, points, log_uniform(rng, 0.1, 1)))
    if rng.random() < 0.35:
        size = min(_spacing(points, 1) * rng.uniform(0, 0.5), thinnest * np.sqrt(points.shape[1]) / 2)
        points = np.pad(points, ((0, 0), (0, int(rng.integers(2 * d)))))
        points += size / np.sqrt(points.shape[1]) * rng.standard_normal(points.shape)
    return points, "euclidean", d
