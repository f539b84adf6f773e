"""Parquet files."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from dimscope.errors import InputError
from dimscope.io.formats import MOST_VALUES, refuse_above
from dimscope.io.settings import ReadSettings
from dimscope.io.table import Table


def _count_values(file: ParquetFile) -> int:
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    return sum(group.column(c).num_values for group in groups for c in range(group.num_columns))


def _holds_vectors(column: pa.ChunkedArray) -> bool:
    item = getattr(column.type, "value_field", None)
    return item is not None and (pa.types.is_floating(item.type) or pa.types.is_integer(item.type))


def _vector_length(column: pa.ChunkedArray, name: str) -> int:
    lengths = pc.unique(pc.list_value_length(column).drop_null()).to_pylist()
    if len(lengths) != 1:
        raise InputError(f"the lists in column {name!r} differ in length: {lengths[:5]}")
    return lengths[0]


def read_parquet(path: Path, settings: ReadSettings) -> Table:
    """A column of equally long lists, as embeddings are stored, becomes columns NAME_0, NAME_1, ..."""
    file = ParquetFile(path)
    refuse_above(_count_values(file), MOST_VALUES, "values")
    stored = file.read()
    names, columns = [], []
    for name, column in zip(stored.column_names, stored.columns):
        if _holds_vectors(column):
            for place in range(_vector_length(column, name)):
                names.append(f"{name}_{place}")
                columns.append(pc.list_element(column, place))
        else:
            is_text = pa.types.is_large_string(column.type) or pa.types.is_dictionary(column.type)
            names.append(name)
            columns.append(column.cast(pa.string()) if is_text else column)
    return Table(names, columns)
