"""Tables in typed formats: xlsx and Parquet."""

import zipfile
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa

from dimscope.checks import InputError
from dimscope.io import limits
from dimscope.io.cells import decimal_mark, is_number
from dimscope.io.layout import HEAD_ROWS, find_layout
from dimscope.io.table import Table, choose_member


def _text(cell: Any) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def read_workbook(path: Path, settings: dict[str, Any]) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    with zipfile.ZipFile(path) as archive:
        limits.refuse_above(sum(member.file_size for member in archive.infolist()), limits.MOST_SHEET_BYTES, "bytes")
    try:
        book = CalamineWorkbook.from_path(path)
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
    except CalamineError as error:
        raise InputError(f"it is not a readable workbook ({error})") from None
    heads = {
        name: [list(map(_text, row)) for row in sheet.to_python(nrows=HEAD_ROWS)] for name, sheet in sheets.items()
    }
    likely = [name for name, head in heads.items() if sum(any(map(is_number, row)) for row in head) > 1]
    name = choose_member(list(sheets), likely, settings.get("member"), "sheets")
    layout = find_layout(heads[name], settings.get("header"))
    rows = sheets[name].to_python()[layout.first_row :]
    typed = (cell for cell in chain.from_iterable(rows[:HEAD_ROWS]) if isinstance(cell, str))
    decimal = settings.get("decimal") or decimal_mark(typed, "\t")

    def spelt(cell: Any) -> str:
        return _text(cell).replace(".", decimal) if isinstance(cell, float) else str(cell)

    return Table(
        layout.names,
        [pa.chunked_array([list(map(spelt, column))], pa.string()) for column in zip(*rows)],
        decimal,
        layout.notes,
    )


def read_parquet(path: Path) -> Table:
    """A column of equally long lists, as embeddings are stored, becomes columns NAME_0, NAME_1, ..."""
    import pyarrow.compute as pc
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(path)
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    size = sum(group.column(c).num_values for group in groups for c in range(group.num_columns))
    limits.refuse_above(size, limits.MOST_VALUES, "values")
    table, names, columns = file.read(), [], []
    for name, column in zip(table.column_names, table.columns):
        if (item := getattr(column.type, "value_field", None)) and (
            pa.types.is_floating(item.type) or pa.types.is_integer(item.type)
        ):
            lengths = pc.unique(pc.list_value_length(column).drop_null()).to_pylist()
            if len(lengths) != 1:
                raise InputError(f"the lists in column {name!r} differ in length: {lengths[:5]}")
            names += [f"{name}_{place}" for place in range(lengths[0])]
            columns += [pc.list_element(column, place) for place in range(lengths[0])]
        else:
            names.append(name)
            textual = pa.types.is_large_string(column.type) or pa.types.is_dictionary(column.type)
            columns.append(column.cast(pa.string()) if textual else column)
    return Table(names, columns)
