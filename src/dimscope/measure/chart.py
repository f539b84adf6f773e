"""Fit a Koopman chart."""

from dimscope.dataset import Dataset
from dimscope.koopman.chart import KoopmanChart
from dimscope.measure.measurement import Measurement, Outcome, by_row
from dimscope.measure.settings import MeasureSettings


def measure(data: Dataset, settings: MeasureSettings) -> Outcome[Measurement]:
    chart = KoopmanChart(settings.chart_dimension, device=settings.device, random_state=settings.seed).fit(data)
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
