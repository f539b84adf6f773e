"""The nodes of a graph under shortest-path distance."""

import heapq

import numpy as np

from dimscope.geometry.base import ALL, Columns, MetricSpace
from dimscope.parallel import compiled


@compiled
def _paths(
    starts: np.ndarray,
    ends: np.ndarray,
    lengths: np.ndarray,
    uniform: bool,
    rows: np.ndarray,
    columns: np.ndarray,
) -> np.ndarray:
    """Dijkstra's search from each row. Unlike SciPy's, it runs on threads and stops at the last column."""
    n = len(starts) - 1
    out, best, wanted = np.empty((len(rows), len(columns))), np.full(n, np.inf), np.zeros(n, np.bool_)
    wanted[columns] = True
    count, seen = wanted.sum(), np.empty(n, np.int64)
    for i in range(len(rows)):
        best[rows[i]], seen[0], found, done, left = 0.0, rows[i], 1, 0, count
        heap = [(0.0, seen[0])]
        while left and (done < found if uniform else len(heap) > 0):
            # With edges of one length, nodes are settled in the order that they were found.
            distance, node = (best[seen[done]], seen[done]) if uniform else heapq.heappop(heap)
            if distance > best[node]:
                continue
            done, left = done + 1, left - wanted[node]
            for edge in range(starts[node], starts[node + 1]):
                other, through = ends[edge], distance + lengths[edge]
                if through < best[other]:
                    if best[other] == np.inf:
                        seen[found], found = other, found + 1
                    best[other] = through
                    if not uniform:
                        heapq.heappush(heap, (through, other))
        out[i] = best[columns]
        best[seen[:found]] = np.inf
    return out


class GraphSpace(MetricSpace):
    """`edges` has rows of (node, node, length) and no direction. Separate components are infinitely far apart."""

    def __init__(self, edges: np.ndarray) -> None:
        pairs = edges[:, :2].astype(np.int64)
        self.n = self.tile_columns = int(pairs.max()) + 1
        order = np.argsort(pairs.ravel(), kind="stable")
        starts = np.searchsorted(pairs.ravel()[order], np.arange(self.n + 1))
        self._graph = (
            starts,
            pairs[:, ::-1].ravel()[order],
            np.repeat(edges[:, 2], 2)[order],
            not np.ptp(edges[:, 2]),
        )

    def block(self, rows: np.ndarray, columns: Columns = ALL) -> np.ndarray:
        return _paths(*self._graph, np.array(rows), np.array(self.numbers(columns)))
