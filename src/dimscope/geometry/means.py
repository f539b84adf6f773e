"""The mean of each row's k nearest points, where k is a large share of all of them."""

from typing import NamedTuple

import numpy as np

from dimscope.geometry.base import MetricSpace
from dimscope.parallel import compiled

# Distances this close are a tie, so that a change of unit cannot break one.
TIE = 1e-10
SAMPLED_COLUMNS = 400
CACHED_BYTES = 2**19


class Lists(NamedTuple):
    """Row i lists values[i, : counts[i]], which belong to those columns, in rising order of the columns."""

    values: np.ndarray
    columns: np.ndarray
    counts: np.ndarray


@compiled
def _append(lists: Lists, tile: np.ndarray, first_column: int, limits: np.ndarray) -> None:
    """The values of a tile up to each row's limit."""
    for i in range(len(tile)):
        row, limit = tile[i], limits[i]
        values, columns, count = lists.values[i], lists.columns[i], np.uint64(lists.counts[i])
        for j in range(len(row)):
            # Every value is written and few are kept, since a branch would often be mispredicted.
            value = row[j]
            values[count], columns[count] = value, first_column + j
            count += np.uint64(value <= limit)
        lists.counts[i] = count


@compiled
def _padded(lists: Lists, length: int, fillers: np.ndarray) -> np.ndarray:
    padded = np.empty((len(fillers), length))
    for i in range(len(padded)):
        row, values, count, filler = padded[i], lists.values[i], lists.counts[i], fillers[i]
        for j in range(length):
            row[j] = values[j] if j < count else filler
    return padded


@compiled
def _to_shares(lists: Lists, tie_low: np.ndarray, tie_high: np.ndarray, k: int) -> None:
    """Keep only the neighbours: 1 / k for each one nearer than the tie, and equal shares for those in it."""
    for i in range(len(lists.counts)):
        values, columns, low, high = lists.values[i, : lists.counts[i]], lists.columns[i], tie_low[i], tie_high[i]
        n_nearer = n_nearer_or_tied = 0
        for j in range(len(values)):
            n_nearer += values[j] < low
            n_nearer_or_tied += values[j] <= high
        tied_share = (k - n_nearer) / (n_nearer_or_tied - n_nearer) / k
        count = np.uint64(0)
        for j in range(len(values)):
            value = values[j]
            values[count], columns[count] = value, columns[j]
            count += np.uint64(value <= high)
        for j in range(count):
            values[j] = 1 / k if values[j] < low else tied_share
        lists.counts[i] = count


@compiled
def _weighted_sums(lists: Lists, points: np.ndarray) -> np.ndarray:
    """All rows take their neighbours from one stretch of the points while it lies in the cache, four at a time."""
    shares, columns, counts = lists
    n, width = points.shape
    sums = np.zeros((len(counts), width))
    done = np.zeros(len(counts), np.int64)
    stretch = 1 + CACHED_BYTES // (width * points.itemsize)
    for end in range(stretch, n + stretch, stretch):
        for i in range(len(counts)):
            j = done[i]
            while j + 4 <= counts[i] and columns[i, j] < end:
                p, q, r, s = columns[i, j], columns[i, j + 1], columns[i, j + 2], columns[i, j + 3]
                a, b, c, d = shares[i, j], shares[i, j + 1], shares[i, j + 2], shares[i, j + 3]
                for m in range(width):
                    sums[i, m] += a * points[p, m] + b * points[q, m] + c * points[r, m] + d * points[s, m]
                j += 4
            done[i] = j
    for i in range(len(counts)):
        for j in range(done[i], counts[i]):
            for m in range(width):
                sums[i, m] += shares[i, j] * points[columns[i, j], m]
    return sums


def _ties(space: MetricSpace, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The least and the greatest value of a block that tie with each of these."""
    radius = values ** (1 / space.power)
    tolerance = TIE * radius + space.rounding / space.unit
    return np.maximum(radius - tolerance, 0) ** space.power, (radius + tolerance) ** space.power


def _likely_limits(space: MetricSpace, rows: np.ndarray, k: int) -> np.ndarray:
    """For each row, a value that its k smallest and their ties seldom exceed, from a sample of its columns."""
    step = space.n // SAMPLED_COLUMNS
    expected = k / max(step, 1)
    rank = int(expected + 4 * np.sqrt(expected) + 6)
    if step < 3 or rank >= SAMPLED_COLUMNS:
        return np.full(len(rows), np.inf)
    sample = space.block(rows, np.arange(0, space.n, step))
    return (1 + 1e-3) * np.partition(sample, rank)[:, rank]


def _means_within(space: MetricSpace, points: np.ndarray, rows: np.ndarray, k: int, limits: np.ndarray) -> np.ndarray:
    """If the limits prove too tight for a row, the search is made again without its limit."""
    shape = (len(rows), space.n)
    lists = Lists(np.empty(shape), np.empty(shape, np.uint32), np.zeros(len(rows), int))
    for columns, tile in space.tiles(rows):
        _append(lists, tile, columns.start, limits)
    candidates = _padded(lists, max(k, lists.counts.max()), limits)
    candidates.partition(k - 1)
    tie_low, tie_high = _ties(space, candidates[:, k - 1])
    too_tight = (lists.counts < k) | (tie_high > limits)
    if too_tight.any():
        return _means_within(space, points, rows, k, np.where(too_tight, np.inf, limits))
    _to_shares(lists, tie_low, tie_high, k)
    return _weighted_sums(lists, points)


def neighbour_means(space: MetricSpace, points: np.ndarray, rows: np.ndarray, k: int) -> np.ndarray:
    return _means_within(space, points, rows, k, _likely_limits(space, rows, k))
