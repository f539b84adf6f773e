"""Whether a row of numbers names the columns, as pandas' 0, 1, 2 or a spectrum's wavelengths do."""

import numpy as np


def _number(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return np.nan


def _is_index(cells: list[str]) -> bool:
    return all(cells) and len(set(cells)) == len(cells)


def _has_fractions(values: np.ndarray) -> bool:
    return bool(np.any(values % 1 > 0))


def _lies_apart(top: np.ndarray, rest: np.ndarray) -> bool:
    """In every column, it is farther from the other values than they range."""
    low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
    outside = (top > 2 * high - low) | (top < 2 * low - high)
    return len(top) > 1 and len(rest) > 10 and bool(outside.all())


def _is_monotonic(rows: np.ndarray) -> np.ndarray:
    steps = np.diff(rows)
    return np.all(steps > 0, axis=-1) | np.all(steps < 0, axis=-1)


def _is_axis(top: np.ndarray, rest: np.ndarray) -> bool:
    """It rises or falls as most rows do not, and is too long or too even to do so by chance."""
    if len(top) < 3 or not _is_monotonic(top) or _is_monotonic(rest).mean() > 0.5:
        return False
    steps = np.diff(top)
    even = np.ptp(steps) < 1e-6 * abs(steps[0])
    return len(top) >= 12 or (even and (len(top) > 5 or _has_fractions(rest)))


def are_labels(row: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """`numeric` lists the columns that hold numbers."""
    named = [c for c in numeric if row[c]]
    if len(named) > 2 and [row[c] for c in named] == [str(c) for c in range(len(named))]:
        return True
    if len(below) < 3 or not named:
        return False
    leading = [cells[0] for cells in below]
    if not row[0] and _is_index(leading):  # the empty corner over an index
        return not any("." in cell for cell in leading)

    top = np.array([_number(row[c]) for c in named])
    rest = np.array([[_number(cells[c]) for c in named] for cells in below])
    if np.array_equal(top, np.arange(len(top))):
        return _has_fractions(rest)
    return _lies_apart(top, rest) or _is_axis(top, rest)
