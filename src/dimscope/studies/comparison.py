"""The two papers' methods and their peers, on the same data."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dimscope.dataset import Dataset
from dimscope.estimate.estimator import IntrinsicDimension
from dimscope.measure.measurement import Measurement
from dimscope.measure.transport import thinned
from dimscope.spread.profile import spread_profile
from dimscope.studies.claims import TRANSPORT, Kind, Topic, dimension_claim, origin_of
from dimscope.studies.peers import PEERS
from dimscope.studies.tables import Experiment, labelled, outcome

COMPARED_PEERS = ("local PCA", "MLE", "TwoNN")
# The paper has one family, and reads its rank by eye. Its own claim on that family is with the tangents.
TOPIC = Topic(TRANSPORT, "transport/comparison", Kind.EXTENSION)


@dataclass(frozen=True)
class Case:
    """A sample, what transport made of it, and its true dimension if that is known."""

    sample: Dataset
    transport: Measurement
    truth: float | None

    @property
    def transport_dimension(self) -> float:
        return self.transport.dimension or np.nan


def _case_table(case: Case) -> pd.DataFrame:
    """Every method gets the rows that transport took."""
    seed = case.transport.provenance.sample_seed or 0
    points = thinned(case.sample, case.transport.n_points, seed).points.astype(float)
    profile = spread_profile(points)
    fitted = IntrinsicDimension(random_state=seed).fit(points)
    dimensions = {
        "transport": case.transport_dimension,
        "spread peak": profile.peak,
        "dimscope": fitted.dimension_,
    }
    for name in COMPARED_PEERS:
        dimensions[name] = PEERS[name](points)
    return labelled(
        origin_of(case.transport.provenance),
        n_points=len(points),
        truth=np.nan if case.truth is None else case.truth,
        method=list(dimensions),
        dimension=list(dimensions.values()),
        lower_bound=[method == "spread peak" and profile.peak_is_lower_bound for method in dimensions],
        outcome=[outcome(dimension, case.truth) for dimension in dimensions.values()],
        rough=[method == "dimscope" and not fitted.calibrated_ for method in dimensions],
    )


def compare(cases: list[Case]) -> Experiment:
    claims = []
    for case in cases:
        if case.truth is not None:
            text = f"Step 3: dimension from {case.transport.n_points:,} signals"
            origin = origin_of(case.transport.provenance)
            claims.append(dimension_claim(TOPIC, text, origin, case.truth, case.transport_dimension))
    return Experiment(pd.concat(_case_table(case) for case in cases), claims)
