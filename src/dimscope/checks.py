"""Checks on the arrays that users pass in."""

from numbers import Integral
from typing import Any

import numpy as np

from dimscope.dataset import Dataset
from dimscope.errors import InputError


def as_numbers(data: Any, what: str) -> np.ndarray:
    """A real array, in the dtype that it came in where that is numeric."""
    if isinstance(data, Dataset):
        if not data.has_coordinates:
            raise InputError(f"{what} must have coordinates, and a distance matrix or a graph has none")
        data = data.values
    if hasattr(data, "toarray"):
        raise InputError(f"{what}: sparse input is not supported; call .toarray() on it")
    if np.ma.is_masked(data):
        data = np.ma.filled(data.astype(float), np.nan)
    try:
        array = np.asarray(data)
        if array.dtype.kind == "O":
            array = array.astype(float)
    except (ValueError, TypeError) as error:
        sizes = [np.size(row) for row in data] if isinstance(data, list | tuple | np.ndarray) else []
        for row, size in enumerate(sizes):
            if size != sizes[0]:
                raise InputError(f"{what}: row {row} has {size} values, but row 0 has {sizes[0]}") from None
        raise InputError(f"{what} must hold numbers only: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} must hold real numbers, not {array.dtype}")
    return array


def refuse_rows(bad: np.ndarray, what: str, problem: str) -> None:
    """Name the first row in which `bad` holds anywhere."""
    if bad.any():
        rows = np.flatnonzero(bad.reshape(len(bad), -1).any(axis=1))
        more = f" (and {len(rows) - 1} more)" if len(rows) > 1 else ""
        raise InputError(f"{what}: row {rows[0]}{more} {problem}")


def as_points(data: Any) -> np.ndarray:
    """A finite float64 matrix with a point in each row. A flat list is points on a line."""
    points = as_numbers(data, "X")
    if points.ndim == 1 or isinstance(data, Dataset):
        points = points.reshape(len(points), -1 if points.size else 1)
    if points.ndim != 2 or points.size == 0:
        raise InputError(f"X must have a row for each point and at least one value; its shape is {points.shape}")
    refuse_rows(~np.isfinite(points), "X", "holds a NaN or an infinity")
    return np.ascontiguousarray(points, dtype=float)


def as_count(value: Any, what: str, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} must be a whole number of at least {least}, not {value!r}")
    return int(value)
