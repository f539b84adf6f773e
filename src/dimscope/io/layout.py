"""Where a table starts in the first rows of a file or sheet, and what its columns are called."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from dimscope.checks import InputError
from dimscope.io.cells import is_blank, is_number

HEAD_ROWS = 200


@dataclass(frozen=True)
class Layout:
    first_row: int
    names: list[str]
    notes: list[str]


def usual_width(rows: list[list[str]]) -> int:
    """Rows with numbers decide, and of equally common widths the lowest in the file."""
    filled = [row for row in rows if any(map(is_number, row))] or [row for row in rows if any(row)]
    return Counter(map(len, reversed(filled))).most_common(1)[0][0] if filled else 0


def _are_labels(row: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """Whether a row of numbers names the columns, as pandas' 0, 1, 2 or a spectrum's wavelengths do."""

    named = [c for c in numeric if row[c]]
    if [row[c] for c in named] == [str(c) for c in range(len(named))] and len(named) > 2:
        return True
    if len(below) < 3 or not named:
        return False
    if not row[0] and all(cells[0] for cells in below) and len({cells[0] for cells in below}) == len(below):
        return not any("." in cells[0] for cells in below)  # the empty corner over an index

    def number(cell: str) -> float:
        try:
            return float(cell.replace(",", "."))
        except ValueError:
            return np.nan

    table = np.array([[number(cells[c]) for c in named] for cells in [row, *below]])
    top, rest = table[0], table[1:]
    if np.array_equal(top, np.arange(len(top))):
        return bool(np.any(rest % 1 > 0))
    low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
    apart = len(top) > 1 and len(rest) > 10 and np.all((top > 2 * high - low) | (top < 2 * low - high))
    steps = np.diff(table)
    ordered = np.all(steps > 0, axis=1) | np.all(steps < 0, axis=1)
    if len(top) < 3 or not ordered[0] or ordered[1:].mean() > 0.5:
        return bool(apart)
    even = np.ptp(steps[0]) < 1e-6 * abs(steps[0, 0])
    return bool(apart or len(top) >= 12 or (even and (len(top) > 5 or np.any(rest % 1 > 0))))


def find_layout(head: list[list[str]], header: bool | None) -> Layout:
    """Skip titles and empty rows, and tell a header from data. `header` overrules the last step."""
    rows = [[cell.strip() for cell in row] for row in head]
    width = usual_width(rows)
    full = [r for r, row in enumerate(rows) if len(row) == width and any(row)]
    if not full:
        raise InputError("it holds no rows")
    if len(full) == 1 and not any(map(is_number, rows[full[0]])):
        raise InputError("it holds no rows below its header")
    body = [rows[r] for r in full[-max(1, len(full) // 2) :]]
    numeric = [c for c in range(width) if 2 * sum(is_number(row[c]) for row in body) > len(body)]

    def is_data(row: list[str]) -> bool:
        cells = [row[c] for c in numeric if not is_blank(row[c])]
        return bool(cells) and all(map(is_number, cells))

    def is_heading(row: list[str]) -> bool:
        return (
            2 * sum(map(bool, row)) >= min(width + 1, 2 * len(numeric) or width) and width - 1 <= len(row) <= width + 1
        )

    # The header is the first row of names; a row of text further down is an error in the data.
    first = next(
        (r for r in full if is_data(rows[r]) and 2 * sum(map(bool, rows[r])) > len(numeric)),
        full[-1] if numeric else full[0] + 1,
    )
    headings = [r for r in range(first) if is_heading(rows[r])]
    widest = max((sum(map(bool, rows[r][1:])) for r in headings), default=0)
    top = next((r for r in headings[:: 1 if width > 2 else -1] if sum(map(bool, rows[r][1:])) == widest), None)
    notes = []
    below = [rows[r] for r in full if r > first]
    if header is False:
        top = None
    elif top is None and (header or _are_labels(rows[first], below, numeric)):
        top = first
        notes.append("The first row was read as column names; set `header: false` if it is data.")
    if top is None:
        return Layout(
            next(r for r in full if r == first or is_data(rows[r])), [str(c + 1) for c in range(width)], notes
        )

    names = rows[top][:width] if not any(rows[top][width:]) else rows[top]
    if len(names) == width - 1:
        # A delimiter ends each row, or R has left out the name of its row names.
        leading = [row[0] for row in [rows[first], *below]]
        if not any(row[-1] for row in body):
            names = [*names, ""]
        elif len(set(leading)) == len(leading) and (width > 2 or 0 not in numeric):
            names = ["", *names]
    if len(names) != width:
        raise InputError(f"the header has {len(names)} names, but the rows have {width} values")
    if header is None and top != first and sum(map(is_number, names)) > max(2, len(numeric) / 2):
        notes.append("The first row was read as column names; set `header: false` if it is data.")
    under = rows[top + 1] if top + 1 < first else []
    if len(under) == width and not any(map(is_number, under)) and not all(map(is_blank, under)):
        return Layout(top + 2, names, [*notes, "The row under the header holds no numbers, and was taken for units."])
    return Layout(top + 1, names, notes)
