"""Measure the dimension of the signal."""

from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from dimscope.dataset import Dataset
from dimscope.estimate.dimension import estimate
from dimscope.estimate.explanation import headline, notes
from dimscope.estimate.parts import with_parts
from dimscope.estimate.pointwise import map_table, pointwise
from dimscope.estimate.scales import ScaleStep, answer_table, by_scale
from dimscope.measure.measurement import Measurement, Outcome, PartResult, by_row
from dimscope.measure.settings import MeasureSettings

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True)
class EstimateMeasurement(Measurement):
    calibrated: bool
    by_scale: list[ScaleStep]
    # A record of release 0.1 lacks the rest, and its `dimension` is that of the finest scale.
    fine_dimension: float | None = None
    noise_share: float | None = None
    parts: list[PartResult] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # the sentences of `reason` that explain the number


def measure(data: Dataset, settings: MeasureSettings, with_scales: bool = True) -> Outcome[EstimateMeasurement]:
    """The dimension against scale can cost as much as the rest, and only figures show it."""
    found = with_parts(estimate(data, settings.seed))
    measurement = EstimateMeasurement(
        provenance=data.provenance,
        method="estimate",
        n_points=len(data),
        dimension=found.dimension,
        interval=found.interval,
        reason=" ".join([headline(found), *notes(found)]),
        calibrated=found.calibrated,
        by_scale=by_scale(found) if with_scales else [],
        fine_dimension=found.fine_dimension,
        noise_share=found.noise_share,
        parts=[PartResult(part.dimension, part.interval, part.share) for part in found.parts],
        remarks=notes(found),
    )
    rows = cache(lambda: pointwise(data, found))
    return Outcome(
        measurement,
        table=lambda: by_row(data, dimension=rows().dimensions).assign(part=rows().parts),
        view=lambda: map_table(found, rows()).assign(**data.provenance.labels),
    )


def figure_table(estimates: list[EstimateMeasurement], curves: list["pd.DataFrame"]) -> "pd.DataFrame":
    """The table of `plots.estimates.scale`, from the estimates and the spread curves of a sample's variants."""
    import pandas as pd

    tables = []
    for each in estimates:
        assert each.dimension is not None and each.interval
        table = answer_table(each.by_scale, each.dimension, each.interval, each.calibrated)
        tables.append(table.assign(**each.provenance.labels))
    return pd.concat([*tables, *(table.assign(part="curve") for table in curves)])
