"""What a chart is given: masses, or points in their own units."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from dimscope.checks import as_array, as_points
from dimscope.errors import InputError
from dimscope.transport.masses import NotMasses, as_signals


@dataclass(frozen=True)
class Rows:
    values: np.ndarray  # (n, cells)
    shape: tuple[int, ...]  # of one row, as it was given
    kind: str  # "masses" or "points"

    @property
    def shaped(self) -> np.ndarray:
        return self.values.reshape(-1, *self.shape)


def read_rows(data: Any, kind: str) -> Rows:
    if kind == "masses":
        try:
            signals = as_signals(data)
        except NotMasses as error:
            raise InputError(f'{error}. To chart the rows as they are, take them as "points"') from None
        return Rows(signals.reshape(len(signals), -1), signals.shape[1:], kind)
    array = as_array(data, "F")
    if array.ndim > 2 and array.size:
        return Rows(as_points(array.reshape(len(array), -1)), array.shape[1:], kind)
    points = as_points(data)
    return Rows(points, points.shape[1:], kind)


def nearest_masses(rows: np.ndarray) -> np.ndarray:
    """The nearest rows of unit mass with no negative cell. These are nearer to every true signal as well."""
    descending = np.sort(rows, axis=1)[:, ::-1]
    levels = (descending.cumsum(axis=1) - 1) / np.arange(1, rows.shape[1] + 1)
    return np.maximum(rows - levels.max(axis=1, keepdims=True), 0)
