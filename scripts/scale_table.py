from pathlib import Path

from _job import running

from dimscope.io.records import read_record
from dimscope.io.store import read_table, write_table
from dimscope.measure.estimate import EstimateMeasurement, figure_table

with running() as job:
    estimates = [read_record(Path(file), EstimateMeasurement) for file in job.input.estimates]
    curves = [read_table(Path(file)) for file in job.input.curves]
    write_table(figure_table(estimates, curves), job.output())
