from _job import running

from dimscope.io.store import Dataset, write_record, write_table
from dimscope.koopman.chart import KoopmanChart
from dimscope.measure.tables import by_row

with running() as job:
    data = Dataset.load(job.inputs[0])
    chart = KoopmanChart(job.params.dimension, device=job.params.device, random_state=job.params.seed)
    coordinates = chart.fit_transform(data.values)
    chart.save(job.output("chart"))
    write_table(by_row(data, **{f"z{c + 1}": column for c, column in enumerate(coordinates.T)}), job.output("table"))
    fit = f"Tangent residual {chart.residual_:.3f}; signals come back within {chart.reconstruction_error_:.2%}."
    found = {
        "method": "chart",
        "n_points": len(data),
        "dimension": chart.n_components_,
        "reason": chart.failure_ or fit,
    }
    write_record(data.record | found, job.output("record"))
