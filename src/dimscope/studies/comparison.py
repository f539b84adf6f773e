"""The two papers' methods and their peers, on the same data."""

import numpy as np
import pandas as pd

from dimscope.estimate.estimator import IntrinsicDimension
from dimscope.io.store import Dataset, Record
from dimscope.spread.profile import spread_profile
from dimscope.studies.claims import dimension_claim
from dimscope.studies.peers import PEERS


def compare(
    samples: list[Dataset], transports: list[Record], truths: list[float | None]
) -> tuple[pd.DataFrame, list[Record]]:
    rows, claims = [], []
    for data, transport, truth in zip(samples, transports, truths):
        points, profile = data.points.astype(float), spread_profile(data.points)
        found = {"transport": transport["dimension"] or np.nan, "spread peak": profile.peak}
        found["calibrated"] = IntrinsicDimension(random_state=transport["sample_seed"]).fit(points).dimension_
        found |= {name: PEERS[name](points) for name in ("local PCA", "MLE", "TwoNN")}
        origin = {
            "dataset": transport["dataset"],
            "data": transport["data"],
            "n_points": len(data),
            "truth": truth,
        }
        for method, value in found.items():
            outcome = (
                "no answer"
                if np.isnan(value)
                else "unknown"
                if truth is None
                else "right"
                if round(value) == truth
                else "wrong"
            )
            bound = method == "spread peak" and profile.peak_is_lower_bound
            rows.append(origin | {"method": method, "dimension": value, "lower_bound": bound, "outcome": outcome})
        if truth is not None:
            claims.append(
                dimension_claim(f"Step 3: dimension from {len(data):,} signals", origin, truth, found["transport"])
            )
    return pd.DataFrame(rows), claims
