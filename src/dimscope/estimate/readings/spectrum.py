"""The shape of the whole cloud's variances. Those of data with no one dimension fall smoothly, and without end."""

import numpy as np

from dimscope.estimate.readings.direct import participation_ratio
from dimscope.estimate.readings.statistics import Statistics

ROWS = 256
RANKS = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)
LEAST_SHARE = 1e-8


def variance_shares(squares: np.ndarray) -> np.ndarray:
    """Of the principal directions, by classical scaling of squared distances; the largest first."""
    products = squares.mean(axis=0) + squares.mean(axis=1, keepdims=True) - squares.mean() - squares
    variances = np.linalg.eigvalsh(products)[:0:-1].clip(0)
    return variances / variances.sum()


def squared_radii(squares: np.ndarray) -> np.ndarray:
    """The squared distance of each row from the centre."""
    return squares.mean(axis=0) - squares.mean() / 2


def linear_rank(shares: np.ndarray) -> int:
    return int(np.sum(shares > LEAST_SHARE))


def describe_spectrum(squares: np.ndarray) -> Statistics:
    shares = variance_shares(squares)
    rank = linear_rank(shares)
    logs = np.log(np.maximum(shares, LEAST_SHARE))
    # Under a power law, each of these is the exponent. The last ranks of any sample fall steeply.
    exponents = (-np.diff(logs) * np.arange(1, len(logs)))[: max(1, 2 * rank // 3)]
    distances_from_centre = np.log(np.maximum(squared_radii(squares), 1e-3 * squares.mean()))
    return {
        "participation_ratio": np.log(participation_ratio(squares)),
        "rank": np.log(rank),
        "rank_of_rows": rank / len(shares),
        "exponent": np.log(np.median(exponents) + 0.05),
        "late_exponent": np.log(exponents[len(exponents) // 2 :].mean() + 0.05),
        "largest_step": np.log(exponents.max() + 0.05),
        "largest_step_rank": np.log1p(exponents.argmax()),
        "radius_deviation": np.log(distances_from_centre.std() + 0.02),
        **{f"share_{each}": logs[min(each, rank) - 1] for each in RANKS},
    }
