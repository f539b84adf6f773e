"""Open a file of any supported format."""

import gzip
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

import numpy as np

from dimscope.checks import InputError
from dimscope.datasets import dice
from dimscope.io.arrays import read_array, read_images
from dimscope.io.columns import table_rows
from dimscope.io.delimited import read_delimited
from dimscope.io.edges import names_edges
from dimscope.io.matrices import is_square, matrix_rows
from dimscope.io.rows import Rows, passes
from dimscope.io.sheets import read_parquet, read_workbook
from dimscope.io.table import Table, choose_member

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".dat")
TABLE_SETTINGS = ("columns", "where", "weights", "row_names")


@contextmanager
def unpacked(path: Path, member: str | None) -> Iterator[IO[bytes]]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if name[-1] != "/" and PurePosixPath(name).name[0] != "."]
            tables = [name for name in names if name.lower().endswith(TABLE_SUFFIXES)]
            with archive.open(choose_member(names, tables, member, "files")) as stream:
                yield stream
    else:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as plain:
            yield cast(IO[bytes], plain)


def refuse_settings(settings: dict[str, Any], keys: tuple[str, ...], what: str) -> None:
    for key in keys:
        if settings.get(key):
            raise InputError(f"`{key}` does not apply to {what}")


def _dice_rows(path: Path, settings: dict[str, Any]) -> Rows:
    refuse_settings(settings, ("columns", "weights", "row_names"), "Snake-Eyes records")
    with unpacked(path, settings.get("member")) as stream:
        labels, images = dice.decode(stream.read())
    where = settings.get("where", {})
    if set(where) - {"label"}:
        raise InputError("`where` can test only the `label` of a Snake-Eyes record")
    return Rows(images, wanted=passes(labels, where["label"]) if where else np.ones(len(labels), bool))


def _table(path: Path, settings: dict[str, Any]) -> Table:
    match path.suffix.lower():
        case ".xlsx" | ".xlsm" | ".ods":
            return read_workbook(path, settings)
        case ".parquet" | ".pq":
            return read_parquet(path)
    with unpacked(path, settings.get("member")) as stream:
        return read_delimited(stream, settings)


def read(path: Path, settings: dict[str, Any]) -> Rows:
    if path.is_dir() or path.suffix.lower() in (".npy", ".npz"):
        refuse_settings(settings, TABLE_SETTINGS, "arrays and images, which have no named columns")
        return read_images(path) if path.is_dir() else read_array(path, settings.get("member"))
    if settings.get("format") == "snake-eyes" or (path.name.startswith("snakeeyes_") and ".dat" in path.suffixes):
        return _dice_rows(path, settings)
    table = _table(path, settings)
    if settings.get("metric") == "precomputed":
        refuse_settings(settings, TABLE_SETTINGS, "a distance matrix")
        # Labels that are numbers look like distances. A reading that is square with no labels comes first.
        if "header" not in settings and (table.names[0] == "0" or not is_square(table)):
            readings = (_table(path, settings | {"header": header}) for header in (False, True))
            table = next(filter(is_square, readings), table)
        return matrix_rows(table)
    if names_edges([name for name in table.names if name]) and "columns" not in settings:
        raise InputError("this looks like an edge list. Set `format` to edges, or choose `columns`")
    return table_rows(table, settings)
