"""Score dimscope and its peers on manifolds of known dimension."""

import time
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import skdim

from dimscope.datasets.manifolds import SET_ASIDE, set_aside
from dimscope.estimate.estimator import IntrinsicDimension
from dimscope.parallel import progress
from dimscope.spread.profile import spread_profile
from dimscope.studies.peers import PEERS

STANDARD_POINTS = 2500
# The number of points and the noise of each suite of set-aside manifolds.
SUITES = {"small": (500, 0.0), "large": (10_000, 0.0), "noisy": (2500, 0.4)}


def _cases(suite: str, seed: int) -> Iterator[tuple[str, np.ndarray, int]]:
    if suite == "standard":
        standard = skdim.datasets.BenchmarkManifolds(random_state=seed)
        for name, points in standard.generate(n=STANDARD_POINTS).items():
            yield name, points, standard.truth.loc[name, "Intrinsic Dimension"]
    else:
        rng = np.random.default_rng(seed)
        for name, (_, truth) in SET_ASIDE.items():
            yield name, set_aside(rng, name, *SUITES[suite]), truth


def score(suite: str, seed: int) -> pd.DataFrame:
    ours = IntrinsicDimension(random_state=seed)
    methods: dict[str, Callable[[np.ndarray], float]] = {
        "dimscope": lambda points: ours.fit(points).dimension_,
        "spread peak": lambda points: spread_profile(points).peak,
    }
    methods |= PEERS
    for method in methods.values():  # no method is timed while it compiles
        method(np.random.default_rng(seed).random((200, 3)))
    rows = []
    for manifold, points, truth in progress(list(_cases(suite, seed)), suite):
        for name, method in methods.items():
            start = time.perf_counter()
            dimension = method(points)
            row = {
                "suite": suite,
                "manifold": manifold,
                "n_points": len(points),
                "truth": truth,
                "method": name,
            }
            row |= {
                "dimension": dimension,
                "error": abs(dimension / truth - 1),
                "seconds": time.perf_counter() - start,
            }
            rows.append(row | (dict(zip(("low", "high"), ours.interval_)) if name == "dimscope" else {}))
    return pd.DataFrame(rows)


def overview(scores: pd.DataFrame) -> pd.DataFrame:
    """A failed fit is counted, and left out of the mean error."""
    covered = scores["truth"].between(scores["low"], scores["high"]).where(scores["low"].notna()).astype(float)
    scores = scores.assign(covered=covered, width=(scores["high"] - scores["low"]) / scores["dimension"])
    return scores.groupby(["suite", "method"], sort=False, as_index=False).agg(
        mean_error=("error", "mean"),
        median_error=("error", "median"),
        failed=("error", lambda errors: errors.isna().sum()),
        seconds=("seconds", "mean"),
        coverage=("covered", "mean"),
        median_width=("width", "median"),
    )
