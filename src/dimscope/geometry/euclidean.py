"""Euclidean distances from matrix products, with close pairs recomputed exactly."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np

from dimscope.geometry.base import ALL, TILE_ROWS, Columns, MetricSpace
from dimscope.geometry.mirroring import mirrored_pass
from dimscope.parallel import compiled, in_loops

# |a|^2 + |b|^2 - 2ab is good to about 1e-16 |a|^2. Pairs this far below |a|^2 are summed directly.
CANCELLATION_LIMIT = 1e-5
# In float32 the error stays under this share of |a|^2 + |a - b|^2, unless the products underflow.
ROUGH_ERROR, ROUGH_UNDERFLOW = 4e-5, 2.0**-100
# Points are scaled to this power of two in float32, which leaves their products room at both ends.
SINGLE_EXPONENT = 40
LARGEST_EXACT_SINGLE = 2**24
# The most columns in one product, and the fewest that repay adding up several.
MOST_COLUMNS, FEWEST_COLUMNS = 1024, 256
# From this many bytes a point, the product is half of the cost of a pair; and from this many columns, most of it.
COSTLY_BYTES, WIDE = 256, 128
BATCH_CELLS = 2**17
MOST_TABULATED, FEWEST_TABULATED_COLUMNS = 2500, 1000


class Frame(NamedTuple):
    """Points in their own type, and the origin and scale at which they are multiplied."""

    points: np.ndarray
    centre: np.ndarray
    gain: float


def compact(points: np.ndarray) -> np.ndarray:
    """In one of the few types that the loops are compiled for, with no copy if they are in it already."""
    if points.dtype == bool:
        points = points.view(np.uint8)
    if points.dtype in (np.uint8, np.uint16):
        kind = points.dtype
    else:
        kind = np.dtype(np.float32 if np.can_cast(points.dtype, np.float32) else float)
    view = np.ascontiguousarray(points, kind).view()
    view.flags.writeable = False
    return view


@compiled
def _ranges(points: np.ndarray, centre: np.ndarray) -> tuple[np.ndarray, bool]:
    """How far each column strays from the centre, and whether it does so only by whole numbers."""
    ranges = np.zeros(len(centre))
    n_fractions = 0
    for i in range(len(points)):
        row = points[i]
        for c in range(len(row)):
            offset = abs(row[c] - centre[c])
            ranges[c] = offset if offset > ranges[c] else ranges[c]
            n_fractions += offset != np.floor(offset)
    return ranges, n_fractions == 0


@compiled
def _squared_norms(frame: Frame) -> np.ndarray:
    norms = np.empty(len(frame.points))
    for i in range(len(norms)):
        row, total = frame.points[i], 0.0
        for c in range(len(row)):
            total += ((row[c] - frame.centre[c]) * frame.gain) ** 2
        norms[i] = total
    return norms


@compiled
def _fill_with_offsets(offsets: np.ndarray, frame: Frame, rows: np.ndarray, first_column: int) -> None:
    centre = frame.centre[first_column:]
    for i in range(len(rows)):
        row, offset = frame.points[rows[i], first_column:], offsets[i]
        for c in range(len(offset)):
            offset[c] = (row[c] - centre[c]) * frame.gain


@in_loops
def _squared_distance(frame: Frame, first: int, second: int) -> float:
    total = 0.0
    for c in range(frame.points.shape[1]):
        total += ((np.float64(frame.points[first, c]) - np.float64(frame.points[second, c])) * frame.gain) ** 2
    return total


@compiled
def _summed_directly(frame: Frame, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    totals = np.empty(len(firsts))
    for pair in range(len(totals)):
        totals[pair] = _squared_distance(frame, firsts[pair], seconds[pair])
    return totals


@compiled
def _products_to_squares(
    block: np.ndarray,
    products: Any,
    factor: float,
    frame: Frame,
    norms: np.ndarray,
    firsts: np.ndarray,
    seconds: np.ndarray,
) -> None:
    """From `products`, or in place if that is None. Close pairs, whose digits cancel, are summed directly."""
    column_norms = np.empty(len(seconds))
    for j in range(len(seconds)):
        column_norms[j] = norms[seconds[j]]
    for i in range(len(block)):
        row, norm = block[i], norms[firsts[i]]
        # Counting vectorises, and most rows hold no close pair.
        limit, n_close = CANCELLATION_LIMIT * norm, 0
        for j in range(len(row)):
            row[j] = norm + column_norms[j] - factor * (row[j] if products is None else products[i, j])
            n_close += row[j] < limit
        if not n_close:
            continue
        for j in range(len(row)):
            if row[j] < limit:
                row[j] = _squared_distance(frame, firsts[i], seconds[j])


class EuclideanSpace(MetricSpace):
    """The points are never copied whole: each product converts the rows and columns that it needs.

    Small whole numbers, such as answers, counts and pixels, have exact products in float32, at twice the speed.
    """

    power = 2
    # Points are scaled to this power of two, which leaves the squares room at both ends.
    top_exponent = 400

    def __init__(self, points: np.ndarray) -> None:
        points = compact(points)
        self.n, self._width = points.shape
        self.most_dimensions = float(self._width)
        self._members = np.arange(self.n)
        self._table: np.ndarray | None = None
        # A median is robust to outliers, and taking one of the values keeps whole numbers exact.
        sample = points[:: max(1, self.n // 128)]
        centre = np.sort(sample, axis=0)[len(sample) // 2].astype(float)
        self.rounding = 4 * np.finfo(float).eps * float(np.hypot.reduce(np.abs(centre)))

        ranges, are_whole = _ranges(points, centre)
        _, exponent = np.frexp(ranges.max())
        self._frame = Frame(points, centre, 2.0 ** min(self.top_exponent - int(exponent), 1000))
        self.unit = 1 / self._frame.gain
        self._norms = _squared_norms(self._frame)

        exact_columns = self._exact_columns(ranges.max()) if are_whole else 0
        self._is_single = exact_columns >= min(self._width, FEWEST_COLUMNS)
        self._step = min(exact_columns, MOST_COLUMNS) if self._is_single else MOST_COLUMNS

    def _exact_columns(self, largest_offset: float) -> int:
        """How many columns of whole numbers one product in float32 can sum without rounding."""
        if np.sqrt(self._norms.max()) * self.unit <= np.sqrt(LARGEST_EXACT_SINGLE):
            return self._width
        return int(LARGEST_EXACT_SINGLE / largest_offset / largest_offset)

    @property
    def has_costly_pairs(self) -> bool:
        return self._table is None and self._width * (4 if self._is_single else 8) >= COSTLY_BYTES

    @property
    def tile_rows(self) -> int:
        return 2 * TILE_ROWS if self._width >= WIDE else TILE_ROWS

    @property
    def _shrinkage(self) -> float:
        """The factor that brings the points within the range of the type that they are multiplied in."""
        return 2.0 ** (SINGLE_EXPONENT - self.top_exponent) if self._is_single else 1.0

    def points_of(self, rows: Columns = ALL) -> np.ndarray:
        """A copy, in the points' own type."""
        return self._frame.points[self._members[rows]]

    def _offsets(self, members: np.ndarray, first_column: int) -> np.ndarray:
        shape = (len(members), min(self._step, self._width - first_column))
        offsets = np.empty(shape, np.float32 if self._is_single else float)
        frame = self._frame._replace(gain=self._frame.gain * self._shrinkage)
        _fill_with_offsets(offsets, frame, members, first_column)
        return offsets

    def _product(self, rows: np.ndarray, columns: np.ndarray, first_column: int) -> np.ndarray:
        left = self._offsets(rows, first_column)
        # NumPy halves the work for the product of an array with itself.
        right = left if columns is rows else self._offsets(columns, first_column)
        return left @ right.T

    def block(self, rows: np.ndarray, columns: Columns = ALL) -> np.ndarray:
        firsts = self._members[rows]
        if self._table is not None:
            return self._table[firsts[:, None], self._members[columns]]
        seconds = firsts if columns is rows else np.ascontiguousarray(self._members[columns])
        block, products = self._product(firsts, seconds, 0), None
        if self._is_single and self._step >= self._width:  # converting as it is read spares a pass
            block, products = np.empty(block.shape), block
        else:
            block = block.astype(float, copy=False)
        for first_column in range(self._step, self._width, self._step):
            block += self._product(firsts, seconds, first_column)
        _products_to_squares(block, products, 2 / self._shrinkage**2, self._frame, self._norms, firsts, seconds)
        return block

    def of_pairs(self, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        """What a block would hold for each of these pairs of rows."""
        return _summed_directly(self._frame, self._members[firsts], self._members[seconds])

    def tabulated(self) -> MetricSpace:
        """If the table is small, and about as quick to fill as the points are to search a few times."""
        n = len(self._frame.points)
        if self.n != n or n > MOST_TABULATED or self._width < FEWEST_TABULATED_COLUMNS:
            return self
        table = np.empty((n, n))

        def store(rows: np.ndarray, columns: np.ndarray, tile: np.ndarray) -> None:
            table[self._members[rows, None], self._members[columns]] = tile

        list(mirrored_pass(self, store, "distances"))
        tabulated = copy(self)
        tabulated._table = table
        return tabulated

    def rough(self) -> "EuclideanSpace | None":
        """The same space with its products in float32; None if that would save little."""
        if self._is_single or self._width < WIDE or self._table is not None:
            return None
        rough = copy(self)
        rough._is_single = True
        return rough

    def rough_error(self, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Of a `rough` space: how far a value of this size in each of these rows may be wrong."""
        return ROUGH_ERROR * (self._norms[self._members[rows]] + values) + ROUGH_UNDERFLOW / self._shrinkage**2

    def among(self, groups: np.ndarray) -> np.ndarray:
        """Seen from a group's first point, few pairs are far enough from the origin to lose many digits."""
        if self._table is not None:
            members = self._members[groups]
            return self.to_distance(self._table[members[:, :, None], members[:, None]])
        size = groups.shape[1]
        blocks = np.empty((len(groups), size, size))
        per_batch = max(1, BATCH_CELLS // (size * self._width))
        for start in range(0, len(groups), per_batch):
            offsets = self.points_of(groups[start : start + per_batch]).astype(float, copy=False)
            offsets -= offsets[:, :1].copy()
            offsets *= self._frame.gain
            np.matmul(offsets, offsets.mT, out=blocks[start : start + per_batch])
        squared_norms = blocks.diagonal(axis1=1, axis2=2).copy()
        blocks *= -2
        blocks += squared_norms[:, :, None]
        blocks += squared_norms[:, None]
        is_close = (blocks < CANCELLATION_LIMIT * squared_norms[:, :, None]) & ~np.eye(size, dtype=bool)
        if is_close.any():
            group, i, j = np.nonzero(is_close)
            blocks[group, i, j] = self.of_pairs(groups[group, i], groups[group, j])
        return self.to_distance(np.maximum(blocks, 0, out=blocks))

    def subset(self, members: np.ndarray) -> MetricSpace:
        part = copy(self)
        part._members = self._members[members]
        part.n = len(members)
        return part


class SquaredSpace(EuclideanSpace):
    """`factor` times the squared Euclidean distance."""

    power = 1
    top_exponent = 0  # the unit is squared, and must stay within range

    def __init__(self, points: np.ndarray, factor: float = 1.0) -> None:
        super().__init__(points)
        self.unit = factor * self.unit * self.unit
        self.rounding = 0.0

    def unsquared(self) -> MetricSpace:
        return EuclideanSpace(self._frame.points).subset(self._members)
