"""Delimited text."""

import csv
import io
import re
from itertools import chain, islice
from typing import IO, Any

import charset_normalizer
import pyarrow as pa
import pyarrow.csv

from dimscope.checks import InputError
from dimscope.io.cells import decimal_mark, is_number
from dimscope.io.layout import HEAD_ROWS, find_layout, usual_width
from dimscope.io.table import Table

# In order of trust: commas and spaces also occur inside numbers.
DELIMITERS = "\t;|, "
HEAD_BYTES = 2**22
HEAD_CELLS = 50_000


def decoded(content: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    guess = charset_normalizer.from_bytes(content, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if guess is None or (text := str(guess)).count("\0") > len(content) / 500:
        raise InputError("it is not text, nor any other format that dimscope reads")
    return text, guess.encoding


def split_lines(lines: list[str], delimiter: str) -> Any:
    trimmed = (line.strip() if delimiter == " " else line for line in lines)
    return csv.reader(trimmed, delimiter=delimiter, skipinitialspace=delimiter != "\t")


def _split(lines: list[str], delimiter: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the number of lines before each."""
    # NumPy puts "# " before its header.
    reader = split_lines([re.sub(r"^# +(?=\w)", "", line) for line in lines], delimiter)
    rows, starts, cells = [], [0], 0
    for row in reader:
        rows.append(row)
        starts.append(reader.line_num)
        if (cells := cells + len(row)) > HEAD_CELLS and len(rows) > 12:
            break
    return rows, starts


def find_delimiter(lines: list[str], decimal: str | None = None) -> str:
    """The one that gives the most lines one width, and then the most numbers."""

    def merit(delimiter: str) -> tuple[bool, bool, int, int]:
        if delimiter == decimal or 2 * sum(delimiter in line for line in lines[-10:]) < len(lines[-10:]):
            return False, False, -len(lines), 0
        rows, _ = _split(lines[:60], delimiter)
        width = usual_width(rows)
        numbers = max((sum(map(is_number, row)) for row in rows[-12:] if len(row) == width > 1), default=0)
        return numbers > 0, width > 1, -sum(len(row) != width for row in rows), numbers

    if (
        "," not in "".join(lines[:1])
        and lines[1:]
        and all(re.fullmatch(r"-?\d+,\d+", line.strip()) for line in lines[1:])
    ):
        return "\t"  # one named column with decimal commas
    return max(DELIMITERS, key=merit)


def _read_aligned(stream: IO[bytes], encoding: str, skip: int, width: int) -> pa.Table:
    """Columns set apart by runs of spaces, which Arrow cannot read."""
    import pandas as pd

    frame = pd.read_csv(stream, sep=r"\s+", header=None, skiprows=skip, dtype=str, na_filter=False, encoding=encoding)
    for row in (frame.iloc[:, -1] == "").to_numpy().nonzero()[0][:1] if frame.shape[1] == width else [0]:
        raise InputError(f"row {row + 1} does not have {width} values")
    return pa.table({str(c): pa.array(frame[c], pa.string()) for c in frame})


def read_delimited(stream: IO[bytes], settings: dict[str, Any]) -> Table:
    head = stream.read(HEAD_BYTES)
    stream.seek(0)
    whole_lines = head if len(head) < HEAD_BYTES else head[: head.rfind(b"\n") // 2 * 2]
    text, encoding = decoded(whole_lines)
    lines = list(islice(io.StringIO(text, newline=""), HEAD_ROWS))
    lines = lines[:-1] if len(head) == HEAD_BYTES and len(lines) > 1 else lines
    delimiter = settings.get("delimiter") or find_delimiter(
        [line for line in lines if line.strip()], settings.get("decimal")
    )
    rows, starts = _split(lines, delimiter)
    layout = find_layout(rows, settings.get("header"))
    decimal = settings.get("decimal") or decimal_mark(chain.from_iterable(rows[layout.first_row :]), delimiter)
    skip, width = starts[layout.first_row], len(layout.names)
    if delimiter == " ":
        return Table(layout.names, _read_aligned(stream, encoding, skip, width).columns, decimal, layout.notes)

    remarks: list[str] = []
    ragged: list[Any] = []

    def on_odd_row(row: Any) -> str:
        text = row.text.strip(f" \t\x1a{delimiter}")
        if text.startswith("#") or (row.actual_columns == 1 and not re.match(r"[\W_]*\d", text)):
            remarks.extend([text] if text else [])
        else:
            ragged.append(row)
        return "error" if ragged else "skip"

    keys = [str(c) for c in range(width)]
    try:
        cells = pyarrow.csv.read_csv(
            stream,
            pyarrow.csv.ReadOptions(
                column_names=keys,
                skip_rows=skip,
                encoding=encoding,
                block_size=4 * HEAD_BYTES,
                use_threads=False,
            ),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, invalid_row_handler=on_odd_row),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string())),
        )
    except pa.ArrowInvalid:
        for row in ragged:
            raise InputError(
                f"line {row.number} has {row.actual_columns} values, not {width}: {row.text[:60]!r}"
            ) from None
        raise
    notes = [f"Skipped {len(remarks)} line(s) of remarks, such as {remarks[0][:60]!r}."] if remarks else []
    return Table(layout.names, cells.columns, decimal, layout.notes + notes)
