"""The sum over rows that gives the spread and its growth at any scale."""

from dataclasses import dataclass

import numpy as np

from dimscope.parallel import map_threads
from dimscope.spread.kernel import RowRules

# Terms past this exponent count as zero: denormals would slow the products a hundredfold.
UNDERFLOW = 600
GROUP = 16


@dataclass(frozen=True)
class Curve:
    spread: np.ndarray
    dimension: np.ndarray


class RowSums:
    """Dunne, Eq. 1 and 12: with Z_i = sum_j w_j exp(-t d_ij) and W_i = sum_j w_j d_ij exp(-t d_ij),

    the spread is sum_i w_i / Z_i, and t times its derivative is sum_i w_i t W_i / Z_i^2.
    """

    def __init__(self, rules: list[RowRules], weights: np.ndarray) -> None:
        self.weights = weights
        self.distances = np.unique(np.concatenate([batch.distances for batch in rules]))
        placed = [(batch, np.searchsorted(self.distances, batch.distances)) for batch in rules]
        self._groups = [placed[start : start + GROUP] for start in range(0, len(placed), GROUP)]

    def at(self, scales: np.ndarray) -> Curve:
        with np.errstate(over="ignore"):
            exponents = np.minimum(np.outer(self.distances, scales), UNDERFLOW)
        decay = np.where(exponents < UNDERFLOW, np.exp(-exponents), 0)
        slope = exponents * decay

        def add_up(group: list[tuple[RowRules, np.ndarray]]) -> np.ndarray:
            totals = np.zeros((2, len(scales)))
            for batch, nodes in group:
                inverse = 1 / (batch.masses @ decay[nodes])
                growth = batch.masses @ slope[nodes] * inverse * inverse
                totals += self.weights[batch.rows] @ inverse, self.weights[batch.rows] @ growth
            return totals

        spread, growth = np.sum(map_threads(add_up, self._groups, "scales"), axis=0)
        return Curve(spread, np.maximum(growth / spread, 0))
