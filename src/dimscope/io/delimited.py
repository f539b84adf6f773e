"""Read delimited text, and account for each of its lines."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from dimscope.errors import InputError
from dimscope.io.archives import unpacked
from dimscope.io.dialect import decimal_mark, find_delimiter
from dimscope.io.layout import HEAD_ROWS, find_layout, usual_width
from dimscope.io.lines import decoded, first_lines, split_each, split_lines
from dimscope.io.messages import skipped
from dimscope.io.quotes import with_literal_strays
from dimscope.io.settings import ReadSettings
from dimscope.io.table import Table

BLOCK_BYTES = 2**24


@dataclass
class OddRows:
    """Arrow calls this with each row of another width. A remark is skipped, and anything else is an error."""

    delimiter: str
    remarks: list[str] = field(default_factory=list)
    ragged: pyarrow.csv.InvalidRow | None = None

    def __call__(self, row: pyarrow.csv.InvalidRow) -> str:
        text = row.text.strip(f" \t{self.delimiter}")
        is_prose = row.actual_columns == 1 and not re.match(r"[\W_]*\d", text)
        if "\n" not in text and (is_prose or not text or text.startswith("#")):
            self.remarks.append(text)
        else:
            self.ragged = self.ragged or row
        return "error" if self.ragged else "skip"


@dataclass(frozen=True)
class Body:
    """The lines from the first row of data on."""

    content: bytes
    lines_above: int
    width: int


def _single_spaced(text: str) -> str:
    """As bytes, since a no-break space may group digits."""
    return b"\n".join(b" ".join(line.split()) for line in text.encode().split(b"\n")).decode()


def _columns(body: Body, odd_rows: OddRows) -> list[pa.ChunkedArray]:
    keys = [str(c) for c in range(body.width)]  # the file's own names may repeat
    reading = pyarrow.csv.ReadOptions(column_names=keys, block_size=BLOCK_BYTES, use_threads=False)
    parsing = pyarrow.csv.ParseOptions(
        delimiter=odd_rows.delimiter, newlines_in_values=b'"' in body.content, invalid_row_handler=odd_rows
    )
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string()), check_utf8=False)
    try:
        return pyarrow.csv.read_csv(pa.BufferReader(body.content), reading, parsing, as_text).columns
    except pa.ArrowInvalid:
        if (row := odd_rows.ragged) is None:
            raise
        start = (b"\n" + body.content).find(f"\n{row.text.rstrip()}\n".encode())
        line = body.lines_above + (body.content.count(b"\n", 0, start) + 1 if start >= 0 else row.number)
        raise InputError(f"line {line} has {row.actual_columns} values, not {body.width}: {row.text[:60]!r}") from None


def _count_in_cells(columns: list[pa.ChunkedArray], pattern: str) -> int:
    return sum(pc.sum(pc.count_substring_regex(column, pattern), min_count=0).as_py() for column in columns)


def _account(body: Body, columns: list[pa.ChunkedArray], remarks: list[str]) -> list[str]:
    """Assert that each line is a row, a part of one, a remark or empty, and give the notes that say so."""
    n_rows = len(columns[0])
    rest = body.content.count(b"\n") - n_rows - len(remarks)
    empty = len(re.findall(rb"\n(?=\n)", body.content)) + body.content.startswith(b"\n") if rest else 0
    continuing = 0
    if rest > empty:
        continuing = _count_in_cells(columns, "\n")
        empty -= continuing - _count_in_cells(columns, "\n+")  # those inside a cell
    if rest != empty + continuing:
        raise InputError(f"its lines do not add up to the {n_rows:,} rows that were read; look for an unclosed quote")
    notes = skipped([*remarks, *[""] * empty], "among or below the rows")
    if continuing:
        notes.append(f"{continuing:,} line(s) continue a quoted cell of the row above them.")
    return notes


def read_delimited(path: Path, settings: ReadSettings) -> Table:
    with unpacked(path, settings.member) as stream:
        text = decoded(stream.read())
    head = first_lines(text, HEAD_ROWS)
    delimiter = settings.delimiter or find_delimiter(head, settings.decimal)
    if delimiter == " ":
        text = _single_spaced(text)
    line_by_line = split_each(head, delimiter)
    text = with_literal_strays(text, delimiter, max(usual_width(line_by_line), len(line_by_line[0])))

    head = first_lines(text, HEAD_ROWS)
    reader = split_lines([re.sub(r"^# +(?=\w)", "", line) for line in head], delimiter)  # NumPy's header has a "# "
    rows, ends = zip(*((row, reader.line_num) for row in reader))  # a quoted cell can span lines
    layout = find_layout(list(rows), settings.header)
    lines_above = (0, *ends)[layout.first_row]
    start = sum(map(len, head[:lines_above]))
    body = Body(text[start:].encode() or b"\n", lines_above, len(layout.names))
    del text  # as large as the file

    odd_rows = OddRows(delimiter)
    columns = _columns(body, odd_rows)
    notes = layout.notes + _account(body, columns, odd_rows.remarks)
    return Table(layout.names, columns, settings.decimal or decimal_mark(columns, delimiter), notes)
