"""From a table to a matrix: which columns are measurements, and which rows pass the filter."""

import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dimscope.checks import InputError
from dimscope.io.cells import is_blank, to_numbers
from dimscope.io.rows import Rows, is_missing, passes
from dimscope.io.table import Table, some

UNNAMED = re.compile(r"|Unnamed: \d+|__index_level_\d+__|\.\.\.\d+")
IDENTIFIER = re.compile(r"(?i:(.*[\W_])?(id|uid|idx|index|key|no|nr|row|#)\.?|id[\W_].*)|.*[a-z](Id|ID)")
LABEL = re.compile(r"(?i)(.*[\W_])?(label|class|target|cluster)")
TOTAL = re.compile(r"(?i)(grand )?(totals?|sum|summe|gesamt|mean|average)\W*")


def find_column(names: list[str], name: Any, setting: str) -> int:
    """Letter case counts only where it tells two columns apart."""
    wanted = str(name).strip()
    places = [c for c, each in enumerate(names) if each == wanted]
    places = places or [c for c, each in enumerate(names) if each.casefold() == wanted.casefold()]
    if len(places) != 1:
        raise InputError(
            f"`{setting}` names {wanted!r}, but {len(places) or 'no'} columns have that name: {some(names)}"
        )
    return places[0]


def chosen_columns(names: list[str], wanted: str | list[Any]) -> list[int]:
    """A list of names, or a regular expression that matches whole names."""
    if not isinstance(wanted, str):
        return list(dict.fromkeys(find_column(names, name, "columns") for name in wanted))
    for flags in (re.NOFLAG, re.IGNORECASE):
        try:
            places = [c for c, name in enumerate(names) if re.fullmatch(wanted, name, flags)]
        except re.error as error:
            raise InputError(f"`columns` is not a regular expression: {error}") from None
        if places:
            return places
    raise InputError(f"`columns` ({wanted}) must match whole names, and matches none of {some(names)}")


def _why_not_measured(name: str, place: int, numbers: np.ndarray | None) -> str | None:
    if numbers is None:
        return "text"
    present = numbers[np.isfinite(numbers)]
    if not len(present):
        return "empty" if np.isnan(numbers).all() else None
    if place == 0 and UNNAMED.fullmatch(name):
        return "row numbers"
    if np.any(present[:100] % 1) or np.any(present % 1):  # the first few settle most columns
        return None
    if UNNAMED.fullmatch(name) or IDENTIFIER.fullmatch(name):
        return "an identifier"
    if LABEL.fullmatch(name):
        return "a label"
    steps = np.diff(present)
    counts_rows = np.ptp(present) == len(present) - 1 and len(np.unique(present)) == len(present)
    if len(present) > 4 and (counts_rows or (place == 0 and len(present) > 20 and np.all(steps > 0))):
        return "row numbers"
    return None


def texts(column: pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.utf8_trim_whitespace(column.cast(pa.string())).fill_null("").to_numpy(), dtype=object)


def without_filler(table: Table) -> Table:
    """Empty rows, repeats of the header and a closing row of totals are no data."""
    if not table.columns or not len(table.columns[0]):
        raise InputError("it holds no rows")
    filler = np.arange(len(table.columns[0]))
    for name, column in zip(table.names, table.columns):
        if len(filler):
            cells = column.take(filler)
            if pa.types.is_string(cells.type):
                empty = pc.is_in(
                    pc.utf8_trim_whitespace(cells).fill_null(""),
                    pa.array(["", "" if name.isdigit() else name]),
                )
            else:
                empty = cells.is_null()
            filler = filler[empty.to_numpy()]
    kept = np.delete(np.arange(len(table.columns[0])), filler)
    notes = table.notes + (
        [f"Skipped {len(filler):,} row(s) that are empty or repeat the header."] if len(filler) else []
    )
    for column in table.columns[:2] if len(kept) > 2 else []:
        if pa.types.is_string(column.type):
            before, last = ((column[row].as_py() or "").strip() for row in kept[-2:])
            if (
                TOTAL.fullmatch(last)
                and pc.sum(pc.equal(column, column[kept[-1]])).as_py() == 1
                and not TOTAL.fullmatch(before)
            ):
                kept, notes = kept[:-1], [*notes, f"Left out the last row, {last!r}."]
    if not len(kept):
        raise InputError("it holds no rows")
    whole = len(kept) == len(table.columns[0])
    return (
        table
        if whole
        else replace(table, columns=[column.take(kept) for column in table.columns], notes=notes, numbers=kept + 1)
    )


def _row_names(table: Table, places: list[int]) -> np.ndarray:
    for place in places:
        if not pa.types.is_nested(table.columns[place].type):
            names = texts(table.columns[place])
            if len(set(names)) == len(names) and max(map(len, names)) <= 200 and not any(map(is_blank, names[:100])):
                return names.astype(str)
    return np.arange(1, len(table.columns[0]) + 1) if table.numbers is None else table.numbers


def table_rows(table: Table, settings: dict[str, Any]) -> Rows:
    table = without_filler(table)
    names, missing = table.names, [code for code in settings.get("missing", []) if isinstance(code, str)]

    def numbers(place: int) -> np.ndarray | None:
        return to_numbers(table.columns[place], names[place], table.decimal, missing)

    def required_numbers(place: int, setting: str) -> np.ndarray:
        if (found := numbers(place)) is None:
            raise InputError(f"`{setting}` needs numbers, but column {names[place]!r} holds text")
        return found

    roles = {key: find_column(names, settings[key], key) for key in ("weights", "row_names") if key in settings}
    reasons = {place: f"the {role.replace('_', ' ')}" for role, place in roles.items()}
    wanted = np.ones(len(table.columns[0]), bool)
    for name, condition in settings.get("where", {}).items():
        place = find_column(names, name, "where")
        by_text = any(isinstance(value, str) for value in (condition if isinstance(condition, list) else [condition]))
        tested = texts(table.columns[place]) if by_text else required_numbers(place, "where")
        wanted &= passes(tested, condition)
        if isinstance(condition, dict):
            wanted &= ~is_missing(tested, settings.get("missing", []))
        reasons.setdefault(place, "the row filter")

    picked = "columns" in settings
    places = chosen_columns(names, settings["columns"]) if picked else range(len(names))
    places = [c for c in places if c not in (roles.values() if picked else reasons)]
    values = np.empty((len(places), len(wanted)))
    kept: list[int] = []
    for place in places:
        try:
            found = required_numbers(place, "columns") if picked else numbers(place)
        except InputError:
            if picked or not (IDENTIFIER.fullmatch(names[place]) or UNNAMED.fullmatch(names[place])):
                raise
            found = None
        if (
            not picked
            and (reason := _why_not_measured(names[place], place, found))
            and (len(names) > 1 or found is None)
        ):
            reasons[place] = reason
        else:
            values[len(kept)] = found
            kept.append(place)
    left_out = {
        names[c] or f"column {c + 1}": reason
        for c, reason in sorted(reasons.items())
        if c not in kept and (names[c] or reason != "empty")
    }
    if not kept:
        kinds = Counter(left_out.values())
        raise InputError(f"no column holds measurements: {some(list(left_out))} are {' or '.join(kinds)}")

    if "row_names" in roles:
        row_names = texts(table.columns[roles["row_names"]]).astype(str)
    else:
        unpicked = [c for c in range(min(len(names), 1)) if c not in kept and names[c].lower() in ("", "id", "name")]
        keys = [c for c in sorted(reasons) if reasons[c] in ("text", "an identifier", "row numbers")]
        row_names = _row_names(table, sorted(unpicked + keys, key=lambda c: reasons.get(c) == "row numbers"))
    weights = required_numbers(roles["weights"], "weights") if "weights" in roles else None
    return Rows(values[: len(kept)].T, row_names, [names[c] for c in kept], wanted, weights, left_out, table.notes)
