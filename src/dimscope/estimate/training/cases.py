"""Tables of statistics beside their truth, in memory and on disk."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

import numpy as np

from dimscope.estimate.statistics import Statistics


@dataclass(frozen=True)
class Case:
    cloud: int
    truth: float
    statistics: Statistics


@dataclass(frozen=True)
class Cases:
    names: np.ndarray
    clouds: np.ndarray
    truths: np.ndarray
    values: np.ndarray  # (cases, names)

    @classmethod
    def of(cls, cases: Sequence[Case]) -> "Cases":
        return cls(
            names=np.array(list(cases[0].statistics)),
            clouds=np.array([case.cloud for case in cases]),
            truths=np.array([case.truth for case in cases], float),
            values=np.array([list(case.statistics.values()) for case in cases], np.float32),
        )

    @classmethod
    def joined(cls, parts: Sequence["Cases"]) -> "Cases":
        return cls(
            names=parts[0].names,
            clouds=np.concatenate([part.clouds for part in parts]),
            truths=np.concatenate([part.truths for part in parts]),
            values=np.concatenate([part.values for part in parts]),
        )

    def where(self, wanted: np.ndarray) -> "Cases":
        return replace(self, clouds=self.clouds[wanted], truths=self.truths[wanted], values=self.values[wanted])


def write_tables(tables: dict[str, Cases], path: Path) -> None:
    arrays = {f"{name}.{key}": array for name, cases in tables.items() for key, array in asdict(cases).items()}
    with path.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def read_tables(paths: Sequence[Path]) -> dict[str, Cases]:
    """The tables of all the files, joined."""
    parts: dict[str, list[Cases]] = {}
    for path in paths:
        with np.load(path) as arrays:
            for name in {key.partition(".")[0] for key in arrays}:
                cases = Cases(**{each.name: arrays[f"{name}.{each.name}"] for each in fields(Cases)})
                parts.setdefault(name, []).append(cases)
    return {name: Cases.joined(each) for name, each in parts.items()}
