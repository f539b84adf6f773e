"""Where a table starts in the first rows of a file or sheet, and what its columns are called."""

from collections import Counter
from dataclasses import dataclass

from dimscope.errors import InputError
from dimscope.io.cells import is_blank, is_number
from dimscope.io.labels import are_labels

HEAD_ROWS = 200
GUESSED_HEADER = "The first row was read as column names; set `header: false` if it is data."
SKIPPED_UNITS = "The row under the header holds no numbers, and was taken for units."


@dataclass(frozen=True)
class Layout:
    first_row: int
    names: list[str]
    notes: list[str]


@dataclass(frozen=True)
class Head:
    """The first rows of a table, and what can be told of its shape from them."""

    rows: list[list[str]]
    width: int
    full: list[int]  # the rows that have this width and are not empty
    body: list[list[str]]  # the lower half of those, which is surely data
    numeric: list[int]  # the columns that hold mostly numbers there

    def is_data(self, r: int) -> bool:
        cells = [self.rows[r][c] for c in self.numeric if not is_blank(self.rows[r][c])]
        return bool(cells) and all(map(is_number, cells))

    def is_heading(self, r: int) -> bool:
        """Unlike a title, it is about as wide as the table and about half filled."""
        row = self.rows[r]
        filled_enough = 2 * _filled(row) >= min(self.width + 1, 2 * len(self.numeric) or self.width)
        return filled_enough and abs(len(row) - self.width) <= 1

    def full_rows_from(self, start: int) -> list[list[str]]:
        return [self.rows[r] for r in self.full if r >= start]


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def usual_width(rows: list[list[str]]) -> int:
    """Rows with numbers decide, and of equally common widths the lowest in the file."""
    deciding = [row for row in rows if any(map(is_number, row))] or [row for row in rows if any(row)]
    if not deciding:
        return 0
    [(width, _)] = Counter(map(len, reversed(deciding))).most_common(1)
    return width


def _survey(first_rows: list[list[str]]) -> Head:
    rows = [[cell.strip() for cell in row] for row in first_rows]
    width = usual_width(rows)
    full = [r for r, row in enumerate(rows) if len(row) == width and any(row)]
    if not full:
        raise InputError("it holds no rows")
    if len(full) == 1 and not any(map(is_number, rows[full[0]])):
        raise InputError("it holds no rows below its header")
    body = [rows[r] for r in full[-max(1, len(full) // 2) :]]
    numeric = [c for c in range(width) if 2 * sum(is_number(row[c]) for row in body) > len(body)]
    return Head(rows, width, full, body, numeric)


def _first_data_row(head: Head) -> int:
    for r in head.full:
        if head.is_data(r) and 2 * _filled(head.rows[r]) > len(head.numeric):
            return r
    return head.full[-1] if head.numeric else head.full[0] + 1


def _heading_above(head: Head, first: int) -> int | None:
    """The first of the fullest rows of names; a row of text further down is an error in the data."""
    headings = [r for r in range(first) if head.is_heading(r)]
    if head.width <= 2:  # a title is as wide as such a table, so the last one counts
        headings.reverse()
    return max(headings, key=lambda r: _filled(head.rows[r][1:]), default=None)


def _names(head: Head, top: int, first: int) -> list[str]:
    """The names in row `top`, one for each column."""
    row = head.rows[top]
    names = row if any(row[head.width :]) else row[: head.width]
    if len(names) == head.width - 1:
        if not any(cells[-1] for cells in head.body):  # a delimiter ends each row
            return [*names, ""]
        leading = [cells[0] for cells in [head.rows[first], *head.full_rows_from(first + 1)]]
        if len(set(leading)) == len(leading) and (head.width > 2 or 0 not in head.numeric):
            return ["", *names]  # R leaves out the name of its row names
    if len(names) != head.width:
        raise InputError(f"the header has {len(names)} names, but the rows have {head.width} values")
    return names


def _holds_units(row: list[str], width: int) -> bool:
    return len(row) == width and not any(map(is_number, row)) and not all(map(is_blank, row))


def _under_heading(head: Head, top: int, first: int, header: bool | None) -> Layout:
    names = _names(head, top, first)
    mostly_numbers = sum(map(is_number, names)) > max(2, len(head.numeric) / 2)
    notes = [GUESSED_HEADER] if header is None and mostly_numbers else []
    if top + 1 < first and _holds_units(head.rows[top + 1], head.width):
        return Layout(top + 2, names, [*notes, SKIPPED_UNITS])
    return Layout(top + 1, names, notes)


def _without_header(head: Head, first: int) -> Layout:
    start = next((r for r in head.full if r == first or head.is_data(r)), head.full[0])
    return Layout(start, [str(c + 1) for c in range(head.width)], [])


def find_layout(first_rows: list[list[str]], header: bool | None) -> Layout:
    """Skip titles and empty rows, and tell a header from data. `header` overrules the last step."""
    head = _survey(first_rows)
    first = _first_data_row(head)
    if header is False:
        return _without_header(head, first)
    top = _heading_above(head, first)
    if top is not None:
        return _under_heading(head, top, first, header)
    if header or are_labels(head.rows[first], head.full_rows_from(first + 1), head.numeric):
        return Layout(first + 1, _names(head, first, first), [GUESSED_HEADER])
    return _without_header(head, first)
