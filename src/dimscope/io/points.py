"""From a table to points: the measurements, the names and weights of the rows, and which pass the filter."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dimscope.errors import InputError
from dimscope.io.cells import is_blank
from dimscope.io.columns import Reason, chosen_columns, find_column, names_an_identifier, why_not_measured
from dimscope.io.conditions import Between, conditions_of
from dimscope.io.filler import without_filler
from dimscope.io.messages import some
from dimscope.io.rows import Rows, is_missing
from dimscope.io.settings import ReadSettings
from dimscope.io.table import Table


@dataclass(frozen=True)
class Selection:
    """The columns of a table, by their places, sorted into those that are measured and those that are not."""

    values: np.ndarray
    measured: list[int]
    reasons: dict[int, str]  # why the others are left out


def _required_numbers(table: Table, place: int, settings: ReadSettings, key: str) -> np.ndarray:
    numbers = table.numbers(place, settings.missing)
    if numbers is None:
        raise InputError(f"`{key}` needs numbers, but column {table.names[place]!r} holds text")
    return numbers


def _numbers_unless_text(table: Table, place: int, settings: ReadSettings) -> np.ndarray | None:
    """Identifiers may mix numbers with text, which is an error in any other column."""
    try:
        return table.numbers(place, settings.missing)
    except InputError:
        if names_an_identifier(table.names[place]):
            return None
        raise


def _passing_rows(table: Table, settings: ReadSettings) -> np.ndarray:
    wanted = np.ones(table.n_rows, bool)
    for condition in conditions_of(settings):
        place = find_column(table.names, condition.column, "where")
        if isinstance(condition, Between):
            numbers = _required_numbers(table, place, settings, "where")
            wanted &= condition.passes(numbers) & ~is_missing(numbers, settings.missing)
        elif condition.tests_text:
            wanted &= condition.passes(table.texts(place))
        else:
            wanted &= condition.passes(_required_numbers(table, place, settings, "where"))
    return wanted


def _reserved_columns(table: Table, settings: ReadSettings) -> dict[int, str]:
    """The columns to which the settings give another use. A later use overrules an earlier one."""
    reserved = {}
    for condition in conditions_of(settings):
        reserved[find_column(table.names, condition.column, "where")] = Reason.ROW_FILTER
    if settings.weights is not None:
        reserved[find_column(table.names, settings.weights, "weights")] = Reason.WEIGHTS
    if settings.row_names is not None:
        reserved[find_column(table.names, settings.row_names, "row_names")] = Reason.ROW_NAMES
    return reserved


def _select_chosen(table: Table, chosen: list[int], reserved: dict[int, str], settings: ReadSettings) -> Selection:
    """A column that the filter tests may be measured too."""
    measured = [c for c in chosen if reserved.get(c) in (None, Reason.ROW_FILTER)]
    values = np.empty((len(measured), table.n_rows))
    for row, place in zip(values, measured):
        row[:] = _required_numbers(table, place, settings, "columns")
    reasons = {place: reason for place, reason in reserved.items() if place not in measured}
    return Selection(values.T, measured, reasons)


def _select_by_content(table: Table, reserved: dict[int, str], settings: ReadSettings) -> Selection:
    """A table's only column is measured whatever its numbers look like."""
    candidates = [c for c in range(len(table.names)) if c not in reserved]
    values = np.empty((len(candidates), table.n_rows))
    measured: list[int] = []
    reasons = dict(reserved)
    for place in candidates:
        numbers = _numbers_unless_text(table, place, settings)
        if numbers is None:
            reasons[place] = Reason.TEXT
        elif len(table.names) > 1 and (reason := why_not_measured(table.names[place], place, numbers)):
            reasons[place] = reason
        else:
            values[len(measured)] = numbers
            measured.append(place)
    return Selection(values[: len(measured)].T, measured, reasons)


def _left_out(table: Table, selection: Selection) -> dict[str, str]:
    """The reasons by name. A column with neither a name nor content is not worth a word."""
    return {
        table.names[place] or f"column {place + 1}": reason
        for place, reason in sorted(selection.reasons.items())
        if table.names[place] or reason != Reason.EMPTY
    }


def _naming_columns(table: Table, selection: Selection) -> list[int]:
    """The columns that might name the rows, the likeliest first."""
    reasons = selection.reasons
    places = [c for c in sorted(reasons) if reasons[c] in (Reason.TEXT, Reason.IDENTIFIER, Reason.ROW_NUMBERS)]
    if 0 not in selection.measured and table.names[0].lower() in ("", "id", "name"):
        places.insert(0, 0)
    places = [c for c in places if not pa.types.is_nested(table.columns[c].type)]
    return sorted(places, key=lambda c: reasons.get(c) == Reason.ROW_NUMBERS)


def _can_name_rows(texts: np.ndarray) -> bool:
    return len(set(texts)) == len(texts) and max(map(len, texts)) <= 200 and not any(map(is_blank, texts[:100]))


def _row_names(table: Table, selection: Selection, settings: ReadSettings) -> np.ndarray:
    if settings.row_names is not None:
        return table.texts(find_column(table.names, settings.row_names, "row_names")).astype(str)
    for place in _naming_columns(table, selection):
        texts = table.texts(place)
        if _can_name_rows(texts):
            return texts.astype(str)
    return np.arange(1, table.n_rows + 1) if table.row_numbers is None else table.row_numbers


def _weights(table: Table, settings: ReadSettings) -> np.ndarray | None:
    if settings.weights is None:
        return None
    return _required_numbers(table, find_column(table.names, settings.weights, "weights"), settings, "weights")


def table_rows(table: Table, settings: ReadSettings) -> Rows:
    table = without_filler(table)
    reserved = _reserved_columns(table, settings)
    wanted = _passing_rows(table, settings)
    if settings.columns is None:
        selection = _select_by_content(table, reserved, settings)
    else:
        selection = _select_chosen(table, chosen_columns(table.names, settings.columns), reserved, settings)
    left_out = _left_out(table, selection)
    if not selection.measured:
        kinds = " or ".join(dict.fromkeys(left_out.values()))
        raise InputError(f"no column holds measurements: {some(list(left_out))} are {kinds}")
    return Rows(
        values=selection.values,
        names=_row_names(table, selection, settings),
        columns=[table.names[place] for place in selection.measured],
        wanted=wanted,
        weights=_weights(table, settings),
        left_out=left_out,
        notes=table.notes,
    )
