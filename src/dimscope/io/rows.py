"""Rows of numbers as a reader hands them over, and the conditions of a row filter."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Rows:
    values: np.ndarray
    names: np.ndarray | None = None
    columns: list[str] | None = None
    wanted: np.ndarray | None = None  # which rows pass the filter
    weights: np.ndarray | None = None
    left_out: dict[str, str] = field(default_factory=dict)  # column: reason
    notes: list[str] = field(default_factory=list)


def passes(column: np.ndarray, condition: Any) -> np.ndarray:
    """`condition` is a value, a list of values, or a mapping with `min` and `max`."""
    if isinstance(condition, dict):
        return (column >= condition.get("min", -np.inf)) & (column <= condition.get("max", np.inf))
    values = condition if isinstance(condition, list) else [condition]
    return np.isin(column, [str(value) for value in values] if column.dtype.kind == "O" else values)


def is_missing(values: np.ndarray, codes: list[Any]) -> np.ndarray:
    """A code counts in quotes too, and as it comes back from a float32 file."""
    gaps = np.isnan(values)
    for code in codes:
        with suppress(ValueError), np.errstate(over="ignore"):
            for stored in {float(code), float(np.float32(code))}:
                gaps |= values == stored
    return gaps
