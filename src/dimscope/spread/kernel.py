"""Turn a tile of distances into masses on a few fixed distances that give the same sums of smooth functions.

The leading bits of a float name a panel (an octave, or part of one), and the next bits a bin within it.
Each pair adds four moments to its bin. One fixed matrix then turns a panel's moments into masses on its
Chebyshev nodes. A tile uses only the panels that it meets, so the distances may have any range.
"""

from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from dimscope.parallel import compiled, in_loops

MANTISSA_BITS = 52
BIN_BITS = 6
BINS = 2**BIN_BITS
MOMENTS = 4
NODES = 12
PANEL_CELLS = BINS * MOMENTS
# The moments of a position u in a bin are the cubes of u - root. They span all cubics, and cost less than its powers.
ROOTS = (-0.25, 0.25, 0.75, 1.25)
BITS_OF_ONE = int(np.float64(1).view(np.int64))
BITS_OF_INFINITY = int(np.float64(np.inf).view(np.int64))

# The masses, of shape (rows, NODES), in each panel. Panel 0 holds the distance 0.
PanelMasses = dict[int, np.ndarray]


def _chebyshev_nodes(count: int) -> np.ndarray:
    return (1 + np.polynomial.chebyshev.chebpts1(count)) / 2


def _bin_width(shift: int) -> float:
    """Of a bin between 1 and 2."""
    return 2.0 ** (shift - BIN_BITS - MANTISSA_BITS)


@cache
def _moments_to_masses(shift: int) -> np.ndarray:
    """(NODES, PANEL_CELLS): the cubic, in each bin, of each node's Lagrange polynomial."""
    in_bin = _chebyshev_nodes(MOMENTS)
    in_panel = (np.arange(BINS)[:, None] + in_bin) / BINS

    def basis(positions: np.ndarray) -> np.ndarray:
        return np.polynomial.chebyshev.chebvander(2 * positions - 1, NODES - 1)

    lagrange = basis(in_panel) @ np.linalg.inv(basis(_chebyshev_nodes(NODES)))
    cubes = ((in_bin[:, None] - ROOTS) * _bin_width(shift)) ** 3
    return np.linalg.solve(cubes, lagrange).reshape(PANEL_CELLS, NODES).T.copy()


@intrinsic
def _add_moments(_: Any, cells: Any, index: Any, value: Any, mask: Any, roots: Any, weight: Any) -> Any:
    """cells[index : index + 4] += weight * (u - roots)^3, where u is 1 plus the bits of `value` under `mask`.

    Written as one vector operation, which Numba does not find by itself.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array, offset, number, low_bits, root_tuple, scale = arguments
        words = ir.VectorType(ir.IntType(64), MOMENTS)
        doubles = ir.VectorType(ir.DoubleType(), MOMENTS)

        def vector(lanes: list[Any], kind: Any) -> Any:
            filled = kind(ir.Undefined)
            for place, lane in enumerate(lanes):
                filled = builder.insert_element(filled, lane, ir.IntType(32)(place))
            return filled

        bits = builder.bitcast(vector([number] * MOMENTS, doubles), words)
        fraction = builder.and_(bits, vector([low_bits] * MOMENTS, words))
        position = builder.bitcast(builder.or_(fraction, words([BITS_OF_ONE] * MOMENTS)), doubles)
        gap = builder.fsub(position, vector(cgutils.unpack_tuple(builder, root_tuple), doubles))
        term = vector([scale] * MOMENTS, doubles)
        for _power in range(3):
            term = builder.fmul(term, gap, flags=["contract"])
        data = context.make_array(signature.args[0])(context, builder, array).data
        target = builder.bitcast(builder.gep(data, [offset]), doubles.as_pointer())
        total = builder.fadd(builder.load(target, align=8), term, flags=["contract"])
        builder.store(total, target, align=8)

    return types.void(cells, types.uint64, types.float64, types.uint64, roots, types.float64), emit


@in_loops
def _leading_bits(bits: np.uint64, shift: int) -> np.int32:
    """Without the sign, which a zero may have."""
    return np.int32((bits << np.uint64(1)) >> np.uint64(shift + 1))


@compiled
def _panel_range(tile: np.ndarray, shift: int) -> tuple[int, int]:
    """The first and last panel that hold a positive, finite value; the first is the higher if none does."""
    infinite = _leading_bits(np.uint64(BITS_OF_INFINITY), shift)
    first, last = infinite, np.int32(0)
    for i in range(len(tile)):
        row = tile[i].view(np.uint64)
        for j in range(len(row)):
            panel = _leading_bits(row[j], shift)
            first = min(first, panel if panel > 0 else infinite)
            last = max(last, panel if panel < infinite else np.int32(0))
    return int(first), int(last)


@in_loops
def _move_to_nodes(moments: np.ndarray, to_masses: np.ndarray, masses: np.ndarray) -> None:
    """masses = to_masses @ moments, four nodes at a time, and then clear the moments."""
    for node in range(0, NODES, 4):
        first = second = third = fourth = 0.0
        for cell in range(len(moments)):
            first += moments[cell] * to_masses[node, cell]
            second += moments[cell] * to_masses[node + 1, cell]
            third += moments[cell] * to_masses[node + 2, cell]
            fourth += moments[cell] * to_masses[node + 3, cell]
        masses[node], masses[node + 1], masses[node + 2], masses[node + 3] = first, second, third, fourth
    moments[:] = 0


@compiled
def _fill_masses(
    masses: np.ndarray, tile: np.ndarray, weights: Any, shift: int, first_panel: int, roots: Any, to_masses: np.ndarray
) -> None:
    """`masses` has a place for each panel from `first_panel` on. Values past either end count in the panel there."""
    bin_shift = shift - BIN_BITS
    mask = np.uint64(2**bin_shift - 1)
    first_bin, last_bin = np.int32(first_panel * BINS), np.int32(len(masses) * BINS - 1)
    cells = np.zeros(len(masses) * PANEL_CELLS)
    places = np.empty(tile.shape[1], np.uint32)
    for i in range(len(tile)):
        values, bits = tile[i], tile[i].view(np.uint64)
        lowest = last_bin
        # Finding the bins vectorises, and adding to them does not.
        for j in range(len(bits)):
            number = min(max(np.int32(_leading_bits(bits[j], bin_shift) - first_bin), np.int32(0)), last_bin)
            places[j] = number * MOMENTS
            lowest = min(lowest, number)
        for j in range(len(values)):
            weight = 1.0 if weights is None else weights[j]
            _add_moments(cells, np.uint64(places[j]), values[j], mask, roots, weight)  # type: ignore[call-arg]
        for panel in range(lowest // BINS, len(masses) - 1):
            moments = cells[panel * PANEL_CELLS : (panel + 1) * PANEL_CELLS]
            n_filled = 0
            for cell in range(len(moments)):
                n_filled += moments[cell] != 0
            if n_filled:
                _move_to_nodes(moments, to_masses, masses[panel, i])


def tile_masses(tile: np.ndarray, weights: np.ndarray | None, shift: int) -> PanelMasses:
    """`weights` are those of the columns, and `shift` is the number of low bits of a float that lie within a panel."""
    first, last = _panel_range(tile, shift)
    panels = [0, *range(first, last + 1)]
    # One more panel takes the infinite distances, which add nothing.
    masses = np.zeros((len(panels) + 1, len(tile), NODES))
    roots = tuple(1 + root * _bin_width(shift) for root in ROOTS)
    _fill_masses(masses, tile, weights, shift, first - 1, roots, _moments_to_masses(shift))
    return {panels[place]: masses[place] for place in np.flatnonzero(masses.any(axis=(1, 2)))}


def panel_nodes(panels: list[int], shift: int) -> np.ndarray:
    """(panels, NODES): the values at which the masses lie."""
    first_bits = np.array(panels, dtype=np.uint64)[:, None] << np.uint64(shift)
    low, high = first_bits.view(float), (first_bits + np.uint64(2**shift - 1)).view(float)
    return low + (high - low) * _chebyshev_nodes(NODES)
