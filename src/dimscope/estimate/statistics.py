"""Statistics of small neighbourhoods that depend on the dimension and not on the unit of distance.

They need only distances. Changing any of them calls for a new calibration.
"""

from typing import Any

import numpy as np

from dimscope.geometry.base import MetricSpace
from dimscope.geometry.neighbours import nearest

ANCHORS = 1024
NEIGHBOURS = 40
WIDE_NEIGHBOURS = 160
DIRECTION_ANCHORS, SPECTRUM_ANCHORS, WIDE_ANCHORS = 160, 32, 4
TAIL_SHARES = np.log([0.5, 0.2, 0.07, 0.02, 0.003, 1e-4])
EIGENVALUE_FLOOR = 1e-6


def _log(value: Any) -> Any:
    return np.log(np.maximum(value, 1e-4))


def inverse_dimensions(radii: np.ndarray, k: int) -> np.ndarray:
    """Levina and Bickel's estimate of 1/d at each point, from its k nearest."""
    return np.log(radii[:, k - 1 : k] / radii[:, : k - 1]).mean(axis=1)


def _growth(radii: np.ndarray, neighbours: np.ndarray, n: int) -> list[float]:
    """How fast the count of neighbours grows with the radius, and how that varies from place to place."""
    logs, local = np.log(radii), _log(inverse_dimensions(radii, 20))
    found = [-_log(inverse_dimensions(radii, k).mean()) for k in (10, 5, 20, 40)]
    for near, far in ((1, 2), (2, 4), (4, 10), (10, 20), (20, 40)):
        found.append(-_log(np.mean(logs[:, far - 1] - logs[:, near - 1]) / np.sum(1 / np.arange(near, far))))
    found += list(np.quantile(local, [0.1, 0.5, 0.9]) - local.mean())
    spacing = logs[:, 9] - logs[:, 9].mean()
    unevenness = spacing.std() + 1e-3
    found += [np.log(unevenness), np.arcsinh(np.mean((spacing / unevenness) ** 3))]
    found.append(np.mean(spacing * local) / unevenness / (local.std() + 1e-3))
    found += [_log(np.exp(part).mean()) for part in np.array_split(local[np.argsort(spacing)], 3)]
    found.append(np.mean(np.diff(logs[:, :10]) < 1e-6))
    visits = np.bincount(neighbours[:, :10].ravel(), minlength=n)
    return [*found, _log(np.mean(visits * (visits - 1)) / visits.mean() ** 2)]


def _directions(distances: np.ndarray) -> list[float]:
    """The angles between the directions from each centre (point 0), and the spread of those directions."""
    radii, mutual = distances[:, 0, 1:], distances[:, 1:, 1:]
    across, along = radii[:, :, None], radii[:, None]
    cosines = ((across**2 + along**2 - mutual**2) / (2 * across * along)).clip(-1, 1)
    first, second = np.triu_indices(radii.shape[1], 1)
    pairs = cosines[:, first, second]
    lean, scatter = pairs.mean(axis=1), pairs.var(axis=1)
    found = [lean.mean(), lean.std(), _log(np.mean(pairs**2)), _log(scatter.mean()), _log(scatter).mean()]
    found.append(np.mean((pairs - lean[:, None]) ** 2 * (pairs - lean[:, None])) / (scatter.mean() + 1e-4) ** 1.5)
    lengths = mutual[:, first, second] / radii.mean(axis=1, keepdims=True)
    found += [lengths.mean(), _log(lengths.var(axis=1).mean())]

    # Dunne's G (Theorem 2.19) where a regular simplex of these directions would peak, and how far it falls short.
    chords = np.sqrt(2 - 2 * cosines).astype(np.float32)
    exponents = chords * (np.log(radii.shape[1]) + 0.3) / (chords.mean(axis=(1, 2), keepdims=True) + 1e-6)
    decay = np.exp(-exponents)
    crowd = decay.sum(axis=2)
    growth = ((exponents * decay).sum(axis=2) / crowd**2).sum(axis=1) / (1 / crowd).sum(axis=1)
    reach = exponents.sum(axis=(1, 2)).max() / (2 * len(first))
    others = (radii.shape[1] - 1) * np.exp(-reach)
    return [*found, _log(1 - growth.mean() * (1 + others) / (reach * others + 1e-9))]


def _spectrum(distances: np.ndarray, guess: float) -> list[float]:
    """The shape of the eigenvalues of each group, by classical scaling, averaged over the groups."""
    inner = distances**2
    inner -= inner.mean(axis=1, keepdims=True)
    inner -= inner.mean(axis=2, keepdims=True)
    values = np.linalg.eigvalsh(-inner)[:, ::-1]
    values /= np.abs(values).sum(axis=1, keepdims=True)
    negative = -values.clip(None, 0).sum(axis=1).mean()
    logs = np.log(values[:, :-1].clip(EIGENVALUE_FLOOR)).mean(axis=0)
    shares = np.exp(logs) - EIGENVALUE_FLOOR * 0.999
    shares /= shares.sum()
    ranks = np.arange(1, len(shares) + 1)
    found = [-np.log(shares @ shares), -shares @ np.log(shares), np.log(negative + 1e-3)]
    tails = np.log(np.cumsum(shares[::-1]))
    found += list(np.log1p(np.interp(TAIL_SHARES, tails, ranks[::-1] - 1)))
    found += list(np.interp(guess * np.array([0.6, 1, 1.5, 2.3]), ranks, logs - logs[0]))
    # The clearest gap, and the clearest before it: curvature puts the tangent space's gap first.
    gaps = -np.diff(logs)[: int(0.8 * len(logs))]
    strengths = np.minimum(gaps, 3) * ranks[: len(gaps)] ** 0.7
    place = len(gaps)
    for _ in range(3):
        place = int(strengths[: max(place, 1)].argmax())
        found += [np.log1p(place), np.log(gaps[place] + 0.02)]
    return found


def describe(space: MetricSpace) -> np.ndarray | None:
    """The statistics of a shuffled space without twins; None if most points have too few neighbours.

    The first is the logarithm of the Levina-Bickel estimate.
    """
    radii, neighbours = nearest(space, NEIGHBOURS, np.arange(min(space.n, ANCHORS)))
    anchors = np.flatnonzero(np.isfinite(radii[:, -1]))
    if 2 * len(anchors) < len(radii):
        return None
    radii, neighbours, unit = radii[anchors], neighbours[anchors], np.median(radii[anchors, -1])
    found = _growth(radii, neighbours, space.n)
    guess = float(np.exp(found[0]))

    near = space.among(np.column_stack([anchors, neighbours])[:DIRECTION_ANCHORS]) / unit
    for k in (4, 10, NEIGHBOURS):
        found += _directions(near[: 64 if k == NEIGHBOURS else None, : k + 1, : k + 1])
    found += _spectrum(near[:96, :11, :11], guess) + _spectrum(near[:64, :21, :21], guess)
    # A manifold is best resolved where the points are densest.
    densest = np.argsort(radii[:DIRECTION_ANCHORS, -1])[::2][:SPECTRUM_ANCHORS]
    found += _spectrum(near[densest], guess)

    wide_radii, wide = nearest(space, WIDE_NEIGHBOURS, anchors[:64])
    reached = int(np.isfinite(wide_radii).sum(axis=1).min())
    found.append(_log(np.log(wide_radii[:, reached - 1] / radii[:64, 19]).mean() / np.log(reached / 20)))
    # The most ordinary anchors, since a few neighbourhoods have to speak for all.
    ordinary = np.argsort(radii[:64, -1])[np.linspace(0.2 * len(wide), 0.7 * len(wide), WIDE_ANCHORS, dtype=int)]
    found += _spectrum(space.among(wide[ordinary, :reached]) / unit, guess)
    # Flat data look the same from afar, while curved data open up new directions.
    far = space.among(np.arange(min(space.n, WIDE_NEIGHBOURS))[None]) / unit
    far = np.minimum(far, 2 * far[np.isfinite(far)].max() + 1)
    pairs = far[far > 0]
    found += [*_spectrum(far, guess), _log(np.median(pairs)), _log(pairs.std() / pairs.mean())]
    return np.array([*found, np.log(space.n)])
