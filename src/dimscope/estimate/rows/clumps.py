"""Paraphrases, augmented images and other near-copies: points that lie too near each other for chance.

No one radius finds them where the density varies, so each point is judged by its own neighbourhood.
"""

import numpy as np

from dimscope.estimate.anchors import MOST_NEIGHBOURS, of_anchors
from dimscope.estimate.rows.copies import FEWEST_ROWS, Distinct
from dimscope.geometry.neighbours import Neighbours, nearest

ROUNDS = 4
PROBES = 768
# The dimension around a point is read between its outer neighbour and the one of this many times lower rank.
RANK_RATIO = 4
# A neighbour is a near-copy if chance would put it so near this rarely, and it is well inside the neighbourhood.
CHANCE, WIDEST = 0.003, 0.75
# If no more than this share of the points have one, chance may be the cause, and not every point is searched.
TOLERATED = 0.015


def _first_near_copies(rows: np.ndarray, near: Neighbours) -> np.ndarray:
    """The earliest near-copy of each of the rows; the row itself if it has none."""
    radii, neighbours = near
    outer = radii.shape[1]
    limits = np.zeros(len(rows))
    judged = np.isfinite(radii[:, -1])
    if judged.any():
        inner_radii, outer_radii = radii[judged, outer // RANK_RATIO - 1], radii[judged, -1]
        inverse_dimensions = np.log(outer_radii / inner_radii) / np.log(RANK_RATIO)
        # Ties and chance can make one neighbourhood look far higher in dimension than it is.
        inverse_dimensions = np.maximum(inverse_dimensions, np.median(inverse_dimensions))
        limits[judged] = outer_radii * np.minimum((CHANCE / outer) ** inverse_dimensions, WIDEST)
    are_copies = radii < limits[:, None]
    first = neighbours.min(axis=1, where=are_copies, initial=neighbours.max())
    return np.where(are_copies.any(axis=1), first, rows)


def without_clumps(distinct: Distinct) -> Distinct:
    """Keep one point of each clump. The rows must be shuffled."""
    for _ in range(ROUNDS):
        space = distinct.space
        if space.n < FEWEST_ROWS:
            break
        outer = min(MOST_NEIGHBOURS, (space.n - 1) // RANK_RATIO * RANK_RATIO)
        rows = np.arange(space.n)
        probes, others = rows[:PROBES], rows[PROBES:]
        firsts = _first_near_copies(probes, of_anchors(space, outer, PROBES))
        if np.sum(firsts != probes) <= max(TOLERATED * len(probes), 1):
            break
        if len(others):
            firsts = np.append(firsts, _first_near_copies(others, nearest(space, outer, others)))
        distinct = distinct.merged(np.minimum(firsts, rows))
    return distinct
