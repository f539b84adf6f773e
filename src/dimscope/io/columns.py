"""Which columns of a table the user means, and which hold no measurements."""

import re

import numpy as np

from dimscope.errors import InputError
from dimscope.io.messages import some

UNNAMED = re.compile(r"|Unnamed: \d+|__index_level_\d+__|\.\.\.\d+")
IDENTIFIER = re.compile(r"(?i:(.*[\W_])?(id|uid|idx|index|key|no|nr|row|#)\.?|id[\W_].*)|.*[a-z](Id|ID)")
LABEL = re.compile(r"(?i)(.*[\W_])?(label|class|target|cluster)")


class Reason:
    """Why a column is left out, in the words of the notes and records."""

    TEXT = "text"
    EMPTY = "empty"
    ROW_NUMBERS = "row numbers"
    IDENTIFIER = "an identifier"
    LABEL = "a label"
    WEIGHTS = "the weights"
    ROW_NAMES = "the row names"
    ROW_FILTER = "the row filter"


def find_column(names: list[str], name: str | float, setting: str) -> int:
    """Letter case counts only where it tells two columns apart."""
    wanted = str(name).strip()
    places = [c for c, each in enumerate(names) if each == wanted]
    places = places or [c for c, each in enumerate(names) if each.casefold() == wanted.casefold()]
    if len(places) != 1:
        count = len(places) or "no"
        raise InputError(f"`{setting}` names {wanted!r}, but {count} columns have that name: {some(names)}")
    return places[0]


def chosen_columns(names: list[str], wanted: str | list[str | float]) -> list[int]:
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


def names_an_identifier(name: str) -> bool:
    return bool(UNNAMED.fullmatch(name) or IDENTIFIER.fullmatch(name))


def _counts_rows(integers: np.ndarray, place: int) -> bool:
    """Consecutive numbers in any order, or a first column that always rises."""
    n = len(integers)
    if n > 4 and np.ptp(integers) == n - 1 and len(np.unique(integers)) == n:
        return True
    return place == 0 and n > 20 and bool(np.all(np.diff(integers) > 0))


def why_not_measured(name: str, place: int, numbers: np.ndarray) -> str | None:
    """The reason to leave out a column of numbers, if there is one."""
    present = numbers[np.isfinite(numbers)]
    if not len(present):
        return Reason.EMPTY if np.isnan(numbers).all() else None
    if place == 0 and UNNAMED.fullmatch(name):
        return Reason.ROW_NUMBERS
    if np.any(present[:100] % 1) or np.any(present % 1):  # the first few settle most columns
        return None
    if names_an_identifier(name):
        return Reason.IDENTIFIER
    if LABEL.fullmatch(name):
        return Reason.LABEL
    return Reason.ROW_NUMBERS if _counts_rows(present, place) else None
