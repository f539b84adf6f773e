"""What the workflow's steps hand to each other on disk: data sets and tables. Nothing is pickled."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from dimscope.dataset import Dataset
from dimscope.io.records import read_record, write_record
from dimscope.io.text import as_text
from dimscope.provenance import Provenance

if TYPE_CHECKING:
    import pandas as pd

ARRAYS = ("values", "names", "weights", "nodes")


@dataclass(frozen=True)
class StoredDataset:
    provenance: Provenance
    shape: tuple[int, int]  # from which the workflow sizes its jobs


def write_dataset(data: Dataset, folder: Path) -> None:
    folder.mkdir()
    for name in ARRAYS:
        if getattr(data, name) is not None:
            np.save(folder / f"{name}.npy", getattr(data, name), allow_pickle=False)
    shape = (len(data), data.values.size // len(data))
    write_record(StoredDataset(data.provenance, shape), folder / "record.json")


def read_dataset(folder: Path) -> Dataset:
    files = {name: folder / f"{name}.npy" for name in ARRAYS}
    arrays = {name: np.load(file, mmap_mode="r") for name, file in files.items() if file.exists()}
    return Dataset(provenance=read_record(folder / "record.json", StoredDataset).provenance, **arrays)


def write_table(table: "pd.DataFrame", path: Path) -> None:
    texts = {name: table[name].map(as_text) for name in table if table[name].dtype.kind == "O"}
    table.assign(**texts).to_csv(path, sep="\t", index=False, float_format="%.10g")


def read_table(path: Path) -> "pd.DataFrame":
    import pandas as pd

    return pd.read_csv(path, sep="\t", keep_default_na=False, na_values=[""], dtype={"dataset": str, "row": str})
