"""The conditions of the row filter, `where`."""

from dataclasses import dataclass

import numpy as np

from dimscope.io.settings import ReadSettings


@dataclass(frozen=True)
class OneOf:
    column: str
    values: list[str | float | bool]

    @property
    def tests_text(self) -> bool:
        return any(isinstance(value, str) for value in self.values)

    def passes(self, cells: np.ndarray) -> np.ndarray:
        is_text = cells.dtype.kind == "O"
        return np.isin(cells, [str(value) for value in self.values] if is_text else self.values)


@dataclass(frozen=True)
class Between:
    column: str
    min: float = -np.inf
    max: float = np.inf

    def passes(self, cells: np.ndarray) -> np.ndarray:
        return (cells >= self.min) & (cells <= self.max)


def conditions_of(settings: ReadSettings) -> list[OneOf | Between]:
    conditions: list[OneOf | Between] = []
    for column, wanted in (settings.where or {}).items():
        if isinstance(wanted, dict):
            conditions.append(Between(column, **wanted))
        else:
            conditions.append(OneOf(column, wanted if isinstance(wanted, list) else [wanted]))
    return conditions
