from _job import running

from dimscope.io.store import read_dataset, write_table
from dimscope.studies.spread_data import examples_table

with running() as job:
    raw, smoothed = map(read_dataset, job.inputs)
    write_table(examples_table(raw, smoothed), job.output())
