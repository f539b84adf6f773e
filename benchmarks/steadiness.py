"""Whether the estimate holds on real data: `python benchmarks/steadiness.py [development] [unseen]`.

No test needs a true dimension. The Levina-Bickel estimate, which is steady but biased, takes the same tests.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import real_sets
from real_sets import RealSet
from sklearn.neighbors import NearestNeighbors

import dimscope as ds

SEEDS = 3
WILD_SHARE, WILD_SIZE = 0.02, 10
SPLITS = 4  # into halves that `compare` is given
TOLERANCES = {"seeds": 0.1, "halves": 0.3, "wild rows": 0.15}

Method = Callable[[np.ndarray, int], float]


@dataclass(frozen=True)
class Trial:
    """The figures that should agree, for each test."""

    figures: dict[str, list[float]]

    def passes(self, test: str) -> bool:
        return max(self.figures[test]) <= (1 + TOLERANCES[test]) * min(self.figures[test])

    def cell(self, test: str) -> str:
        listed = ", ".join(f"{figure:.3g}" for figure in self.figures[test])
        return listed if self.passes(test) else f"**{listed}**"


def dimscope(points: np.ndarray, seed: int) -> float:
    return ds.IntrinsicDimension(random_state=seed).fit(points).dimension_


def levina_bickel(points: np.ndarray, seed: int) -> float:
    radii = NearestNeighbors(n_neighbors=20).fit(np.unique(points, axis=0)).kneighbors()[0]
    return 1 / np.log(radii[:, -1:] / radii[:, :-1]).mean()


def in_first_half(rng: np.random.Generator, n: int, is_recording: bool = False) -> np.ndarray:
    is_first = np.arange(n) < n // 2
    return is_first if is_recording else rng.permutation(is_first)


def with_wild_rows(rng: np.random.Generator, points: np.ndarray) -> np.ndarray:
    rows = rng.choice(len(points), max(1, round(WILD_SHARE * len(points))), replace=False)
    spoilt = points.copy()
    spoilt[rows] = points.mean(axis=0) + WILD_SIZE * points.std(axis=0) * rng.standard_normal(spoilt[rows].shape)
    return spoilt


def try_method(method: Method, points: np.ndarray, is_recording: bool) -> Trial:
    rng = np.random.default_rng(0)
    seeds = [method(points, seed) for seed in range(SEEDS)]
    is_first = in_first_half(rng, len(points), is_recording)
    halves = [method(points[is_first], 0), method(points[~is_first], 0)]
    return Trial({"seeds": seeds, "halves": halves, "wild rows": [seeds[0], method(with_wild_rows(rng, points), 0)]})


def false_alarms(points: np.ndarray) -> int:
    """How many splits into random halves `compare` calls different."""
    rng = np.random.default_rng(1)
    comparisons = [ds.compare(points, by=in_first_half(rng, len(points)), random_state=rng) for _ in range(SPLITS)]
    return sum(comparison.differences["differs"].item() for comparison in comparisons)


def report(title: str, sets: list[RealSet]) -> None:
    print(f"\n| {title} | {' | '.join(TOLERANCES)} | halves called different |\n|---|---|---|---|---|")
    ours, theirs, alarms = [], [], []
    for each in sets:
        points = each.load().astype(float)
        ours.append(try_method(dimscope, points, each.is_recording))
        theirs.append(try_method(levina_bickel, points, each.is_recording))
        alarms.append(false_alarms(points))
        print(f"| {each.name} | {' | '.join(map(ours[-1].cell, TOLERANCES))} | {alarms[-1]} |", flush=True)
    for name, trials in {"dimscope": ours, "Levina and Bickel": theirs}.items():
        counts = [f"{sum(trial.passes(test) for trial in trials)} of {len(trials)}" for test in TOLERANCES]
        called = f"{sum(alarms)} of {SPLITS * len(alarms)}" if trials is ours else ""
        print(f"| **{name}** | {' | '.join(counts)} | {called} |")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["development", "unseen"]:
        report(part, getattr(real_sets, part.upper()))
