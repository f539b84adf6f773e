from pathlib import Path

from _job import running

from dimscope.estimate.steps import Steps
from dimscope.io.records import write_record
from dimscope.io.store import write_table
from dimscope.measure.batches import merge_batches
from dimscope.measure.comparison import figure_table, record_of

with running() as job:
    batches = list(map(Path, job.input.batches))
    comparison = merge_batches(Path(job.input.groups), batches, job.params.seed, Steps(**job.params.steps))
    write_record(record_of(comparison), job.output("record"))
    write_table(comparison.differences, job.output("differences"))
    write_table(figure_table(comparison), job.output("table"))
