"""What the steps hand to each other on disk: data sets, records and tables. Nothing is pickled."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from dimscope.checks import InputError

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
Record = dict[str, Any]
LABELS = ("dataset", "data", "sample", "variant")
_ARRAYS = ("values", "names", "weights", "nodes")


@dataclass(frozen=True)
class Dataset:
    """`values` has a point, signal or image in each row; `record` says where they came from."""

    values: np.ndarray
    names: np.ndarray
    record: Record = field(default_factory=dict)
    weights: np.ndarray | None = None
    nodes: np.ndarray | None = None  # of a graph, whose `values` are its edges

    def __len__(self) -> int:
        return len(self.names)

    @property
    def points(self) -> np.ndarray:
        return self.values.reshape(len(self), -1)

    @property
    def has_coordinates(self) -> bool:
        return self.record.get("metric") not in ("precomputed", "graph")

    def take(self, rows: np.ndarray) -> "Dataset":
        weights = None if self.weights is None else self.weights[rows]
        part = replace(self, names=self.names[rows], weights=weights)
        if self.nodes is not None:
            return replace(part, nodes=self.nodes[rows])
        return replace(part, values=self.values[rows] if self.has_coordinates else self.values[np.ix_(rows, rows)])

    def noting(self, *notes: str, **facts: Any) -> "Dataset":
        return replace(self, record=self.record | facts | {"notes": [*self.record.get("notes", []), *notes]})

    def save(self, folder: Path) -> None:
        folder.mkdir()
        for name in _ARRAYS:
            if getattr(self, name) is not None:
                np.save(folder / f"{name}.npy", getattr(self, name), allow_pickle=False)
        shape = [len(self), self.values.size // len(self)]  # from which the workflow sizes its jobs
        write_record(self.record | {"shape": shape}, folder / "record.json")

    @classmethod
    def load(cls, folder: Path) -> "Dataset":
        files = {name: folder / f"{name}.npy" for name in _ARRAYS}
        arrays = {name: np.load(file, mmap_mode="r") for name, file in files.items() if file.exists()}
        return cls(record=read_record(folder / "record.json"), **arrays)


def labels(record: Record) -> Record:
    """What every row of every table says about its origin."""
    return {key: record[key] for key in LABELS if key in record}


def write_record(record: Record, path: Path) -> None:
    text = json.dumps({"format": FORMAT} | record, indent=1, ensure_ascii=False, allow_nan=False)
    path.write_text(text + "\n", encoding="utf-8")


def read_record(path: Path) -> Record:
    record = json.loads(path.read_text(encoding="utf-8"))
    if record["format"] > FORMAT:
        raise InputError(f"{path} was written by a newer dimscope (format {record['format']}); upgrade to read it")
    return record


def _as_text(cell: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def write_table(table: "pd.DataFrame", path: Path) -> None:
    texts = {name: table[name].map(_as_text) for name in table if table[name].dtype.kind == "O"}
    table.assign(**texts).to_csv(path, sep="\t", index=False, float_format="%.10g")


def read_table(path: Path) -> "pd.DataFrame":
    import pandas as pd

    return pd.read_csv(path, sep="\t", keep_default_na=False, na_values=[""], dtype={"dataset": str, "row": str})
