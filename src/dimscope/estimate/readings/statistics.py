"""Statistics of small neighbourhoods that depend on the dimension and not on the unit of distance.

They need only distances. Changing any of them calls for a new calibration.
"""

from typing import Any

import numpy as np

from dimscope.estimate.anchors import of_anchors
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.neighbours import nearest

Statistics = dict[str, float]

FEWEST_POINTS = 8
ANCHORS = 1024
NEIGHBOURS = 40
WIDE_NEIGHBOURS = 160
DIRECTION_ANCHORS, SPECTRUM_ANCHORS, WIDE_ANCHORS = 160, 24, 3
TAIL_SHARES = (0.5, 0.2, 0.07, 0.02, 0.003, 1e-4)
RANK_MULTIPLES = (0.6, 1, 1.5, 2.3)
EIGENVALUE_FLOOR = 1e-6


def safe_log(value: Any) -> Any:
    return np.log(np.maximum(value, 1e-4))


def prefixed(prefix: str, statistics: Statistics) -> Statistics:
    return {f"{prefix}.{name}": value for name, value in statistics.items()}


def inverse_dimensions(radii: np.ndarray, k: int) -> np.ndarray:
    """Levina and Bickel's estimate of 1/d at each point, from its k nearest or as many as there are."""
    radii = radii[:, :k]
    return np.log(radii[:, -1:] / radii[:, :-1]).mean(axis=1)


def _growth(radii: np.ndarray) -> Statistics:
    """How fast the count of neighbours grows with the radius."""
    found = {f"levina_bickel_{k}": -safe_log(inverse_dimensions(radii, k).mean()) for k in (10, 5, 20, 40)}
    mean_logs = np.log(radii).mean(axis=0)
    for inner, outer in ((1, 2), (2, 4), (4, 10), (10, 20), (20, 40)):
        last = min(outer, len(mean_logs))
        first = min(inner, last // 2)
        expected_rise = np.sum(1 / np.arange(first, last))
        found[f"slope_{inner}_{outer}"] = -safe_log((mean_logs[last - 1] - mean_logs[first - 1]) / expected_rise)
    found["tied_share"] = np.mean(np.diff(np.log(radii[:, :10])) < 1e-6)
    return found


def _unevenness(radii: np.ndarray, neighbours: np.ndarray, n: int) -> Statistics:
    """How the density and the local estimate vary from place to place."""
    local = safe_log(inverse_dimensions(radii, 20))
    shares = (0.1, 0.5, 0.9)
    found = {
        f"local_quantile_{share}": value for share, value in zip(shares, np.quantile(local, shares) - local.mean())
    }

    spacing = np.log(radii[:, :10][:, -1])
    spacing -= spacing.mean()
    deviation = spacing.std() + 1e-3
    found["spacing_deviation"] = np.log(deviation)
    found["spacing_skew"] = np.arcsinh(np.mean((spacing / deviation) ** 3))
    found["spacing_correlation"] = np.mean(spacing * local) / deviation / (local.std() + 1e-3)
    for third, part in zip(("dense", "middling", "sparse"), np.array_split(local[np.argsort(spacing)], 3)):
        found[f"local_where_{third}"] = safe_log(np.exp(part).mean())

    visits = np.bincount(neighbours[:, :10].ravel(), minlength=n)
    found["hubness"] = safe_log(np.mean(visits * (visits - 1)) / visits.mean() ** 2)
    return found


def _spread_shortfall(cosines: np.ndarray) -> float:
    """How far Dunne's G of the directions (Theorem 2.19) stays under a regular simplex's, where that would peak."""
    count = cosines.shape[1]
    chords = np.sqrt(2 - 2 * cosines).astype(np.float32)
    exponents = chords * (np.log(count) + 0.3) / (chords.mean(axis=(1, 2), keepdims=True) + 1e-6)
    decay = np.exp(-exponents)
    similarity = decay.sum(axis=2)
    growth = ((exponents * decay).sum(axis=2) / similarity**2).sum(axis=1) / (1 / similarity).sum(axis=1)

    simplex_exponent = exponents.sum(axis=(1, 2)).max() / (count * (count - 1))
    others = (count - 1) * np.exp(-simplex_exponent)
    simplex_growth = simplex_exponent * others / (1 + others)
    return safe_log(1 - growth.mean() / (simplex_growth + 1e-9))


def _directions(distances: np.ndarray) -> Statistics:
    """The angles between the directions from each group's centre, its point 0, to its other points."""
    radii, mutual = distances[:, 0, 1:], distances[:, 1:, 1:]
    across, along = radii[:, :, None], radii[:, None]
    cosines = ((across**2 + along**2 - mutual**2) / (2 * across * along)).clip(-1, 1)
    first, second = np.triu_indices(radii.shape[1], 1)
    pairs = cosines[:, first, second]
    means, variances = pairs.mean(axis=1), pairs.var(axis=1)
    centred = pairs - means[:, None]
    chords = mutual[:, first, second] / radii.mean(axis=1, keepdims=True)
    return {
        "cosine_mean": means.mean(),
        "cosine_mean_deviation": means.std(),
        "cosine_square": safe_log(np.mean(pairs**2)),
        "cosine_variance": safe_log(variances.mean()),
        "cosine_log_variance": safe_log(variances).mean(),
        "cosine_skew": np.mean(centred**2 * centred) / (variances.mean() + 1e-4) ** 1.5,
        "chord_mean": chords.mean(),
        "chord_variance": safe_log(chords.var(axis=1).mean()),
        "spread_shortfall": _spread_shortfall(cosines),
    }


def _gaps(log_eigenvalues: np.ndarray) -> Statistics:
    """The clearest gap, and twice the clearest before that: curvature puts the tangent space's gap first."""
    gaps = -np.diff(log_eigenvalues)[: int(0.8 * len(log_eigenvalues))]
    strengths = np.minimum(gaps, 3) * np.arange(1, len(gaps) + 1) ** 0.7
    found, place = {}, len(gaps)
    for number in (1, 2, 3):
        place = int(strengths[: max(place, 1)].argmax())
        found[f"gap_{number}_rank"] = np.log1p(place)
        found[f"gap_{number}_size"] = np.log(gaps[place] + 0.02)
    return found


def _spectrum(distances: np.ndarray, guess: float) -> Statistics:
    """The shape of each group's eigenvalues, by classical scaling, averaged over the groups."""
    squares = distances**2
    squares -= squares.mean(axis=1, keepdims=True)
    squares -= squares.mean(axis=2, keepdims=True)
    eigenvalues = np.linalg.eigvalsh(-squares)[:, ::-1]
    eigenvalues /= np.abs(eigenvalues).sum(axis=1, keepdims=True)
    negative_share = -eigenvalues.clip(None, 0).sum(axis=1).mean()
    logs = np.log(eigenvalues[:, :-1].clip(EIGENVALUE_FLOOR)).mean(axis=0)
    shares = np.exp(logs) - EIGENVALUE_FLOOR * 0.999
    shares /= shares.sum()
    participation = 1 / (shares @ shares)
    found = {
        "participation": np.log(participation),
        # m points can show a participation ratio of m - 1 at most, and this undoes that bend.
        "unbiased_participation": -np.log(np.maximum(1 / participation - 1 / len(shares), 1e-3)),
        "entropy": -shares @ np.log(shares),
        "negative_share": np.log(negative_share + 1e-3),
    }
    ranks = np.arange(1, len(shares) + 1)
    log_tails = np.log(np.cumsum(shares[::-1]))
    for share in TAIL_SHARES:
        found[f"rank_of_tail_{share}"] = np.log1p(np.interp(np.log(share), log_tails, ranks[::-1] - 1))
    for multiple in RANK_MULTIPLES:
        found[f"fall_at_{multiple}"] = np.interp(multiple * guess, ranks, logs - logs[0])
    found.update(_gaps(logs))
    return found


def _near_groups(distances: np.ndarray, guess: float) -> Statistics:
    """`distances` holds a matrix for each anchor and its nearest neighbours."""
    found = prefixed("directions_4", _directions(distances[:, :5, :5]))
    found.update(prefixed("directions_10", _directions(distances[:, :11, :11])))
    found.update(prefixed("directions_40", _directions(distances[:48])))
    found.update(prefixed("spectrum_10", _spectrum(distances[:64, :11, :11], guess)))
    found.update(prefixed("spectrum_20", _spectrum(distances[:48, :21, :21], guess)))
    # A manifold is best resolved where the points are densest.
    densest = np.argsort(distances[:, 0, -1])[::2][:SPECTRUM_ANCHORS]
    found.update(prefixed("spectrum_40", _spectrum(distances[densest], guess)))
    return found


def _wide_groups(space: MetricSpace, anchors: np.ndarray, size: int, unit: float, guess: float) -> Statistics:
    radii, neighbours = nearest(space, size, anchors)
    outer = int(np.isfinite(radii).sum(axis=1).min())
    inner = min(20, outer // 2)
    rise = np.log(radii[:, outer - 1] / radii[:, inner - 1]).mean()
    # The most ordinary anchors, since a few neighbourhoods have to speak for all.
    middle = np.linspace(0.2 * len(anchors), 0.7 * len(anchors), WIDE_ANCHORS, dtype=int)
    ordinary = np.argsort(radii[:, outer - 1])[middle]
    found = _spectrum(space.among(neighbours[ordinary, :outer]) / unit, guess)
    found["inverse_slope"] = safe_log(rise / np.log(outer / inner))
    return found


def _whole_cloud(space: MetricSpace, unit: float, guess: float) -> Statistics:
    """Flat data look the same from afar, while curved data open up new directions."""
    distances = space.among(np.arange(min(space.n, WIDE_NEIGHBOURS))[None]) / unit
    distances = np.minimum(distances, 2 * distances[np.isfinite(distances)].max() + 1)
    pairs = distances[distances > 0]
    found = _spectrum(distances, guess)
    found["median_distance"] = safe_log(np.median(pairs))
    found["distance_variation"] = safe_log(pairs.std() / pairs.mean())
    found["n_points"] = np.log(space.n)
    return found


def describe(space: MetricSpace, briefly: bool = False) -> Statistics | None:
    """The statistics of a shuffled space without copies; None if most points have too few neighbours.

    The first is the logarithm of the Levina-Bickel estimate. Done `briefly`, it leaves out the largest scales.
    """
    if space.n < FEWEST_POINTS:
        return None
    radii, neighbours = of_anchors(space, min(NEIGHBOURS, space.n - 1), ANCHORS)
    anchors = np.flatnonzero(np.isfinite(radii[:, -1]))
    if 2 * len(anchors) < len(radii):
        return None
    radii, neighbours = radii[anchors], neighbours[anchors]
    unit = np.median(radii[:, -1])

    found = _growth(radii)
    guess = float(np.exp(found["levina_bickel_10"]))
    found.update(_unevenness(radii, neighbours, space.n))
    groups = np.column_stack([anchors, neighbours])[:DIRECTION_ANCHORS]
    found.update(_near_groups(space.among(groups) / unit, guess))
    wide_size = WIDE_NEIGHBOURS // 2 if briefly else WIDE_NEIGHBOURS
    found.update(prefixed("wide", _wide_groups(space, anchors[:32], wide_size, unit, guess)))
    if not briefly:
        found.update(prefixed("whole", _whole_cloud(space, unit, guess)))
    return found
