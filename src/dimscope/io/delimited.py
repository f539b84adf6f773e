"""Delimited text."""

import io
import re
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.csv

from dimscope.errors import InputError
from dimscope.io.archives import unpacked
from dimscope.io.cells import decimal_mark
from dimscope.io.layout import HEAD_ROWS, Layout, find_layout
from dimscope.io.lines import decoded, find_delimiter, first_rows
from dimscope.io.settings import ReadSettings
from dimscope.io.table import Table

HEAD_BYTES = 2**22


@dataclass(frozen=True)
class Dialect:
    """How a file is written, as its first lines show."""

    encoding: str
    delimiter: str
    decimal: str
    layout: Layout
    skipped_lines: int  # above the first row of data


@dataclass
class OddRows:
    """Arrow calls this with each row of another width. A remark is skipped, and anything else is an error."""

    delimiter: str
    remarks: list[str] = field(default_factory=list)
    ragged: pyarrow.csv.InvalidRow | None = None

    def __call__(self, row: pyarrow.csv.InvalidRow) -> str:
        text = row.text.strip(f" \t\x1a{self.delimiter}")
        is_prose = row.actual_columns == 1 and not re.match(r"[\W_]*\d", text)
        if not (is_prose or text.startswith("#")):
            self.ragged = self.ragged or row
        elif text:
            self.remarks.append(text)
        return "error" if self.ragged else "skip"

    @property
    def notes(self) -> list[str]:
        if not self.remarks:
            return []
        return [f"Skipped {len(self.remarks)} line(s) of remarks, such as {self.remarks[0][:60]!r}."]


def _find_dialect(head: bytes, settings: ReadSettings) -> Dialect:
    is_cut = len(head) == HEAD_BYTES
    if is_cut:
        head = head[: head.rfind(b"\n") // 2 * 2]  # an even length suits UTF-16
    text, encoding = decoded(head)
    lines = list(islice(io.StringIO(text, newline=""), HEAD_ROWS))
    if is_cut and len(lines) > 1:
        lines.pop()

    delimiter = settings.delimiter or find_delimiter([line for line in lines if line.strip()], settings.decimal)
    rows, lines_before = first_rows(lines, delimiter)
    layout = find_layout(rows, settings.header)
    decimal = settings.decimal or decimal_mark(chain.from_iterable(rows[layout.first_row :]), delimiter)
    return Dialect(encoding, delimiter, decimal, layout, lines_before[layout.first_row])


def _read_aligned(stream: IO[bytes], dialect: Dialect) -> Table:
    """Columns set apart by runs of spaces, which Arrow cannot read."""
    import pandas as pd

    frame = pd.read_csv(
        stream,
        sep=r"\s+",
        header=None,
        skiprows=dialect.skipped_lines,
        dtype=str,
        na_filter=False,
        encoding=dialect.encoding,
    )
    width = len(dialect.layout.names)
    ragged = (frame.iloc[:, -1] == "").to_numpy() | (frame.shape[1] != width)
    if ragged.any():
        raise InputError(f"row {ragged.argmax() + 1} does not have {width} values")
    cells = pa.table({str(c): pa.array(frame[c], pa.string()) for c in frame})
    return Table(dialect.layout.names, cells.columns, dialect.decimal, dialect.layout.notes)


def _read_separated(stream: IO[bytes], dialect: Dialect) -> Table:
    keys = [str(c) for c in range(len(dialect.layout.names))]  # the file's own names may repeat
    odd_rows = OddRows(dialect.delimiter)
    reading = pyarrow.csv.ReadOptions(
        column_names=keys,
        skip_rows=dialect.skipped_lines,
        encoding=dialect.encoding,
        block_size=4 * HEAD_BYTES,
        use_threads=False,
    )
    parsing = pyarrow.csv.ParseOptions(
        delimiter=dialect.delimiter, newlines_in_values=True, invalid_row_handler=odd_rows
    )
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string()))
    try:
        cells = pyarrow.csv.read_csv(stream, reading, parsing, as_text)
    except pa.ArrowInvalid:
        if (row := odd_rows.ragged) is None:
            raise
        problem = f"line {row.number} has {row.actual_columns} values, not {len(keys)}"
        raise InputError(f"{problem}: {row.text[:60]!r}") from None
    return Table(dialect.layout.names, cells.columns, dialect.decimal, dialect.layout.notes + odd_rows.notes)


def read_delimited(path: Path, settings: ReadSettings) -> Table:
    with unpacked(path, settings.member) as stream:
        dialect = _find_dialect(stream.read(HEAD_BYTES), settings)
        stream.seek(0)
        if dialect.delimiter == " ":
            return _read_aligned(stream, dialect)
        return _read_separated(stream, dialect)
