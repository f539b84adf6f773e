"""Statistics of a fitted noise floor: whether it is noise, and where the main directions end."""

import numpy as np

from dimscope.estimate.noise.dependence import at_rank
from dimscope.estimate.noise.fitting import Noise
from dimscope.estimate.readings.statistics import Statistics, prefixed, safe_log
from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.neighbours import nearest

PROBES, NEIGHBOURS = 200, 4
MOST_MAIN_DIRECTIONS = 80


def describe_floor(noise: Noise) -> Statistics:
    spectrum = noise.spectrum
    eigenvalues, count = spectrum.eigenvalues, spectrum.count
    floor = eigenvalues[count:]
    falls = np.log(eigenvalues[:count] / eigenvalues[1 : count + 1])
    width = len(spectrum.variances)
    # What the variance of the floor's eigenvalues would be by chance, for a mean of one.
    chance = min(width / noise.n_rows, noise.n_rows / width)
    return {
        "count": np.log(count),
        "floor_size": np.log(len(floor)),
        "floor_share_of_ranks": len(floor) / len(eigenvalues),
        "columns": np.log(width),
        "rows": np.log(noise.n_rows),
        "share": np.log(noise.share + 1e-6),
        "is_white": noise.is_white,
        "correlation": np.log(noise.correlation * noise.n_rows + 0.02),
        "are_counts": noise.columns.are_counts,
        "are_skewed": noise.columns.normal_scores is not None,
        "row_unevenness": safe_log(noise.row_unevenness + 0.05),
        "signal_participation": np.log(noise.participation_ratio),
        "coarseness": 1 / noise.columns.levels,
        "floor_unevenness": safe_log(floor.var() / floor.mean() ** 2 / chance),
        "floor_variation": safe_log(floor.std() / floor.mean()),
        "noise_unevenness": np.log(spectrum.variances).std(),
        "first": np.log(eigenvalues[0] / spectrum.edge),
        "median": np.log(eigenvalues[count // 2] / spectrum.edge),
        "last": np.log(eigenvalues[count - 1] / spectrum.edge),
        "median_fall": safe_log(np.median(falls)),
        "largest_fall": safe_log(falls.max()),
        "largest_late_fall": safe_log(falls[count // 2 :].max()),
        "steepest_fall": safe_log((falls * np.arange(1, count + 1)).max()),
        "clearest_fall": safe_log((falls / (np.convolve(falls, [0.5, 0, 0.5])[1:-1] + 0.1)).max()),
    }


def describe_signal(noise: Noise | None) -> Statistics:
    """How far the signal stands above the noise that was taken out. All are 0 where none was."""
    eigenvalues = noise.spectrum.eigenvalues[: noise.spectrum.count] if noise else np.ones(1)
    found = {
        "is_denoised": float(noise is not None),
        "directions": np.log(len(eigenvalues)),
        "variance": np.log(eigenvalues.sum()),
        "edge": np.log(noise.spectrum.edge) if noise else 0.0,
    }
    for rank in (1, 2, 3, 5, 8, 13):
        found[f"eigenvalue_{rank}"] = np.log(eigenvalues[rank - 1]) if rank <= len(eigenvalues) else 0.0
    return found


def describe_residuals(noise: Noise, residuals: np.ndarray, scores: np.ndarray) -> Statistics:
    """Noise is unrelated to the signal. Curvature, which can pass for it, is much the same at neighbouring points."""
    squares = np.vecdot(residuals, residuals).astype(float) + 1e-300
    lengths = np.sqrt(squares)
    probes = np.arange(min(len(scores), PROBES))
    neighbours = nearest(EuclideanSpace(scores), NEIGHBOURS, probes)[1]
    products = np.array([residuals[near] @ residuals[probe] for probe, near in zip(probes, neighbours)])
    likeness = products / lengths[probes, None] / lengths[neighbours]

    sizes = np.log(squares) - np.log(squares).mean()
    reach = np.linalg.norm(scores, axis=1)
    reach -= reach.mean()
    floor_size = len(noise.spectrum.eigenvalues) - noise.spectrum.count
    return {
        "likeness": np.arcsinh(30 * likeness.mean()),
        "nearest_likeness": np.arcsinh(30 * likeness[:, 0].mean()),
        "size_variation": safe_log(sizes.std() * np.sqrt(floor_size / 2)),
        "size_correlation": np.mean(sizes * reach) / (sizes.std() * reach.std() + 1e-12),
        "radius_variation": safe_log(reach.std() / np.sqrt((scores**2).sum(axis=1).mean())),
    }


def describe_steps(noise: Noise, dependence: list[Statistics]) -> list[Statistics]:
    """For each direction above the noise, the statistics that say whether it is the last of the main ones.

    One more entry stands for all higher counts.
    """
    spectrum = noise.spectrum
    eigenvalues, count = spectrum.eigenvalues, spectrum.count
    logs = np.log(eigenvalues)
    falls = np.pad(-np.diff(logs), (2, 3))  # falls[rank + 1] is the fall after `rank`
    excess = eigenvalues[:count] - 1
    explained = np.cumsum(excess) / excess.sum()
    steps = []
    for rank in range(1, min(count, MOST_MAIN_DIRECTIONS) + 1):
        step = {f"fall_{offset:+}": np.log(falls[rank + 1 + offset] + 0.03) for offset in (0, -2, -1, 1, 2, 3)}
        step["largest_fall_before"] = np.log(falls[: rank + 1].max() + 0.03)
        step["largest_fall_after"] = np.log(falls[rank + 2 : count + 3].max() + 0.03)
        step["rank"] = np.log(rank)
        step["over_participation"] = np.arcsinh(3 * np.log(rank / noise.participation_ratio))
        step["weaker"] = np.log1p(count - rank)
        step["over_edge"] = np.log(eigenvalues[rank - 1] / spectrum.edge)
        step["next_over_edge"] = np.log(eigenvalues[rank] / spectrum.edge)
        step["over_mean"] = np.log(eigenvalues[rank - 1] / eigenvalues.mean())
        step["under_first"] = logs[0] - logs[rank - 1]
        step["unexplained"] = np.log(1.003 - explained[rank - 1])
        step["columns_involved"] = -np.log(((noise.axes[:, rank - 1] ** 2) ** 2).sum())
        step.update(at_rank(dependence, rank))
        step.update(prefixed("before", at_rank(dependence[: rank - 1], rank)))
        steps.append({**step, "is_beyond": False})
    return [*steps, {**steps[-1], "is_beyond": True}]
