"""A table as it was read, before any column is chosen."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from dimscope.checks import InputError


@dataclass(frozen=True)
class Table:
    """Names may repeat or be empty. Columns hold text or whatever type the file gave them."""

    names: list[str]
    columns: list[pa.ChunkedArray]
    decimal: str = "."
    notes: list[str] = field(default_factory=list)
    numbers: np.ndarray | None = None  # of the rows, once some have been skipped


def some(names: list[str], most: int = 8) -> str:
    return ", ".join(map(repr, names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def choose_member(names: list[str], likely: list[str], wanted: str | None, what: str) -> str:
    """The one that the user named, or else the only likely one."""
    found = [name for name in names if wanted in (name, name.rpartition("/")[2])] if wanted else likely or names
    if len(found) != 1:
        raise InputError(f"set `member` to one of its {what}: {some(names)}")
    return found[0]
