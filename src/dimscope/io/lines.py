"""Lines of text, and the delimiter that splits them into cells."""

import csv
import re
from typing import Any, NamedTuple

import charset_normalizer

from dimscope.errors import InputError
from dimscope.io.cells import is_number
from dimscope.io.layout import usual_width

# In order of trust: commas and spaces also occur inside numbers.
DELIMITERS = "\t;|, "
HEAD_CELLS = 50_000


class Decoded(NamedTuple):
    text: str
    encoding: str


class FirstRows(NamedTuple):
    rows: list[list[str]]
    lines_before: list[int]  # for each row, since a quoted cell can span lines


class Merit(NamedTuple):
    """How well a delimiter splits the lines. The fields are compared in this order, and more is better."""

    finds_numbers: bool
    splits: bool
    evenness: int  # minus the number of rows that differ from the usual width
    numbers_in_a_row: int


def decoded(content: bytes) -> Decoded:
    guess = charset_normalizer.from_bytes(content, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if guess is None or (text := str(guess)).count("\0") > len(content) / 500:
        raise InputError("it is not text, nor any other format that dimscope reads")
    return Decoded(text, guess.encoding)


def split_lines(lines: list[str], delimiter: str) -> Any:
    """A `csv.reader`."""
    trimmed = (line.strip() if delimiter == " " else line for line in lines)
    return csv.reader(trimmed, delimiter=delimiter, skipinitialspace=delimiter != "\t")


def first_rows(lines: list[str], delimiter: str) -> FirstRows:
    """Of a wide table, only enough rows to tell its layout."""
    unmarked = [re.sub(r"^# +(?=\w)", "", line) for line in lines]  # NumPy puts "# " before its header
    reader = split_lines(unmarked, delimiter)
    rows, lines_before, cells = [], [0], 0
    for row in reader:
        rows.append(row)
        lines_before.append(reader.line_num)
        cells += len(row)
        if cells > HEAD_CELLS and len(rows) > 12:
            break
    return FirstRows(rows, lines_before)


def _merit(lines: list[str], delimiter: str, decimal: str | None) -> Merit:
    last_lines = lines[-10:]
    is_rare = 2 * sum(delimiter in line for line in last_lines) < len(last_lines)
    if is_rare or delimiter == decimal:
        return Merit(finds_numbers=False, splits=False, evenness=-len(lines), numbers_in_a_row=0)
    rows = first_rows(lines[:60], delimiter).rows
    width = usual_width(rows)
    uneven = sum(len(row) != width for row in rows)
    numbers = max((sum(map(is_number, row)) for row in rows[-12:] if len(row) == width > 1), default=0)
    return Merit(finds_numbers=numbers > 0, splits=width > 1, evenness=-uneven, numbers_in_a_row=numbers)


def _is_one_column_of_decimal_commas(lines: list[str]) -> bool:
    """It needs a name: without one, it could as well be two columns of whole numbers."""
    if len(lines) < 2 or "," in lines[0]:
        return False
    return all(re.fullmatch(r"-?\d+,\d+", line.strip()) for line in lines[1:])


def find_delimiter(lines: list[str], decimal: str | None = None) -> str:
    """The one that gives the most lines one width, and then the most numbers."""
    if _is_one_column_of_decimal_commas(lines):
        return "\t"
    return max(DELIMITERS, key=lambda delimiter: _merit(lines, delimiter, decimal))
