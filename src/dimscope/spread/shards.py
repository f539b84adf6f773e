"""The rules of a part of the rows, on disk."""

from pathlib import Path

import numpy as np

from dimscope.spread.kernel import RowRules


def save_rules(rules: list[RowRules], path: Path) -> None:
    with path.open("wb") as file:
        np.save(file, len(rules))
        for batch in rules:
            for array in (batch.rows, batch.distances, batch.masses):
                np.save(file, array)


def load_rules(path: Path) -> list[RowRules]:
    with path.open("rb") as file:
        return [RowRules(np.load(file), np.load(file), np.load(file)) for _ in range(np.load(file))]
