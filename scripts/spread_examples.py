from _job import running

from dimscope.io.store import Dataset, write_table
from dimscope.studies.spread_data import examples_table

with running() as job:
    raw, smoothed = map(Dataset.load, job.inputs)
    write_table(examples_table(raw, smoothed), job.output())
