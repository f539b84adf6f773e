"""Find the scales at which the spread rises, and the peak of its growth."""

from typing import NamedTuple

import numpy as np

from dimscope.spread.sums import RowSums

SCAN_STEPS_PER_OCTAVE = 3
SCALE_COUNT = 200


class Scan(NamedTuple):
    peak: float
    peak_scale: float
    scales: np.ndarray  # that cover the rise


def _scan_scales(sums: RowSums) -> np.ndarray:
    """A coarse grid, from where the space looks like one point to where all its points stand apart."""
    shortest, longest = sums.distances[1], sums.distances[-1]
    low = 0.005 / longest
    high = min((np.log(sums.effective_n) + 10) / shortest, 1e307)
    octaves = np.log2(high) - np.log2(low)
    return np.geomspace(low, high, int(SCAN_STEPS_PER_OCTAVE * octaves))


def _span_of_rise(scales: np.ndarray, spread: np.ndarray) -> tuple[float, float]:
    """The scales that hold all of the rise of the spread but for its first 1% (at most) and its last 0.1%."""
    rise = np.log(spread / spread[0])
    margin = min(rise[-1], 1)
    first, last = np.searchsorted(rise, [0.01 * margin, rise[-1] - 0.001 * margin])
    return scales[max(first - 1, 0)], scales[last]


def _refine_peak(sums: RowSums, scales: np.ndarray, dimension: np.ndarray) -> tuple[float, float]:
    """Zoom in on the best few local maxima of a scan. Returns G and t."""
    inner = dimension[1:-1]
    is_maximum = (inner >= dimension[:-2]) & (inner >= dimension[2:])
    maxima = 1 + np.flatnonzero(is_maximum & (inner > 0.9 * inner.max()))
    highest_first = maxima[np.argsort(-dimension[maxima])]
    centres = scales[highest_first[:4]]
    step = np.log(scales[1] / scales[0])
    for _ in range(3):
        step /= 4
        grid = np.outer(centres, np.exp(step * np.arange(-4, 5)))
        values = sums.at(grid.ravel()).dimension.reshape(grid.shape)
        interior = values[:, 1:-1]
        row, column = np.unravel_index(interior.argmax(), interior.shape)
        # Move to the vertex of the parabola through the best value and its two neighbours.
        before, best, after = values[row, column : column + 3]
        curvature = min(before + after - 2 * best, -1e-300)
        offset = np.clip((before - after) / (2 * curvature), -1, 1)
        centres = grid[row, column + 1, None] * np.exp(offset * step)
    vertex = best + offset * (after - before) / 4
    return float(max(best, vertex)), float(centres[0])


def scan(sums: RowSums) -> Scan:
    if len(sums.distances) == 1:  # no distance but 0, so the spread is constant
        return Scan(0.0, np.nan, np.geomspace(0.01, 100, SCALE_COUNT))
    scales = _scan_scales(sums)
    coarse = sums.at(scales)
    peak, peak_scale = _refine_peak(sums, scales, coarse.dimension)
    return Scan(peak, peak_scale, np.geomspace(*_span_of_rise(scales, coarse.spread), SCALE_COUNT))
