"""The nodes of a graph under shortest-path distance."""

import heapq

import numpy as np

from dimscope.geometry.base import ALL, Columns, MetricSpace
from dimscope.parallel import compiled


@compiled
def _shortest_paths(
    offsets: np.ndarray,
    targets: np.ndarray,
    lengths: np.ndarray,
    equal_lengths: bool,
    rows: np.ndarray,
    columns: np.ndarray,
) -> np.ndarray:
    """Dijkstra's search from each row. Unlike SciPy's, it runs on threads and stops at the last column.

    The edges of node i are offsets[i] to offsets[i + 1] of `targets` and `lengths`.
    """
    n = len(offsets) - 1
    block = np.empty((len(rows), len(columns)))
    shortest = np.full(n, np.inf)
    reached = np.empty(n, np.int64)
    wanted = np.zeros(n, np.bool_)
    wanted[columns] = True
    n_wanted = wanted.sum()
    for i in range(len(rows)):
        shortest[rows[i]] = 0.0
        reached[0] = rows[i]
        n_reached, n_settled, n_pending = 1, 0, n_wanted
        heap = [(0.0, reached[0])]
        while n_pending and (n_settled < n_reached if equal_lengths else len(heap) > 0):
            if equal_lengths:  # breadth-first search needs no heap
                node = reached[n_settled]
                distance = shortest[node]
            else:
                distance, node = heapq.heappop(heap)
            if distance > shortest[node]:
                continue
            n_settled += 1
            n_pending -= wanted[node]
            for edge in range(offsets[node], offsets[node + 1]):
                target = targets[edge]
                candidate = distance + lengths[edge]
                if candidate < shortest[target]:
                    if shortest[target] == np.inf:
                        reached[n_reached] = target
                        n_reached += 1
                    shortest[target] = candidate
                    if not equal_lengths:
                        heapq.heappush(heap, (candidate, target))
        block[i] = shortest[columns]
        shortest[reached[:n_reached]] = np.inf
    return block


class GraphSpace(MetricSpace):
    """`edges` has rows of (node, node, length) and no direction. Separate components are infinitely far apart."""

    def __init__(self, edges: np.ndarray) -> None:
        pairs = edges[:, :2].astype(np.int64)
        lengths = edges[:, 2]
        self.n = self.tile_columns = int(pairs.max()) + 1
        # List each edge in both directions, sorted by its source.
        sources = pairs.ravel()
        order = np.argsort(sources, kind="stable")
        self._offsets = np.searchsorted(sources[order], np.arange(self.n + 1))
        self._targets = pairs[:, ::-1].ravel()[order]
        self._lengths = np.repeat(lengths, 2)[order]
        self._equal_lengths = not np.ptp(lengths)

    def block(self, rows: np.ndarray, columns: Columns = ALL) -> np.ndarray:
        # Fresh copies share one array type, so the search compiles once.
        rows, columns = np.array(rows), np.array(self.numbers(columns))
        return _shortest_paths(self._offsets, self._targets, self._lengths, self._equal_lengths, rows, columns)
