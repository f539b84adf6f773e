"""Dunne's synthetic figures, and his results on spaces with a known spread."""

import numpy as np
import pandas as pd
from scipy.special import ndtri
from scipy.stats import qmc

from dimscope.geometry.smoothing import knn_smooth
from dimscope.io.store import Record
from dimscope.spread import exact
from dimscope.spread.profile import SpreadProfile, spread_profile
from dimscope.studies.claims import SPREAD, at_most, synthetic

POINTS = 2048
# Finite subsets converge at each fixed t, not uniformly (Remark 3.5), so the checks stop where exp(-t d)
# still spans many points. The tolerances are 1% of a dimension for limits and the kernel's for identities.
LIMIT_TOLERANCE = 0.01
IDENTITY_TOLERANCE = 1e-6


def circle_profile(n: int, scales: np.ndarray) -> SpreadProfile:
    """Evenly spaced points under arc length."""
    steps = np.abs(np.subtract.outer(np.arange(n), np.arange(n)))
    return spread_profile(2 * np.pi / n * np.minimum(steps, n - steps), scales, "precomputed")


def circle_table(sizes: list[int]) -> pd.DataFrame:
    """Figure 1. The exact curve has no number of points."""
    t = np.geomspace(0.02, 4 * max(sizes), 300)
    spread, growth = exact.sphere(t, 1)
    curves = [(None, spread, growth)] + [(n, p.spread, p.dimension) for n in sizes for p in [circle_profile(n, t)]]
    return pd.concat(
        pd.DataFrame(synthetic("circle") | {"n_points": n, "scale": t, "spread": s, "G": g, "F": np.log(s) / np.log(t)})
        for n, s, g in curves
    )


def smoothing_table(seed: int, rows: int, noise: float, smoothing: float) -> pd.DataFrame:
    """Figure 2: points scattered normally about a line, before and after smoothing."""
    rng = np.random.default_rng(seed)
    along, across = rng.uniform(-1, 1, rows), rng.normal(0, noise, rows)
    raw = np.column_stack([along, across]) @ np.array([[2, 1], [-1, 2]]) / np.sqrt(5)
    return pd.concat(
        pd.DataFrame(synthetic("noisy-line") | {"variant": variant, "x": points[:, 0], "y": points[:, 1]})
        for variant, points in (("raw", raw), ("smoothed", knn_smooth(raw, smoothing)))
    )


def _sphere_profile(dimension: int, scales: np.ndarray, seed: int) -> SpreadProfile:
    points = ndtri(qmc.Sobol(dimension + 1, seed=seed).random(POINTS))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    return spread_profile(np.arccos(np.clip(points @ points.T, -1, 1)), scales, "precomputed")


def theory_claims(seed: int) -> list[Record]:
    def gap(text: str, name: str, found: np.ndarray, known: np.ndarray, limit: float) -> Record:
        return at_most(SPREAD, text, synthetic(name), float(np.abs(found - known).max()), limit)

    t = np.geomspace(0.1, 20, 40)
    circle, (spread, growth) = circle_profile(POINTS, t), exact.sphere(t, 1)
    line = spread_profile((np.arange(POINTS) + 0.5) / POINTS, t)
    above = t > 1.5
    claims = [
        gap("Eq. 15: largest error in G for t up to 20", "circle", circle.dimension, growth, LIMIT_TOLERANCE),
        gap(
            "Eq. 15: largest error in F for t from 1.5 to 20",
            "circle",
            circle.log_ratio[above],
            (np.log(spread) / np.log(t))[above],
            LIMIT_TOLERANCE,
        ),
        gap(
            "Lemma 2.14: largest relative error in the spread for t up to 20",
            "interval",
            line.spread / exact.interval(t)[0],
            np.ones(1),
            LIMIT_TOLERANCE,
        ),
    ]
    near = np.geomspace(0.1, 2, 20)
    for dimension in (2, 3, 4):
        ratio = _sphere_profile(dimension, near, seed).spread / exact.sphere(near, dimension)[0]
        text = "Theorem 4.1: largest relative error in the spread for t up to 2"
        claims.append(gap(text, f"sphere-{dimension}", ratio, np.ones(1), LIMIT_TOLERANCE))

    rng = np.random.default_rng(seed)
    left, right = rng.normal(size=(40, 2)), rng.uniform(size=(30, 1))
    product = np.hstack([np.repeat(left, len(right), axis=0), np.tile(right, (len(left), 1))])
    whole, *parts = (spread_profile(space, t, "cityblock").dimension for space in (product, left, right))
    text = "Lemma 2.16: largest gap between G of a product and the sum for its factors"
    claims.append(gap(text, "product", whole, parts[0] + parts[1], IDENTITY_TOLERANCE))
    stretched, plain = spread_profile(255 * product, t / 255), spread_profile(product, t)
    text = "Remark 4.4: largest change in G when distances and 1/t grow 255-fold"
    claims.append(gap(text, "product", stretched.dimension, plain.dimension, IDENTITY_TOLERANCE))
    return claims
