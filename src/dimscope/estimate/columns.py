"""The columns of a data set, made ready for a fit of their noise."""

from dataclasses import dataclass

import numpy as np

PROBE_ROWS, PROBE_COLUMNS = 500, 200
# Whole numbers are counts if a typical column leans this far to the right.
COUNT_SKEW = 0.3
FEWEST_COUNT_LEVELS = 4
LEAST_WHOLE = 0.95


@dataclass(frozen=True)
class Columns:
    used: np.ndarray  # those that vary and copy no other
    lowest: float
    levels: float  # the number of steps from the lowest value to the highest; infinite if there are no steps
    are_counts: bool
    centre: np.ndarray
    unit: float

    def transform(self, points: np.ndarray) -> np.ndarray:
        return (_stabilised(points[:, self.used], self.lowest, self.are_counts) - self.centre) / self.unit


def _stabilised(points: np.ndarray, lowest: float, are_counts: bool) -> np.ndarray:
    """The noise of a count grows with its mean, and that of its square root does not."""
    return np.sqrt(np.maximum(points - lowest, 0)) if are_counts else points


def without_fills(points: np.ndarray) -> np.ndarray:
    """Whole numbers stay whole, though a few gaps among them were filled with means or by regression."""
    probe = points[:PROBE_ROWS]
    is_whole = probe == probe.round()
    return points.round() if is_whole.mean() > LEAST_WHOLE and is_whole.mean(axis=1).min() > 0.5 else points


def _levels(probe: np.ndarray) -> float:
    values = np.unique(probe)
    if len(values) > probe.size / 3:
        return np.inf
    steps = (values - values[0]) / np.diff(values).min()
    return (
        float(steps[-1] + 1) if np.allclose(steps, steps.round(), rtol=1e-4, atol=1e-3) and steps[-1] < 1e6 else np.inf
    )


def _median_skew(probe: np.ndarray) -> float:
    centred = probe - probe.mean(axis=0)
    centred = centred[:, centred.any(axis=0)]
    scores = centred / centred.std(axis=0)
    return float(np.median(np.mean(scores**2 * scores, axis=0)))


def _originals(centred: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The first of each set of columns that differ only in unit and sign. Copies would share their noise."""
    fingerprints = np.abs(rng.standard_normal((2, len(centred))) @ centred) / np.linalg.norm(centred, axis=0)
    return np.sort(np.unique(fingerprints.round(5), axis=1, return_index=True)[1])


def inspect_columns(points: np.ndarray, rng: np.random.Generator) -> Columns:
    """The rows must be shuffled, and not all equal."""
    ranges = np.ptp(points, axis=0)
    varying = np.flatnonzero(ranges > 1e-9 * ranges.max())
    points = points[:, varying]
    lowest, highest = float(points.min()), float(points.max())
    probe = (points[:PROBE_ROWS, :: 1 + len(varying) // PROBE_COLUMNS] - lowest) / (highest - lowest)
    levels = _levels(probe) if np.ptp(probe, axis=0).any() else np.inf
    are_counts = bool(FEWEST_COUNT_LEVELS <= levels < np.inf and _median_skew(probe) > COUNT_SKEW)

    points = _stabilised(points, lowest, are_counts)
    centre = points.mean(axis=0)
    unit = float(np.ptp(points, axis=0).max())
    originals = _originals((points - centre) / unit, rng)
    return Columns(varying[originals], lowest, levels, are_counts, centre[originals], unit)
