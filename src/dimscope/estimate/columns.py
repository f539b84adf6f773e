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
        values = _stabilised(points, self.used, self.lowest, self.are_counts)
        values -= self.centre
        values /= self.unit
        return values


def _stabilised(points: np.ndarray, used: np.ndarray, lowest: float, are_counts: bool) -> np.ndarray:
    """A copy of the `used` columns. The noise of a count grows with its mean, and that of its square root does not."""
    values = points.astype(float) if len(used) == points.shape[1] else points.take(used, 1).astype(float, copy=False)
    if are_counts:
        values -= lowest
        np.sqrt(values.clip(0, out=values), out=values)
    return values


def without_fills(points: np.ndarray) -> np.ndarray:
    """In place: whole numbers stay whole, though a few gaps among them were filled with means or by regression."""
    whole_shares = np.array([np.count_nonzero(row == row.round()) for row in points[:PROBE_ROWS]]) / points.shape[1]
    are_whole = whole_shares.mean() > LEAST_WHOLE and whole_shares.min() > 0.5
    return points.round(out=points) if are_whole and points.dtype.kind == "f" else points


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
    lengths = np.sqrt(np.einsum("ij,ij->j", centred, centred))
    fingerprints = np.abs(rng.standard_normal((2, len(centred))) @ centred) / lengths
    return np.sort(np.unique(fingerprints.round(5), axis=1, return_index=True)[1])


def inspect_columns(points: np.ndarray, rng: np.random.Generator) -> tuple[Columns, np.ndarray] | None:
    """The columns, and the points as they transform them; None if none varies. The rows must be shuffled."""
    ends = np.array([points.min(axis=0), points.max(axis=0)], float)
    ranges = np.ptp(ends, axis=0)
    if not ranges.any():
        return None
    varying = np.flatnonzero(ranges > 1e-9 * ranges.max())
    lowest, highest = float(ends[0, varying].min()), float(ends[1, varying].max())
    probe = points[:PROBE_ROWS, varying[:: 1 + len(varying) // PROBE_COLUMNS]].astype(float)
    probe = (probe - lowest) / (highest - lowest)
    levels = _levels(probe) if np.ptp(probe, axis=0).any() else np.inf
    are_counts = bool(FEWEST_COUNT_LEVELS <= levels < np.inf and _median_skew(probe) > COUNT_SKEW)

    unit = float(np.ptp(_stabilised(ends, varying, lowest, are_counts), axis=0).max())
    centred = _stabilised(points, varying, lowest, are_counts)
    centre = centred.mean(axis=0)
    centred -= centre
    centred /= unit
    originals = _originals(centred, rng)
    columns = Columns(varying[originals], lowest, levels, are_counts, centre[originals], unit)
    if len(originals) == len(varying):
        return columns, centred
    del centred  # it may be large
    return columns, columns.transform(points)
