from _job import running

from dimscope.io.records import write_record
from dimscope.measure.batches import measure_batch

with running() as job:
    write_record(measure_batch(job.inputs[0], int(job.wildcards.batch), job.params.seed), job.output())
