from _job import running

from dimscope.io.store import read_record, write_table
from dimscope.measure.summary import summary_table

with running() as job:
    write_table(summary_table(list(map(read_record, job.inputs)), job.params.expected), job.output())
