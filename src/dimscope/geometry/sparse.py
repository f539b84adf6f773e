"""Sparse rows as a metric space. A block costs one step for each column that two of its rows share.

With p and q the rows, and m and n their means under the correlation distance and 0 otherwise:

    |p - q|^2 = |p|^2 + |q|^2 - 2 p.q - width (m - n)^2        |p - q|_1 = |p|_1 + |q|_1 - 2 overlap(p, q)
"""

from copy import copy
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dimscope.checks import refuse_rows
from dimscope.geometry.base import ALL, TILE_ROWS, Columns, MetricSpace
from dimscope.geometry.euclidean import CANCELLATION_LIMIT
from dimscope.parallel import compiled

if TYPE_CHECKING:
    from scipy.sparse import csc_array, csr_array

SQUARED_FACTORS = {"sqeuclidean": 1.0, "cosine": 0.5, "correlation": 0.5}


class Lists(NamedTuple):
    """The arrays of a CSR or CSC matrix, as compiled loops take them."""

    starts: np.ndarray
    places: np.ndarray
    values: np.ndarray


def _lists(matrix: "csr_array | csc_array") -> Lists:
    """Unsigned places spare each look-up the test for a negative index."""
    places = np.asarray(matrix.indices)
    return Lists(np.asarray(matrix.indptr), places.view(f"u{places.itemsize}"), np.asarray(matrix.data))


@compiled
def _normalise(rows: Lists, width: int, centred: bool) -> np.ndarray:
    """In place, give each row unit length about its mean or about 0. Return the means; NaN where there is no length."""
    means = np.full(len(rows.starts) - 1, np.nan)
    for i in range(len(means)):
        row = rows.values[rows.starts[i] : rows.starts[i + 1]]
        if not row.any():
            continue
        row /= np.abs(row).max()
        mean = row.sum() / width if centred else 0.0
        length = np.sqrt(((row - mean) ** 2).sum() + (width - len(row)) * mean**2)
        if length:
            row /= length
            means[i] = mean / length
    return means


@compiled
def _sizes(rows: Lists, gain: float, cityblock: bool) -> np.ndarray:
    sizes = np.zeros(len(rows.starts) - 1)
    for i in range(len(sizes)):
        row = rows.values[rows.starts[i] : rows.starts[i + 1]] * gain
        sizes[i] = np.abs(row).sum() if cityblock else (row**2).sum()
    return sizes


@compiled
def _add_products(block: np.ndarray, left: Lists, right: Lists, gain: float, cityblock: bool) -> None:
    """Both sides are listed by column, so that only the pairs of values in one column meet."""
    for column in range(len(left.starts) - 1):
        start, end = right.starts[column], right.starts[column + 1]
        places, values = right.places[start:end], right.values[start:end]
        for k in range(left.starts[column], left.starts[column + 1]):
            sums, a = block[left.places[k]], left.values[k] * gain
            if cityblock:
                for m in range(len(places)):
                    b = values[m] * gain
                    sums[places[m]] += (abs(a) + abs(b) - abs(a - b)) / 2
            else:
                for m in range(len(places)):
                    sums[places[m]] += a * (values[m] * gain)


@compiled
def _group_products(rows: Lists, group: np.ndarray, dense: np.ndarray, gain: float, cityblock: bool) -> np.ndarray:
    """Each row in turn is spread over `dense`, which comes and goes as zeros, and the later rows look it up."""
    block = np.empty((len(group), len(group)))
    for i in range(len(group)):
        own = range(rows.starts[group[i]], rows.starts[group[i] + 1])
        for k in own:
            dense[rows.places[k]] = rows.values[k] * gain
        for j in range(i, len(group)):
            start, end = rows.starts[group[j]], rows.starts[group[j] + 1]
            places, values = rows.places[start:end], rows.values[start:end]
            total = 0.0
            for m in range(len(places)):
                a, b = dense[places[m]], values[m] * gain
                total += (abs(a) + abs(b) - abs(a - b)) / 2 if cityblock else a * b
            block[i, j] = block[j, i] = total
        for k in own:
            dense[rows.places[k]] = 0
    return block


@compiled
def _sum_directly(
    rows: Lists, firsts: np.ndarray, seconds: np.ndarray, shifts: np.ndarray, width: int, gain: float, cityblock: bool
) -> np.ndarray:
    """The distances of pairs of rows, from a walk through the sorted columns of both."""
    totals = np.zeros(len(firsts))
    for pair in range(len(totals)):
        k, k_end = rows.starts[firsts[pair]], rows.starts[firsts[pair] + 1]
        m, m_end = rows.starts[seconds[pair]], rows.starts[seconds[pair] + 1]
        n_empty = width
        while k < k_end or m < m_end:
            in_first = m == m_end or (k < k_end and rows.places[k] <= rows.places[m])
            in_second = k == k_end or (m < m_end and rows.places[m] <= rows.places[k])
            a = rows.values[k] if in_first else 0.0
            b = rows.values[m] if in_second else 0.0
            step = (a - b) * gain - shifts[pair]
            totals[pair] += abs(step) if cityblock else step**2
            k += in_first
            m += in_second
            n_empty -= 1
        totals[pair] += n_empty * shifts[pair] ** 2
    return totals


class SparseSpace(MetricSpace):
    """`points` are float64 CSR rows with sorted columns. Under cosine they have unit length.

    Under correlation, `points[i] - means[i]` has unit length. The means are kept apart, since subtracting them
    would fill the rows, and they are 0 under any other metric.
    """

    tile_columns = 2048

    def __init__(self, points: "csr_array", metric: str = "euclidean") -> None:
        has_unit_rows = metric in ("cosine", "correlation")
        values = points.data.astype(float, copy=has_unit_rows)
        self.points = type(points)((values, points.indices, points.indptr), points.shape)
        self.n, self._width = points.shape
        self.most_dimensions = float(self._width)
        self.means = np.zeros(self.n)
        self._gain = 1.0  # a power of two that keeps squares within range
        if has_unit_rows:
            self.means = _normalise(_lists(self.points), self._width, metric == "correlation")
            flaw = "all zeros" if metric == "cosine" else "constant"
            refuse_rows(np.isnan(self.means), "X", f"is {flaw}, so it has no {metric} distance")
        else:
            _, exponent = np.frexp(max(values.max(initial=0), -values.min(initial=0)))
            self._gain = 2.0 ** min(-int(exponent), 1000)

        self.metric = metric
        self._cityblock = metric == "cityblock"
        self._sizes = _sizes(_lists(self.points), self._gain, self._cityblock)
        self._tiles: dict[int, Lists] = {}
        self._is_squared = metric in SQUARED_FACTORS
        self.power = 1 if self._is_squared or self._cityblock else 2
        self.unit = SQUARED_FACTORS[metric] / self._gain**2 if self._is_squared else 1 / self._gain

    @property
    def has_costly_pairs(self) -> bool:
        return True

    def points_of(self, rows: Columns = ALL) -> np.ndarray:
        """Dense."""
        return self.points[rows].toarray() - self.means[rows, None]

    def _by_column(self, rows: Columns) -> Lists:
        return _lists(self.points[rows].tocsc())

    def _listed(self, columns: np.ndarray, keep: bool) -> Lists:
        """Whole tiles are listed by column once. That doubles the memory, which a single row does not repay."""
        first = int(columns[0])
        tile = self.numbers(slice(first, first + self.tile_columns))
        if first % self.tile_columns or not np.array_equal(columns, tile):
            return self._by_column(columns)
        listed = self._tiles.get(first) or self._by_column(columns)
        if keep:
            self._tiles[first] = listed
        return listed

    def _from_products(self, products: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Close pairs, whose digits cancel, are summed directly. So copies lie at exactly 0."""
        sizes = self._sizes[rows, None] + self._sizes[columns]
        shifts = self.means[rows, None] - self.means[columns]
        block = sizes - 2 * products - self._width * shifts**2
        i, j = np.nonzero(block < CANCELLATION_LIMIT * sizes)
        lists = _lists(self.points)
        block[i, j] = _sum_directly(lists, rows[i], columns[j], shifts[i, j], self._width, self._gain, self._cityblock)
        return block

    def block(self, rows: np.ndarray, columns: Columns = ALL) -> np.ndarray:
        columns = self.numbers(columns)
        block = np.empty((len(rows), len(columns)))
        batches = [slice(start, start + TILE_ROWS) for start in range(0, len(rows), TILE_ROWS)]
        lefts = [self._by_column(rows[batch]) for batch in batches]
        for start in range(0, len(columns), self.tile_columns):
            tile = slice(start, start + self.tile_columns)
            right = self._listed(columns[tile], keep=len(rows) > 1)
            for batch, left in zip(batches, lefts):
                products = np.zeros_like(block[batch, tile])
                _add_products(products, left, right, self._gain, self._cityblock)
                block[batch, tile] = self._from_products(products, rows[batch], columns[tile])
        return block

    def among(self, groups: np.ndarray) -> np.ndarray:
        lists, dense = _lists(self.points), np.zeros(self._width)
        blocks = np.empty((*groups.shape, groups.shape[1]))
        for block, group in zip(blocks, groups):
            products = _group_products(lists, group, dense, self._gain, self._cityblock)
            block[:] = self._from_products(products, group, group)
        return self.to_distance(blocks)

    def unsquared(self) -> MetricSpace:
        if not self._is_squared:
            return self
        roots = copy(self)
        roots._is_squared, roots.power, roots.unit = False, 2, 1 / self._gain
        return roots

    def subset(self, members: np.ndarray) -> MetricSpace:
        part = copy(self)
        part.points = self.points[members]
        part.means = self.means[members]
        part._sizes = self._sizes[members]
        part._tiles = {}
        part.n = len(members)
        return part
