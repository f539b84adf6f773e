"""A pass over all pairs that computes each pair once, and serves it to both of its rows."""

from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement

import numpy as np

from dimscope.geometry.base import TILE_ROWS, MetricSpace
from dimscope.parallel import compiled, stream_threads

# The rows are cut into about so many bands, for the threads to share, but into none outside these sizes.
BANDS, BAND_ROWS = 6, (700, 2000)
CACHE_LINE_VALUES = 8


@compiled
def _columns_as_rows(block: np.ndarray, start: int, stop: int) -> np.ndarray:
    """A few rows are read at a time, so that every line of the cache is used whole."""
    turned = np.empty((stop - start, len(block)))
    for first in range(0, len(block), CACHE_LINE_VALUES):
        rows = block[first : first + CACHE_LINE_VALUES, start:stop]
        for j in range(len(turned)):
            cells = turned[j, first:]
            for i in range(len(rows)):
                cells[i] = rows[i, j]
    return turned


def repays_mirroring(space: MetricSpace, rows: np.ndarray) -> bool:
    """Turning a block costs about as much as computing a cheap one."""
    return space.has_costly_pairs and np.array_equal(rows, np.arange(space.n))


def mirrored_pass[Result](
    space: MetricSpace, reduce: Callable[[np.ndarray, np.ndarray, np.ndarray], Result], label: str
) -> Iterator[Result]:
    """`reduce(rows, columns, tile)` for tiles that cover the distance matrix.

    The rows are always batched alike, and the results of a batch come in the order of their columns.
    """
    band_rows = np.clip(space.n / BANDS, *BAND_ROWS)
    bands = np.array_split(np.arange(space.n), np.ceil(space.n / band_rows))

    def reduce_block(pair: tuple[np.ndarray, ...]) -> list[Result]:
        rows, columns = pair
        block = space.block(rows, columns)
        results = []
        for start in range(0, len(rows), TILE_ROWS):
            batch = slice(start, start + TILE_ROWS)
            results.append(reduce(rows[batch], columns, block[batch]))
        for start in range(0, 0 if rows is columns else len(columns), TILE_ROWS):
            stop = min(start + TILE_ROWS, len(columns))
            results.append(reduce(columns[start:stop], rows, _columns_as_rows(block, start, stop)))
        return results

    for results in stream_threads(reduce_block, list(combinations_with_replacement(bands, 2)), label):
        yield from results
