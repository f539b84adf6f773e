"""One pass over the distances that serves every scale.

A row enters the spread only through sums of smooth functions of its distances. So the pass replaces
each row by a quadrature rule: masses on a few fixed distances that give the same sums.

The leading bits of a float name a panel (an octave, or part of one), and the next bits a bin within it.
Each pair adds four moments to its bin. One fixed matrix then turns a panel's moments into masses on its
Chebyshev nodes. Panels are opened as they are met, so the distances may have any range.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from dimscope.geometry.base import MetricSpace
from dimscope.parallel import compiled, map_threads

MANTISSA_BITS = 52
BIN_BITS = 6
BINS = 2**BIN_BITS
MOMENTS = 4
NODES = 12
PANEL_CELLS = BINS * MOMENTS
# Whole-octave panels of squared distance keep G within 1e-6 up to this value of t * distance.
OCTAVE_REACH = 12.5


@dataclass(frozen=True)
class RowRules:
    """sum_j w_j f(d_ij) = masses[i] @ f(distances) for the i-th of `rows`. distances[0] is 0."""

    rows: np.ndarray
    distances: np.ndarray
    masses: np.ndarray


def _chebyshev_nodes(count: int) -> np.ndarray:
    return (1 + np.polynomial.chebyshev.chebpts1(count)) / 2


@cache
def _moments_to_masses() -> np.ndarray:
    """The cubic, in each bin, of each node's Lagrange polynomial."""
    within = _chebyshev_nodes(MOMENTS)
    places = (np.arange(BINS)[:, None] + within) / BINS
    basis = np.polynomial.chebyshev.chebvander
    lagrange = basis(2 * places - 1, NODES - 1) @ np.linalg.inv(basis(2 * _chebyshev_nodes(NODES) - 1, NODES - 1))
    # The loop reads a place in a bin as a float between 1 and 2.
    return np.linalg.solve(np.vander(1 + within, increasing=True), lagrange).reshape(PANEL_CELLS, NODES)


@intrinsic
def _add_moments(_: Any, cells: Any, index: Any, fraction: Any, weight: Any) -> Any:
    """cells[index : index + 4] += weight * (1, u, u^2, u^3), where u = 1.fraction in binary.

    Written as one vector operation, which Numba does not find by itself.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array, offset, bits, scale = arguments
        words, doubles = ir.VectorType(ir.IntType(64), 4), ir.VectorType(ir.DoubleType(), 4)

        def repeated(value: Any, kind: Any) -> Any:
            first = builder.insert_element(kind(ir.Undefined), value, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 4)([0] * 4))

        one = words([int(np.float64(1).view(np.int64))] * 4)
        term, lanes = repeated(scale, doubles), repeated(bits, words)
        for power in range(1, MOMENTS):
            mask = words([0] * power + [2**MANTISSA_BITS - 1] * (MOMENTS - power))
            factor = builder.bitcast(builder.or_(builder.and_(lanes, mask), one), doubles)
            term = builder.fmul(term, factor, flags=["contract"])
        data = context.make_array(signature.args[0])(context, builder, array).data
        target = builder.bitcast(builder.gep(data, [offset]), doubles.as_pointer())
        builder.store(builder.fadd(builder.load(target, align=8), term, flags=["contract"]), target, align=8)

    return types.void(cells, types.uint64, types.uint64, types.float64), emit


@compiled
def _accumulate(
    tile: np.ndarray, weights: Any, shift: int, starts: np.ndarray, cells: np.ndarray, row: int, column: int
) -> tuple[int, Any]:
    """Add a tile from (row, column) on. Stops at a pair whose panel is not open, and says where."""
    word = np.uint64
    to_bin, to_fraction = word(shift - BIN_BITS), word(MANTISSA_BITS - shift + BIN_BITS)
    for i in range(row, tile.shape[0]):
        values, base = tile[i], word(i * PANEL_CELLS)
        for j in range(word(column), word(len(values))):
            bits = values[j]
            start = starts[bits >> word(shift)]
            if start < 0:
                return i, np.int64(j)
            index = word(start) + base + ((bits >> to_bin) & word(BINS - 1)) * word(MOMENTS)
            _add_moments(cells, index, bits << to_fraction, 1.0 if weights is None else weights[j])  # type: ignore[call-arg]
        column = 0
    return -1, -1


def _panel_shift(space: MetricSpace, weights: np.ndarray) -> int:
    """Narrower panels for more points or lighter ones: pairs count until t * d is ln(total / lightest)."""
    reach = np.log(weights.sum() / weights[weights > 0].min())
    # The error grows as reach^5 and falls as width^4.
    halvings = int(np.ceil(1.25 * np.log2(max(reach / OCTAVE_REACH, 1))))
    return MANTISSA_BITS - halvings - (2 - space.power)


def _summarise(space: MetricSpace, rows: np.ndarray, weights: np.ndarray | None, shift: int) -> RowRules:
    stride = len(rows) * PANEL_CELLS
    starts = np.full(2 ** (64 - shift), -1)
    panels: list[int] = []
    cells = np.empty(16 * stride)
    for columns, tile in space.tiles(rows):
        bits, tile_weights = tile.view(np.uint64), None if weights is None else weights[columns]
        place = (0, 0)
        while (place := _accumulate(bits, tile_weights, shift, starts, cells, *place))[0] >= 0:
            start = len(panels) * stride
            if start == len(cells):
                cells = np.concatenate([cells, np.empty_like(cells)])
            cells[start : start + stride] = 0
            panels.append(int(bits[place]) >> shift)
            starts[panels[-1]] = start

    moments = cells[: len(panels) * stride].reshape(len(panels), len(rows), PANEL_CELLS)
    codes = np.array(panels, dtype=np.uint64) << np.uint64(shift)
    low = codes.view(float)
    order = [slot for slot in np.argsort(low) if 0 < low[slot] < np.inf]
    high = (codes[order] + np.uint64(2**shift - 1)).view(float)
    nodes = low[order, None] + (high - low[order])[:, None] * _chebyshev_nodes(NODES)
    at_zero = moments[low == 0, :, 0].sum(axis=0)
    masses = (moments @ _moments_to_masses())[order]
    return RowRules(rows, np.append(0, space.to_distance(nodes)), np.column_stack([at_zero, *masses]))


def row_rules(space: MetricSpace, rows: np.ndarray, weights: np.ndarray) -> list[RowRules]:
    """The rules of `rows`, in batches. The heaviest weight is 1."""
    shift, uneven = _panel_shift(space, weights), weights if weights.min() < 1 else None
    return map_threads(lambda batch: _summarise(space, batch, uneven, shift), space.batches(rows), "spread")
