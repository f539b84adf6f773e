"""Nearest neighbours, from tiles of distances."""

from typing import NamedTuple

import numpy as np

from dimscope.geometry.base import MetricSpace
from dimscope.geometry.euclidean import EuclideanSpace
from dimscope.geometry.mirroring import mirrored_pass, repays_mirroring
from dimscope.parallel import compiled, map_threads

CHUNK = 64
# A shortlist has so many more places than are asked for. It repays its cost among this many times as many points.
SPARES, ROUGH_RATIO = 4, 40


class Neighbours(NamedTuple):
    """Each has the shape (rows, k), nearest first."""

    distances: np.ndarray
    indices: np.ndarray


@compiled
def _keep_smallest(tile: np.ndarray, first_column: int, values: np.ndarray, indices: np.ndarray, floor: float) -> None:
    """Merge a tile into each row's sorted list of its smallest values over `floor`."""
    last = values.shape[1] - 1
    for i in range(len(tile)):
        best, best_indices = values[i], indices[i]
        for start in range(0, tile.shape[1], CHUNK):
            chunk = tile[i, start : start + CHUNK]
            # Counting vectorises, and most chunks hold no candidate.
            worst, n_candidates = best[last], 0
            for j in range(len(chunk)):
                n_candidates += chunk[j] < worst
            if not n_candidates:
                continue
            for j in range(len(chunk)):
                if floor < chunk[j] < best[last]:
                    slot = last
                    while slot and best[slot - 1] > chunk[j]:
                        best[slot] = best[slot - 1]
                        best_indices[slot] = best_indices[slot - 1]
                        slot -= 1
                    best[slot] = chunk[j]
                    best_indices[slot] = first_column + start + j


@compiled
def _group_minima(tile: np.ndarray, n_groups: int, floor: float) -> np.ndarray:
    """The least value over `floor` among every `n_groups`-th column, for each place that they may start from."""
    minima = np.full((len(tile), n_groups), np.inf)
    for i in range(len(tile)):
        least = minima[i]
        for start in range(0, tile.shape[1], n_groups):
            values = tile[i, start : start + n_groups]
            for j in range(len(values)):
                least[j] = values[j] if (floor < values[j]) & (values[j] < least[j]) else least[j]
    return minima


def _bounds(tile: np.ndarray, k: int, floor: float) -> np.ndarray:
    """For each row, a value that at least k of its own lie under. Starting from it spares most insertions."""
    minima = _group_minima(tile, CHUNK * (1 + 3 * k // CHUNK), floor)
    minima.partition(k - 1)
    return np.nextafter(minima[:, k - 1], np.inf)


def _empty_lists(rows: np.ndarray, k: int, bounds: np.ndarray) -> Neighbours:
    return Neighbours(np.repeat(bounds[:, None], k, axis=1), np.repeat(rows[:, None], k, axis=1))


def _smallest(lists: Neighbours, k: int) -> Neighbours:
    """Of equal values, the one that is listed first."""
    order = np.argsort(lists.distances, kind="stable")[:, :k]
    return Neighbours(np.take_along_axis(lists.distances, order, 1), np.take_along_axis(lists.indices, order, 1))


def _search_by_rows(space: MetricSpace, k: int, rows: np.ndarray, floor: float) -> Neighbours:
    def search(batch: np.ndarray) -> Neighbours:
        for columns, tile in space.tiles(batch):
            if columns.start == 0:
                found = _empty_lists(batch, k, _bounds(tile, k, floor))
            _keep_smallest(tile, columns.start, found.distances, found.indices, floor)
        return found

    parts = map_threads(search, space.batches(rows), "neighbours")
    return Neighbours(
        distances=np.concatenate([part.distances for part in parts]),
        indices=np.concatenate([part.indices for part in parts]),
    )


def _search_mirrored(space: MetricSpace, k: int, floor: float) -> Neighbours:
    values, indices = _empty_lists(np.arange(space.n), k, np.full(space.n, np.inf))

    def search(batch: np.ndarray, columns: np.ndarray, tile: np.ndarray) -> tuple[np.ndarray, Neighbours]:
        # Other threads may be about to lower these, but any earlier bound gives the same result.
        bounds = values[batch, -1]
        found = _empty_lists(batch, k, _bounds(tile, k, floor) if np.isinf(bounds).any() else bounds)
        _keep_smallest(tile, columns[0], found.distances, found.indices, floor)
        return batch, found

    for batch, found in mirrored_pass(space, search, "neighbours"):
        joined = Neighbours(np.hstack([values[batch], found.distances]), np.hstack([indices[batch], found.indices]))
        values[batch], indices[batch] = _smallest(joined, k)
    return Neighbours(values, indices)


def _search(space: MetricSpace, k: int, rows: np.ndarray, floor: float) -> Neighbours:
    """With the values of blocks in place of distances."""
    if repays_mirroring(space, rows):
        return _search_mirrored(space, k, floor)
    return _search_by_rows(space, k, rows, floor)


def _search_roughly(rough: EuclideanSpace, exact: MetricSpace, k: int, rows: np.ndarray, floor: float) -> Neighbours:
    """Shortlist in float32, and measure the shortlist exactly. A row whose list may miss a point is searched anew."""
    shortlist = _search(rough, k + SPARES, rows, floor)
    indices = np.sort(shortlist.indices)

    def measure(places: np.ndarray) -> np.ndarray:
        return rough.of_pairs(np.repeat(rows[places], k + SPARES), indices[places].ravel())

    parts = map_threads(measure, rough.batches(np.arange(len(rows))), "neighbours")
    found = _smallest(Neighbours(np.concatenate(parts).reshape(indices.shape), indices), k)
    last_listed = shortlist.distances[:, -1]
    is_complete = found.distances[:, -1] + rough.rough_error(rows, last_listed) < last_listed
    unsure = np.flatnonzero(~is_complete | (found.distances[:, 0] <= floor))
    if len(unsure):
        found.distances[unsure], found.indices[unsure] = _search(exact, k, rows[unsure], floor)
    return found


def nearest(space: MetricSpace, k: int, rows: np.ndarray | None = None, beyond: float | None = 0.0) -> Neighbours:
    """Each row's k nearest points among those farther than `beyond`. Of equally near ones, the first come first.

    So a point is not its own neighbour, nor are its copies, unless `beyond` is None. Where there are too few,
    the distance is infinite and the index is the row's own.
    """
    rows = np.arange(space.n) if rows is None else rows
    floor = -1.0 if beyond is None else (beyond / space.unit) ** space.power
    if floor > 0:
        found = _search(space, k, rows, floor)
    elif isinstance(space, EuclideanSpace) and space.n > ROUGH_RATIO * (k + SPARES) and (rough := space.rough()):
        found = _search_roughly(rough, space, k, rows, floor)
    else:
        found = _search(space.truncated(k), k, rows, floor)
    return Neighbours(space.to_distance(found.distances), found.indices)


def neighbourhoods(space: MetricSpace, k: int) -> np.ndarray:
    """(n, 1 + k) indices: each point, then its k nearest."""
    return np.column_stack([np.arange(space.n), nearest(space, k).indices])
