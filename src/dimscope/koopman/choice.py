"""The contest between PCA and curved surfaces, judged on rows that none of them was fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from dimscope.koopman.drafts import Draft, first_draft
from dimscope.koopman.subspace import Subspace, principal_subspace
from dimscope.koopman.surfaces import Surface
from dimscope.koopman.views import View

FOLDS = 5
FEW_ROWS = 200  # up to which every row is held out in turn
MOST_HELD_OUT = 400
MOST_RELAXED_ROWS = 700  # relaxing costs the cube of this
STARTS = {
    "transport": ("flat", "unfolded"),
    "blend": ("flat", "unfolded"),
    "plain": ("flat", "unfolded", "untangled"),
}
# Each round relaxes so many of the best surfaces for so many more steps.
ROUNDS = ((3, 20), (2, 40), (1, 100))
# An error under this share of the spread ends the search, and a smaller gain is none.
NEGLIGIBLE = 0.001
# A gain within its standard error is none either, unless it is more than this share of the error.
LARGEST_TIE = 0.02
# A surface needs this many more distinct rows than coordinates.
SPARE_ROWS = 5


@dataclass(frozen=True)
class Fold:
    training: np.ndarray  # in random order
    held_out: np.ndarray


@dataclass(frozen=True)
class Entry:
    drafts: list[Draft]  # one for each fold, or none for PCA
    misses: np.ndarray  # the squared error of each held-out row, as a share of their mean squared spread

    @property
    def error(self) -> float:
        return float(np.sqrt(self.misses.mean()))


@dataclass(frozen=True)
class Choice:
    model: Subspace | Surface  # fitted to all the rows
    view: View | None  # None for PCA
    error: float
    pca_error: float


def _folds(n: int, rng: np.random.Generator) -> list[Fold]:
    order = rng.permutation(n)
    held = np.array_split(order, FOLDS) if n <= FEW_ROWS else [order[: min(n // FOLDS, MOST_HELD_OUT)]]
    return [Fold(order[~np.isin(order, held_out)], held_out) for held_out in held]


def _ties_with(entry: Entry, best: Entry) -> bool:
    gaps = entry.misses - best.misses
    within_chance = gaps.mean() <= gaps.std() / np.sqrt(len(gaps)) and entry.error <= (1 + LARGEST_TIE) * best.error
    return within_chance or entry.error <= best.error + NEGLIGIBLE


def _simplest_of_best(entries: list[Entry]) -> Entry:
    """The entries run from simple to elaborate."""
    best = min(entries, key=lambda entry: entry.error)
    return next(entry for entry in entries if _ties_with(entry, best))


class Contest:
    def __init__(self, rows: np.ndarray, d: int, device: torch.device, rng: np.random.Generator) -> None:
        self.rows, self.d, self.device = rows, d, device
        self.folds = _folds(len(rows), rng)
        flats = [principal_subspace(rows[fold.training], most=d, least=d) for fold in self.folds]
        offsets = np.vstack([rows[fold.held_out] - flat.mean for fold, flat in zip(self.folds, flats)])
        self.squared_spread = max((offsets**2).sum(axis=1).mean(), np.finfo(float).tiny)
        self.pca = Entry([], self._misses(flats))

    def _misses(self, models: Sequence[Subspace | Surface]) -> np.ndarray:
        gaps = []
        for fold, model in zip(self.folds, models):
            held_out = self.rows[fold.held_out]
            gaps.append(model.decode(model.encode(held_out)) - held_out)
        return (np.vstack(gaps) ** 2).sum(axis=1) / self.squared_spread

    def _judged(self, drafts: list[Draft]) -> Entry:
        return Entry(drafts, self._misses([draft.surface for draft in drafts]))

    def _started(self, view: View, start: str) -> Entry:
        members = [fold.training[:MOST_RELAXED_ROWS] for fold in self.folds]
        return self._judged([first_draft(view, each, self.d, start, self.device) for each in members])

    def _has_room(self, view: View) -> bool:
        """Whether there is enough in every fold for a surface to bend through."""
        samples = (view.positions[fold.training[:MOST_RELAXED_ROWS]] for fold in self.folds)
        distinct = min(len(np.unique(sample, axis=0)) for sample in samples)
        return distinct >= self.d + SPARE_ROWS and view.positions.shape[1] >= self.d

    def _surfaces(self, views: list[View], most_steps: int) -> list[Entry]:
        """Every start in every geometry, and then the best of them relaxed further and further."""
        entries = []
        for view in filter(self._has_room, views):
            for start in STARTS[view.geometry]:
                entries.append(self._started(view, start))
                if entries[-1].error < NEGLIGIBLE:
                    return entries
        leaders = entries
        for count, round_steps in ROUNDS:
            steps = min(round_steps, most_steps)
            if not steps:
                break
            most_steps -= steps
            leaders = sorted(leaders, key=lambda entry: entry.error)[:count]
            leaders = [self._judged([draft.relaxed(steps, self.device) for draft in each.drafts]) for each in leaders]
            entries += leaders
        return entries

    def choose(self, views: list[View], most_steps: int) -> Choice:
        """`views` run from the preferred geometry to the last resort. PCA is preferred to all of them."""
        entries = [self.pca]
        if self.pca.error >= NEGLIGIBLE and (surfaces := self._surfaces(views, most_steps)):
            leader = _simplest_of_best(surfaces)
            grown = [draft.grown(fold.training) for draft, fold in zip(leader.drafts, self.folds)]
            entries.append(leader if grown[0] is leader.drafts[0] else self._judged(grown))
        winner = _simplest_of_best(entries)
        if winner is self.pca:
            return Choice(principal_subspace(self.rows, most=self.d, least=self.d), None, winner.error, winner.error)
        draft = winner.drafts[0].grown(self.folds[0].held_out)
        return Choice(draft.finished(), draft.view, winner.error, self.pca.error)
