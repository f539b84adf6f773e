"""Tables of statistics beside their truth, in memory and on disk."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

import numpy as np

from dimscope.estimate.readings.statistics import Statistics

SAMPLES = 2  # of each cloud


@dataclass(frozen=True)
class Case:
    sample: int  # the samples of one cloud have consecutive numbers
    truth: float
    statistics: Statistics


@dataclass(frozen=True)
class Cases:
    names: np.ndarray
    samples: np.ndarray
    truths: np.ndarray
    values: np.ndarray  # (cases, names), with NaN for a statistic that a case lacks

    @classmethod
    def of(cls, cases: Sequence[Case]) -> "Cases":
        names = list(max(cases, key=lambda case: len(case.statistics)).statistics)
        return cls(
            names=np.array(names),
            samples=np.array([case.sample for case in cases]),
            truths=np.array([case.truth for case in cases], float),
            values=np.array([[case.statistics.get(name, np.nan) for name in names] for case in cases], np.float32),
        )

    @classmethod
    def joined(cls, parts: Sequence["Cases"]) -> "Cases":
        return cls(
            names=parts[0].names,
            samples=np.concatenate([part.samples for part in parts]),
            truths=np.concatenate([part.truths for part in parts]),
            values=np.concatenate([part.values for part in parts]),
        )

    @property
    def clouds(self) -> np.ndarray:
        return self.samples // SAMPLES

    @property
    def partners(self) -> np.ndarray:
        """For each case, the place of the other sample of its cloud; its own place if there is none."""
        partners = np.arange(len(self.samples))
        firsts = np.flatnonzero((np.diff(self.clouds) == 0) & (np.diff(self.samples) == 1))
        partners[firsts], partners[firsts + 1] = firsts + 1, firsts
        return partners

    def where(self, wanted: np.ndarray | slice) -> "Cases":
        return replace(self, samples=self.samples[wanted], truths=self.truths[wanted], values=self.values[wanted])

    def of_statistics(self, wanted: np.ndarray) -> "Cases":
        return replace(self, names=self.names[wanted], values=self.values[:, wanted])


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
