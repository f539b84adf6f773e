"""Reading a dimension off the curves (Dunne, Heuristics 1 and 2)."""

from dataclasses import dataclass

import numpy as np

PLATEAU_BAND = 0.95
# Past this share of its ceiling, the peak of a Gaussian cloud no longer keeps up with its dimension.
NEAR_CEILING = 0.6


@dataclass(frozen=True)
class Plateau:
    """G stays near `dimension` from the scale `start` to the scale `stop`."""

    dimension: float
    start: float
    stop: float
    decades: float  # from one to the other


@dataclass(frozen=True)
class Knee:
    """The fall of F pauses at the value `dimension`, at `scale`."""

    dimension: float
    scale: float


def ceiling(n: float) -> float:
    """The most that G can reach on n points: W((n - 1) / e), when all are equally far apart."""
    from scipy.special import lambertw

    return float(lambertw((n - 1) / np.e).real)


def longest_plateau(scales: np.ndarray, dimension: np.ndarray) -> Plateau | None:
    """The widest run of log t in which G varies by at most 5%, above a tenth of its peak."""
    best = None
    for first in np.flatnonzero(dimension > 0.1 * dimension.max()):
        rest = dimension[first:]
        within_band = np.minimum.accumulate(rest) >= PLATEAU_BAND * np.maximum.accumulate(rest)
        length = np.count_nonzero(within_band)
        start, stop = float(scales[first]), float(scales[first + length - 1])
        if length > 1 and (best is None or stop / start > best.stop / best.start):
            best = Plateau(float(np.median(rest[:length])), start, stop, float(np.log10(stop / start)))
    return best


def knee(scales: np.ndarray, dimension: np.ndarray, log_ratio: np.ndarray) -> Knee | None:
    """Where the fall of F from t = 1 first pauses, while the space still grows at half its peak rate.

    F falls at the rate (F - G) / ln t in ln t, so this needs no window and no numerical derivative.
    """
    shown = scales > 1
    t, g, f = scales[shown], dimension[shown], log_ratio[shown]
    fall = np.maximum(f - g, 0) / np.log(t)
    slowest = (fall[1:-1] < fall[:-2]) & (fall[1:-1] <= fall[2:])
    growing = g[1:-1] >= dimension.max() / 2
    pauses = 1 + np.flatnonzero(slowest & growing)
    if not len(pauses):
        return None
    return Knee(dimension=float(f[pauses[0]]), scale=float(t[pauses[0]]))
