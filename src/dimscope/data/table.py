"""A table as it was read, before any column is chosen."""

from dataclasses import dataclass, field

import pyarrow as pa


@dataclass(frozen=True)
class Table:
    """Names may repeat or be empty. Columns hold text or whatever type the file gave them."""

    names: list[str]
    columns: list[pa.ChunkedArray]
    decimal: str = "."
    notes: list[str] = field(default_factory=list)
