"""A graph as an edge list: two nodes on each line, and perhaps a length."""

import re
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dimscope.checks import InputError
from dimscope.io import limits
from dimscope.io.cells import decimal_mark, is_number, to_numbers
from dimscope.io.delimited import decoded, find_delimiter, split_lines
from dimscope.io.store import Dataset

END_NAME = re.compile(r"(?i)(source|target|src|dst|dest|from|to|head|tail|node|vertex)[ _]?(node)?[ _]?(id)?")
PAIRED_NAMES = re.compile(r"(?i)(node|vertex|id|gene|protein)[ _]?[1a] \1[ _]?[2b]|u v")


def names_edges(names: list[str]) -> bool:
    return 2 <= len(names) <= 3 and all(END_NAME.fullmatch(name) for name in names[:2])


def read_edges(stream: IO[bytes], settings: dict[str, Any]) -> Dataset:
    """Its values are the edges (node, node, length), and its rows the nodes."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    content = stream.read(limits.MOST_EDGE_BYTES + 1)
    limits.refuse_above(len(content), limits.MOST_EDGE_BYTES, "bytes")
    lines = [line for line in decoded(content)[0].splitlines() if line.strip(" \t,;") and line[0] not in "#%"]
    delimiter = settings.get("delimiter") or find_delimiter(lines[:200])
    rows = [[cell.strip() for cell in row] for row in split_lines(lines, delimiter)]
    if not rows:
        raise InputError("it holds no edges")
    if not rows[0][0] and len(rows[0]) > 2:  # the index that pandas or R put first
        rows = [row[1:] for row in rows]
    ends_named = [place for place, name in enumerate(rows[0]) if END_NAME.fullmatch(name)]
    if len(ends_named) == 2 and ends_named != [0, 1]:
        raise InputError(f"the two nodes must be the first two columns, but the header is {rows[0]}")
    words_over_numbers = any(is_number(last) and not is_number(top) for top, last in zip(rows[0], rows[-1]))
    named = names_edges(rows[0]) or PAIRED_NAMES.fullmatch(" ".join(rows[0][:2]))
    notes = []
    if settings.get("header", words_over_numbers or named):
        rows = rows[1:]
    elif not is_number(rows[0][0]) and "header" not in settings:
        notes.append(f"The first line, {lines[0][:60]!r}, was read as an edge; set `header: true` if it is not.")
    for place, row in enumerate(rows or [[]]):
        if len(row) not in (2, 3) or len(row) != len(rows[0]) or not all(row):
            raise InputError(f"each edge needs two nodes, and a length in all or none; edge {place + 1} is {row[:5]}")

    first, second, *third = zip(*rows)
    lengths: Any = np.ones(len(rows))
    if third:
        decimal = settings.get("decimal") or decimal_mark(third[0][:1000], delimiter)
        lengths = to_numbers(pa.chunked_array([third[0]]), "length", decimal, [])
        for place in [0] if lengths is None else np.flatnonzero(~(lengths >= 0) | np.isinf(lengths))[:1]:
            raise InputError(f"edge {place + 1} has the length {third[0][place]!r}, not a finite number from 0 up")
        notes.append("The third column was read as the length of an edge: larger means farther.")
    nodes = pc.replace_substring_regex(pa.array(first + second), r"^(\d+)\.0$", r"\1").dictionary_encode()
    ends, n = nodes.indices.to_numpy().reshape(2, -1), len(nodes.dictionary)
    count, owner = connected_components(coo_array((np.ones(len(rows)), tuple(ends)), shape=(n, n)), directed=False)
    if count > 1:
        notes.append(
            f"The graph has {count:,} components, infinitely far apart; the largest has "
            f"{np.bincount(owner).max():,} of the {n:,} nodes."
        )
    data = Dataset(np.column_stack([*ends, lengths]), np.array(nodes.dictionary.to_pylist()), nodes=np.arange(n))
    return data.noting(*notes, metric="graph", rows_read=len(rows), components=int(count))
