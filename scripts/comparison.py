from pathlib import Path

from _job import running

from dimscope.io.records import read_record
from dimscope.io.store import read_dataset, write_table
from dimscope.measure.measurement import Measurement
from dimscope.studies.comparison import Case, compare
from dimscope.studies.tables import claims_table

with running() as job:
    cases = [
        Case(read_dataset(Path(sample)), read_record(Path(record), Measurement), truth)
        for sample, record, truth in zip(job.input.samples, job.input.records, job.params.truths)
    ]
    experiment = compare(cases)
    write_table(experiment.table, job.output("table"))
    write_table(claims_table(experiment.claims), job.output("claims"))
