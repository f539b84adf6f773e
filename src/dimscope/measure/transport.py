"""Measure the transport dimension."""

import numpy as np

from dimscope.dataset import Dataset, noting
from dimscope.geometry.samples import global_sample
from dimscope.measure.measurement import Measurement, Outcome, by_row
from dimscope.measure.settings import MeasureSettings
from dimscope.transport.dimension import TransportDimension


def thinned(data: Dataset, size: int, seed: int) -> Dataset:
    """At most `size` random rows of a sample."""
    if size >= len(data):
        return data
    rows = global_sample(len(data), size, np.random.default_rng(seed))
    return noting(data.take(rows), f"Transport took {size:,} random rows of the sample's {len(data):,}.")


def measure(data: Dataset, settings: MeasureSettings) -> Outcome[Measurement]:
    data = thinned(data, settings.transport_rows, settings.seed)
    fitted = TransportDimension().fit(data)
    measurement = Measurement(
        provenance=data.provenance,
        method="transport",
        n_points=len(data),
        dimension=None if np.isnan(fitted.dimension_) else fitted.dimension_,
        reason=fitted.reason_,
    )
    spectrum = {f"s{rank}": values for rank, values in enumerate(fitted.singular_values_.T, 1)}
    return Outcome(measurement, lambda: by_row(data, dimension=fitted.dimension_pw_, **spectrum))
