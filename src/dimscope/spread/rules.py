"""One pass over the distances that serves every scale.

A row enters the spread only through sums of smooth functions of its distances. So the pass replaces
each row by a quadrature rule: masses on a few fixed distances that give the same sums.
"""

from dataclasses import dataclass

import numpy as np

from dimscope.geometry.base import Columns, MetricSpace
from dimscope.geometry.mirroring import mirrored_pass, repays_mirroring
from dimscope.parallel import map_threads
from dimscope.spread.kernel import MANTISSA_BITS, PanelMasses, panel_nodes, tile_masses

# Whole-octave panels of squared distance keep G within 1e-6 up to this value of t * distance.
OCTAVE_REACH = 12.5


@dataclass(frozen=True)
class RowRules:
    """sum_j w_j f(d_ij) = masses[i] @ f(distances) for the i-th of `rows`. distances[0] is 0."""

    rows: np.ndarray
    distances: np.ndarray
    masses: np.ndarray


@dataclass(frozen=True)
class _Batch:
    """Some rows, and their masses from some of the columns."""

    rows: np.ndarray
    masses: PanelMasses

    def add(self, other: "_Batch") -> None:
        for panel, mass in other.masses.items():
            self.masses[panel] = self.masses.get(panel, 0) + mass

    def rules(self, space: MetricSpace, shift: int) -> RowRules:
        zero, *panels = sorted(self.masses)
        distances = np.append(0, space.to_distance(panel_nodes(panels, shift)))
        masses = np.column_stack([self.masses[zero].sum(axis=1), *(self.masses[panel] for panel in panels)])
        return RowRules(self.rows, distances, masses)


def _panel_shift(space: MetricSpace, weights: np.ndarray) -> int:
    """How many low bits of a float lie within a panel.

    More points, or lighter ones, need narrower panels: pairs count until t * d is ln(total / lightest).
    """
    reach = np.log(weights.sum() / weights[weights > 0].min())
    # The error grows as reach^5 and falls as width^4.
    halvings = int(np.ceil(1.25 * np.log2(max(reach / OCTAVE_REACH, 1))))
    return MANTISSA_BITS - halvings - (2 - space.power)


def row_rules(space: MetricSpace, rows: np.ndarray, weights: np.ndarray) -> list[RowRules]:
    """The rules of `rows`, in batches. The heaviest weight must be 1."""
    shift = _panel_shift(space, weights)
    are_unequal = weights.min() < 1  # if not, a faster loop is compiled

    def of_tile(batch: np.ndarray, columns: Columns, tile: np.ndarray) -> _Batch:
        return _Batch(batch, tile_masses(tile, weights[columns] if are_unequal else None, shift))

    def of_all_columns(batch: np.ndarray) -> RowRules:
        total = _Batch(batch, {})
        for columns, tile in space.tiles(batch):
            total.add(of_tile(batch, columns, tile))
        return total.rules(space, shift)

    if not repays_mirroring(space, rows):
        return map_threads(of_all_columns, space.batches(rows), "spread")
    totals: dict[int, _Batch] = {}  # by their first rows
    for part in mirrored_pass(space, of_tile, "spread"):
        totals.setdefault(part.rows[0], _Batch(part.rows, {})).add(part)
    return [total.rules(space, shift) for total in totals.values()]
