"""The nodes of a graph under shortest-path distance."""

from copy import copy
from typing import NamedTuple

import numpy as np

from dimscope.geometry.base import ALL, Columns, MetricSpace
from dimscope.parallel import compiled, in_loops, map_threads

ONE = np.uint64(1)  # unsigned places spare each look-up the test for a negative index
SOURCES_PER_TASK = 64


class Edges(NamedTuple):
    """Those of node i are offsets[i] to offsets[i + 1] of `targets` and `lengths`."""

    offsets: np.ndarray
    targets: np.ndarray
    lengths: np.ndarray
    are_equal: bool


@in_loops
def _push(keys: np.ndarray, items: np.ndarray, size: np.uint64, key: float, item: int) -> np.uint64:
    """Onto a binary heap in places 1 to `size`, which is twice as fast as Numba's `heapq`. Returns the new size."""
    place = size + ONE
    while place > ONE and keys[place >> ONE] > key:
        keys[place], items[place] = keys[place >> ONE], items[place >> ONE]
        place >>= ONE
    keys[place], items[place] = key, item
    return size + ONE


@in_loops
def _drop_smallest(keys: np.ndarray, items: np.ndarray, size: np.uint64) -> np.uint64:
    key, item = keys[size], items[size]
    place = ONE
    while place + place < size:
        child = place + place
        child += np.uint64(keys[child + ONE] < keys[child])
        if keys[child] >= key:
            break
        keys[place], items[place] = keys[child], items[child]
        place = child
    keys[place], items[place] = key, item
    return size - ONE


@compiled
def _shortest_paths(
    edges: Edges, sources: np.ndarray, goals: np.ndarray, starts: np.ndarray, stops: np.ndarray, most: int
) -> np.ndarray:
    """The distances from each source i to goals[starts[i] : stops[i]], end to end, by Dijkstra's search.

    Unlike SciPy's, it runs on threads. It stops at the last goal, or once the `most` nearest goals other than the
    source's copies are known, and leaves the rest infinite.
    """
    n = len(edges.offsets) - 1
    found = np.empty((stops - starts).sum())
    shortest = np.full(n, np.inf)
    reached = np.empty(n, np.int64)
    is_goal = np.zeros(n, np.bool_)
    keys, queued = np.empty(len(edges.targets) + 2), np.empty(len(edges.targets) + 2, np.int64)
    n_found = 0
    for i in range(len(sources)):
        own_goals = goals[starts[i] : stops[i]]
        n_pending = 0
        for goal in own_goals:
            n_pending += not is_goal[goal]
            is_goal[goal] = True
        shortest[sources[i]] = 0.0
        reached[0] = sources[i]
        n_reached, n_settled, n_counted, horizon = 1, 0, 0, np.inf
        n_queued = _push(keys, queued, np.uint64(0), 0.0, sources[i])
        while n_pending and (n_settled < n_reached if edges.are_equal else n_queued > 0):
            if edges.are_equal:  # breadth-first search needs no heap
                node = reached[n_settled]
                distance = shortest[node]
            else:
                distance, node = keys[1], queued[1]
                n_queued = _drop_smallest(keys, queued, n_queued)
            if distance > horizon:
                break
            if distance > shortest[node]:
                continue
            n_settled += 1
            n_pending -= is_goal[node]
            n_counted += is_goal[node] and distance > 0
            if n_counted == most:
                horizon = distance
            for edge in range(edges.offsets[node], edges.offsets[node + 1]):
                target = edges.targets[edge]
                candidate = distance + edges.lengths[edge]
                if candidate < shortest[target]:
                    if shortest[target] == np.inf:
                        reached[n_reached] = target
                        n_reached += 1
                    shortest[target] = candidate
                    if not edges.are_equal:
                        n_queued = _push(keys, queued, n_queued, candidate, target)
        for goal in own_goals:
            found[n_found] = shortest[goal] if shortest[goal] <= horizon else np.inf
            n_found += 1
            is_goal[goal] = False
        for node in reached[:n_reached]:
            shortest[node] = np.inf
    return found


class GraphSpace(MetricSpace):
    """`edges` has rows of (node, node, length) and no direction. Separate components are infinitely far apart."""

    def __init__(self, edges: np.ndarray) -> None:
        pairs = edges[:, :2].astype(np.int64)
        lengths = edges[:, 2]
        self.n = self.tile_columns = self._most_goals = int(pairs.max()) + 1
        # List each edge in both directions, sorted by its source.
        sources = pairs.ravel()
        order = np.argsort(sources, kind="stable")
        self._edges = Edges(
            offsets=np.searchsorted(sources[order], np.arange(self.n + 1)),
            targets=pairs[:, ::-1].ravel()[order],
            lengths=np.repeat(lengths, 2)[order],
            are_equal=not np.ptp(lengths),
        )

    def _paths(self, sources: np.ndarray, goals: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        return _shortest_paths(self._edges, sources, goals, starts, stops, self._most_goals)

    def block(self, rows: np.ndarray, columns: Columns = ALL) -> np.ndarray:
        # Fresh copies share one array type, so the search compiles once.
        rows, goals = np.array(rows), np.array(self.numbers(columns))
        starts = np.zeros(len(rows), int)
        return self._paths(rows, goals, starts, starts + len(goals)).reshape(len(rows), len(goals))

    def among(self, groups: np.ndarray) -> np.ndarray:
        """One search from each node serves all the groups that it is in."""
        size = groups.shape[1]
        by_node = np.argsort(groups.ravel())
        sources, counts = np.unique(groups, return_counts=True)
        stops = size * counts.cumsum()
        starts = stops - size * counts
        goals = groups[by_node // size].ravel()
        tasks = [slice(first, first + SOURCES_PER_TASK) for first in range(0, len(sources), SOURCES_PER_TASK)]
        parts = map_threads(lambda task: self._paths(sources[task], goals, starts[task], stops[task]), tasks, "paths")
        distances = np.empty((groups.size, size))
        distances[by_node] = np.concatenate(parts).reshape(-1, size)
        return distances.reshape(-1, size, size)

    def truncated(self, k: int) -> MetricSpace:
        near = copy(self)
        near._most_goals = k
        return near
