"""The sum over rows that gives the spread and its growth at any scale."""

from dataclasses import dataclass

import numpy as np

from dimscope.parallel import map_threads
from dimscope.spread.anchors import Anchors
from dimscope.spread.kernel import RowRules

# Terms past this exponent count as zero: denormals would slow the products a hundredfold.
UNDERFLOW = 600
GROUP = 16
# The most that one close pair adds to a row's term of G.
ONE_PAIR = 0.28


@dataclass(frozen=True)
class Curve:
    spread: np.ndarray
    dimension: np.ndarray
    stderr: np.ndarray


class RowSums:
    """Dunne, Eq. 1 and 12: with Z_i = sum_j w_j exp(-t d_ij) and W_i = sum_j w_j d_ij exp(-t d_ij),

    the spread is the sum of Y_i = w_i / Z_i, and G is the sum of X_i = Y_i t W_i / Z_i over the spread.
    `rules` cover all rows, in any order and from any number of shards, or else just the `anchors`.
    """

    def __init__(self, rules: list[RowRules], weights: np.ndarray, anchors: Anchors | None = None) -> None:
        self.weights, self.anchors = weights, anchors
        self.distances = np.unique(np.concatenate([batch.distances for batch in rules]))
        placed = [(batch, np.searchsorted(self.distances, batch.distances)) for batch in rules]
        self._groups = [placed[start : start + GROUP] for start in range(0, len(placed), GROUP)]

    def _totals(self, scales: np.ndarray) -> np.ndarray:
        """The sums of Y and X in each stratum; with anchors, also those of YY, XY and XX."""
        with np.errstate(over="ignore"):
            exponents = np.minimum(np.outer(self.distances, scales), UNDERFLOW)
        decay = np.where(exponents < UNDERFLOW, np.exp(-exponents), 0)
        slope = exponents * decay

        def terms(batch: RowRules, nodes: np.ndarray) -> np.ndarray:
            z = batch.masses @ decay[nodes]
            y = self.weights[batch.rows, None] / z
            x = y * (batch.masses @ slope[nodes]) / z
            if self.anchors is None:
                return np.array([y.sum(axis=0), x.sum(axis=0)])[:, None]
            return np.eye(len(self.anchors.sizes))[:, self.anchors.strata[batch.rows]] @ [y, x, y * y, x * y, x * x]

        parts = map_threads(lambda group: np.sum([terms(*each) for each in group], axis=0), self._groups, "scales")
        return np.sum(parts, axis=0)

    def at(self, scales: np.ndarray) -> Curve:
        y, x, *products = self._totals(scales)
        gain = np.ones(1) if self.anchors is None else self.anchors.sizes / self.anchors.taken
        spread = gain @ y
        g = np.maximum(gain @ x / spread, 0)
        if self.anchors is None:
            return Curve(spread, g, np.zeros(len(scales)))
        # The delta method for a ratio, stratum by stratum, with the finite-population factor.
        (yy, xy, xx), taken = products, self.anchors.taken[:, None]
        squares = (xx - 2 * g * xy + g * g * yy - (x - g * y) ** 2 / taken).clip(0) * taken / (taken - 1)
        # At the finest scales G rests on rare close pairs, so allow for one that the anchors missed.
        missed = (ONE_PAIR * np.minimum(y / taken, 1) / 2) ** 2
        return Curve(spread, g, np.sqrt((gain * (gain - 1)) @ (squares + missed)) / spread)
