from _job import running

from dimscope.data.store import Dataset, write_table
from dimscope.papers.spread_data import examples_table

with running() as job:
    raw, smoothed = map(Dataset.load, job.inputs)
    write_table(examples_table(raw, smoothed), job.output())
