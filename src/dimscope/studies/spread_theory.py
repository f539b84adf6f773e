"""Dunne's synthetic figures, and his results on spaces with a known spread."""

import numpy as np
import pandas as pd
from scipy.special import ndtri
from scipy.stats import qmc

from dimscope.geometry.smoothing import knn_smooth
from dimscope.spread import exact
from dimscope.spread.profile import SpreadProfile, spread_profile
from dimscope.studies.claims import SPREAD, Claim, Topic, at_most, synthetic
from dimscope.studies.tables import labelled

POINTS = 2048
# Finite subsets converge at each fixed t, not uniformly (Remark 3.5), so the checks stop where exp(-t d)
# still spans many points. The tolerances are 1% of a dimension for limits and the kernel's for identities.
SCALES = np.geomspace(0.1, 20, 40)
SPHERE_SCALES = np.geomspace(0.1, 2, 20)
LIMIT_TOLERANCE = 0.01
IDENTITY_TOLERANCE = 1e-6


def circle_profile(n: int, scales: np.ndarray) -> SpreadProfile:
    """Evenly spaced points under arc length."""
    steps = np.abs(np.subtract.outer(np.arange(n), np.arange(n)))
    arcs = 2 * np.pi / n * np.minimum(steps, n - steps)
    return spread_profile(arcs, scales, "precomputed")


def _sphere_profile(dimension: int, scales: np.ndarray, seed: int) -> SpreadProfile:
    """Quasi-random points under arc length. They cover the sphere more evenly than random ones."""
    points = ndtri(qmc.Sobol(dimension + 1, seed=seed).random(POINTS))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    arcs = np.arccos(np.clip(points @ points.T, -1, 1))
    return spread_profile(arcs, scales, "precomputed")


def _circle_curve(n: int | None, t: np.ndarray, spread: np.ndarray, growth: np.ndarray) -> pd.DataFrame:
    log_ratio = np.log(spread) / np.log(t)
    return labelled(synthetic("circle"), n_points=n, scale=t, spread=spread, G=growth, F=log_ratio)


def circle_table(sizes: list[int]) -> pd.DataFrame:
    """Figure 1. The exact curve has no number of points."""
    t = np.geomspace(0.02, 4 * max(sizes), 300)
    spread, growth = exact.sphere(t, 1)
    curves = [_circle_curve(None, t, spread, growth)]
    for n in sizes:
        profile = circle_profile(n, t)
        curves.append(_circle_curve(n, t, profile.spread, profile.dimension))
    return pd.concat(curves)


def smoothing_table(seed: int, rows: int, noise: float, smoothing: float) -> pd.DataFrame:
    """Figure 2: points scattered normally about a line, before and after smoothing."""
    rng = np.random.default_rng(seed)
    along = rng.uniform(-1, 1, rows)
    across = rng.normal(0, noise, rows)
    raw = np.column_stack([along, across]) @ np.array([[2, 1], [-1, 2]]) / np.sqrt(5)  # turned to a slope of 1/2
    variants = {"raw": raw, "smoothed": knn_smooth(raw, smoothing)}
    return pd.concat(
        labelled(synthetic("noisy-line"), variant=variant, x=points[:, 0], y=points[:, 1])
        for variant, points in variants.items()
    )


def _error_claim(text: str, space: str, errors: np.ndarray, limit: float = LIMIT_TOLERANCE) -> Claim:
    topic = Topic(SPREAD, "spread/figure1" if space == "circle" else "")
    return at_most(topic, text, synthetic(space), np.abs(errors).max(), limit)


def _circle_claims() -> list[Claim]:
    profile = circle_profile(POINTS, SCALES)
    spread, growth = exact.sphere(SCALES, 1)
    log_ratio_errors = profile.log_ratio - np.log(spread) / np.log(SCALES)
    return [
        _error_claim("Eq. 15: largest error in G for t up to 20", "circle", profile.dimension - growth),
        _error_claim("Eq. 15: largest error in F for t from 1.5 to 20", "circle", log_ratio_errors[SCALES > 1.5]),
    ]


def _interval_claim() -> Claim:
    profile = spread_profile((np.arange(POINTS) + 0.5) / POINTS, SCALES)
    spread, _ = exact.interval(SCALES)
    text = "Lemma 2.14: largest relative error in the spread for t up to 20"
    return _error_claim(text, "interval", profile.spread / spread - 1)


def _sphere_claim(dimension: int, seed: int) -> Claim:
    profile = _sphere_profile(dimension, SPHERE_SCALES, seed)
    spread, _ = exact.sphere(SPHERE_SCALES, dimension)
    text = "Theorem 4.1: largest relative error in the spread for t up to 2"
    return _error_claim(text, f"sphere-{dimension}", profile.spread / spread - 1)


def _growth(points: np.ndarray, scales: np.ndarray, metric: str = "euclidean") -> np.ndarray:
    return spread_profile(points, scales, metric).dimension


def _identity_claims(seed: int) -> list[Claim]:
    rng = np.random.default_rng(seed)
    first = rng.normal(size=(40, 2))
    second = rng.uniform(size=(30, 1))
    product = np.hstack([np.repeat(first, len(second), axis=0), np.tile(second, (len(first), 1))])

    # Under the city-block metric, a distance in the product is the sum of those in its factors.
    of_factors = _growth(first, SCALES, "cityblock") + _growth(second, SCALES, "cityblock")
    gap = _growth(product, SCALES, "cityblock") - of_factors
    text = "Lemma 2.16: largest gap between G of a product and the sum for its factors"
    additive = _error_claim(text, "product", gap, IDENTITY_TOLERANCE)

    change = _growth(255 * product, SCALES / 255) - _growth(product, SCALES)
    text = "Remark 4.4: largest change in G when distances and 1/t grow 255-fold"
    invariant = _error_claim(text, "product", change, IDENTITY_TOLERANCE)
    return [additive, invariant]


def theory_claims(seed: int) -> list[Claim]:
    spheres = [_sphere_claim(dimension, seed) for dimension in (2, 3, 4)]
    return [*_circle_claims(), _interval_claim(), *spheres, *_identity_claims(seed)]
