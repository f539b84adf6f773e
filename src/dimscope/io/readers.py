"""Read one file by its format."""

from dataclasses import replace
from pathlib import Path

from dimscope.dataset import Dataset
from dimscope.io.edges import refuse_edge_list
from dimscope.io.formats import COLUMN_SETTINGS, format_of
from dimscope.io.matrices import matrix_rows, square_reading
from dimscope.io.points import table_rows
from dimscope.io.rows import Rows
from dimscope.io.settings import ReadSettings
from dimscope.io.table import Table


def read_file(path: Path, settings: ReadSettings) -> Rows | Dataset:
    """A table is taken for distances or for points, whatever format it came in."""
    file_format = format_of(path, settings.format)
    settings.refuse(file_format.refuses, file_format.what)
    reader = file_format.load()
    content = reader(path, settings)
    if not isinstance(content, Table):
        return content
    if settings.metric == "precomputed":
        settings.refuse(COLUMN_SETTINGS, "a distance matrix")
        if settings.header is None:
            content = square_reading(content, lambda header: reader(path, replace(settings, header=header)))
        return matrix_rows(content)
    if settings.columns is None:
        refuse_edge_list(content.names)
    return table_rows(content, settings)
