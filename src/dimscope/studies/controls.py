"""The controls that Dunne's paper lacks: what else would have given the same peak?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from dimscope.datasets import survey
from dimscope.geometry.smoothing import knn_smooth
from dimscope.io.store import Dataset, Record
from dimscope.measure.sampling import sample
from dimscope.spread.profile import spread_profile
from dimscope.studies.claims import SPREAD, claim, synthetic

SHUFFLES = 20


def _peak(points: np.ndarray, k: float, metric: str) -> Record:
    profile = spread_profile(knn_smooth(points, k, metric), [1], metric)
    return {"y": profile.peak, "ceiling": profile.ceiling, "lower_bound": profile.peak_is_lower_bound}


def eigenvalues(points: np.ndarray, rng: np.random.Generator) -> Iterator[Record]:
    """Horn's parallel analysis: the correlations' eigenvalues beside the 95th percentile for shuffled columns."""
    points = points[:, np.ptp(points, axis=0) > 0].astype(float)

    def spectrum(columns: np.ndarray) -> np.ndarray:
        return np.linalg.eigvalsh(np.atleast_2d(np.corrcoef(columns)))[::-1]

    chance = np.quantile([spectrum(rng.permuted(points.T.copy(), axis=1)) for _ in range(SHUFFLES)], 0.95, axis=0)
    for name, values in (("eigenvalue", spectrum(points.T)), ("chance", chance)):
        yield from ({"control": name, "x": rank, "y": value} for rank, value in enumerate(values, 1))


def control_table(data: Dataset, measured: Record, settings: Record, is_survey: bool) -> pd.DataFrame:
    """`measured` is the record of the smoothed global sample, whose settings the controls vary one at a time."""
    n, seed, metric = measured["n_points"], measured["sample_seed"], measured["metric"]
    share, rng = measured["k"] / n, np.random.default_rng(seed)
    points = sample(data, "global", n, seed).points
    own = {
        "y": measured["peak"],
        "ceiling": measured["ceiling"],
        "lower_bound": measured["peak_is_lower_bound"],
    }
    rows = [
        {"control": "data"} | own,
        {"control": "k", "x": measured["k"]} | own,
        {"control": "n", "x": n} | own,
    ]
    for k in sorted({max(1, round(each * n)) for each in settings["smoothing"]} - {measured["k"]}):
        rows.append({"control": "k", "x": k} | _peak(points, k, metric))
    for size in (size for size in settings["sizes"] if size < n):
        rows.append({"control": "n", "x": size} | _peak(sample(data, "global", size, seed).points, share, metric))
    if is_survey:
        rows.append({"control": "shuffled"} | _peak(rng.permuted(points, axis=0), share, metric))
        for factors in settings["factors"]:
            rows.append({"control": "model", "x": factors} | _peak(survey.simulate(rng, n, factors), share, metric))
        for kind in ("global", "local"):
            for other in range(seed + 1, seed + 1 + settings["repeats"]):
                rows.append({"control": kind, "x": other} | _peak(sample(data, kind, n, other).points, share, metric))
        rows += eigenvalues(points, rng)
    return pd.DataFrame(rows).assign(dataset=measured["dataset"], data=measured["data"], n_points=n, k=measured["k"])


def control_claims(table: pd.DataFrame) -> list[Record]:
    origin, found = table.iloc[0].to_dict(), dict(list(table.groupby("control")))
    peak, claims = origin["y"], []

    def shown(rows: pd.DataFrame) -> str:
        low, high = rows["y"].min(), rows["y"].max()
        return (f"{low:.2f}" if len(rows) == 1 else f"{low:.2f} to {high:.2f}") + (
            " (near the ceiling, a lower bound)" if rows["lower_bound"].any() else ""
        )

    for control, what in {
        "k": "k",
        "n": "n",
        "global": "the seed",
        "local": "the local sample's centre",
    }.items():
        if len(rows := found.get(control, [])) > 1:
            steady = rows["y"].round().nunique() == 1
            claims.append(
                claim(
                    SPREAD,
                    f"Control: the smoothed peak does not depend on {what}",
                    origin,
                    "one value when rounded",
                    shown(rows),
                    steady,
                )
            )
    if "shuffled" in found:
        higher = found["shuffled"]["y"].item() > peak + 0.5
        claims.append(
            claim(
                SPREAD,
                "Control: shuffled columns give a higher peak",
                origin,
                f"over {peak + 0.5:.2f}",
                shown(found["shuffled"]),
                higher,
            )
        )
        kept = int(np.cumprod(found["eigenvalue"]["y"].to_numpy() > found["chance"]["y"].to_numpy()).sum())
        claims.append(claim(SPREAD, "Section 4.1: factors kept by parallel analysis", origin, "5", kept, kept == 5))
    for factors, rows in found["model"].groupby("x") if "model" in found else []:
        text = f"Control: smoothed peak of a {factors:g}-factor model at the same n and k"
        claims.append(
            claim(
                SPREAD,
                text,
                synthetic("factor-model"),
                f"{factors:g} when rounded",
                shown(rows),
                round(rows["y"].item()) == factors,
            )
        )
    return claims
