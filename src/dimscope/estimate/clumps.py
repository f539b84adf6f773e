"""Replicates, paraphrases and augmented images: points that lie too near each other for chance.

No one radius finds them where the density varies, so each point is judged by its own neighbourhood.
"""

from dataclasses import dataclass

import numpy as np

from dimscope.estimate.anchors import of_anchors
from dimscope.estimate.twins import Distinct
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.neighbours import Neighbours, nearest

FEWEST_POINTS = 20
ROUNDS = 4
PROBES, STEP_PROBES = 768, 96
INNER_RANK, OUTER_MULTIPLE = 10, 4
# A neighbour is a mate if chance would put it so near this rarely, and it is well inside the neighbourhood.
CHANCE, WIDEST = 0.003, 0.75
# With no more than this share of mated points, chance may be the cause, and not every point is searched.
TOLERATED = 0.015
# Groups of one size show as a step in the neighbours' distances, this many times as steep as is usual.
STEP, LARGEST_GROUP, FEWEST_GROUPS = 3, 40, 50
# A lattice has such steps too, but none after which the distance more than doubles.
GROUP_JUMP = 2.2


@dataclass(frozen=True)
class Rule:
    inner: int  # a rank of neighbour that lies outside a point's own clump
    # A neighbour is a mate within this share of the distance to that one, whatever chance would do.
    group_share: float = 0.0

    @property
    def outer(self) -> int:
        return OUTER_MULTIPLE * self.inner


def _rule(space: MetricSpace) -> Rule:
    usual = Rule(min(INNER_RANK, (space.n - 1) // OUTER_MULTIPLE))
    largest = min(LARGEST_GROUP, space.n // FEWEST_GROUPS)
    if largest < 2:
        return usual
    typical = np.median(nearest(space, 2 * LARGEST_GROUP, np.arange(STEP_PROBES)).distances, axis=0)
    if np.isinf(typical[-1]):
        return usual
    # With no groups, each of these is about 1 / d.
    steepness = np.diff(np.log(typical)) * np.arange(1, len(typical))
    mates = int(steepness[: largest - 1].argmax()) + 1
    if steepness[mates - 1] <= STEP * steepness[mates:].mean() or not np.median(steepness):
        return usual
    inner = max(INNER_RANK, 2 * (mates + 1))
    inside, outside = typical[mates - 1], typical[mates]
    return Rule(inner, np.sqrt(inside * outside) / typical[inner - 1] if outside > GROUP_JUMP * inside else 0.0)


def _first_mates(rows: np.ndarray, near: Neighbours, rule: Rule) -> np.ndarray:
    """The earliest mate of each of the rows; the row itself if it has none."""
    radii, neighbours = near
    limits = np.zeros(len(rows))
    judged = np.isfinite(radii[:, -1])
    if judged.any():
        inner_radii, outer_radii = radii[judged, rule.inner - 1], radii[judged, -1]
        inverse_dimensions = np.log(outer_radii / inner_radii) / np.log(OUTER_MULTIPLE)
        # Ties and chance can make one neighbourhood look far higher in dimension than it is.
        inverse_dimensions = np.maximum(inverse_dimensions, np.median(inverse_dimensions))
        by_chance = outer_radii * np.minimum((CHANCE / rule.outer) ** inverse_dimensions, WIDEST)
        limits[judged] = np.maximum(by_chance, rule.group_share * inner_radii)
    are_mates = radii < limits[:, None]
    first = neighbours.min(axis=1, where=are_mates, initial=neighbours.max())
    return np.where(are_mates.any(axis=1), first, rows)


def without_clumps(distinct: Distinct) -> Distinct:
    """Keep one point of each clump. The rows must be shuffled."""
    for _ in range(ROUNDS):
        space = distinct.space
        if space.n < FEWEST_POINTS:
            break
        rule = _rule(space)
        rows = np.arange(space.n)
        probes, others = rows[:PROBES], rows[PROBES:]
        mates = _first_mates(probes, of_anchors(space, rule.outer, PROBES), rule)
        if np.sum(mates != probes) <= max(TOLERATED * len(probes), 1):
            break
        if len(others):
            mates = np.append(mates, _first_mates(others, nearest(space, rule.outer, others), rule))
        distinct = distinct.merged(np.minimum(mates, rows))
    return distinct
