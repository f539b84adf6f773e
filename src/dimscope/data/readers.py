"""Open a file of any supported format."""

import gzip
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

import numpy as np

from dimscope.checks import InputError
from dimscope.data import dice
from dimscope.data.columns import some, table_rows
from dimscope.data.delimited import read_delimited
from dimscope.data.rows import Rows, passes

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".dat")


def _table_member(archive: zipfile.ZipFile, wanted: str | None) -> str:
    names = [
        name
        for name in archive.namelist()
        if not name.endswith("/") and not PurePosixPath(name).name.startswith(".")
    ]
    tables = [name for name in names if name.lower().endswith(TABLE_SUFFIXES)] or names
    found = [name for name in names if wanted in (name, PurePosixPath(name).name)] if wanted else tables
    if len(found) != 1:
        raise InputError(f"set `member` to one of the archive's files: {some(names)}")
    return found[0]


@contextmanager
def _unpacked(path: Path, member: str | None) -> Iterator[IO[bytes]]:
    if path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive, archive.open(_table_member(archive, member)) as stream:
            yield stream
    else:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as plain:
            yield cast(IO[bytes], plain)


def _dice_rows(stream: IO[bytes], settings: dict[str, Any]) -> Rows:
    labels, images = dice.decode(stream.read())
    where = settings.get("where", {})
    if set(where) - {"label"}:
        raise InputError("`where` can test only the `label` of a Snake-Eyes record")
    return Rows(images, wanted=passes(labels, where["label"]) if where else np.ones(len(labels), bool))


def read(path: Path, settings: dict[str, Any]) -> Rows:
    with _unpacked(path, settings.get("member")) as stream:
        if settings.get("format") == "snake-eyes" or path.name.startswith("snakeeyes_"):
            return _dice_rows(stream, settings)
        return table_rows(read_delimited(stream, settings), settings)
