"""Fit a Koopman chart."""

from dimscope.dataset import Dataset
from dimscope.koopman.chart import KoopmanChart, NoDimension
from dimscope.measure.measurement import Measurement, Outcome, by_row
from dimscope.measure.settings import MeasureSettings


def _no_answer(data: Dataset, transport_reason: str) -> Outcome[Measurement]:
    reason = f"A chart needs a dimension, and transport gave none; set `chart_dimension`. {transport_reason}"
    measurement = Measurement(
        provenance=data.provenance, method="chart", n_points=len(data), dimension=None, reason=reason
    )
    return Outcome(measurement, lambda: by_row(data).head(0))


def measure(data: Dataset, settings: MeasureSettings) -> Outcome[Measurement]:
    chart = KoopmanChart(settings.chart_dimension, device=settings.device, random_state=settings.seed)
    try:
        chart.fit(data)
    except NoDimension as error:
        return _no_answer(data, error.reason)
    quality = f"Tangent residual {chart.residual_:.3f}; signals come back within {chart.reconstruction_error_:.2%}."
    measurement = Measurement(
        provenance=data.provenance,
        method="chart",
        n_points=len(data),
        dimension=chart.n_components_,
        reason=chart.failure_ or quality,
    )
    coordinates = {f"z{axis}": values for axis, values in enumerate(chart.transform(data).T, 1)}
    return Outcome(measurement, lambda: by_row(data, **coordinates), chart)
