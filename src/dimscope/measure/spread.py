"""Measure the spread profile."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from dimscope.dataset import Dataset
from dimscope.geometry.base import MetricSpace
from dimscope.geometry.spaces import as_space
from dimscope.measure.measurement import Measurement, Outcome
from dimscope.measure.settings import MeasureSettings
from dimscope.spread.profile import SpreadProfile, read_sums, row_sums
from dimscope.spread.reading import Knee, Plateau
from dimscope.spread.scan import scan
from dimscope.spread.sums import RowSums

if TYPE_CHECKING:
    import pandas as pd

FIRST_ANCHORS = 512


@dataclass(frozen=True, kw_only=True)
class SpreadMeasurement(Measurement):
    n_anchors: int
    peak: float
    peak_scale: float | None
    plateau: Plateau | None
    knee: Knee | None


def sums_to_precision(space: MetricSpace, weights: np.ndarray | None, precision: float, seed: int) -> RowSums:
    """Take more anchors until the standard error of G is within `precision` at every scale."""
    count = FIRST_ANCHORS
    while True:
        sums = row_sums(space, weights, count, seed)
        error = sums.at(scan(sums).scales).stderr.max()
        if error <= precision:
            return sums
        count = int(count * np.clip(1.2 * (error / precision) ** 2, 1.5, 16))


def _profile_for_figure(sums: RowSums) -> SpreadProfile:
    """F is drawn for t > 1 wherever the spread rises, so those scales join the data's own."""
    own = scan(sums)
    extra = np.geomspace(1.02, 100, 60)
    outside = (extra < own.scales[0]) | (extra > own.scales[-1])
    return read_sums(sums, own._replace(scales=np.union1d(own.scales, extra[outside])))


def _reason(profile: SpreadProfile, k: int | None) -> str:
    if k is None:
        reason = f"The spread dimension, which looks at all scales of the raw data, peaks at {profile.peak:.2f}."
    else:
        reason = (
            f"With each point averaged over its {k:,} nearest, as in Dunne's method, the spread dimension peaks at "
            f"{profile.peak:.2f}."
        )
    if profile.n_anchors < profile.n_points:
        error = profile.stderr[profile.dimension.argmax()]
        reason += f" From {profile.n_anchors:,} anchors, its standard error is {error:.2g}."
    if profile.peak_is_lower_bound:
        reason += (
            f" That is near the {profile.ceiling:.2f} that {profile.n_points:,} points can show at most, so it "
            "depends on their number and is no guide to the dimension."
        )
    return reason


def from_sums(data: Dataset, sums: RowSums) -> Outcome[SpreadMeasurement]:
    profile = _profile_for_figure(sums)
    k = data.provenance.k
    measurement = SpreadMeasurement(
        provenance=data.provenance,
        method="spread",
        n_points=profile.n_points,
        dimension=profile.peak,
        reason=_reason(profile, k),
        ceiling=profile.ceiling,
        peak_is_lower_bound=bool(profile.peak_is_lower_bound),
        n_anchors=profile.n_anchors,
        peak=profile.peak,
        peak_scale=None if np.isnan(profile.peak_scale) else profile.peak_scale,
        plateau=profile.plateau,
        knee=profile.knee,
    )

    def curves() -> "pd.DataFrame":
        labels = data.provenance.labels
        table = profile.table()
        return table.assign(**labels, k=k or np.nan)[[*labels, *table, "k"]]

    return Outcome(measurement, curves)


def measure(data: Dataset, settings: MeasureSettings) -> Outcome[SpreadMeasurement]:
    space = as_space(data)
    if settings.precision:
        return from_sums(data, sums_to_precision(space, data.weights, settings.precision, settings.seed))
    return from_sums(data, row_sums(space, data.weights, settings.anchors, settings.seed))
