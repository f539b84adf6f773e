"""Measure the calibrated dimension."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from dimscope.dataset import Dataset
from dimscope.estimate.dimension import estimate
from dimscope.estimate.pointwise import pointwise
from dimscope.estimate.scales import ScaleStep, by_scale, scale_table
from dimscope.measure.measurement import Measurement, Outcome, by_row
from dimscope.measure.settings import MeasureSettings

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class EstimateMeasurement(Measurement):
    calibrated: bool
    by_scale: list[ScaleStep]


def measure(data: Dataset, settings: MeasureSettings) -> Outcome[EstimateMeasurement]:
    found = estimate(data, settings.seed)
    low, high = found.interval
    interval = "95% interval" if found.calibrated else "rough range"
    meaning = f"Near neighbours differ in about {found.dimension:.3g} directions ({interval} {low:.3g} to {high:.3g})."
    measurement = EstimateMeasurement(
        provenance=data.provenance,
        method="estimate",
        n_points=len(data),
        dimension=found.dimension,
        interval=found.interval,
        reason=" ".join([meaning, *found.notes]),
        calibrated=found.calibrated,
        by_scale=by_scale(data, settings.seed),
    )
    return Outcome(measurement, lambda: by_row(data, dimension=pointwise(data, found.dimension, settings.seed)))


def figure_table(estimates: list[EstimateMeasurement], curves: list["pd.DataFrame"]) -> "pd.DataFrame":
    """The table of `plots.estimates.scale`, from the estimates and the spread curves of a sample's variants."""
    import pandas as pd

    steps = [scale_table(each.by_scale).assign(**each.provenance.labels, part="estimate") for each in estimates]
    return pd.concat([*steps, *(table.assign(part="curve") for table in curves)])
