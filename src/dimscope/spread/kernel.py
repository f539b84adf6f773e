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
    in_bin = _chebyshev_nodes(MOMENTS)
    in_panel = (np.arange(BINS)[:, None] + in_bin) / BINS

    def basis(positions: np.ndarray) -> np.ndarray:
        return np.polynomial.chebyshev.chebvander(2 * positions - 1, NODES - 1)

    lagrange = basis(in_panel) @ np.linalg.inv(basis(_chebyshev_nodes(NODES)))
    # The loop reads a position in a bin as a float between 1 and 2.
    powers = np.vander(1 + in_bin, increasing=True)
    return np.linalg.solve(powers, lagrange).reshape(PANEL_CELLS, NODES)


@intrinsic
def _add_moments(_: Any, cells: Any, index: Any, fraction: Any, weight: Any) -> Any:
    """cells[index : index + 4] += weight * (1, u, u^2, u^3), where u = 1.fraction in binary.

    Written as one vector operation, which Numba does not find by itself.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array, offset, bits, scale = arguments
        words = ir.VectorType(ir.IntType(64), 4)
        doubles = ir.VectorType(ir.DoubleType(), 4)

        def broadcast(value: Any, kind: Any) -> Any:
            first = builder.insert_element(kind(ir.Undefined), value, ir.IntType(32)(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), 4)([0] * 4))

        bits_of_one = words([int(np.float64(1).view(np.int64))] * 4)
        term = broadcast(scale, doubles)
        fractions = broadcast(bits, words)
        for power in range(1, MOMENTS):
            # The factor is 1 in the lanes below `power`, and u in the others.
            mask = words([0] * power + [2**MANTISSA_BITS - 1] * (MOMENTS - power))
            factor = builder.bitcast(builder.or_(builder.and_(fractions, mask), bits_of_one), doubles)
            term = builder.fmul(term, factor, flags=["contract"])
        data = context.make_array(signature.args[0])(context, builder, array).data
        target = builder.bitcast(builder.gep(data, [offset]), doubles.as_pointer())
        total = builder.fadd(builder.load(target, align=8), term, flags=["contract"])
        builder.store(total, target, align=8)

    return types.void(cells, types.uint64, types.uint64, types.float64), emit


@compiled
def _accumulate(
    tile: np.ndarray, weights: Any, shift: int, starts: np.ndarray, cells: np.ndarray, row: int, column: int
) -> tuple[int, Any]:
    """Add the bits of a tile, from (row, column) on. `starts` holds each panel's offset in `cells`, or -1.

    Returns the row and column of the first pair whose panel is not open, or (-1, -1) once the tile is done.
    """
    word = np.uint64
    bin_shift = word(shift - BIN_BITS)
    fraction_shift = word(MANTISSA_BITS - shift + BIN_BITS)
    for i in range(row, tile.shape[0]):
        values = tile[i]
        row_offset = word(i * PANEL_CELLS)
        for j in range(word(column), word(len(values))):
            bits = values[j]
            start = starts[bits >> word(shift)]
            if start < 0:
                return i, np.int64(j)
            bin_number = (bits >> bin_shift) & word(BINS - 1)
            index = word(start) + row_offset + bin_number * word(MOMENTS)
            weight = 1.0 if weights is None else weights[j]
            _add_moments(cells, index, bits << fraction_shift, weight)  # type: ignore[call-arg]
        column = 0
    return -1, -1


def _panel_shift(space: MetricSpace, weights: np.ndarray) -> int:
    """How many low bits of a float lie within a panel.

    More points, or lighter ones, need narrower panels: pairs count until t * d is ln(total / lightest).
    """
    reach = np.log(weights.sum() / weights[weights > 0].min())
    # The error grows as reach^5 and falls as width^4.
    halvings = int(np.ceil(1.25 * np.log2(max(reach / OCTAVE_REACH, 1))))
    return MANTISSA_BITS - halvings - (2 - space.power)


def _panel_moments(
    space: MetricSpace, rows: np.ndarray, weights: np.ndarray | None, shift: int
) -> tuple[list[int], np.ndarray]:
    """The panels that these rows meet, and their moments, of shape (panels, rows, PANEL_CELLS)."""
    stride = len(rows) * PANEL_CELLS
    starts = np.full(2 ** (64 - shift), -1)
    cells = np.empty(16 * stride)
    panels: list[int] = []
    for columns, tile in space.tiles(rows):
        bits = tile.view(np.uint64)
        tile_weights = None if weights is None else weights[columns]
        row, column = _accumulate(bits, tile_weights, shift, starts, cells, 0, 0)
        while row >= 0:
            # Open the panel that stopped the loop, and resume there.
            panel = int(bits[row, column]) >> shift
            start = len(panels) * stride
            if start == len(cells):
                cells = np.concatenate([cells, np.empty_like(cells)])
            cells[start : start + stride] = 0
            starts[panel] = start
            panels.append(panel)
            row, column = _accumulate(bits, tile_weights, shift, starts, cells, row, column)
    return panels, cells[: len(panels) * stride].reshape(len(panels), len(rows), PANEL_CELLS)


def _batch_rules(space: MetricSpace, rows: np.ndarray, weights: np.ndarray | None, shift: int) -> RowRules:
    panels, moments = _panel_moments(space, rows, weights, shift)
    first_bits = np.array(panels, dtype=np.uint64) << np.uint64(shift)
    low = first_bits.view(float)
    # Distance 0 has a node of its own, and an infinite distance adds nothing.
    kept = [panel for panel in np.argsort(low) if 0 < low[panel] < np.inf]
    high = (first_bits[kept] + np.uint64(2**shift - 1)).view(float)
    nodes = low[kept, None] + (high - low[kept])[:, None] * _chebyshev_nodes(NODES)
    mass_at_zero = moments[low == 0, :, 0].sum(axis=0)
    masses = (moments @ _moments_to_masses())[kept]
    return RowRules(rows, np.append(0, space.to_distance(nodes)), np.column_stack([mass_at_zero, *masses]))


def row_rules(space: MetricSpace, rows: np.ndarray, weights: np.ndarray) -> list[RowRules]:
    """The rules of `rows`, in batches. The heaviest weight must be 1."""
    shift = _panel_shift(space, weights)
    unequal_weights = weights if weights.min() < 1 else None  # None compiles to a faster loop
    return map_threads(lambda batch: _batch_rules(space, batch, unequal_weights, shift), space.batches(rows), "spread")
