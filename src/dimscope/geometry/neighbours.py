"""Nearest neighbours, from tiles of distances."""

import numpy as np

from dimscope.geometry.base import MetricSpace
from dimscope.parallel import compiled, map_threads

STRIDE = 64


@compiled
def _offer(tile: np.ndarray, first: int, values: np.ndarray, places: np.ndarray, above: float) -> None:
    """Keep each row's smallest values over `above`, sorted."""
    last = values.shape[1] - 1
    for i in range(len(tile)):
        best, where = values[i], places[i]
        for start in range(0, tile.shape[1], STRIDE):
            run, worst, hits = tile[i, start : start + STRIDE], best[last], 0
            for j in range(len(run)):
                hits += run[j] < worst
            for j in range(len(run) if hits else 0):
                if above < run[j] < best[last]:
                    slot = last
                    while slot and best[slot - 1] > run[j]:
                        best[slot], where[slot] = best[slot - 1], where[slot - 1]
                        slot -= 1
                    best[slot], where[slot] = run[j], first + start + j


def nearest(
    space: MetricSpace, k: int, rows: np.ndarray | None = None, beyond: float | None = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """The distances and numbers of each row's k nearest points farther than `beyond`.

    So a point is not its own neighbour, nor are its copies, unless `beyond` is None.
    Where there are too few, the distance is
    infinite and the number is the row's own.
    """

    above = -1.0 if beyond is None else (beyond / space.unit) ** space.power

    def search(batch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values, places = np.full((len(batch), k), np.inf), np.repeat(batch[:, None], k, axis=1)
        for columns, tile in space.tiles(batch):
            _offer(tile, columns.start, values, places, above)
        return values, places

    values, places = zip(*map_threads(search, space.batches(rows), "neighbours"))
    return space.to_distance(np.concatenate(values)), np.concatenate(places)
