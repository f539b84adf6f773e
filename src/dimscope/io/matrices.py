"""A distance matrix that was saved as a table, with or without labels."""

import numpy as np

from dimscope.checks import InputError
from dimscope.io.cells import to_numbers
from dimscope.io.columns import texts, without_filler
from dimscope.io.rows import Rows
from dimscope.io.table import Table


def is_square(table: Table) -> bool:
    """With a column of labels or without. A distance matrix starts with 0, which tells them from a header."""
    table = without_filler(table)
    extra = len(table.columns) - len(table.columns[0])
    corner = to_numbers(table.columns[extra][:1], "", table.decimal, []) if extra in (0, 1) else None
    return corner is not None and abs(corner[0]) < 1e-4


def matrix_rows(table: Table) -> Rows:
    table = without_filler(table)
    n = len(table.columns[0])
    if len(table.columns) - n not in (0, 1):
        raise InputError(
            f"a distance matrix must be square, but this has {n:,} rows and {len(table.columns):,} columns"
        )
    values = np.empty((n, n))
    for row, name, column in zip(values, table.names[-n:], table.columns[-n:]):
        if (numbers := to_numbers(column, name, table.decimal, [])) is None:
            raise InputError(f"column {name!r} of the distance matrix holds text")
        row[:] = numbers
    names = texts(table.columns[0]).astype(str) if len(table.columns) > n else np.array(table.names)
    return Rows(values.T, names)


def looks_like_distances(values: np.ndarray) -> bool:
    """Square, about zero on the diagonal, and symmetric or filled on one side only."""
    if values.ndim != 2 or not values.shape[0] == values.shape[1] > 3:
        return False
    row, column = np.nan_to_num([values[0], values[:, 0]])
    top = max(row.max(), column.max())
    hollow = top > 0 and np.all(np.abs(np.nan_to_num(values.diagonal())) <= 1e-5 * top)
    return bool(hollow and (np.allclose(row, column, atol=1e-5 * top) or not row.any() or not column.any()))
