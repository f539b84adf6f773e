"""Nearest neighbours, from tiles of distances."""

from typing import NamedTuple

import numpy as np

from dimscope.geometry.base import MetricSpace
from dimscope.parallel import compiled, map_threads

CHUNK = 64
FEWEST_TO_BOUND = 10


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


def _bounds(tile: np.ndarray, k: int, floor: float) -> np.ndarray:
    """For each row, a value that just k of its own lie under. Starting from it spares most insertions."""
    candidates = np.where(tile > floor, tile, np.inf)
    candidates.partition(k - 1)
    return np.nextafter(candidates[:, k - 1 : k], np.inf)


def nearest(space: MetricSpace, k: int, rows: np.ndarray | None = None, beyond: float | None = 0.0) -> Neighbours:
    """Each row's k nearest points among those farther than `beyond`.

    So a point is not its own neighbour, nor are its copies, unless `beyond` is None. Where there are too few,
    the distance is infinite and the index is the row's own.
    """
    floor = -1.0 if beyond is None else (beyond / space.unit) ** space.power

    def search(batch: np.ndarray) -> Neighbours:
        values = np.full((len(batch), k), np.inf)
        indices = np.repeat(batch[:, None], k, axis=1)
        for columns, tile in space.tiles(batch):
            if columns.start == 0 and FEWEST_TO_BOUND <= k < tile.shape[1]:
                values[:] = _bounds(tile, k, floor)
            _keep_smallest(tile, columns.start, values, indices, floor)
        return Neighbours(space.to_distance(values), indices)

    parts = map_threads(search, space.batches(rows), "neighbours")
    return Neighbours(
        distances=np.concatenate([part.distances for part in parts]),
        indices=np.concatenate([part.indices for part in parts]),
    )


def neighbourhoods(space: MetricSpace, k: int) -> np.ndarray:
    """(n, 1 + k) indices: each point, then its k nearest."""
    return np.column_stack([np.arange(space.n), nearest(space, k).indices])
