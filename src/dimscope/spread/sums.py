"""The sum over rows that gives the spread and its growth at any scale."""

from dataclasses import dataclass

import numpy as np

from dimscope.parallel import map_threads
from dimscope.spread.anchors import Anchors
from dimscope.spread.rules import RowRules

# Terms past this exponent count as zero: denormals would slow the products a hundredfold.
UNDERFLOW = 600
BATCHES_PER_TASK = 16
# The most that one close pair adds to a row's term of G.
ONE_PAIR = 0.28


@dataclass(frozen=True)
class Curve:
    spread: np.ndarray
    dimension: np.ndarray
    stderr: np.ndarray


class RowSums:
    """The spread and G from the rules of the rows (Dunne, Eq. 1 and 12).

    With Z_i = sum_j w_j exp(-t d_ij) and W_i = sum_j w_j d_ij exp(-t d_ij), the spread is the sum of
    Y_i = w_i / Z_i, and G is the sum of X_i = Y_i t W_i / Z_i divided by the spread.
    `rules` cover all rows, in any order and from any number of shards, or else just the `anchors`.
    """

    def __init__(self, rules: list[RowRules], weights: np.ndarray, anchors: Anchors | None = None) -> None:
        self.weights = weights
        self.anchors = anchors
        self.effective_n = weights.sum() / weights[weights > 0].min()
        self.distances = np.unique(np.concatenate([batch.distances for batch in rules]))
        indexed = [(batch, np.searchsorted(self.distances, batch.distances)) for batch in rules]
        self._tasks = [indexed[start : start + BATCHES_PER_TASK] for start in range(0, len(rules), BATCHES_PER_TASK)]

    def _totals(self, scales: np.ndarray) -> np.ndarray:
        """The sums of Y and X at each scale. With anchors, the sums of Y, X, YY, XY and XX in each stratum."""
        with np.errstate(over="ignore"):
            exponents = np.minimum(np.outer(self.distances, scales), UNDERFLOW)
        decay = np.where(exponents < UNDERFLOW, np.exp(-exponents), 0)
        slope = exponents * decay

        def batch_totals(batch: RowRules, nodes: np.ndarray) -> np.ndarray:
            z = batch.masses @ decay[nodes]
            y = self.weights[batch.rows, None] / z
            x = y * (batch.masses @ slope[nodes]) / z
            if self.anchors is None:
                return np.array([y.sum(axis=0), x.sum(axis=0)])
            in_stratum = np.eye(len(self.anchors.sizes))[:, self.anchors.strata[batch.rows]]
            return in_stratum @ [y, x, y * y, x * y, x * x]

        def task_totals(task: list[tuple[RowRules, np.ndarray]]) -> np.ndarray:
            return np.sum([batch_totals(batch, nodes) for batch, nodes in task], axis=0)

        return np.sum(map_threads(task_totals, self._tasks, "scales"), axis=0)

    def at(self, scales: np.ndarray) -> Curve:
        totals = self._totals(scales)
        if self.anchors is not None:
            return _stratified_estimate(totals, self.anchors)
        y, x = totals
        return Curve(spread=y, dimension=np.maximum(x / y, 0), stderr=np.zeros(len(scales)))


def _stratified_estimate(totals: np.ndarray, anchors: Anchors) -> Curve:
    """The ratio estimate of G, and its standard error by the delta method."""
    y, x, yy, xy, xx = totals
    expansion = anchors.sizes / anchors.taken
    spread = expansion @ y
    g = np.maximum(expansion @ x / spread, 0)

    taken = anchors.taken[:, None]
    residual_squares = xx - 2 * g * xy + g * g * yy - (x - g * y) ** 2 / taken  # of X - G Y, about its mean
    residual_squares = residual_squares.clip(0) * taken / (taken - 1)
    # At the finest scales G rests on rare close pairs, so allow for one that the anchors missed.
    missed_pair = (ONE_PAIR * np.minimum(y / taken, 1) / 2) ** 2
    # The factor includes the finite-population correction.
    variance = (expansion * (expansion - 1)) @ (residual_squares + missed_pair)
    return Curve(spread=spread, dimension=g, stderr=np.sqrt(variance) / spread)
